"""Rewrites products as sums of multiples, which the solver decides. It may give up on any other product.

A factor that is a choice among constants, such as a rate from a table, is taken case by case. One that has
few values, such as a quantity, is split into its binary digits.
"""

import math
import operator
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from itertools import product

from jevc.ir import core
from jevc.ir.bounds import Bounds, bounds_of, hull
from jevc.ir.core import Expression, Input, Operation, Scalar, apply
from jevc.ir.domains import Range
from jevc.ir.gregorian import first_of, length_of, month_of
from jevc.ir.kinds import Kind
from jevc.ir.nodes import NOWHERE, Apply, Node, Read, Variable
from jevc.ir.operators.functions import CEIL, FLOOR, ROUND
from jevc.ir.traversal import walk
from jevc.semantics.instances import has_long_sum
from jevc.semantics.lowering import lower

_MOST_CASES = 64
_MOST_DIGITS = 12  # of one factor
_FINE = 100  # parts of a unit; rounding a finer amount is hard
_TRUSTED_DIGITS = 10  # in all of a rule's products. Each digit doubles what the solver may have to try.

_EXACTLY: dict[str, Callable[..., Fraction]] = {
    "+": operator.add,
    "*": operator.mul,
    "/": lambda a, b: a / (b or 1),
    "negate": operator.neg,
    "floor": lambda a: Fraction(math.floor(a)),
    "month": lambda day: Fraction(month_of(math.floor(day))),
    "first": lambda month: Fraction(first_of(math.floor(month))),
    "length": lambda month: Fraction(length_of(math.floor(month))),
}
_ROUGHLY: dict[str, Callable[..., Bounds]] = {
    "+": operator.add,
    "*": operator.mul,
    "/": operator.truediv,
    "negate": operator.neg,
    "floor": Bounds.rounded,
    "month": lambda day: Bounds.of(month_of(math.floor(day.low)), month_of(math.floor(day.high))),
    "first": lambda month: Bounds.of(first_of(math.floor(month.low)), first_of(math.floor(month.high))),
    "length": lambda _: Bounds.of(28, 31),
}


@dataclass(frozen=True)
class _Values:
    """What a number can be. Either part is None where it is not known, and `cases` where they are many."""

    cases: frozenset[Fraction] | None = None
    bounds: Bounds | None = None

    @property
    def digits(self) -> float:
        """How many binary digits a product must be split into, to be linear in this factor."""
        if self.cases:
            return 0
        if not (self.bounds and self.bounds.stride):
            return math.inf
        return int((self.bounds.high - self.bounds.low) / self.bounds.stride).bit_length()


def is_tractable(*roots: Node) -> bool:
    """Whether a search may rely on the solver for these rules."""
    return is_linear(*roots) and not has_long_sum(*roots) and not any(map(_is_rounded_amount, roots))


def _is_rounded_amount(root: Node) -> bool:
    """To show that two such amounts never differ, or where they first do, Z3 counts through the cents."""
    roundings = (
        node for node in walk(root) if isinstance(node, Apply) and node.operator in (ROUND, FLOOR, CEIL)
    )
    return root.kind is Kind.NUMBER and any(
        bounds_of(node.operands[0]).denominator > _FINE for node in roundings
    )


def is_linear(*roots: Node, in_range: bool = True) -> bool:
    """Whether the solver is sure to decide such rules, for records in range or for any at all."""
    lineariser = Lineariser(lambda _: in_range)
    for root in roots:
        lineariser.linear(lower(root))
    return not lineariser.has_failed and sum(lineariser.split.values()) <= _TRUSTED_DIGITS


