"""Other readings of a policy: another value for a limit, one fact in another's place, or a sum gone wrong."""

import math
from collections import Counter, defaultdict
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
from jevc.ir.nodes import (
    NOWHERE,
    TRUE,
    Apply,
    Compare,
    Constant,
    Node,
    Pick,
    Read,
    Table,
    Variable,
    Wording,
    variables_in,
)
from jevc.ir.operators.arithmetic import DIVIDE
from jevc.ir.policy import Question
from jevc.patterns.answers import Answers, Explanation, gains
from jevc.patterns.cases import Cases, floats
from jevc.patterns.features import as_float, spelled
from jevc.semantics.evaluate import Evaluator
from jevc.semantics.goals import minus
from jevc.semantics.mutants import Editor

_WORK = 200_000_000  # clauses, times cases, times readings
_MOST_VALUES = 128
_FEWEST_VALUES = 16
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


@dataclass(frozen=True)
class _Limit:
    nodes: Sequence[Node]
    facts: tuple[str, ...]
    words: str


class Readings:
    """What each reading answers to one question, on every case."""

    def __init__(self, cases: Cases, question: Question) -> None:
        self._cases, self._question, self._editor = cases, question, Editor(cases.policy)
        self._place = cases.policy.questions.index(question)
        self._room = _WORK // (len(cases) * len(cases.policy.clauses))
        self._abstains = [abstains(item, cases.policy) for item in cases.items]
        self._offered = self._amounts_offered()
        self._gold = self._answers(cases.evaluator, question.table)[0]
        found = [*self._values(), *self._swaps(), *self._miscounts()]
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
        cases, limits = self._cases, list(_limits(self._cases))[: self._room // _FEWEST_VALUES]
        most = min(_MOST_VALUES, self._room // max(len(limits), 1))
        copies = cases.evaluator.batch.take(np.tile(np.arange(len(cases)), most))
        column = np.repeat(np.arange(most), len(cases))
        shared = Evaluator(cases.policy, copies)
        for limit in limits:
            kind, values = limit.nodes[0].kind, _candidates(cases, limit)[:most]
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

    def _swaps(self) -> Iterator[tuple[_Reading, NDArray[Any]]]:
        policy, reads = self._cases.policy, defaultdict(list)
        for node in policy.clauses:
            if isinstance(node, Read) and node.variable.is_fact:
                reads[node.variable].append(node)
        fields = _fields(self._cases)

        def misread(name: str, other: str) -> dict[Node, Node]:
            pairs = zip(fields[name], fields[other], strict=True)
            return {node: replace(node, variable=new) for old, new in pairs for node in reads[old]}

        swaps, names = [], list(fields)
        for name, other in permutations(names, 2):
            if _can_pass_for(fields[name][0], fields[other][0]) and (one_way := misread(name, other)):
                swaps.append(((name, other), f"It reads `{other}` in place of `{name}`.", one_way, False))
                if names.index(name) < names.index(other) and (back := misread(other, name)):
                    sentence = f"It reads `{name}` and `{other}` in each other's place."
                    swaps.append(((name, other), sentence, one_way | back, True))
            if len(swaps) >= min(_MOST_SWAPS, self._room):
                break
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


def _limits(cases: Cases) -> Iterator[_Limit]:
    """Each param that is a number, a date or a time, and then each constant, those in comparisons first."""
    params: dict[str, list[Node]] = defaultdict(list)
    constants: dict[object, list[Node]] = defaultdict(list)
    subjects: dict[Node, Node] = {}
    for node in cases.policy.clauses:
        if isinstance(node, Read | Pick) and node.kind.is_numeric and not node.variable.is_fact:
            params[node.variable.name].append(node)
        elif isinstance(node, Compare):
            subjects |= {node.left: node.right, node.right: node.left}
    yield from (_Limit(nodes, (name,), f"`{name}`") for name, nodes in params.items())
    drawn = {option for node in cases.policy.clauses if isinstance(node, Pick) for option in node.options}
    for node in sorted(cases.policy.clauses, key=lambda node: node not in subjects):
        if isinstance(node, Constant) and node.kind.is_numeric and node.span != NOWHERE and node not in drawn:
            # One limit may be typed twice, as in the headings of neighbouring rows.
            constants[(node.value, cases.quote(subjects[node])) if node in subjects else node.span].append(
                node
            )
    for first, *others in constants.values():
        subject, line = subjects.get(first), cases.policy.source.line(first.span.start)
        words = f"the limit of {cases.quote(first)[1:-1]} for {cases.quote(subject)}" if subject else None
        names = tuple(dict.fromkeys(map(_field, variables_in([subject] if subject else []))))
        yield _Limit([first, *others], names, words or f"the {cases.quote(first)} on line {line}")


def _candidates(cases: Cases, limit: _Limit) -> list[Fraction]:
    """The values that it has in some case, then round numbers of its size, or the moments that it meets."""
    node = limit.nodes[0]
    own = [Fraction(f"{value:.15g}") for value, _ in Counter(cases.numbers(node).tolist()).most_common(24)]
    if node.kind is not Kind.NUMBER:
        tests = (test for test in cases.policy.clauses if isinstance(test, Compare))
        sides = [side for t in tests if {t.left, t.right} & {*limit.nodes} for side in (t.left, t.right)]
        met = Counter(Fraction(int(value)) for side in sides for value in cases.numbers(side))
        return list(dict.fromkeys([*own, *(value for value, _ in met.most_common())]))
    middle = sorted(own)[len(own) // 2] or Fraction(1)
    power, sign = math.floor(math.log10(abs(middle))), 1 if middle > 0 else -1
    whole = all(value.denominator == 1 for value in own)

    def strangeness(digits: int, exponent: int) -> float:
        roundness = 0 if digits % 10 == 0 else 0.5 if digits % 5 == 0 else 2
        return roundness + abs(math.log(digits * 10.0**exponent / abs(middle)))

    pairs = [(digits, exponent) for exponent in range(power - 2, power + 1) for digits in range(10, 100)]
    near = (sign * d * Fraction(10) ** e for d, e in sorted(pairs, key=lambda pair: strangeness(*pair)))
    divisors = {
        each.operands[1]
        for each in cases.policy.clauses
        if isinstance(each, Apply) and each.operator is DIVIDE
    }
    zero = [Fraction(0)] * divisors.isdisjoint(limit.nodes)
    return list(dict.fromkeys([*own, *zero, *(v for v in near if v.denominator == 1 or not whole)]))


def _field(variable: Variable) -> str:
    slot = variable.slot
    return ".".join(filter(None, (f"{slot.list}[]", slot.field))) if slot else variable.name


def _fields(cases: Cases) -> dict[str, list[Variable]]:
    """The facts that a rule could read. A field of a list has one for each element."""
    fields, policy = defaultdict(list), cases.policy
    for fact in policy.facts:
        texts = {value for value in cases.evaluator.batch.lists[fact.name] if isinstance(value, str)}
        if fact.domain.kind and not fact.fields and texts <= policy.codes.keys():
            fields[_field(fact)].append(fact)
    return fields


def _can_pass_for(fact: Variable, other: Variable) -> bool:
    if fact.domain.kind is not other.domain.kind or (fact.slot and fact.slot.list) != (
        other.slot and other.slot.list
    ):
        return False
    values = [{*each.domain.values} for each in (fact, other) if isinstance(each.domain, OneOf)]
    return not values or bool(set.intersection(*values))
