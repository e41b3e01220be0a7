"""The evaluator: the value of any node for a whole batch. It gives the gold."""

from __future__ import annotations

from copy import copy
from fractions import Fraction
from functools import reduce
from typing import Any, assert_never

import numpy as np
from numpy.typing import NDArray

from jevc.chance import Ints, Mask
from jevc.ir.domains import Range
from jevc.ir.kinds import Kind, number_of
from jevc.ir.nodes import (
    Apply,
    Compare,
    Constant,
    Drawn,
    Junction,
    Member,
    Node,
    Not,
    Pick,
    Points,
    Read,
    Table,
    Term,
    Unless,
    Variable,
)
from jevc.ir.policy import Policy, Question
from jevc.semantics.batch import Batch
from jevc.semantics.exact import Exact, Whole

UNDECIDED = -1  # in place of an answer, where a question has none
Codes = NDArray[np.int32]
Column = Any  # a Mask, Codes or an Exact, by the node's kind


class Evaluator:
    """With `pinned`, a fact whose guard fails reads as its first value, not as what the batch hides."""

    def __init__(self, policy: Policy, batch: Batch, *, pinned: bool = True) -> None:
        self.policy = policy
        self.batch = batch
        self._pinned = pinned
        self._values: dict[Node, Column] = {}
        self._inputs: dict[Variable, Column] = {}
        self._choices: dict[Variable, list[Mask]] = {}
        self._first_picks: dict[Variable, tuple[tuple[Node, ...], Mask]] = {}
        self._tails: dict[Table, list[Column]] = {}
        self._reaches: dict[Table, list[Mask]] = {}

    def scratch(self) -> Evaluator:
        """An evaluator that reuses this one's work, and takes its own with it when it is dropped."""
        for table in self.policy.tables:
            self.value(table)
        other = copy(self)
        other._values = dict(self._values)
        return other

    def value(self, node: Node) -> Column:
        value = self._values.get(node)
        if value is None:
            value = self._values[node] = self._compute(node)
        return value

    def holds(self, node: Node) -> Mask:
        mask: Mask = self.value(node)
        return mask

    def number(self, node: Node) -> Exact:
        number: Exact = self.value(node)
        return number

    def present(self, fact: Variable) -> Mask:
        return self.holds(fact.guard) if fact.guard else np.ones(len(self.batch), bool)

    def column(self, table: Table) -> Codes:
        """A question's answer in each row, as one of the policy's codes."""
        return self._whole(self.value(table))

    def gold(self) -> Ints:
        return np.stack([self.answers(question) for question in self.policy.questions])

    def answers(self, question: Question) -> Ints:
        """For each row, the place of its answer among the question's answers."""
        places = np.zeros(len(self.policy.codes), np.int64)
        places[[self.policy.codes[answer.symbol] for answer in question.answers]] = range(
            len(question.answers)
        )
        return places[self.column(question.table)]

    def reaches(self, table: Table) -> list[Mask]:
        """For each arm, where no earlier arm holds; and last, where none does."""
        if table not in self._reaches:
            reaches = [np.ones(len(self.batch), bool)]
            for arm in table.arms:
                reaches.append(reaches[-1] & ~self.holds(arm.condition))
            self._reaches[table] = reaches
        return self._reaches[table]

    def _compute(self, node: Node) -> Column:
        match node:
            case Compare():
                return self._whole(self._compare(node))
            case Junction():
                return reduce(
                    np.logical_and if node.operator == "and" else np.logical_or,
                    map(self.holds, node.operands),
                )
            case Read():
                return self._read(node)
            case Constant():
                return self._constant(node.value)
            case Term():
                return self.value(node.body)
            case Not():
                return ~self.holds(node.operand)
            case Table():
                return self._table(node)
            case Unless():
                return self.holds(node.body) & ~self.holds(node.exception)
            case Member():
                codes = self._whole(self.value(node.subject))
                among = reduce(
                    np.logical_or,
                    (codes == self.policy.codes[v] for v in node.values),
                    np.zeros(len(codes), bool),
                )
                return ~among if node.negated else among
            case Pick():
                return self._pick(node)
            case Drawn():
                return reduce(np.logical_or, (self.batch.columns[pick.name] == i for pick, i in node.choices))
            case Apply():
                return self._apply(node)
            case Points():
                nothing = Exact.of(Fraction(0))
                earned = (
                    self.number(arm.value).where(self.holds(arm.condition), nothing) for arm in node.arms
                )
                return reduce(Exact.__add__, earned)
            case _:
                assert_never(node)

    def _whole(self, column: NDArray[Any]) -> NDArray[Any]:
        """A constant column of one element, at full length."""
        return column if len(column) == len(self.batch) else np.repeat(column, len(self.batch))

    def _constant(self, value: bool | Fraction | str) -> Column:
        if isinstance(value, bool):
            return np.full(len(self.batch), value)
        return np.array([self.policy.codes[value]], np.int32) if isinstance(value, str) else Exact.of(value)

    def _read(self, node: Read) -> Column:
        variable = node.variable
        if variable not in self._inputs:
            column = self._input(variable, node.kind)
            if variable.guard and self._pinned:
                first = variable.domain.value(0)
                pin = self._constant(first if isinstance(first, bool | str) else number_of(first))
                column = _select(self.holds(variable.guard), column, pin)
            self._inputs[variable] = column
        return self._inputs[variable]

    def _input(self, variable: Variable, kind: Kind) -> Column:
        indices, domain = self.batch.columns[variable.name], variable.domain
        listed = self.batch.lists.get(variable.name)
        if listed is None and isinstance(domain, Range):
            return Exact.stepped(domain.low, domain.step, domain.size, indices)
        # An unknown value gets a stand-in; jevc.semantics.three_valued tells where that can matter.
        stand_in = domain.value(0)
        if listed is None:
            listed = [domain.value(index) for index in range(domain.size)]
        values: list[Any] = [stand_in if value is None else value for value in listed]
        if kind is Kind.BOOL:
            return np.array(values, bool)[indices]
        if kind is Kind.SYMBOL:
            return np.array([self.policy.codes[value] for value in values], np.int32)[indices]
        return Exact.listed([number_of(value) for value in values], indices)

    def _compare(self, node: Compare) -> Mask:
        left, right = self.value(node.left), self.value(node.right)
        if isinstance(left, Exact):
            return left.compare(node.operator, right)
        mask: Mask = left == right if node.operator == "=" else left != right
        return mask

    def _pick(self, node: Pick) -> Column:
        pick = node.variable
        if pick not in self._choices:
            self._choices[pick] = [self.batch.columns[pick.name] == i for i in range(len(node.options))]
        if node.kind is Kind.BOOL:
            return self._bool_pick(node)
        values = [self.value(option) for option in node.options]
        value = values[0]
        for is_chosen, option in zip(self._choices[pick][1:], values[1:], strict=True):
            value = _select(is_chosen, option, value)
        return value

    def _bool_pick(self, node: Pick) -> Mask:
        """A misread pick differs from the first one met in few options, so only those are worked out."""
        choices = self._choices[node.variable]
        if node.variable not in self._first_picks:
            holds = reduce(np.logical_or, map(np.logical_and, choices, map(self.holds, node.options)))
            self._first_picks[node.variable] = node.options, holds
        options, holds = self._first_picks[node.variable]
        for is_chosen, old, new in zip(choices, options, node.options, strict=True):
            if new is not old:
                holds = _select(is_chosen, self.holds(new), holds)
        return holds

    def _table(self, table: Table) -> Column:
        origin, last = table.origin, len(table.arms) - 1
        if origin is None:
            tails = [self.value(table.arms[last].value)]
            for arm in reversed(table.arms[:last]):
                tails.append(_select(self.holds(arm.condition), self.value(arm.value), tails[-1]))
            self._tails[table] = tails[::-1]
            return tails[-1]
        unchanged, places = self.value(origin), table.changed
        value = (
            self._tails[origin][places.stop] if places.stop <= last else self.value(table.arms[last].value)
        )
        for arm in reversed(table.arms[places.start : min(places.stop, last)]):
            value = _select(self.holds(arm.condition), self.value(arm.value), value)
        return _select(self.reaches(origin)[places.start], value, unchanged)

    def _apply(self, node: Apply) -> Exact:
        if node.function == "count":
            counts: Ints = np.stack([self.holds(part) for part in node.operands]).sum(axis=0, dtype=np.int64)
            return Exact(Whole(counts, len(node.operands)))
        numbers = [self.number(operand) for operand in node.operands]
        a, b = numbers[0], numbers[-1]
        match node.function:
            case "+":
                return a + b
            case "-":
                return a - b
            case "*":
                return a * b
            case "/":
                return a / b
            case "negate":
                return -a
            case "abs":
                return abs(a)
            case "min" | "max":
                better = "<" if node.function == "min" else ">"
                return reduce(lambda x, y: x.where(x.compare(better, y), y), numbers)
            case "floor":
                return a.floor()
            case "ceil":
                return -(-a).floor()
            case "round":
                unit = Fraction(10) ** -node.digits
                return (a * Exact.of(1 / unit) + Exact.of(Fraction(1, 2))).floor() * Exact.of(unit)
            case _:
                assert_never(node.function)


def _select(mask: Mask, chosen: Column, other: Column) -> Column:
    if isinstance(chosen, Exact):
        return chosen.where(mask, other)
    if chosen.dtype == np.bool_:
        return other ^ (mask & (chosen ^ other))
    return other + mask * (chosen - other)


def admissible(policy: Policy, batch: Batch) -> Mask:
    """Where every assumption holds, and the names of each pick differ."""
    evaluator = Evaluator(policy, batch, pinned=False)
    mask = np.ones(len(batch), bool)
    for assumption in policy.assumptions:
        mask &= evaluator.holds(assumption)
    for param in policy.params:
        for rival in param.rivals:
            mask &= batch.columns[param.name] != batch.columns[rival]
    return mask
