"""Remainders and powers, by a constant."""

from fractions import Fraction

from jevc import limits
from jevc.ir import core
from jevc.ir.bounds import Bounds, hull
from jevc.ir.kinds import Kind
from jevc.ir.operators.entry import Operator, Setting, Typing, Use, Wording

_HIGHEST_POWER = 600  # fifty years of monthly interest


def remainders(x: Bounds, divisor: int) -> Bounds:
    stride = hull(x, Bounds.of(0, 0, divisor)).stride
    if x.low // divisor == x.high // divisor:
        return Bounds(x.low % divisor, x.high % divisor, stride, x.denominator)
    return Bounds(Fraction(0), divisor - (stride or Fraction(0)), stride, x.denominator)


def _remainder(use: Use) -> str:
    (divisor,) = use.constants
    proviso = f" (never negative: -1 leaves {divisor - 1})" * use.bounds[0].may_be("<")
    return f"the remainder of {use.parts[0]} on division by {divisor}{proviso}"


MOD = Operator(
    name="mod",
    typing=Typing(
        (Kind.NUMBER,),
        Kind.NUMBER,
        setting=Setting(None, range(1, 10**limits.NUMBER_DIGITS), "a constant divisor above 0", "mod(x, 7)"),
    ),
    requires=None,
    bounds=remainders,
    meaning=lambda x, divisor: x % divisor,
    wording=Wording(words=_remainder, unit="none", convention=None),
    mutators=(),
)


def _power(x: core.Expression, exponent: int) -> core.Expression:
    if exponent < 2:
        return x if exponent else x * 0 + 1  # which has no value where x has none
    root = _power(x, exponent // 2)
    return root * root * x if exponent % 2 else root * root


def _powers(x: Bounds, exponent: int) -> Bounds:
    base = x if exponent % 2 else abs(x)
    stride = None if x.stride is None else x.stride**exponent
    return Bounds(base.low**exponent, base.high**exponent, stride, x.denominator**exponent)


def _raised(use: Use) -> str:
    (exponent,) = use.constants
    is_signed = use.is_value[0] and use.bounds[0].may_be("<") and not use.bracketed[0]
    return (f"({use.parts[0]}) " if is_signed else f"{use.parts[0]} ") + {2: "squared", 3: "cubed"}.get(
        exponent, f"to the power of {exponent}"
    )


POWER = Operator(
    name="power",
    typing=Typing(
        (Kind.NUMBER,),
        Kind.NUMBER,
        setting=Setting(
            None,
            range(_HIGHEST_POWER + 1),
            f"a constant exponent from 0 to {_HIGHEST_POWER}",
            "power(x, 2), or 1 / power(x, 2) for the power -2",
        ),
    ),
    requires=None,
    bounds=_powers,
    meaning=_power,
    wording=Wording(words=_raised, unit="none", convention=None),
    mutators=(),
)

ENTRIES = (MOD, POWER)
