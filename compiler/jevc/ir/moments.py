"""Dates, times and datetimes as an author types them, and advice for one who mixes them up."""

from datetime import date, datetime, time

from jevc.ir.kinds import DAY, Kind, number_of
from jevc.ir.nodes import Constant
from jevc.syntax import ast, times
from jevc.syntax.diagnostics import Mistake, shortened
from jevc.syntax.source import Source

KINDS = {"date": Kind.DATE, "time": Kind.TIME, "datetime": Kind.DATETIME}
EXAMPLES = {Kind.DATE: "2026-03-01", Kind.TIME: "08:30", Kind.DATETIME: "2026-03-01T08:30"}
TICKS = {Kind.DATE: "days", Kind.TIME: "minutes", Kind.DATETIME: "minutes"}  # what the core counts
# The units that each one moves by and that have one length, in its ticks.
LENGTHS = {
    Kind.DATE: {"days": 1, "weeks": 7},
    Kind.TIME: {"minutes": 1, "hours": 60},
    Kind.DATETIME: {"minutes": 1, "hours": 60, "days": DAY, "weeks": 7 * DAY},
}
ARITHMETIC = {
    Kind.DATE: "date - date is days, and date + days is a date",
    **dict.fromkeys(
        (Kind.TIME, Kind.DATETIME), "write t + 30 minutes, or minutes(a, b) for the minutes from a to b"
    ),
}


def literal(typed: ast.Date) -> Constant:
    text = typed.text
    kind = Kind.DATETIME if "T" in text else Kind.TIME if ":" in text else Kind.DATE
    day, _, clock = ("0001-01-01T" * (kind is Kind.TIME) + text).partition("T")
    if clock[:2] > "23" or clock[3:] > "59":
        raise Mistake(f"{text} is not {kind.value}", typed.span, "times run from 00:00 to 23:59")
    try:
        whole = datetime.combine(date.fromisoformat(day), time.fromisoformat(clock or "00:00"))
    except ValueError:
        raise Mistake(f"{text} is not {kind.value}", typed.span, "dates are year-month-day") from None
    value = whole.date() if kind is Kind.DATE else whole.time() if kind is Kind.TIME else whole
    return Constant(typed.span, kind, number_of(value))


def length(step: ast.Duration, kind: Kind) -> int:
    """Of one unit of a range's step, in the range's ticks."""
    unit = times.UNITS[step.unit]
    if unit not in LENGTHS.get(kind, ()):
        hint = (
            f"its step is in {' or '.join(LENGTHS[kind])}" if kind in LENGTHS else f"leave `{step.unit}` out"
        )
        if kind is Kind.DATE and unit == "months":
            hint = "for the first of each month, add: assume day(d) = 1"
        raise Mistake(f"{kind.value} cannot step by {unit}", step.span, hint)
    return LENGTHS[kind][unit]


def stray_duration(duration: ast.Duration, source: Source) -> Mistake:
    typed, count = (shortened(source.quote(part.span)) for part in (duration, duration.count))
    hint = f"write b > a + {typed} to compare two dates or times, or {count} alone for a plain number"
    return Mistake(f"`{typed}` can only be added to a date or a time, or taken from one", duration.span, hint)


def conversion(given: Kind, wanted: Kind) -> str:
    if given is Kind.DATETIME and wanted in (Kind.DATE, Kind.TIME):
        part = wanted.name.lower()
        return f"{part}(t) is the {part} of a datetime"
    if given is Kind.DATE and wanted is Kind.TIME:
        return "a date has no time of day; date - date is days"
    return ""
