"""Random times, durations and calendar functions, for tests.random_specs."""

from datetime import date, datetime, time

from tests import naive_calendar
from tests.naive import Steps, spelled
from tests.naive_calendar import UNITS, WEEKDAYS

_CONSTANTS = {"date": date(2024, 1, 31), "time": time(22, 30), "datetime": datetime(2024, 2, 29, 23, 45)}


def time_type(random, kind, size):
    """Across a leap day's midnight, or up to the end of a day."""
    step = random.choice([1, 15, 60] + [24 * 60] * (kind == "datetime"))
    size = min(size, 1000 if kind == "datetime" else 20)
    last = 24 * 60 - 1 - step * (size - 1)
    low = time(*divmod(last, 60)) if kind == "time" else datetime(2024, 2, random.choice([28, 29]), 23, 45)
    steps = Steps(low, step, size)
    return f"{kind} {spelled(steps[0])}..{spelled(steps[size - 1])} step {step}", steps


def constant(kind, number):
    return "date", _CONSTANTS[kind] if number is None else naive_calendar.moment(kind, number)


def moment(grower, kind, depth):
    random = grower.random
    start = random.choice([*grower.readable[kind] * 3, constant(kind, None)])
    if depth <= 0 or grower.often(0.25):
        return start
    if kind != "datetime" and grower.readable["datetime"] and grower.often(0.3):
        return f"datetime {kind}", moment(grower, "datetime", depth - 1)
    if grower.often(0.15):
        return random.choice(["min", "max"]), start, moment(grower, kind, depth - 1)
    count = ("number", random.choice([1, 1, 2, 6, 13, -1]))
    if grower.often(0.3):
        count = "mod", ("floor", grower.number(0)), ("number", 5)
    return (
        f"{kind} {random.choice('+-')} {random.choice(UNITS[kind])}",
        moment(grower, kind, depth - 1),
        count,
    )


def _day(grower, depth):
    kind = "datetime" if grower.readable["datetime"] and grower.often(0.5) else "date"
    return kind, moment(grower, kind, depth)


def number(grower, depth):
    name = grower.random.choice(["year", "month", "day", "months", "years", "business_days", "minutes"])
    if name in ("year", "month", "day"):
        kind, day = _day(grower, depth)
        return f"{kind} {name}", day
    kind = grower.random.choice(["time", "datetime"]) if name == "minutes" else "date"
    return f"{kind} {name}", *grower.random.sample([moment(grower, kind, d) for d in (depth, 0)], 2)


def on_weekdays(grower, depth):
    (kind, day), (other_kind, other) = _day(grower, depth), _day(grower, 1)
    if grower.often(0.3):
        return "=", (f"{kind} weekday", day), (f"{other_kind} weekday", other)
    return "in", (f"{kind} weekday", day), *(("text", name) for name in grower.random.sample(WEEKDAYS, 3))
