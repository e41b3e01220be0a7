"""The language has dates and days, and no calendar or clock. This is what to type in their place."""

import re
from collections.abc import Callable
from decimal import Decimal

_CLOCK = "count the minutes after midnight: `int 0..1439`, where 08:00 is 480"
_WEEKDAY = 'make the weekday a fact: `one of "Monday", "Tuesday", ...`'
_ELAPSED = "make the age, or the time that has passed, a fact: `int 0..120`"
_DAYS = "subtract the dates: date - date is days"

TYPES = {
    **dict.fromkeys(("time", "clock"), _CLOCK),
    **dict.fromkeys(("datetime", "timestamp"), "write a `date`, and an `int` fact of minutes after midnight"),
    "duration": 'write `int 0..240`, with `unit "{} minutes"` or the like',
    "weekday": 'write `one of "Monday", "Tuesday", ...`',
    "month": 'write `int 1..12`, or `one of "January", "February", ...`',
    "year": "write `int 2000..2030`",
}
FUNCTIONS = {
    **dict.fromkeys(("weekday", "dayofweek", "day_of_week", "weekend", "is_weekend"), _WEEKDAY),
    **dict.fromkeys(("age", "years", "months", "years_between", "months_between"), _ELAPSED),
    **dict.fromkeys(("days", "days_between", "datediff"), _DAYS),
    **dict.fromkeys(("time", "hour", "minute"), _CLOCK),
    "year": "make the year or the age an `int` fact, or compare with a date: x >= 2026-01-01",
    "month": "make the month a fact, `int 1..12`, or write a range: x in 2026-03-01..2026-03-31",
    "day": "make the day of the month a fact: `int 1..31`",
}


def _time_of_day(found: re.Match[str]) -> str:
    hour = int(found["hour"])
    if found["half"]:
        hour = hour % 12 + (12 if found["half"].lower() == "pm" else 0)
    minutes = 60 * hour + int(found["minute"] or 0)
    return f"write {minutes}, for a fact that counts the minutes after midnight: `int 0..1439`"


def _duration(found: re.Match[str]) -> str:
    amount, unit = found["amount"], found["unit"].lower()
    if unit == "day":
        return f"write {amount}; dates count in days already"
    if unit == "week":
        return f"write {7 * Decimal(amount)} for days, or {amount} for a fact that counts weeks"
    return f"dates count only days; make the number of {unit}s an `int` fact, and compare it with {amount}"


_TIME_OF_DAY = re.compile(
    r"(?i)\b(?P<hour>[01]?[0-9]|2[0-4])(?::(?P<minute>[0-5][0-9])|(?= ?[ap]m\b))(?: ?(?P<half>[ap]m))?\b"
)
_DURATION = re.compile(
    r"(?i)\b(?P<amount>[0-9]+(?:\.[0-9]+)?) ?(?P<unit>year|month|week|day|hour|minute)s?\b"
)
VALUES: dict[re.Pattern[str], Callable[[re.Match[str]], str]] = {
    _TIME_OF_DAY: _time_of_day,
    _DURATION: _duration,
}
