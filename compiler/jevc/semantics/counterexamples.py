"""Counterexamples with ordinary values, spelled as the language spells them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import groupby

from jevc.ir.amounts import AmountQuestion
from jevc.ir.domains import Decimals, Range
from jevc.ir.kinds import Kind, Value, decimal, moment, places, spell
from jevc.ir.nodes import Drawn, Member, Node, Pick, Read, Variable
from jevc.ir.policy import Policy, Question
from jevc.ir.traversal import variables_in, walk
from jevc.semantics import goals
from jevc.semantics.batch import batch_of
from jevc.semantics.evaluate import Evaluator
from jevc.semantics.solver import Solver
from jevc.semantics.usage import Usage


@dataclass(frozen=True)
class _Test:
    """That a name has the value which it has in the example."""

    text: str
    claim: Node


class Example:
    """One record, with one draw of the params, that meets a goal."""

    def __init__(self, policy: Policy, solver: Solver, goal: Node, point: dict[str, int]) -> None:
        self._policy, self._solver, self._goal, self._point = policy, solver, goal, point
        self._evaluator = Evaluator(policy, batch_of([point], policy.variables), pinned=False)

    @staticmethod
    def find(policy: Policy, solver: Solver, goal: Node) -> Example | None:
        point = solver.example(goal)
        return None if point is None else Example(policy, solver, goal, _rounded(policy, goal, point))

    @property
    def condition(self) -> str:
        return self._condition(self._goal)

    def value(self, name: str, node: Node) -> str:
        return self._test(name, node).text

    def as_expectation(self, questions: Sequence[Question]) -> str:
        given = list(map(self._answer, questions))
        outcome = goals.all_of(self._goal, *(test.claim for test in given))
        return f"expect {' and '.join(test.text for test in given)} if {self._condition(outcome)}"

    def _answer(self, question: Question) -> _Test:
        if isinstance(question, AmountQuestion):
            return self._test(question.key, question.table)
        answer = question.answers[self._evaluator.answers(question)[0]]
        return _Test(equality(question.key, answer.result), goals.answers(question, answer))

    def as_refutation(self, claim: Node) -> str:
        return f"expect not ({self._policy.source.quote(claim.span)}) if {self.condition}"

    def _condition(self, outcome: Node) -> str:
        """A condition under which the outcome holds, for every record and every draw.

        The language cannot name the rule that a pick drew, so the pick's value is fixed in its place.
        """
        uses = self._uses(outcome)
        tests = {variable: self._test(_typed(variable), node) for variable, node in uses.items()}
        draws = [self._test(f"drawn({node.name})", node) for node in walk(outcome) if isinstance(node, Drawn)]
        tests = self._by_element(tests)
        present = [test for variable, test in tests.items() if self._evaluator.present(variable)[0]] + draws
        suffices = len(present) == len(tests) + len(draws) or not self._solver.possible(
            goals.all_of(goals.negated(outcome), *(test.claim for test in present))
        )
        texts = dict.fromkeys(test.text for test in (present if suffices else [*tests.values(), *draws]))
        picked = [
            f"{variable.name} is `{variable.domain.label(self._point[variable.name])}`"
            for variable in uses
            if variable.domain.is_rule
        ]
        return (" and ".join(texts) or "true") + ("  # where " + ", ".join(picked) if picked else "")

    def _by_element(self, tests: dict[Variable, _Test]) -> dict[Variable, _Test]:
        """The language reaches an element only through its list, so its fields' tests become one."""
        merged: dict[Variable, _Test] = {}
        for element, group in groupby(tests, lambda v: v.slot and (v.slot.list, v.slot.index + 1)):
            own = {variable: tests[variable] for variable in group}
            if not element:
                merged |= own
            elif self._evaluator.present(first := next(iter(own)))[0]:
                fields = " and ".join(test.text for test in own.values())
                text = f"any({fields} for x, n in {element[0]} if n = {element[1]})"
                merged[first] = _Test(text, goals.all_of(*(test.claim for test in own.values())))
        return merged

    def _uses(self, outcome: Node) -> dict[Variable, Node]:
        """One use of each name that this draw reads, facts first."""
        roots = [outcome]
        while True:
            usage = Usage(roots, self._evaluator.batch)
            uses = {n.variable: n for n in walk(*roots) if isinstance(n, Read | Pick) and usage.of(n)[0]}
            guards = [variable.guard for variable in uses if variable.guard and variable.guard not in roots]
            if not guards:
                return {v: uses[v] for v in (*self._policy.facts, *self._policy.params) if v in uses}
            roots += guards

    def _test(self, name: str, node: Node) -> _Test:
        if node.kind is Kind.BOOL:
            holds = bool(self._evaluator.holds(node)[0])
            return _Test(equality(name, holds), node if holds else goals.negated(node))
        if node.kind is Kind.SYMBOL:
            symbol = list(self._policy.codes)[int(self._evaluator.value(node)[0])]
            return _Test(equality(name, symbol), Member(node.span, Kind.BOOL, node, (symbol,)))
        number = self._evaluator.number(node).at(0)
        return _Test(f"{name} = {_spelled(number, node)}", goals.compared(node, "=", number))


def _typed(variable: Variable) -> str:
    if variable.slot:
        return f"x.{variable.slot.field}".removesuffix(".")
    return f"count({variable.name})" if variable.fields else variable.name


def _rounded(policy: Policy, goal: Node, point: dict[str, int]) -> dict[str, int]:
    """The solver stops at the edge of the goal, at 999.99. Where 900 will do, it reads better."""
    wanted = goals.all_of(goal, *policy.assumptions)
    for variable in variables_in([goal]):
        domain = variable.domain
        if not isinstance(domain, Decimals):
            continue
        value = domain.number(point[variable.name])
        length = len(str(int(abs(value) * 10**domain.digits)))
        if length < 3:
            continue
        unit = Fraction(10) ** (length - 1 - domain.digits)
        for near in sorted((value // unit * unit, -(-value // unit) * unit), key=lambda n: abs(n - value)):
            place = domain.index_at(near)
            if place is not None and _holds(policy, wanted, trial := {**point, variable.name: place}):
                point = trial
                break
    return point


def _holds(policy: Policy, claim: Node, point: dict[str, int]) -> bool:
    return bool(Evaluator(policy, batch_of([point], policy.variables), pinned=False).holds(claim)[0])


def _spelled(number: Fraction, node: Node) -> str:
    if node.kind is not Kind.NUMBER:
        return moment(node.kind, number)
    digits = places(number)
    if digits is None:
        return f"{number.numerator} / {number.denominator}"
    if isinstance(node, Read) and isinstance(node.variable.domain, Range):
        digits = node.variable.domain.digits
    return spell(decimal(number, digits))


def equality(name: str, value: Value) -> str:
    if isinstance(value, bool):
        return name if value else f"not {name}"
    return f"{name} = {spell(value)}"
