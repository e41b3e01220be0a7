"""Calendars and clocks for tests.naive, by the standard library and by counting.

A form starts with the type of its first operand: ("date + months", d, n), ("time minutes", a, b).
"""

import calendar
from datetime import date, datetime, time, timedelta
from fractions import Fraction

KINDS = ("date", "time", "datetime")
WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
MINUTE = timedelta(minutes=1)


def number(moment):
    """A date is the number of its day, and the others count minutes."""
    if isinstance(moment, datetime):
        return (moment - datetime.min) // MINUTE + 24 * 60
    return moment.toordinal() if isinstance(moment, date) else 60 * moment.hour + moment.minute


def moment(kind, number):
    if kind == "date":
        return date.fromordinal(int(number))
    return (
        datetime.min + int(number - 24 * 60) * MINUTE
        if kind == "datetime"
        else time(*divmod(int(number), 60))
    )


def later(start, count, unit):
    if isinstance(start, time):
        return later(datetime.combine(date(2000, 1, 1), start), count, unit).time()
    if unit not in ("months", "years"):
        return start + timedelta(**{unit: count})
    years, month = divmod(start.month - 1 + count * (12 if unit == "years" else 1), 12)
    year = start.year + years
    return start.replace(year, month + 1, min(start.day, calendar.monthrange(year, month + 1)[1]))


def whole(start, end, unit):
    count = (end.year - start.year + 1) * (1 if unit == "years" else 12)
    while later(start, count, unit) > end:
        count -= 1
    return count


def business_days(start, end):
    return sum((start + timedelta(n + 1)).weekday() < 5 for n in range((end - start).days))


def _meaning(kind, work, moments=1):
    def meaning(*numbers):
        result = work(*(moment(kind, n) for n in numbers[:moments]), *map(int, numbers[moments:]))
        return (
            result
            if isinstance(result, str)
            else Fraction(result if isinstance(result, int) else number(result))
        )

    return meaning


def _shift(sign, unit):
    return lambda start, count: later(start, int(f"{sign}1") * count, unit)


UNITS = {"date": ("years", "months", "weeks", "days"), "time": ("hours", "minutes")}
UNITS["datetime"] = UNITS["date"] + UNITS["time"]
_PARTS = {
    "year": lambda day: day.year,
    "month": lambda day: day.month,
    "day": lambda day: day.day,
    "weekday": lambda day: WEEKDAYS[day.weekday()],
}
FORMS = {
    **{
        f"{kind} {sign} {unit}": _meaning(kind, _shift(sign, unit))
        for kind in KINDS
        for unit in UNITS[kind]
        for sign in "+-"
    },
    **{
        f"{kind} {name}": _meaning(kind, part)
        for kind in ("date", "datetime")
        for name, part in _PARTS.items()
    },
    "date months": _meaning("date", lambda a, b: whole(a, b, "months"), 2),
    "date years": _meaning("date", lambda a, b: whole(a, b, "years"), 2),
    "date business_days": _meaning("date", business_days, 2),
    "time minutes": _meaning("time", lambda a, b: 60 * (b.hour - a.hour) + b.minute - a.minute, 2),
    "datetime minutes": _meaning("datetime", lambda a, b: (b - a) // MINUTE, 2),
    "datetime date": _meaning("datetime", datetime.date),
    "datetime time": _meaning("datetime", datetime.time),
}
ALIKE = [  # forms that can take each other's place
    *([f"{kind} {sign} {unit}" for sign in "+-" for unit in UNITS[kind]] for kind in KINDS),
    *([f"{kind} {name}" for name in ("year", "month", "day")] for kind in ("date", "datetime")),
    ["date months", "date years", "date business_days"],
]
