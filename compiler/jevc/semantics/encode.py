"""The core as Z3 terms.

This shares the core with the evaluator and nothing else, or their agreement would prove nothing.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from typing import Any, assert_never

import z3

from jevc import effort
from jevc.ir.core import Chosen, Expression, Input, Operation, Primitive, Scalar, fold
from jevc.ir.domains import Range
from jevc.ir.kinds import Kind
from jevc.ir.nodes import Node, Variable
from jevc.semantics.lowering import lower
from jevc.semantics.months import monthly
from jevc.semantics.products import Lineariser

Z3 = Any  # a Z3 term

_TESTS: dict[str, Callable[[Z3, Z3], Z3]] = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


@dataclass(frozen=True, eq=False)
class Ratio:
    """unit * above / below, in integers, which keeps a comparison of ratios linear.

    The unit is kept out of the terms and as large as possible: the solver need not discover that
    a sum of tens is never 15.
    """

    unit: Fraction
    above: Z3 | int
    below: Z3 | int = 1  # always above zero


@dataclass(frozen=True)
class Unknown:
    """The integer that stands for a variable: its place in its domain, or a count of `unit`s."""

    term: Z3
    unit: Fraction | None = None


class Encoder:
    """With `pinned`, a fact whose guard fails reads as its first value.

    With `splits`, products may be split into digits, so each place must be held to its domain.
    """

    def __init__(
        self,
        context: z3.Context,
        codes: Mapping[str, int],
        unknowns: Mapping[str, Unknown],
        *,
        pinned: bool = False,
        splits: bool = True,
    ) -> None:
        self._context = context
        self._codes = codes
        self._unknowns = unknowns
        self._pinned = pinned
        self._terms: dict[Expression, Z3] = {}
        self._lineariser = Lineariser(lambda v: splits and not unknowns[v.name].unit)
        self._integers: dict[int, Z3] = {}

    @property
    def has_split(self) -> bool:
        return bool(self._lineariser.split)

    def term(self, node: Node | Expression) -> Z3:
        return fold(self._lineariser.linear(lower(node)), self._terms, self._encode)

    def integer(self, value: Z3 | int) -> Z3:
        if not isinstance(value, int):
            return value
        if value not in self._integers:
            self._integers[value] = z3.IntVal(value, self._context)
        return self._integers[value]

    def _encode(self, expression: Expression, operands: list[Z3]) -> Z3:
        effort.spend("solving", 30 + 10 * len(operands))
        match expression:
            case Operation():
                return self._operate(expression.primitive, operands)
            case Scalar(value=bool(truth)):
                return z3.BoolVal(truth, self._context)
            case Scalar(value=str(symbol)):
                return self.integer(self._codes[symbol])
            case Scalar(value=value):
                return _constant(Fraction(value))
            case Input():
                return self._read(expression.variable)
            case Chosen():
                return self._unknowns[expression.variable.name].term == self.integer(expression.index)
            case _:
                assert_never(expression)

    def _operate(self, primitive: Primitive, operands: list[Z3]) -> Z3:
        a, b = operands[0], operands[-1]
        match primitive:
            case "if":
                return self._if(*operands)
            case "and" | "or":
                return (z3.And if primitive == "and" else z3.Or)(operands)
            case "not":
                return z3.Not(a)
            case "=" | "!=" | "<" | "<=" | ">" | ">=":
                return self.compare(primitive, a, b)
            case "given":
                return a
            case "count":
                one, zero = self.integer(1), self.integer(0)
                return Ratio(Fraction(1), z3.Sum([z3.If(truth, one, zero) for truth in operands]))
            case "+":
                return reduce(_add, operands)
            case "*":
                return Ratio(a.unit * b.unit, _times(a.above, b.above), _times(a.below, b.below))
            case "/":
                return self._divide(a, b)
            case "negate":
                return _scaled(a, Fraction(-1))
            case "floor":
                return self._floor(a)
            case "month" | "first" | "length":
                return Ratio(Fraction(1), monthly(primitive, self.integer(self._floor(a).above)))
            case _:
                assert_never(primitive)

    def compare(self, test: str, left: Z3, right: Z3) -> Z3:
        if isinstance(left, Ratio):
            _, mine, theirs = _in_one_unit(left, right)
            left, right = self.integer(_times(mine, right.below)), self.integer(_times(theirs, left.below))
        return _TESTS[test](left, right)

    def _read(self, variable: Variable) -> Z3:
        term = self._value(variable, self._unknowns[variable.name])
        if variable.guard and self._pinned:
            return self._if(self.term(variable.guard), term, self._value(variable, Unknown(self.integer(0))))
        return term

    def _value(self, variable: Variable, unknown: Unknown) -> Z3:
        domain, place = variable.domain, unknown.term
        if isinstance(domain, Range):
            if unknown.unit:
                return Ratio(unknown.unit, place)
            return _add(Ratio(domain.step, place), _constant(domain.low))
        if domain.kind is Kind.BOOL:
            return place >= 1
        codes = [self._codes[str(domain.value(index))] for index in range(domain.size)]
        if codes == list(range(codes[0], codes[0] + len(codes))):
            return place + codes[0]
        return self._code(place, codes, 0)

    def _code(self, place: Z3, codes: list[int], start: int) -> Z3:
        """The code at a place from `start` on. By halves, since Z3 is slow on a long chain of cases."""
        if len(codes) == 1:
            return self.integer(codes[0])
        half = len(codes) // 2
        first, rest = self._code(place, codes[:half], start), self._code(place, codes[half:], start + half)
        return z3.If(place < start + half, first, rest)

    def _if(self, test: Z3, chosen: Z3, other: Z3) -> Z3:
        if not isinstance(chosen, Ratio):
            return z3.If(test, chosen, other)
        unit, mine, theirs = _in_one_unit(chosen, other)
        is_shared = chosen.below is other.below  # plain numbers are all over 1
        below = (
            chosen.below if is_shared else z3.If(test, self.integer(chosen.below), self.integer(other.below))
        )
        return Ratio(unit, z3.If(test, self.integer(mine), self.integer(theirs)), below)

    def _divide(self, a: Ratio, b: Ratio) -> Ratio:
        """A zero divisor counts as 1."""
        if isinstance(b.above, int) and isinstance(b.below, int):
            return _scaled(a, 1 / (b.unit * b.above or Fraction(1)))
        divisor = self.integer(b.above)
        above = _times(a.above, b.below)
        quotient = Ratio(
            a.unit / b.unit,
            z3.If(divisor < 0, -above, above),
            _times(a.below, z3.If(divisor < 0, -divisor, divisor)),
        )
        total: Ratio = self._if(divisor == 0, a, quotient)
        return total

    def _floor(self, a: Ratio) -> Ratio:
        above, below = _times(a.above, a.unit.numerator), _times(a.below, a.unit.denominator)
        if isinstance(above, int) and isinstance(below, int):
            return Ratio(Fraction(1), above // below)
        # Z3's integer division rounds down when the divisor is above zero.
        return Ratio(Fraction(1), self.integer(above) / self.integer(below))


def _constant(value: Fraction) -> Ratio:
    return Ratio(abs(value), 1 if value > 0 else -1) if value else Ratio(Fraction(1), 0)


def _is(term: Z3 | int, value: int) -> bool:
    return isinstance(term, int) and term == value


def _times(a: Z3 | int, b: Z3 | int) -> Z3 | int:
    if _is(a, 0) or _is(b, 0):
        return 0
    return b if _is(a, 1) else a if _is(b, 1) else a * b


def _scaled(a: Ratio, factor: Fraction) -> Ratio:
    return Ratio(a.unit * abs(factor), a.above if factor > 0 else -a.above, a.below)


def _in_one_unit(a: Ratio, b: Ratio) -> tuple[Fraction, Z3 | int, Z3 | int]:
    units = [part.unit for part in (a, b) if not _is(part.above, 0)] or [a.unit]
    unit = Fraction(math.gcd(*(u.numerator for u in units)), math.lcm(*(u.denominator for u in units)))
    return unit, _times(a.above, int(a.unit / unit)), _times(b.above, int(b.unit / unit))


def _add(a: Ratio, b: Ratio) -> Ratio:
    unit, mine, theirs = _in_one_unit(a, b)
    mine, theirs = _times(mine, b.below), _times(theirs, a.below)
    return Ratio(unit, mine if _is(theirs, 0) else mine + theirs, _times(a.below, b.below))
