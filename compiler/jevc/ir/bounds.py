"""What the ranges alone say of an expression: its bounds, its grain, its possible symbols."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from weakref import WeakKeyDictionary

from jevc.ir.domains import OneOf, Range
from jevc.ir.nodes import Apply, Constant, Node, Pick, Points, Read, Table, Term, Variable, walk

_ZERO = Fraction(0)


@dataclass(frozen=True)
class Extent:
    low: Fraction
    high: Fraction
    # Every value is a multiple of the grain. None: the values are ratios with a varying divisor.
    grain: Fraction | None
    denominator: int  # no value has a larger one

    @property
    def magnitude(self) -> Fraction:
        return max(abs(self.low), abs(self.high))


_KNOWN: WeakKeyDictionary[Node, Extent] = WeakKeyDictionary()
_SYMBOLS: WeakKeyDictionary[Node, dict[str, str]] = WeakKeyDictionary()


def extent(node: Node) -> Extent:
    """Bounds that hold for every record in range. They may be wider than the truth."""
    if node not in _KNOWN:
        _KNOWN[node] = _extent(node)
    return _KNOWN[node]


def common_grain(grains: Iterable[Fraction | None]) -> Fraction | None:
    common = _ZERO
    for grain in grains:
        if grain is None:
            return None
        across = math.gcd(common.numerator * grain.denominator, grain.numerator * common.denominator)
        common = Fraction(across, common.denominator * grain.denominator)
    return common


def symbols(node: Node) -> dict[str, str]:
    """The values that a `one of` expression can take, each with its wording."""
    match node:
        case Constant(value=str(value)):
            return {value: value}
        case (
            Read(variable=Variable(domain=OneOf() as domain))
            | Pick(variable=Variable(domain=OneOf() as domain))
        ):
            return dict(zip(domain.values, domain.wordings, strict=True))
        case Term():
            return symbols(node.body)
        case Pick():
            parts: Iterable[Node] = node.options
        case Table():
            parts = (arm.value for arm in node.arms)
        case _:
            raise TypeError(f"{node.kind} has no symbols")
    if node not in _SYMBOLS:
        _SYMBOLS[node] = {value: words for part in parts for value, words in symbols(part).items()}
    return _SYMBOLS[node]


def is_linear(*roots: Node) -> bool:
    """Whether no two varying numbers are multiplied or divided: the solver decides such rules."""
    for node in walk(*roots):
        if isinstance(node, Apply) and node.function in ("*", "/"):
            varies = [extent(operand).low != extent(operand).high for operand in node.operands]
            if varies[1] and (varies[0] or node.function == "/"):
                return False
    return True


def _extent(node: Node) -> Extent:
    match node:
        case Constant(value=Fraction() as value):
            return _on_grain(value, value, abs(value))
        case Read(variable=Variable(domain=Range() as domain)):
            return _on_grain(domain.low, domain.high, common_grain([domain.low, domain.step]))
        case Term():
            return extent(node.body)
        case Pick():
            return _either([extent(option) for option in node.options])
        case Table():
            return _either([extent(arm.value) for arm in node.arms])
        case Points():
            nothing = _on_grain(_ZERO, _ZERO, _ZERO)
            return _sum([_either([extent(arm.value), nothing]) for arm in node.arms])
        case Apply(function="count"):
            return _on_grain(_ZERO, Fraction(len(node.operands)), Fraction(1))
        case Apply():
            return _applied(node, [extent(operand) for operand in node.operands])
        case _:
            raise TypeError(f"{node.kind} has no extent")


def _applied(node: Apply, parts: list[Extent]) -> Extent:
    a, b = parts[0], parts[-1]
    match node.function:
        case "+":
            return _sum(parts)
        case "-":
            return _sum([a, _negated(b)])
        case "negate":
            return _negated(a)
        case "abs":
            return Extent(max(_ZERO, a.low, -a.high), a.magnitude, a.grain, a.denominator)
        case "*":
            return _product(a, b)
        case "/":
            return _product(a, _reciprocal(b))
        case "min" | "max":
            return _either(parts)
        case _:
            unit = Fraction(10) ** -node.digits
            return _on_grain(math.floor(a.low / unit) * unit, math.ceil(a.high / unit) * unit, unit)


def _on_grain(low: Fraction, high: Fraction, grain: Fraction | None, denominator: int = 1) -> Extent:
    return Extent(low, high, grain, denominator if grain is None else grain.denominator)


def _either(parts: list[Extent]) -> Extent:
    low, high = min(part.low for part in parts), max(part.high for part in parts)
    return _on_grain(low, high, common_grain(p.grain for p in parts), max(p.denominator for p in parts))


def _sum(parts: list[Extent]) -> Extent:
    low, high = sum((part.low for part in parts), _ZERO), sum((part.high for part in parts), _ZERO)
    return _on_grain(low, high, common_grain(p.grain for p in parts), math.prod(p.denominator for p in parts))


def _negated(a: Extent) -> Extent:
    return Extent(-a.high, -a.low, a.grain, a.denominator)


def _product(a: Extent, b: Extent) -> Extent:
    corners = [x * y for x in (a.low, a.high) for y in (b.low, b.high)]
    grain = None if a.grain is None or b.grain is None else a.grain * b.grain
    return _on_grain(min(corners), max(corners), grain, a.denominator * b.denominator)


def _reciprocal(a: Extent) -> Extent:
    if a.low == a.high != 0:
        return _on_grain(1 / a.low, 1 / a.low, abs(1 / a.low))
    denominator = max(1, math.ceil(a.magnitude * a.denominator))
    if a.low > 0 or a.high < 0:
        return Extent(1 / a.high, 1 / a.low, None, denominator)
    return Extent(Fraction(-a.denominator), Fraction(a.denominator), None, denominator)
