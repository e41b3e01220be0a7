"""The evaluator: the value of an expression of the core, for a whole batch. It gives the gold."""

from __future__ import annotations

from collections.abc import Sequence
from copy import copy
from fractions import Fraction
from functools import lru_cache, reduce
from typing import Any, assert_never

import numpy as np
from numpy.typing import NDArray

from jevc import effort
from jevc.chance import Ints, Mask
from jevc.ir.amounts import AmountQuestion
from jevc.ir.core import Chosen, Expression, Input, Operation, Primitive, Scalar, fold
from jevc.ir.domains import Domain, Range
from jevc.ir.kinds import Kind, Value, number_of, scalar
from jevc.ir.nodes import Node, Table, Variable
from jevc.ir.policy import Policy, Question
from jevc.semantics.batch import Batch
from jevc.semantics.exact import Exact, Steps, Whole
from jevc.semantics.lowering import lower, shared_with_mutants

UNDECIDED = -1  # in place of an answer, where a question has none
Codes = NDArray[np.signedinteger[Any]]  # as narrow as the policy's codes allow
Column = Any  # a Mask, Codes or an Exact, by what the expression holds


class Evaluator:
    """With `pinned`, a fact whose guard fails reads as its first value, not as what the batch hides."""

    def __init__(self, policy: Policy, batch: Batch, *, pinned: bool = True) -> None:
        self.policy = policy
        self.batch = batch
        self._pinned = pinned
        self._values: dict[Expression, Column] = {}
        self._listed: dict[Variable, Column] = {}
        self._has_shared = False
        self._operations = 0  # on columns, that are not yet paid for

    def on(self, batch: Batch) -> Evaluator:
        """An evaluator for other rows of the same lists, which it need not convert again."""
        other = copy(self)
        other.batch, other._values, other._has_shared = batch, {}, False
        return other

    def scratch(self) -> Evaluator:
        """An evaluator that reuses this one's work, and takes its own with it when it is dropped."""
        for expression in shared_with_mutants(*self.policy.tables) if not self._has_shared else ():
            self.value(expression)
        self._has_shared = True
        other = copy(self)
        other._values = dict(self._values)
        return other

    def given(self, variable: Variable, values: Sequence[Value | None], places: Ints) -> Evaluator:
        """A scratch one, in which a variable that the policy lacks has one of these values in each row."""
        other, batch, name = self.scratch(), self.batch, variable.name
        other.batch = Batch(len(batch), {**batch.columns, name: places}, {**batch.lists, name: values})
        other._listed = dict(self._listed)
        return other

    def value(self, node: Node | Expression) -> Column:
        value = fold(lower(node), self._values, self._compute)
        self._pay()
        return value

    def _pay(self) -> None:
        if self._operations:
            operations, self._operations = self._operations, 0
            effort.spend("testing", operations * (2 + self.batch.size // 2_000))

    def holds(self, node: Node | Expression) -> Mask:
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
        if isinstance(question, AmountQuestion):
            return self._whole(self.number(question.arm).top.values)
        places = np.zeros(len(self.policy.codes), np.int64)
        places[[self.policy.codes[answer.symbol] for answer in question.answers]] = range(
            len(question.answers)
        )
        return places.take(self.column(question.table))

    def differs(self, other: Evaluator, rows: Ints, question: Question) -> Mask:
        """Where the answer is not that of the other's row. Two arms may give one amount, and one arm two."""
        if isinstance(question, AmountQuestion):
            theirs = other.number(question.table).take(rows)
            return self._whole(self.number(question.table).compare("!=", theirs))
        differs: Mask = self.column(question.table) != other.column(question.table)[rows]
        return differs

    def _whole(self, column: NDArray[Any]) -> NDArray[Any]:
        """A constant column of one element, at full length."""
        return column if len(column) == len(self.batch) else np.repeat(column, len(self.batch))

    def _compute(self, expression: Expression, operands: list[Column]) -> Column:
        match expression:
            case Operation():
                self._operations += len(operands)
                return self._operate(expression.primitive, operands)
            case Scalar():
                return self._constant(expression.value)
            case Input():
                return self._read(expression.variable)
            case Chosen():
                return self.batch.columns[expression.variable.name] == expression.index
            case _:
                assert_never(expression)

    def _operate(self, primitive: Primitive, operands: list[Column]) -> Column:
        a, b = operands[0], operands[-1]
        match primitive:
            case "if":
                return _select(*operands)
            case "and" | "or":
                return reduce(np.logical_and if primitive == "and" else np.logical_or, operands)
            case "not":
                return ~a
            case "=" | "!=" | "<" | "<=" | ">" | ">=":
                if isinstance(a, Exact):
                    return self._whole(a.compare(primitive, b))
                return self._whole(a == b if primitive == "=" else a != b)
            case "given":
                return a
            case "count":
                return Exact(Whole.count(operands))
            case "+":
                return reduce(Exact.__add__, operands)
            case "*":
                return a * b
            case "/":
                return a / b
            case "negate":
                return -a
            case "floor":
                return a.floor()
            case "month" | "first" | "length":
                return a.monthly(primitive)
            case _:
                assert_never(primitive)

    def _constant(self, value: bool | Fraction | str) -> Column:
        if isinstance(value, bool):
            return np.full(len(self.batch), value)
        return self._codes([value]) if isinstance(value, str) else Exact.of(value)

    def _codes(self, symbols: Sequence[str]) -> Codes:
        codes = self.policy.codes
        return np.array([codes[symbol] for symbol in symbols], np.int8 if len(codes) < 128 else np.int32)

    def _read(self, variable: Variable) -> Column:
        column = self._input(variable)
        if variable.guard and self._pinned:
            return _select(
                self.holds(variable.guard), column, self._constant(scalar(variable.domain.value(0)))
            )
        return column

    def _input(self, variable: Variable) -> Column:
        indices, domain = self.batch.columns[variable.name], variable.domain
        listed = self.batch.lists.get(variable.name)
        if listed is None and isinstance(domain, Range):
            return steps_of(variable).at(indices)
        if listed is None and domain.kind is Kind.BOOL and domain.size == 2:
            return indices == domain.index_of(True)
        if variable not in self._listed:
            self._listed[variable] = self._converted(domain, listed)
        column = self._listed[variable]
        if isinstance(column, Exact):
            return Exact(column.top.looked_up(indices), column.bottom)
        return column.take(indices)

    def _converted(self, domain: Domain, listed: Sequence[Value | None] | None) -> Column:
        if listed is None:
            listed = [domain.value(index) for index in range(domain.size)]
        # An unknown value gets a stand-in; three-valued evaluation tells where that can matter.
        stand_in = domain.value(0)
        values: list[Any] = [stand_in if value is None else value for value in listed]
        if domain.kind is Kind.BOOL:
            return np.array(values, bool)
        if domain.kind is Kind.SYMBOL:
            return self._codes(values)
        return Exact.listed(values if domain.kind is Kind.NUMBER else list(map(number_of, values)))


@lru_cache(4_096)
def steps_of(variable: Variable) -> Steps:
    domain = variable.domain
    assert isinstance(domain, Range)
    return Steps(domain.low, domain.step, domain.size)


def _select(mask: Mask, chosen: Column, other: Column) -> Column:
    if chosen is other or not _any(mask):
        return other
    if isinstance(chosen, Exact):
        return chosen.where(mask, other)
    if chosen.dtype.kind == "b":
        result = chosen ^ other  # changed in place, as it is then in the processor's cache
        result &= mask
        result ^= other
        return result
    return other + mask.view(np.int8) * (chosen - other)


def _any(mask: Mask) -> bool:
    """It stops at the first, as `mask.any()` does, and costs less to call."""
    return len(mask) > 0 and bool(mask[mask.argmax()])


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
