"""The calendar examples give what their policies give when they are written in plain Python."""

import calendar
import json
from datetime import date, datetime, time, timedelta
from decimal import Decimal

import numpy as np
import pytest
from dateutil.relativedelta import relativedelta

import jevc
from tests.cases.decisions.test_published import EXAMPLES


def meetup(record, _params):
    first = date.fromisoformat(record["month_start"])
    assert first.day == 1
    month = (first.replace(day=n + 1) for n in range(calendar.monthrange(first.year, first.month)[1]))
    days = [day for day in month if f"{day:%A}" == record["day"]]
    if record["week"] == "teenth":
        return next(day for day in days if day.day >= 13)
    return days[{"first": 0, "second": 1, "third": 2, "fourth": 3, "last": -1}[record["week"]]]


def time_off(record, params):
    hired, starts = (date.fromisoformat(record[name]) for name in ("hired", "leave_starts"))
    service = relativedelta(starts, hired).years
    left = 10 + 5 * sum(service >= years for years in (2, 5, 10)) - record["taken"]
    if starts < hired + relativedelta(months=params["probation"]):
        return 0
    is_early = starts < hired + relativedelta(years=service) + relativedelta(months=3)
    return left + is_early * min(record["left_over"], params["carry_limit"])


def cancellation(record, params):
    booked, cancelled, departs = (
        datetime.fromisoformat(record[n]) for n in ("booked", "cancelled", "departs")
    )
    received = cancelled.date() + timedelta(cancelled.time() >= time.fromisoformat(params["cutoff"]))
    notice = np.busday_count(received + timedelta(1), departs.date() + timedelta(1))
    if departs - cancelled < timedelta(hours=12):
        return 0
    if cancelled - booked <= timedelta(hours=params["grace"]):
        return record["price"]
    return record["price"] - 25 if notice >= params["notice"] else record["price"] / 2


@pytest.mark.slow
@pytest.mark.parametrize("policy", [meetup, time_off, cancellation])
def test_every_gold(policy):
    rows = jevc.compile(jevc.load_spec(EXAMPLES / f"{policy.__name__}.jev"), open=True).to_pylist()
    assert len(rows) >= 200
    for row in rows:
        ((gold,),) = json.loads(row["targets"]).values()
        expected = policy(
            json.loads(row["state"], parse_float=Decimal), json.loads(row["meta"]).get("params")
        )
        assert (date.fromisoformat if policy is meetup else Decimal)(gold) == expected


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore")
def test_meetups_in_other_centuries():
    records = [
        {"month_start": f"{year:04}-{month:02}-01", "day": day, "week": week}
        for year in (1, 1900, 2000, 2024, 2100, 9999)
        for month in (1, 2, 12)
        for day in calendar.day_name
        for week in ("first", "second", "third", "fourth", "last", "teenth")
    ]
    decided = jevc.decide(jevc.load_spec(EXAMPLES / "meetup.jev"), records)
    assert [result["answers"]["meeting"] for result in decided] == [
        meetup(record, None) for record in records
    ]
