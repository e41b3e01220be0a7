"""The functions that make one value of a list's elements."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from jevc.ir.bounds import ZERO, Bounds, hull
from jevc.ir.core import Expression, Sign, all_of, any_of, apply
from jevc.ir.kinds import Kind

Pairs = Sequence[tuple[Expression, Expression]]  # for each slot, whether it counts, and its value


@dataclass(frozen=True, kw_only=True, eq=False)
class Reduction:
    name: str
    takes: Callable[[Kind], bool]
    wanted: str  # for the message
    result: Kind | None  # None: the kind of its values
    bounds: Callable[..., Bounds]  # from those of each slot's value
    meaning: Callable[[Pairs], Expression]
    needs_an_element: bool
    mistaken_for: str | None


def _total(*bounds: Bounds) -> Bounds:
    return sum((hull(part, ZERO) for part in bounds), ZERO)


def _extreme(beats: Sign, pairs: Pairs) -> Expression:
    found, best = pairs[0]
    for counts, value in pairs[1:]:
        is_better = all_of(counts, any_of(apply("not", found), apply(beats, value, best)))
        found, best = any_of(found, counts), apply("if", is_better, value, best)
    return apply("given", best, found)


_of_conditions = partial(
    Reduction, takes=lambda kind: kind is Kind.BOOL, wanted="a condition", needs_an_element=False
)
_of_magnitudes = partial(
    Reduction,
    takes=lambda kind: kind.is_numeric,
    wanted="a number or a date",
    result=None,
    bounds=hull,
    needs_an_element=True,
)
_ENTRIES = (
    _of_conditions(
        name="any",
        result=Kind.BOOL,
        bounds=hull,
        meaning=lambda pairs: any_of(*(all_of(*pair) for pair in pairs)),
        mistaken_for="all",
    ),
    _of_conditions(
        name="all",
        result=Kind.BOOL,
        bounds=hull,
        meaning=lambda pairs: all_of(*(any_of(apply("not", counts), holds) for counts, holds in pairs)),
        mistaken_for="any",
    ),
    _of_conditions(
        name="count",
        result=Kind.NUMBER,
        bounds=_total,
        meaning=lambda pairs: apply("count", *(all_of(*pair) for pair in pairs)),
        mistaken_for=None,
    ),
    Reduction(
        name="sum",
        takes=lambda kind: kind is Kind.NUMBER,
        wanted="a number",
        result=None,
        bounds=_total,
        meaning=lambda pairs: apply("+", *(apply("if", *pair, 0) for pair in pairs)),
        needs_an_element=False,
        mistaken_for=None,
    ),
    _of_magnitudes(name="min", meaning=partial(_extreme, "<"), mistaken_for="max"),
    _of_magnitudes(name="max", meaning=partial(_extreme, ">"), mistaken_for="min"),
)
REDUCTIONS = {entry.name: entry for entry in _ENTRIES}
