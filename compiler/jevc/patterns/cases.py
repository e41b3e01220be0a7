"""Items as the search sees them: their features and, where they have a policy, that policy's view."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property

import numpy as np

from jevc.chance import Ints, Mask
from jevc.dataset.stored import Case, CaseReader, Mismatch, batch_for, shown_values
from jevc.formats.items.row import Item
from jevc.ir.kinds import Kind
from jevc.ir.nodes import Apply, Compare, Constant, Node, Term, is_condition
from jevc.ir.policy import Policy
from jevc.ir.traversal import heading_parts, variables_in, walk
from jevc.patterns.answers import Floats
from jevc.patterns.arithmetic import Difficulty, difficulties
from jevc.patterns.features import Category, Condition, Feature, Quantity, category, either, of_records
from jevc.semantics.evaluate import Evaluator
from jevc.semantics.exact import Exact
from jevc.semantics.instances import instances
from jevc.semantics.mcdc import conditions, is_threshold
from jevc.semantics.usage import Usage

_LET, _MARGIN = 3.0, 5.0  # surcharges


def floats(number: Exact, size: int) -> Floats:
    """Near enough to describe errors by. No gold rests on these."""
    return np.broadcast_to(np.asarray(number.top.values / number.bottom.values, np.float64), size)


def plain_features(items: Sequence[Item]) -> list[Feature]:
    """Those that need no policy."""
    records = [{**(item.meta.params if item.meta else {}), **shown_values(item)} for item in items]
    return list(of_records(records))


class Cases:
    """The items that fit a policy. `kept` says which those are."""

    def __init__(self, policy: Policy, items: Sequence[Item]) -> None:
        reader, cases = CaseReader(policy), dict[int, Case]()
        for row, item in enumerate(items):
            with suppress(Mismatch):
                cases[row] = reader.read(item)
        self.policy, self.kept, self._cases = policy, list(cases), list(cases.values())
        self.items = [items[row] for row in cases]
        self.evaluator = Evaluator(policy, batch_for(policy, self._cases))

    def __len__(self) -> int:
        return len(self.items)

    def quote(self, node: Node) -> str:
        return f"`{' '.join(self.policy.source.quote(node.span).split())}`"

    def numbers(self, node: Node) -> Floats:
        return floats(self.evaluator.number(node), len(self))

    @cached_property
    def loads(self) -> list[tuple[str, Ints]]:
        """Ways to count each case's conditions. One matters if it alone could change an answer.

        All but the first leave out those that test the outcome of others, as a band of points does.
        """
        every, innermost, holding, stated = np.zeros((4, len(self)), np.int64)
        for condition in conditions(self.policy):
            scratch = self.evaluator.scratch()
            matters = scratch.holds(condition.ways[0]) | scratch.holds(condition.ways[1])
            every += matters
            if sum(map(is_condition, walk(node := condition.instances[0]))) == 1:
                innermost += matters
                holding += self._known(node) & scratch.holds(node)
                stated += self._usage.of(node)
        return [("matter", every), ("matter", innermost), ("hold", holding), ("the rule has", stated)]

    @cached_property
    def difficulties(self) -> list[tuple[Apply, Difficulty]]:
        sums = instances(node for node in self.policy.clauses if isinstance(node, Apply))
        return [
            (node, each)
            for node, *others in sums
            if not others
            for each in difficulties(node, self.evaluator)
        ]

    @cached_property
    def features(self) -> list[Feature]:
        params = {param.name: param.domain for param in self.policy.params}
        records = [
            {name: params[name].value(place) for name, place in case.params.items()} | dict(case.facts)
            for case in self._cases
        ]
        lists = {fact.name for fact in self.policy.facts if fact.fields}
        return [*of_records(records, lists), *self._of_lets(), *self._of_clauses()]

    @cached_property
    def _usage(self) -> Usage:
        return Usage(self.policy.tables, self.evaluator.batch)

    def _known(self, *uses: Node) -> Mask:
        """Where the rule that was drawn has this part, and the record has what it reads."""
        known: Mask = np.any([self._usage.of(use) for use in uses], axis=0)
        for fact in variables_in(uses):
            if fact.guard and not fact.slot:
                known = known & self.evaluator.present(fact)
        return known

    def _of_lets(self) -> Iterator[Feature]:
        uses: dict[str, list[Term]] = defaultdict(list)
        for node in self.policy.clauses:
            if isinstance(node, Term) and not node.arguments:
                uses[node.name].append(node)
        symbols = list(self.policy.codes)
        for name, (term, *others) in uses.items():
            known, words = self._known(term, *others), f"`{name}`"
            if term.kind is Kind.BOOL:
                yield either(
                    (name,), self.evaluator.holds(term), known, f"{words} is true", f"{words} is false"
                )
            elif term.kind is Kind.SYMBOL:
                codes = zip(np.broadcast_to(self.evaluator.value(term), len(self)), known, strict=True)
                yield category((name,), words, [f'"{symbols[code]}"' if has else None for code, has in codes])
            else:
                yield Quantity((name,), words, term.kind, np.where(known, self.numbers(term), np.nan), _LET)

    def _of_clauses(self) -> Iterator[Feature]:
        """The rule's own tests, how far a case is from each limit, and where arithmetic is hard."""
        for sum_, (words, holds, _) in self.difficulties:
            names = tuple(variable.name for variable in variables_in([sum_]))
            yield Category(names, [Condition(f"{self.quote(sum_)} {words}", holds)], is_suspect=True)
        in_headings = heading_parts(self.policy.clauses)
        for node, *others in instances(node for node in self.policy.clauses if node not in in_headings):
            if others or not is_condition(node):
                continue
            names, known, words = (
                tuple(v.name for v in variables_in([node])),
                self._known(node),
                self.quote(node),
            )
            if (isinstance(node, Compare) and node.left.kind.is_numeric) or len(names) > 1:
                yield either(names, self.evaluator.holds(node), known, f"{words} holds", f"{words} fails")
            if isinstance(node, Compare) and is_threshold(node) and not isinstance(node.right, Constant):
                margin = floats(
                    self.evaluator.number(node.left) - self.evaluator.number(node.right), len(self)
                )
                words = f"{self.quote(node.left)} minus {self.quote(node.right)}"
                yield Quantity(names, words, Kind.NUMBER, np.where(known, margin, np.nan), _MARGIN)
