"""The named functions of numbers."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction
from functools import partial, reduce

from jevc import limits
from jevc.ir import core
from jevc.ir.bounds import ZERO, Bounds, hull
from jevc.ir.kinds import Kind
from jevc.ir.nodes import FALSE, Apply, Constant, Node
from jevc.ir.operators.arithmetic import DIVIDE, MULTIPLY
from jevc.ir.operators.entry import Mutator, Operator, Precondition, Setting, Typing, Use, Wording
from jevc.ir.traversal import with_children

_UNARY = Typing((Kind.NUMBER,), Kind.NUMBER)


def _least(*numbers: core.Expression) -> core.Expression:
    return reduce(lambda a, b: core.apply("if", core.apply("<=", a, b), a, b), numbers)


def _greatest(*numbers: core.Expression) -> core.Expression:
    return reduce(lambda a, b: core.apply("if", core.apply(">=", a, b), a, b), numbers)


ABS = Operator(
    name="abs",
    typing=_UNARY,
    requires=None,
    bounds=abs,
    meaning=lambda x: core.apply("if", core.apply("<", x, 0), -x, x),
    wording=Wording(
        words="the absolute value of {0}",
        unit="shared",
        convention=None,
    ),
    mutators=(),
)


def _extreme_bounds(choose: Callable[..., Fraction], *parts: Bounds) -> Bounds:
    return replace(hull(*parts), low=choose(p.low for p in parts), high=choose(p.high for p in parts))


def _extreme(name: str, kind: Kind, of_two: str, of_more: str) -> Operator:
    def words(use: Use) -> str:
        *others, last = use.parts
        return f"the {of_more if others[1:] else of_two} of {', '.join(others)} and {last}"

    def opposite(use: Apply) -> Iterator[tuple[int, Node]]:
        (other,) = (e for e in ENTRIES if e.name in {"min", "max"} - {name} and e.typing.result is kind)
        yield 0, replace(use, operator=other)

    slip = f"It reads `{name}` as `{'max' if name == 'min' else 'min'}` in `{{whole}}`."
    return Operator(
        name=name,
        typing=Typing((kind, kind), kind, repeats=True),
        requires=None,
        bounds=partial(_extreme_bounds, min if name == "min" else max),
        meaning=_least if name == "min" else _greatest,
        wording=Wording(
            words=words,
            unit="shared",
            convention=None,
        ),
        mutators=(Mutator("min_max_swapped", slip, opposite),),
    )


MIN, MAX = (
    _extreme("min", Kind.NUMBER, "smaller", "smallest"),
    _extreme("max", Kind.NUMBER, "larger", "largest"),
)


CLAMP = Operator(
    name="clamp",
    typing=Typing((Kind.NUMBER,) * 3, Kind.NUMBER),
    requires=Precondition(1, ">", 2, "this lower limit", "above the upper one", "write clamp(x, low, high)"),
    bounds=lambda x, low, high: replace(
        hull(x, low, high),
        low=min(max(x.low, low.low), high.low),
        high=min(max(x.high, low.high), high.high),
    ),
    meaning=lambda x, low, high: _least(_greatest(x, low), high),
    wording=Wording(
        words="{0} (raised to {1} if it is less, and lowered to {2} if it is more)",
        unit="shared",
        convention=None,
    ),
    mutators=(
        Mutator(
            "limit_ignored",
            "It ignores the limit {part} in `{whole}`.",
            lambda use: (
                (1, replace(use, operator=MIN, operands=use.operands[::2])),
                (2, replace(use, operator=MAX, operands=use.operands[:2])),
            ),
        ),
    ),
)


def _misrounding(way: str) -> Mutator:
    def replacements(use: Apply) -> Iterator[tuple[int, Node]]:
        def applied(operator: Operator, *operands: Node) -> Node:
            return Apply(use.span, Kind.NUMBER, operator, operands)

        scale = Constant(use.span, Kind.NUMBER, Fraction(10) ** sum(use.constants))
        whole = applied(FLOOR if way == "down" else CEIL, applied(MULTIPLY, use.operands[0], scale))
        yield 0, applied(DIVIDE, whole, scale)

    return Mutator(f"rounded_{way}", f"It always rounds {way} in `{{whole}}`.", replacements)


_MISROUNDINGS = {"floor": ("up",), "ceil": ("down",), "round": ("down", "up")}


def _rounding(
    name: str, typing: Typing, meaning: Callable[..., core.Expression], way: Callable[[Use], tuple[str, str]]
) -> Operator:
    """`way` says which way it goes, and what settles the case that a reader may doubt."""

    def words(use: Use) -> str:
        target, proviso = way(use)
        if not use.bracketed[0]:
            return f"{use.parts[0]} (rounded {', '.join(filter(None, [target, proviso]))})"
        return f"the result of rounding {use.parts[0]} {target}" + f" ({proviso})" * bool(proviso)

    return Operator(
        name=name,
        typing=typing,
        requires=None,
        bounds=Bounds.rounded,
        meaning=meaning,
        wording=Wording(
            words=words,
            unit="shared",
            convention=None,
        ),
        mutators=tuple(map(_misrounding, _MISROUNDINGS[name])),
    )


def _whole(way: str, infinity: str) -> Callable[[Use], tuple[str, str]]:
    return lambda use: (
        f"{way} to a whole number",
        f"towards {infinity} infinity" * use.bounds[0].may_be("<"),
    )


def _nearest(use: Use) -> tuple[str, str]:
    (digits,) = use.constants
    if digits > 0:
        target = f"{digits} decimal place{'s' * (digits > 1)}"
    else:
        target = f"the nearest {10**-digits}" if digits else "the nearest whole number"
    return (
        f"to {target}",
        f"with halves going {'to the greater number' if use.bounds[0].may_be('<') else 'up'}",
    )


def _round(x: core.Expression, digits: int) -> core.Expression:
    unit = Fraction(10) ** -digits
    return core.floor(x * (1 / unit) + Fraction(1, 2)) * unit


_PLACES = Setting(
    0, range(-limits.NUMBER_DIGITS, limits.NUMBER_DIGITS + 1), "the decimal places to keep", "round(x, 2)"
)
FLOOR = _rounding("floor", _UNARY, core.floor, _whole("down", "minus"))
CEIL = _rounding("ceil", _UNARY, lambda x: -core.floor(-x), _whole("up", "plus"))
ROUND = _rounding("round", Typing((Kind.NUMBER,), Kind.NUMBER, setting=_PLACES), _round, _nearest)


def _how_many(use: Use) -> str:
    return f"(how many of these hold: {'; '.join(f'[{part}]' for part in use.parts)})"


COUNT = Operator(
    name="count",
    typing=Typing((Kind.BOOL,), Kind.NUMBER, repeats=True),
    requires=None,
    bounds=lambda *truths: sum(truths, ZERO),
    meaning=lambda *truths: core.apply("count", *truths),
    wording=Wording(words=_how_many, unit="none", convention=None),
    mutators=(
        Mutator(
            "condition_ignored",
            "It ignores the condition {part} in `{whole}`.",
            lambda use: ((place, with_children(use, {place: FALSE})) for place in range(len(use.operands))),
        ),
    ),
)

ENTRIES = (
    ABS,
    MIN,
    *(_extreme("min", kind, "earlier", "earliest") for kind in (Kind.DATE, Kind.TIME, Kind.DATETIME)),
    MAX,
    *(_extreme("max", kind, "later", "latest") for kind in (Kind.DATE, Kind.TIME, Kind.DATETIME)),
    CLAMP,
    FLOOR,
    CEIL,
    ROUND,
    COUNT,
)