class Lineariser:
    def __init__(self, in_range: Callable[[Variable], bool]) -> None:
        """A variable that may be out of its range has no first digit, and is never split."""
        self._in_range = in_range
        self._linear: dict[Expression, Expression] = {}
        self._values: dict[Expression, _Values] = {}
        self.has_failed = False  # some product was left as it is
        self.split: dict[Hashable, int] = {}  # the digits of each product that was split

    def linear(self, root: Expression) -> Expression:
        return core.fold(root, self._linear, self._rewritten)

    def _rewritten(self, expression: Expression, operands: list[Expression]) -> Expression:
        if not isinstance(expression, Operation):
            return expression
        match expression.primitive, expression.operands:
            case ("*", (Scalar(), _)) | ("*" | "/", (_, Scalar())):
                pass
            case "/", (_, divisor) if self._of(divisor).cases:
                return self._by_cases(divisor, lambda value: operands[0] / value)
            case "*", _:
                factors = (factor for part in expression.operands for factor in self._factors(part))
                *small, largest = sorted(factors, key=lambda factor: self._of(factor).digits)
                digits = [self._of(factor).digits for factor in small]
                if max(digits, default=0) <= _MOST_DIGITS and sum(digits) <= 2 * _MOST_DIGITS:
                    return reduce(self._times, reversed(small), self.linear(largest))
                self.has_failed = True
            case "/", _:
                self.has_failed = True
        return apply(expression.primitive, *operands)

    def _factors(self, expression: Expression) -> Iterator[Expression]:
        """A quantity times a rate has many values, though each of the two has few."""
        match expression:
            case Operation("*", (a, b)) if not self._of(expression).cases:
                yield from (*self._factors(a), *self._factors(b))
            case Operation("/", (a, Scalar(Fraction() as divisor))) if not self._of(expression).cases:
                yield from (*self._factors(a), core.scalar(1 / (divisor or Fraction(1))))
            case _:
                yield expression

    def _times(self, other: Expression, factor: Expression) -> Expression:
        if self._of(factor).cases:
            return self._by_cases(factor, lambda value: other * value)
        bounds = self._of(factor).bounds
        assert bounds and bounds.stride
        rest, terms = self.linear(factor) - bounds.low, [other * bounds.low]
        digits = self.split[factor, other] = int(self._of(factor).digits)
        for digit in reversed(range(digits)):
            weight = bounds.stride * 2**digit
            is_set = apply(">=", rest, weight)
            rest -= apply("if", is_set, weight, 0)
            terms.append(apply("if", is_set, other * weight, 0))
        return apply("+", *terms)

    def _by_cases(self, choice: Expression, result: Callable[[Fraction], Expression]) -> Expression:
        *others, last = sorted(self._of(choice).cases or ())
        value = result(last)
        for case in reversed(others):
            value = apply("if", apply("<=", self.linear(choice), case), result(case), value)
        return value

    def _of(self, number: Expression) -> _Values:
        return core.fold(number, self._values, self._possible)

    def _possible(self, expression: Expression, operands: list[_Values]) -> _Values:
        match expression:
            case Scalar(Fraction() as value):
                return _Values(frozenset([value]), Bounds(value, value, abs(value)))
            case Input(Variable(domain=Range() as domain) as variable) if self._in_range(variable):
                only = frozenset([domain.low]) if domain.size == 1 else None
                return _Values(only, bounds_of(Read(NOWHERE, domain.kind, variable)))
            case Operation("given"):
                return operands[0]
            case Operation("count"):
                return _Values(None, Bounds.of(0, len(operands)))
            case Operation("if"):
                return _combined(operands[1:], lambda a, b: a | b, hull)
            case Operation(primitive) if primitive in _EXACTLY:

                def cases(*sets: frozenset[Fraction]) -> frozenset[Fraction]:
                    return frozenset(_EXACTLY[primitive](*values) for values in product(*sets))

                if primitive != "+":
                    return _combined(operands, cases, _ROUGHLY[primitive])
                return reduce(lambda a, b: _combined([a, b], cases, operator.add), operands)
        return _Values()


def _combined(
    parts: list[_Values], cases: Callable[..., frozenset[Fraction]], bounds: Callable[..., Bounds]
) -> _Values:
    found = cases(*(part.cases for part in parts)) if all(part.cases for part in parts) else frozenset()
    return _Values(
        found if 0 < len(found) <= _MOST_CASES else None,
        bounds(*(part.bounds for part in parts)) if all(part.bounds for part in parts) else None,
    )
