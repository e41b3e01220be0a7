"""What the ranges alone say of an expression: the bounds of a number, and the values of a symbol."""

from __future__ import annotations

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import assert_never
from weakref import WeakKeyDictionary

from jevc.ir.core import Sign
from jevc.ir.domains import OneOf, Range
from jevc.ir.kinds import Kind
from jevc.ir.nodes import (
    Aggregate,
    Apply,
    Claim,
    Constant,
    Local,
    Lookup,
    Node,
    Pick,
    Place,
    Points,
    Read,
    Table,
    Term,
)


@dataclass(frozen=True)
class Bounds:
    """An interval with a stride."""

    low: Fraction
    high: Fraction
    stride: Fraction | None  # every value is a multiple of it; None for ratios with a varying divisor
    ratio_denominator: int = 1  # the largest that such a ratio can have

    @staticmethod
    def of(low: Fraction | int, high: Fraction | int, stride: Fraction | int = 1) -> Bounds:
        return Bounds(Fraction(low), Fraction(high), Fraction(stride))

    @property
    def magnitude(self) -> Fraction:
        return max(abs(self.low), abs(self.high))

    @property
    def denominator(self) -> int:
        """No value has a larger one."""
        return self.ratio_denominator if self.stride is None else self.stride.denominator

    def may_be(self, sign: Sign) -> bool:
        """Whether some value may compare so with zero."""
        below, above = self.low < 0, self.high > 0
        if sign == "!=":
            return below or above
        return (
            ("<" in sign and below) or (">" in sign and above) or ("=" in sign and self.low <= 0 <= self.high)
        )

    def __add__(self, other: Bounds) -> Bounds:
        stride, denominator = _common(self.stride, other.stride), self.denominator * other.denominator
        return Bounds(self.low + other.low, self.high + other.high, stride, denominator)

    def __neg__(self) -> Bounds:
        return Bounds(-self.high, -self.low, self.stride, self.denominator)

    def __sub__(self, other: Bounds) -> Bounds:
        return self + -other

    def __mul__(self, other: Bounds) -> Bounds:
        corners = [x * y for x in (self.low, self.high) for y in (other.low, other.high)]
        stride = None if self.stride is None or other.stride is None else self.stride * other.stride
        return Bounds(min(corners), max(corners), stride, self.denominator * other.denominator)

    def __truediv__(self, other: Bounds) -> Bounds:
        if other.low == other.high != 0:
            return self * Bounds(1 / other.low, 1 / other.low, abs(1 / other.low))
        denominator = max(1, math.ceil(other.magnitude * other.denominator))
        if other.may_be("="):
            return self * Bounds(Fraction(-other.denominator), Fraction(other.denominator), None, denominator)
        return self * Bounds(1 / other.high, 1 / other.low, None, denominator)

    def __abs__(self) -> Bounds:
        return Bounds(max(Fraction(0), self.low, -self.high), self.magnitude, self.stride, self.denominator)

    def rounded(self, digits: int = 0) -> Bounds:
        """Whichever way it is rounded."""
        unit = Fraction(10) ** -digits
        return Bounds(math.floor(self.low / unit) * unit, math.ceil(self.high / unit) * unit, unit)


ZERO = Bounds.of(0, 0, 0)


def hull(*parts: Bounds) -> Bounds:
    """For a value that is any one of these."""
    low, high = min(part.low for part in parts), max(part.high for part in parts)
    return Bounds(low, high, _common(*(p.stride for p in parts)), max(p.denominator for p in parts))


def _common(*strides: Fraction | None) -> Fraction | None:
    known = [stride for stride in strides if stride is not None]
    if len(known) < len(strides):
        return None
    return Fraction(math.gcd(*(s.numerator for s in known)), math.lcm(*(s.denominator for s in known)))


_BOUNDS: WeakKeyDictionary[Node, Bounds] = WeakKeyDictionary()
_SYMBOLS: WeakKeyDictionary[Node, dict[str, str]] = WeakKeyDictionary()


def bounds_of(node: Node) -> Bounds:
    """Bounds that hold for every record in range. They may be wider than the truth. A condition is 0 or 1."""
    if node not in _BOUNDS:
        _BOUNDS[node] = Bounds.of(0, 1) if node.kind is Kind.BOOL else _bounds_of(node)
    return _BOUNDS[node]


def _bounds_of(node: Node) -> Bounds:
    assert not isinstance(node, Claim)
    match node:
        case Constant(value=value):
            assert isinstance(value, Fraction)
            return Bounds(value, value, abs(value))
        case Read(variable=variable):
            domain = variable.domain
            assert isinstance(domain, Range)
            return Bounds(domain.low, domain.high, _common(domain.low, domain.step))
        case Term() | Local():
            return bounds_of(node.body)
        case Place():
            return Bounds.of(1, len(node.keys)) if node.keys else Bounds.of(*[node.element.index + 1] * 2)
        case Aggregate():
            return node.reduction.bounds(*map(bounds_of, node.values))
        case Pick():
            return hull(*map(bounds_of, node.options))
        case Table():
            return hull(*(bounds_of(arm.value) for arm in node.arms))
        case Lookup():
            return hull(*map(bounds_of, node.cells))
        case Points():
            return sum((hull(bounds_of(arm.value), ZERO) for arm in node.arms), ZERO)
        case Apply():
            return node.operator.bounds(*map(bounds_of, node.operands), *node.constants)
        case _:
            assert_never(node)


def symbols(node: Node) -> dict[str, str]:
    """The values that a `one of` expression can take, each with its wording."""
    if node not in _SYMBOLS:
        _SYMBOLS[node] = _symbols(node)
    return _SYMBOLS[node]


def _symbols(node: Node) -> dict[str, str]:
    assert not isinstance(node, Claim | Points | Place | Aggregate)
    if isinstance(node, Read | Pick) and isinstance(domain := node.variable.domain, OneOf):
        return dict(zip(domain.values, domain.wordings, strict=True))
    assert not isinstance(node, Read)
    match node:
        case Constant():
            return {str(node.value): str(node.value)}
        case Term() | Local():
            return symbols(node.body)
        case Apply():
            return {value: value for value in node.operator.typing.values}
        case Pick():
            return {value: words for option in node.options for value, words in symbols(option).items()}
        case Table():
            return {value: words for arm in node.arms for value, words in symbols(arm.value).items()}
        case Lookup():
            return {value: words for cell in node.cells for value, words in symbols(cell).items()}
        case _:
            assert_never(node)
