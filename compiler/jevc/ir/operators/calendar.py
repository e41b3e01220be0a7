"""Arithmetic on dates, their parts, and what lies between two of them."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any, Literal

from jevc.ir import core, gregorian
from jevc.ir.bounds import Bounds
from jevc.ir.kinds import Kind
from jevc.ir.nodes import Apply, Node
from jevc.ir.operators.arithmetic import ADD, DIVIDE, SUBTRACT
from jevc.ir.operators.clock import DATE_OF
from jevc.ir.operators.entry import Mutator, Operator, Typing, Use, Wording, both, call, holds, phrase
from jevc.ir.operators.functions import FLOOR, MAX
from jevc.ir.operators.powers import MOD

Periods = Literal["months", "years"]
WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
CONVENTIONS = {
    "months": "Months are calendar months: moving a date by months keeps its day of the month, or gives the "
    "month's last day if it has no such day (1 month after 31 March is 30 April).",
    "years": "Years are calendar years: moving a date by years keeps its month and day, except that "
    "29 February becomes 28 February in a year that is not a leap year.",
}
SLIPS = {
    "months": ("month_as_30_days", "It takes a month to be 30 days in `{whole}`.", 30),
    "years": ("year_as_365_days", "It takes a year to be 365 days in `{whole}`.", 365),
}

_DAYS_FROM = "the number of days from {1} to {0}"

DAYS_BETWEEN = replace(
    SUBTRACT,
    typing=Typing((Kind.DATE, Kind.DATE), Kind.NUMBER),
    wording=Wording(
        words=_DAYS_FROM,
        unit="shared",
        convention="Days are counted by subtracting one date from the other: from one day to the next is "
        "1 day, and from a later date to an earlier one is a negative number of days.",
    ),
)


def _shift(sign: Operator, operands: tuple[Kind, Kind], way: str, verb: str) -> Operator:
    def words(use: Use) -> str:
        count = operands.index(Kind.NUMBER)
        day, days = use.parts[1 - count], use.parts[count]
        return f"the date {days} {way} {day}" if use.is_value[count] else f"{day} {verb} {days} (in days)"

    typing = Typing(operands, Kind.DATE, steps="day")
    return replace(sign, typing=typing, wording=replace(sign.wording, words=words))


def _part(
    name: str, of: Callable[[Any], Any], words: str, cycle: Callable[[int], int], most: int
) -> Operator:
    """A part rises with the date until its `cycle` changes, and then starts again from 1."""

    def bounds(day: Bounds) -> Bounds:
        first, last = int(day.low), int(day.high)
        return Bounds.of(of(first), of(last)) if cycle(first) == cycle(last) else Bounds.of(1, most)

    return Operator(
        name=name,
        typing=Typing((Kind.DATE,), Kind.NUMBER),
        requires=None,
        bounds=bounds,
        meaning=of,
        wording=phrase(words),
        mutators=(),
    )


YEAR_OF = _part("year", gregorian.year_of, "the year of {0}", lambda _: 0, 0)
MONTH_OF = _part("month", gregorian.month_in_year, "the month number (1 to 12) of {0}", gregorian.year_of, 12)
DAY_OF = _part("day", gregorian.day_in_month, "the day of the month of {0}", gregorian.month_of, 31)


def _weekday(day: core.Expression) -> core.Expression:
    number, name = gregorian.weekday_of(day), core.scalar(WEEKDAYS[-1])
    for place in reversed(range(len(WEEKDAYS) - 1)):
        name = core.apply("if", core.apply("<=", number, place), core.scalar(WEEKDAYS[place]), name)
    return name


WEEKDAY = Operator(
    name="weekday",
    typing=Typing((Kind.DATE,), Kind.SYMBOL, values=WEEKDAYS),
    requires=None,
    bounds=lambda _: Bounds.of(0, len(WEEKDAYS) - 1),
    meaning=_weekday,
    wording=phrase("the day of the week of {0}"),
    mutators=(),
)


def _of_a_datetime(part: Operator) -> Operator:
    return replace(
        part,
        typing=replace(part.typing, operands=(Kind.DATETIME,)),
        bounds=lambda moment: part.bounds(DATE_OF.bounds(moment)),
        meaning=lambda moment: part.meaning(DATE_OF.meaning(moment)),
    )


def _between(
    name: str,
    count: Callable[[Any, Any], Any],
    wording: Wording,
    slip: Mutator,
    edges: Callable[[Apply], Iterator[tuple[Node, int]]],
) -> Operator:
    return Operator(
        name=name,
        typing=Typing((Kind.DATE, Kind.DATE), Kind.NUMBER),
        requires=None,
        bounds=lambda a, b: Bounds.of(count(int(a.high), int(b.low)), count(int(a.low), int(b.high))),
        meaning=count,
        wording=wording,
        mutators=(slip,),
        edges=edges,
    )


def _days(use: Apply) -> Node:
    return call(DAYS_BETWEEN, *reversed(use.operands))


def _anniversaries(use: Apply) -> Iterator[tuple[Node, int]]:
    """The day on which the count goes up and the day before it; also where that month lacks the day."""
    start, end = use.operands
    for anniversary, way in ((end, -1), (call(_LATER, end, 1), 1)):
        goes_up = holds(
            call(use.operator, start, call(_EARLIER, anniversary, 1)),
            "<",
            call(use.operator, start, anniversary),
        )
        yield goes_up, way
        yield both(goes_up, holds(call(DAY_OF, start), "!=", call(DAY_OF, anniversary))), way


def _whole(unit: Periods, count: Callable[[Any, Any], Any]) -> Operator:
    kind, sentence, days = SLIPS[unit]
    convention = (
        f"The number of whole {unit} from one date to another is the greatest n for which the date n {unit} "
        "after the first is on or before the second; it is negative if the second date is the earlier."
    )
    wording = phrase(f"the number of whole {unit} from {{0}} to {{1}}", f"{convention}\n{CONVENTIONS[unit]}")
    slip = Mutator(kind, sentence, lambda use: [(0, call(FLOOR, call(DIVIDE, _days(use), days)))])
    return _between(unit, count, wording, slip, _anniversaries)


def _weekends(use: Apply) -> Iterator[tuple[Node, int]]:
    for day in use.operands:
        at_a_weekend = holds(
            replace(call(MOD, call(_EARLIER, day, 1)), constants=(7,)), ">=", 5
        )  # day 1 is a Monday
        yield from ((at_a_weekend, way) for way in (1, -1))


BUSINESS_DAYS = _between(
    "business_days",
    gregorian.business_days,
    phrase(
        "the number of business days from {0} to {1}",
        "The business days from one date to another are the Mondays to Fridays after the first date, up to "
        "and including the second, so there are none unless the second is the later. A public holiday "
        "counts like any other day.",
    ),
    Mutator(
        "business_days_as_days",
        "It counts every day in `{whole}`, Saturdays and Sundays too.",
        lambda use: [(0, call(MAX, _days(use), 0))],
    ),
    _weekends,
)

_LATER = _shift(ADD, (Kind.DATE, Kind.NUMBER), "after", "plus")
_EARLIER = _shift(SUBTRACT, (Kind.DATE, Kind.NUMBER), "before", "minus")
_PARTS = (YEAR_OF, MONTH_OF, DAY_OF, WEEKDAY)
ENTRIES = (
    DAYS_BETWEEN,
    _LATER,
    _shift(ADD, (Kind.NUMBER, Kind.DATE), "after", "plus"),
    _EARLIER,
    *_PARTS,
    *map(_of_a_datetime, _PARTS),
    _whole("months", gregorian.months_between),
    _whole("years", gregorian.years_between),
    BUSINESS_DAYS,
)
