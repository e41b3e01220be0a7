"""The words for lengths of time, and what to type in place of other languages' calendars and clocks."""

import re
from collections.abc import Callable

# Each word that may follow a count, with its plural.
UNITS = {
    word: f"{unit}s"
    for unit in ("year", "month", "week", "day", "hour", "minute")
    for word in (unit, f"{unit}s")
}

_WEEKEND = 'write weekday(d) in ("Saturday", "Sunday")'
TYPES = {
    "clock": "write `time 06:00..22:00`",
    "timestamp": "write `datetime 2026-01-01T00:00..2026-12-31T23:59`",
    "duration": 'write `int 0..240`, with `unit "{} minutes"` or the like',
    "weekday": 'write `one of "Monday", "Tuesday", ...`, or take weekday(d) of a `date`',
    "month": 'write `int 1..12`, or `one of "January", "February", ...`',
    "year": "write `int 2000..2030`",
}
FUNCTIONS = {
    **dict.fromkeys(("dayofweek", "day_of_week", "isoweekday"), "write weekday(d)"),
    **dict.fromkeys(("weekend", "is_weekend"), _WEEKEND),
    **dict.fromkeys(("age", "years_between"), "write years(from, to), for the whole years between two dates"),
    "months_between": "write months(from, to)",
    **dict.fromkeys(("days", "days_between", "datediff"), "subtract the dates: date - date is days"),
    "weeks": "write floor((to - from) / 7), for the whole weeks between two dates",
    **dict.fromkeys(("hours", "hours_between"), "write minutes(from, to) / 60"),
    **dict.fromkeys(("hour", "minute"), "compare the time itself: t >= 08:00, or time(t) >= 08:00"),
    **dict.fromkeys(("workdays", "working_days", "networkdays"), "write business_days(from, to)"),
    **dict.fromkeys(("edate", "dateadd", "add_months", "add_days"), "write d + 6 months, or d + 10 days"),
    **dict.fromkeys(("today", "now"), "make it a fact: a policy has no clock of its own"),
}


def _twenty_four(found: re.Match[str]) -> str:
    hour = int(found["hour"]) % 12 + (12 if found["half"].lower() == "pm" else 0)
    return f"write {hour:02}:{found['minute'] or '00'}"


_ABBREVIATED = {"y": "years", "mo": "months", "w": "weeks", "d": "days", "h": "hours", "mi": "minutes"}


def _duration(found: re.Match[str]) -> str:
    unit = _ABBREVIATED[found[2].lower()]
    if found[0].split()[-1] in UNITS:  # it is spelled rightly, and stands where no duration can
        return f'write {found[1]}, and give the fact `unit "{{}} {unit}"`'
    return f"write {found[1]} {unit}"


VALUES: dict[re.Pattern[str], Callable[[re.Match[str]], str]] = {
    re.compile(r"(?i)\b(?P<hour>[01]?[0-9])(?::(?P<minute>[0-5][0-9]))? ?(?P<half>[ap]m)\b"): _twenty_four,
    re.compile(r"([0-9]{4}-[0-9]{2}-[0-9]{2})(?: +([0-9]{1,2}:[0-9]{2})|T([0-9]:[0-9]{2}))"): lambda found: (
        f"write {found[1]}T{found[2] or found[3]:0>5}"
    ),
    re.compile(r"((?:[0-9-]{10}T)?[0-9]{1,2}:[0-9]{2})(?::[0-9]{2}Z?|Z| ?UTC| ?GMT)"): lambda found: (
        f"write {found[1]}; times have no seconds and no zones"
    ),
    re.compile(r"(?i)\b(?:business|working)[ _]days?\b"): lambda _: (
        "count them between two dates: business_days(from, to) <= 5"
    ),
    re.compile(r"(?i)\b([0-9]+) ?(y|mo|w|d|h|mi)(?:rs?|ks?|s|ns?|ears?|nths?|eeks?|ays?|ours?|nutes?)?\b"): (
        _duration
    ),
}
