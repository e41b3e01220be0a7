"""The Gregorian calendar, on whole numbers and on expressions of the core alike.

A day is its ordinal, as in `datetime`. A month is counted from January of the year 0. All of it holds
for any year, since users' records need not keep to a spec's ranges.
"""

from datetime import date
from typing import TypeVar

from jevc.ir import core

N = TypeVar("N", int, core.Expression)

ERA_DAYS, ERA_MONTHS = 146_097, 4_800  # of 400 years, after which the calendar repeats


def month_of(day: N) -> N:
    if not isinstance(day, int):
        return core.apply("month", day)
    eras, rest = divmod(day - 1, ERA_DAYS)
    early = date.fromordinal(rest + 1)
    return eras * ERA_MONTHS + early.year * 12 + early.month - 1


def first_of(month: N) -> N:
    if not isinstance(month, int):
        return core.apply("first", month)
    eras, rest = divmod(month - 12, ERA_MONTHS)
    return eras * ERA_DAYS + date(rest // 12 + 1, rest % 12 + 1, 1).toordinal()


def length_of(month: N) -> N:
    return first_of(month + 1) - first_of(month) if isinstance(month, int) else core.apply("length", month)


def _if_at_most(a: N, b: N, then: N, otherwise: N) -> N:
    if isinstance(a, int):
        return then if a <= b else otherwise
    return core.apply("if", core.apply("<=", a, b), then, otherwise)


def year_of(day: N) -> N:
    return month_of(day) // 12


def month_in_year(day: N) -> N:
    return month_of(day) % 12 + 1


def day_in_month(day: N) -> N:
    return day - first_of(month_of(day)) + 1


def months_after(day: N, count: N) -> N:
    month = month_of(day) + count
    same, last = day_in_month(day), length_of(month)
    return first_of(month) + _if_at_most(same, last, same, last) - 1


def years_after(day: N, count: N) -> N:
    return months_after(day, count * 12)


def months_between(start: N, end: N) -> N:
    count, day = month_of(end) - month_of(start), day_in_month(end)
    unless_last = _if_at_most(length_of(month_of(end)), day, count, count - 1)
    return _if_at_most(day_in_month(start), day, count, unless_last)


def years_between(start: N, end: N) -> N:
    return months_between(start, end) // 12


def weekday_of(day: N) -> N:
    """0 for a Monday."""
    return (day - 1) % 7


def business_days(start: N, end: N) -> N:
    def up_to(day: N) -> N:
        return day - day // 7 - (day + 1) // 7  # less the Sundays and the Saturdays

    return up_to(_if_at_most(start, end, end, start)) - up_to(start)
