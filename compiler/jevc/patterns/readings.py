"""Other readings of a policy: another value for a limit, one fact in another's place, or a sum gone wrong."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from itertools import islice, permutations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from jevc.chance import Ints, Mask
from jevc.dataset.abstaining import abstains
from jevc.dataset.stored import amounts_of
from jevc.eval.scoring.sample import PatternKind
from jevc.ir.amounts import AmountQuestion
from jevc.ir.answers import CANNOT_TELL, Amount
from jevc.ir.domains import Decimals, OneOf
from jevc.ir.kinds import Kind
from jevc.ir.nodes import NOWHERE, TRUE, Node, Not, Read, Table, Variable, Wording
from jevc.ir.policy import Question
from jevc.ir.traversal import variables_in
from jevc.patterns.answers import Answers, Explanation, gains
from jevc.patterns.cases import Cases, floats
from jevc.patterns.features import as_float, spelled
from jevc.patterns.limits import candidates, fields_of, limits_of, params_of
from jevc.semantics.evaluate import Evaluator
from jevc.semantics.goals import minus
from jevc.semantics.mutants import Editor

_WORK = 200_000_000  # clauses, times cases, times readings
_MOST_VALUES = 128
_FEWEST_VALUES = 16
_SHIFTS = (1, 2, 3, 5, 7, 10, 14, 15, 20, 30, 50, 100, 500, 1_000)
_MOST_SWAPS = 400
_MOST_ARMS = 12
_KEPT = 4  # of each kind, for the contest
_STAND_IN = Variable("", NOWHERE, False, Decimals(Fraction(0), Fraction(1), 1), Wording())


@dataclass(frozen=True)
class _Reading:
    kind: PatternKind
    facts: tuple[str, ...]
    sentence: str
    cost: float
    is_no_slip: bool = False


class Readings:
    """What each reading answers to one question, on every case."""

    def __init__(self, cases: Cases, question: Question) -> None:
        self._cases, self._question, self._editor = cases, question, Editor(cases.policy)
        self._place = cases.policy.questions.index(question)
        self._room = _WORK // (len(cases) * len(cases.policy.clauses))
        self._abstains = [abstains(item, cases.policy) for item in cases.items]
        self._offered = self._amounts_offered()
        self._gold = self._answers(cases.evaluator, question.table)[0]
        found = [*self._values(), *self._shifts(), *self._swaps(), *self._miscounts()]
        self._arms = list(self._amounts_of_arms())
        self._readings = [reading for reading, _ in found]
        self._costs = np.array([reading.cost for reading in self._readings])
        self._predicted = np.array([column for _, column in found]).reshape(-1, len(cases))

    def best(self, answers: Answers, among: Mask) -> Iterator[Explanation]:
        predicted, given = self._predicted[:, answers.rows], self._coded(answers.given, answers)
        exposed = self._exposed(predicted, answers)
        followed = exposed & (predicted == given)
        errors, total = int((answers.wrong & among).sum()), int(among.sum())
        # Against the places where an error could fall, so that a reading which changes every answer can gain.
        counts = (followed & among).sum(axis=1), (exposed & among).sum(axis=1)
        scores = gains(*counts, errors, 2 * total) - self._costs
        order = np.argsort(-scores, kind="stable").tolist()
        for kind in ("value", "swap", "region"):
            for index in islice((index for index in order if self._readings[index].kind == kind), _KEPT):
                each, matches = self._readings[index], partial(self._matches, predicted[index].copy())
                masks = exposed[index].copy(), followed[index].copy()
                yield Explanation(
                    kind, each.facts, each.sentence, *masks, each.cost, matches, is_no_slip=each.is_no_slip
                )

    def arms(self, answers: Answers) -> Iterator[Explanation]:
        """That it always gives one arm's amount. Amounts rarely repeat, so these stand for "one answer"."""
        for sentence, column in self._arms:
            exposed = self._exposed(predicted := column[answers.rows], answers)
            followed = exposed & self._matches(predicted, answers)
            yield Explanation(
                "region", (), sentence, exposed, followed, 0.0, partial(self._matches, predicted)
            )

    def _exposed(self, predicted: NDArray[Any], answers: Answers) -> Mask:
        # A user's record may lack a fact, and the evaluator's stand-in for it may give another gold.
        is_sound = self._gold[answers.rows] == self._coded(answers.gold, answers)
        return np.asarray((predicted != self._gold[answers.rows]) & is_sound)

    def _matches(self, predicted: NDArray[Any], answers: Answers) -> Mask:
        return np.asarray(predicted == self._coded(answers.given, answers))

    def _values(self) -> Iterator[tuple[_Reading, NDArray[Any]]]:
        """All the values of a limit are tried at once, on as many copies of the cases."""
        cases, limits = self._cases, list(limits_of(self._cases))[: self._room // _FEWEST_VALUES]
        most = min(_MOST_VALUES, self._room // max(len(limits), 1))
        copies = cases.evaluator.batch.take(np.tile(np.arange(len(cases)), most))
        column = np.repeat(np.arange(most), len(cases))
        shared = Evaluator(cases.policy, copies)
        for limit in limits:
            kind, values = limit.nodes[0].kind, candidates(cases, limit)[:most]
            table = self._with(dict.fromkeys(limit.nodes, Read(NOWHERE, kind, _STAND_IN)))
            if table is self._question.table:
                continue
            evaluator = _given(shared, values, column % len(values))
            for rank, (value, answers) in enumerate(
                zip(values, self._answers(evaluator, table), strict=False)
            ):
                sentence = (
                    f"It acts as if {limit.words} were {spelled(value, kind)}, whatever the policy says."
                )
                # The likelier values come first, and cost less. The shares add up to less than one.
                cost = math.log(len(limits) * (rank + 1) * (1 + math.log(len(values))))
                yield _Reading("value", limit.facts, sentence, cost), answers

    def _shifts(self) -> Iterator[tuple[_Reading, NDArray[Any]]]:
        """A param is drawn anew for each item, so a mistake in it may be a distance and not a value."""
        cases, shifts = self._cases, [Fraction(sign * size) for size in _SHIFTS for sign in (1, -1)]
        params = [limit for limit in params_of(cases) if limit.nodes[0].kind is Kind.NUMBER]
        params = params[: self._room // len(shifts)]
        copies = cases.evaluator.batch.take(np.tile(np.arange(len(cases)), len(shifts)))
        evaluator = _given(Evaluator(cases.policy, copies), shifts, np.arange(len(copies)) // len(cases))
        for limit in params:
            table = self._with({n: minus(n, Read(NOWHERE, Kind.NUMBER, _STAND_IN)) for n in limit.nodes})
            least = np.abs(cases.numbers(limit.nodes[0])).min()
            for shift, answers in zip(shifts, self._answers(evaluator.scratch(), table), strict=True):
                if abs(shift) < least:
                    off = f"{abs(int(shift)):,} {'less' if shift > 0 else 'more'}"
                    sentence = f"It acts as if {limit.words} were {off} than the policy says."
                    yield (
                        _Reading("value", limit.facts, sentence, math.log(2 * len(params) * len(shifts))),
                        answers,
                    )

    def _swaps(self) -> Iterator[tuple[_Reading, NDArray[Any]]]:
        policy, reads = self._cases.policy, defaultdict(list)
        for node in policy.clauses:
            if isinstance(node, Read) and node.variable.is_fact:
                reads[node.variable].append(node)
        fields = fields_of(self._cases)

        def misread(name: str, other: str) -> dict[Node, Node]:
            pairs = zip(fields[name], fields[other], strict=True)
            return {node: replace(node, variable=new) for old, new in pairs for node in reads[old]}

        swaps: list[tuple[tuple[str, ...], str, dict[Node, Node], bool]] = []
        names = list(fields)
        for name, other in permutations(names, 2):
            if _can_pass_for(fields[name][0], fields[other][0]) and (one_way := misread(name, other)):
                swaps.append(((name, other), f"It reads `{other}` in place of `{name}`.", one_way, False))
                if names.index(name) < names.index(other) and (back := misread(other, name)):
                    sentence = f"It reads `{name}` and `{other}` in each other's place."
                    swaps.append(((name, other), sentence, one_way | back, True))
            if len(swaps) >= min(_MOST_SWAPS, self._room):
                break
        for name in names[: min(_MOST_SWAPS, self._room)]:
            if nodes := [node for fact in fields[name] for node in reads[fact] if node.kind is Kind.BOOL]:
                denied: dict[Node, Node] = {node: Not(NOWHERE, Kind.BOOL, node) for node in nodes}
                swaps.append(((name,), f"It reads `{name}` as its opposite.", denied, False))
        for facts, sentence, changes, is_mutual in swaps:
            (answers,) = self._answers(self._cases.evaluator.scratch(), self._with(changes))
            yield _Reading("swap", facts, sentence, math.log(len(swaps)), is_no_slip=is_mutual), answers

    def _miscounts(self) -> Iterator[tuple[_Reading, NDArray[Any]]]:
        cases = self._cases
        found = [(node, each, error) for node, each in cases.difficulties for error in each.errors]
        for node, (words, holds, _), error in found[: self._room]:
            table = self._with({node: minus(node, Read(NOWHERE, Kind.NUMBER, _STAND_IN))})
            evaluator = _given(cases.evaluator, [Fraction(0), Fraction(-error)], holds.astype(np.int64))
            off = f"{abs(error):,} {'more' if error > 0 else 'less'}"
            sentence = f"Where {cases.quote(node)} {words}, it answers as if that came to {off}."
            facts = tuple(variable.name for variable in variables_in([node]))
            yield (
                # A day too many comes of counting both ends, which is the slip about a limit's end itself.
                _Reading("region", facts, sentence, math.log(len(found)), is_no_slip=error < 0),
                self._answers(evaluator, table)[0],
            )

    def _amounts_of_arms(self) -> Iterator[tuple[str, NDArray[Any]]]:
        arms = self._question.table.arms if isinstance(self._question, AmountQuestion) else ()
        for words, arm in {self._cases.quote(arm.value): arm for arm in arms[:_MOST_ARMS]}.items():
            table = replace(self._question.table, arms=(replace(arm, condition=TRUE),))
            yield f"It answers {words}", self._answers(self._cases.evaluator.scratch(), table)[0]

    def _with(self, changes: dict[Node, Node]) -> Table:
        return self._editor.with_nodes(changes)[self._place]

    def _answers(self, evaluator: Evaluator, table: Table) -> NDArray[Any]:
        """A row for each copy of the cases: an answer's code, an amount, or the nearest amount on offer."""
        size = len(self._cases)
        if not isinstance(self._question, AmountQuestion):
            return evaluator.column(table).reshape(-1, size).astype(np.int16)
        amounts = floats(evaluator.number(table), len(evaluator.batch)).reshape(-1, size)
        options = np.array([[*each.values(), *[math.inf] * 4][:4] for each in self._offered])
        nearest = options[np.arange(size), np.abs(amounts[..., None] - options).argmin(axis=-1)]
        return np.where(np.isinf(nearest), amounts, nearest)

    def _amounts_offered(self) -> list[dict[str, float]]:
        question, kind = self._question, self._question.kind
        if not (isinstance(question, AmountQuestion) and isinstance(kind, Amount)):
            return []
        asked = (item.questions.get(question.key) for item in self._cases.items)
        options = (amounts_of(each, question) if each else {} for each in asked)
        return [{letter: float(kind.number(id)) for letter, id in each.items()} for each in options]

    def _coded(self, ids: NDArray[Any], answers: Answers) -> NDArray[Any]:
        if not isinstance(self._question, AmountQuestion):
            policy, own = self._cases.policy, self._question.answers
            # Under --abstain, an answer goes by its label.
            codes = [{(a.id, a.label)[way]: policy.codes[a.symbol] for a in own} for way in (False, True)]
            pairs = zip(ids, answers.rows.tolist(), strict=True)
            return np.array([codes[self._abstains[row]].get(id, -1) for id, row in pairs])
        kinds = (item.questions[answers.key].kind for item in answers.items)
        return np.array(
            [
                as_float(kind.number(id))
                if isinstance(kind, Amount) and id not in (None, CANNOT_TELL)
                else self._offered[row].get(id, math.nan)
                for id, kind, row in zip(ids, kinds, answers.rows, strict=True)
            ]
        )


def _given(evaluator: Evaluator, values: Sequence[Fraction], places: Ints) -> Evaluator:
    return evaluator.given(_STAND_IN, [Kind.NUMBER.value_of(value) for value in values], places)


def _can_pass_for(fact: Variable, other: Variable) -> bool:
    if fact.domain.kind is not other.domain.kind or (fact.slot and fact.slot.list) != (
        other.slot and other.slot.list
    ):
        return False
    values = [{*each.domain.values} for each in (fact, other) if isinstance(each.domain, OneOf)]
    return not values or bool(set.intersection(*values))
