"""What the ranges alone say of an expression: its bounds, its stride, its possible symbols."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from weakref import WeakKeyDictionary

from jevc.ir.domains import OneOf, Range
from jevc.ir.nodes import Apply, Constant, Node, Pick, Points, Read, Table, Term, Variable, walk

_ZERO = Fraction(0)


@dataclass(frozen=True)
class Bounds:
    low: Fraction
    high: Fraction
    # Every value is a multiple of the stride. None: the values are ratios with a varying divisor.
    stride: Fraction | None
    denominator: int  # no value has a larger one

    @property
    def magnitude(self) -> Fraction:
        return max(abs(self.low), abs(self.high))


_KNOWN: WeakKeyDictionary[Node, Bounds] = WeakKeyDictionary()
_SYMBOLS: WeakKeyDictionary[Node, dict[str, str]] = WeakKeyDictionary()


def bounds_of(node: Node) -> Bounds:
    """Bounds that hold for every record in range. They may be wider than the truth."""
    if node not in _KNOWN:
        _KNOWN[node] = _bounds_of(node)
    return _KNOWN[node]


def common_stride(strides: Iterable[Fraction | None]) -> Fraction | None:
    common = _ZERO
    for stride in strides:
        if stride is None:
            return None
        across = math.gcd(common.numerator * stride.denominator, stride.numerator * common.denominator)
        common = Fraction(across, common.denominator * stride.denominator)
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
            varies = [bounds_of(operand).low != bounds_of(operand).high for operand in node.operands]
            if varies[1] and (varies[0] or node.function == "/"):
                return False
    return True


def _bounds_of(node: Node) -> Bounds:
    match node:
        case Constant(value=Fraction() as value):
            return _strided(value, value, abs(value))
        case Read(variable=Variable(domain=Range() as domain)):
            return _strided(domain.low, domain.high, common_stride([domain.low, domain.step]))
        case Term():
            return bounds_of(node.body)
        case Pick():
            return _either([bounds_of(option) for option in node.options])
        case Table():
            return _either([bounds_of(arm.value) for arm in node.arms])
        case Points():
            nothing = _strided(_ZERO, _ZERO, _ZERO)
            return _sum([_either([bounds_of(arm.value), nothing]) for arm in node.arms])
        case Apply(function="count"):
            return _strided(_ZERO, Fraction(len(node.operands)), Fraction(1))
        case Apply():
            return _applied(node, [bounds_of(operand) for operand in node.operands])
        case _:
            raise TypeError(f"{node.kind} has no bounds")


def _applied(node: Apply, parts: list[Bounds]) -> Bounds:
    a, b = parts[0], parts[-1]
    match node.function:
        case "+":
            return _sum(parts)
        case "-":
            return _sum([a, _negated(b)])
        case "negate":
            return _negated(a)
        case "abs":
            return Bounds(max(_ZERO, a.low, -a.high), a.magnitude, a.stride, a.denominator)
        case "*":
            return _product(a, b)
        case "/":
            return _product(a, _reciprocal(b))
        case "min" | "max":
            return _either(parts)
        case _:
            unit = Fraction(10) ** -node.digits
            return _strided(math.floor(a.low / unit) * unit, math.ceil(a.high / unit) * unit, unit)


def _strided(low: Fraction, high: Fraction, stride: Fraction | None, denominator: int = 1) -> Bounds:
    return Bounds(low, high, stride, denominator if stride is None else stride.denominator)


def _either(parts: list[Bounds]) -> Bounds:
    low, high = min(part.low for part in parts), max(part.high for part in parts)
    return _strided(low, high, common_stride(p.stride for p in parts), max(p.denominator for p in parts))


def _sum(parts: list[Bounds]) -> Bounds:
    low, high = sum((part.low for part in parts), _ZERO), sum((part.high for part in parts), _ZERO)
    return _strided(
        low, high, common_stride(p.stride for p in parts), math.prod(p.denominator for p in parts)
    )


def _negated(a: Bounds) -> Bounds:
    return Bounds(-a.high, -a.low, a.stride, a.denominator)


def _product(a: Bounds, b: Bounds) -> Bounds:
    corners = [x * y for x in (a.low, a.high) for y in (b.low, b.high)]
    stride = None if a.stride is None or b.stride is None else a.stride * b.stride
    return _strided(min(corners), max(corners), stride, a.denominator * b.denominator)


def _reciprocal(a: Bounds) -> Bounds:
    if a.low == a.high != 0:
        return _strided(1 / a.low, 1 / a.low, abs(1 / a.low))
    denominator = max(1, math.ceil(a.magnitude * a.denominator))
    if a.low > 0 or a.high < 0:
        return Bounds(1 / a.high, 1 / a.low, None, denominator)
    return Bounds(Fraction(-a.denominator), Fraction(a.denominator), None, denominator)
