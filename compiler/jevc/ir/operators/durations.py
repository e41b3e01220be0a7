"""A date or a time, moved by so many years, months, weeks, days, hours or minutes."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from jevc.ir import gregorian
from jevc.ir.bounds import Bounds, hull
from jevc.ir.kinds import DAY, Kind
from jevc.ir.moments import LENGTHS
from jevc.ir.nodes import Apply, Node
from jevc.ir.operators.arithmetic import ADD, MULTIPLY
from jevc.ir.operators.calendar import CONVENTIONS, DAY_OF, MONTH_OF, SLIPS, Periods
from jevc.ir.operators.clock import DATE_OF, NO_ZONES
from jevc.ir.operators.entry import Mutator, Operator, Typing, Use, Wording, both, call, holds, phrase
from jevc.ir.operators.powers import remainders

_SIGNS = {"+": 1, "-": -1}
_MIDNIGHT = (
    "A time of day has no date, and starts again at midnight: 2 hours after 23:00 is 01:00, "
    "which counts as earlier than 23:00."
)


def _wording(kind: Kind, sign: str, unit: str, convention: str | None) -> Wording:
    noun = "date" if kind is Kind.DATE else "time"
    way, verb = ("after", "plus") if sign == "+" else ("before", "minus")

    def words(use: Use) -> str:
        start, count = use.parts
        return (
            f"the {noun} {count} {way} {start}"
            if use.is_value[1]
            else f"{start} {verb} as many {unit} as {count}"
        )

    return phrase(words, convention)


def _fixed(kind: Kind, sign: str, unit: str) -> Operator:
    """By a unit that has one length."""
    length = _SIGNS[sign] * LENGTHS[kind][unit]
    entry = Operator(
        name=f"{sign} {unit}",
        typing=Typing((kind, Kind.NUMBER), kind, steps=unit[:-1]),
        requires=None,
        bounds=lambda start, count: start + count * Bounds.of(length, length, abs(length)),
        meaning=lambda start, count: start + count * length,
        wording=_wording(kind, sign, unit, {Kind.TIME: _MIDNIGHT, Kind.DATETIME: NO_ZONES}.get(kind)),
        mutators=(),
    )
    if kind is not Kind.TIME:
        return entry

    def past_midnight(use: Apply) -> Iterator[tuple[Node, int]]:
        unwrapped = call(ADD, use.operands[0], call(MULTIPLY, use.operands[1], length))
        return ((holds(use, "!=", unwrapped), way) for way in (1, -1))

    return replace(
        entry,
        bounds=lambda start, count: remainders(entry.bounds(start, count), DAY),
        meaning=lambda start, count: entry.meaning(start, count) % DAY,
        edges=past_midnight,
    )


def _by_calendar(kind: Kind, sign: str, unit: Periods, after: Callable[[Any, Any], Any]) -> Operator:
    def moved(start: Any, count: Any) -> Any:
        count = count if sign == "+" else -count
        return after(start, count) if kind is Kind.DATE else after(start // DAY, count) * DAY + start % DAY

    def bounds(start: Bounds, count: Bounds) -> Bounds:
        # Several days can become a month's last, so a later datetime may give an earlier one that day.
        tick = 1 if kind is Kind.DATE else DAY
        ends = start.low // tick * tick, start.high // tick * tick + tick - 1
        corners = [moved(end, int(n)) for end in ends for n in (count.low, count.high)]
        stride = hull(start, Bounds.of(0, 0, tick)).stride
        assert stride
        return Bounds.of(min(corners), max(corners) // stride * stride, stride)

    slip, sentence, days = SLIPS[unit]
    in_days = _fixed(kind, sign, "days")
    return Operator(
        name=f"{sign} {unit}",
        typing=Typing((kind, Kind.NUMBER), kind, steps=unit[:-1]),
        requires=None,
        bounds=bounds,
        meaning=moved,
        wording=_wording(kind, sign, unit, CONVENTIONS[unit]),
        mutators=(
            Mutator(
                slip,
                sentence,
                lambda use: [(1, call(in_days, use.operands[0], call(MULTIPLY, use.operands[1], days)))],
            ),
        ),
        edges=_month_ends,
    )


def _month_ends(use: Apply) -> Iterator[tuple[Node, int]]:
    """The month lacks the day, or the result is a leap day."""
    start, end = (part if use.kind is Kind.DATE else call(DATE_OF, part) for part in (use.operands[0], use))
    is_cut = holds(call(DAY_OF, start), "!=", call(DAY_OF, end))
    is_leap_day = both(holds(call(MONTH_OF, end), "=", 2), holds(call(DAY_OF, end), "=", 29))
    return ((condition, way) for condition in (is_cut, is_leap_day) for way in (1, -1))


ENTRIES = (
    *(_fixed(kind, sign, unit) for kind, units in LENGTHS.items() for unit in units for sign in _SIGNS),
    *(
        entry
        for kind in (Kind.DATE, Kind.DATETIME)
        for sign in _SIGNS
        for entry in (
            _by_calendar(kind, sign, "months", gregorian.months_after),
            _by_calendar(kind, sign, "years", gregorian.years_after),
        )
    ),
)
