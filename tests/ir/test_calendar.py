"""Calendars and clocks, from the spec to the score."""

import json
from datetime import date, datetime, time, timedelta

import numpy as np
import pytest
from dateutil.relativedelta import relativedelta

import jevc
from jevc.ir.kinds import number_of
from jevc.semantics import goals
from jevc.semantics.oracle import Oracle
from jevc.semantics.solver import Solver
from tests.compiling import compiled
from tests.ir.authoring import asking, errors_of, spec_of
from tests.random_specs import policy_from

DAY = timedelta(1)
# Leap years, common years, centuries of both kinds, and years far from any that the solver expects.
YEARS = (3, 1600, 1700, 1799, 1800, 1900, 2000, 2023, 2024, 2100, 2196, 2200, 2400, 9996)
ENDS = [
    date(year, month, 1) + shift * DAY
    for year in YEARS
    for month in (1, 2, 3, 5, 9)
    for shift in (-3, -2, -1, 0)
]
LETS = {
    "a + n months": lambda a, b, n: a + relativedelta(months=n),
    "a - n months": lambda a, b, n: a - relativedelta(months=n),
    "a + 1 year": lambda a, b, n: a + relativedelta(years=1),
    "a - 1 year + 2 weeks": lambda a, b, n: a - relativedelta(years=1) + relativedelta(weeks=2),
    "months(a, b)": lambda a, b, n: 12 * relativedelta(b, a).years + relativedelta(b, a).months,
    "years(a, b)": lambda a, b, n: relativedelta(b, a).years,
    "business_days(a, b)": lambda a, b, n: int(np.busday_count(a + DAY, b + DAY)),
    "10000 * year(a) + 100 * month(a) + day(a)": lambda a, b, n: int(a.isoformat().replace("-", "")),
}
PAIRS = "fact a, b: date {}\nfact n: int 0..13\n" + "".join(
    f"let x{n} = {let}\n" for n, let in enumerate(LETS)
)


def records():
    for number, a in enumerate(ENDS):
        for n in (1, 12, number % 14):
            for shift in (-1, 0, 1):
                if (b := a + relativedelta(months=n) + shift * DAY) >= a:
                    yield {"a": a, "b": b, "n": n}


def values(text, *records):
    return [
        list(result["values"].values()) for result in jevc.decide(spec_of(text + asking("true")), records)
    ]


@pytest.mark.filterwarnings("ignore")
def test_the_evaluator_agrees_with_dateutil_and_numpy_far_outside_the_ranges():
    some = list(records())
    expected = [[let(**record) for let in LETS.values()] for record in some]
    assert values(PAIRS.format("2026-01-01..2026-12-31"), *some) == expected


@pytest.mark.parametrize("every", [499, pytest.param(23, marks=pytest.mark.slow)])
def test_the_solvers_axioms_and_formulas_agree_with_dateutil_and_numpy(every):
    questions = "".join(
        f'{"number" if isinstance(let(ENDS[9], ENDS[9], 1), int) else "date"} q{n} "?"\n    x{n} otherwise\n'
        for n, let in enumerate(LETS.values())
    )
    policy = policy_from(PAIRS.format("0002-06-01..9997-12-31") + questions)
    oracle = Oracle(policy)
    for record in list(records())[::every]:
        expected = [let(**record) for let in LETS.values()]
        assert oracle.answers(record) == list(map(number_of, expected))
        solver = Solver(policy, fixed={v.name: v.domain.index_of(record[v.name]) for v in policy.facts})
        right = [goals.compared(let, "=", number_of(v)) for let, v in zip(policy.lets, expected, strict=True)]
        assert solver.possible(goals.all_of(*right))
        assert not solver.possible(goals.negated(goals.all_of(*right)))


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("months(2026-03-15, 2026-03-14)", -1),
        ("months(2026-03-31, 2026-02-28)", -1),
        ("months(2026-03-31, 2026-02-27)", -2),
        ("years(2026-03-15, 2025-03-15)", -1),
        ("years(2026-03-15, 2025-03-14)", -2),
        ("years(2004-02-29, 2022-02-28)", 18),
        ("years(2004-02-29, 2024-02-28)", 19),
        ("business_days(2026-03-06, 2026-03-02)", 0),
        ("2026-01-31 + 1 month + 1 month", date(2026, 3, 28)),
        ("2 days + 2026-01-31", date(2026, 2, 2)),
        ("2026-01-31 + 2 * 3 months", date(2026, 7, 31)),
        ("weekday(2026-03-01T23:59)", "Sunday"),
        ("23:00 + 2 hours", time(1, 0)),
        ("0:10 - 30 minutes", time(23, 40)),
        ("minutes(22:00, 06:00)", -960),
        ("2024-01-31T23:30 + 1 month + 45 minutes", datetime(2024, 3, 1, 0, 15)),
        ("minutes(2024-02-28T23:00, 2024-03-01T01:00)", 26 * 60),
        ("mod(-1, 7)", 6),
        ("power(-2, 5) + power(0, 0)", -31),
    ],
)
def test_a_value(expression, expected):
    assert values(f"fact x: bool\nlet v = {expression}", {"x": True}) == [[expected]]


def test_the_new_words_are_still_names():
    text = """
fact start:date 2026-01-01..2026-12-31
fact days, months, time, day, year, mod, datetime, hours, power:int 0..9
let due = start + days days + months months + hours
let week = mod(mod + time, 7) + day + year + datetime + power
"""
    record = dict.fromkeys(["days", "months", "time", "day", "year", "mod", "datetime", "hours", "power"], 1)
    assert values(text, record | {"start": "2026-01-30"}) == [[date(2026, 3, 1), 6]]
    assert not errors_of(
        'fact x:int 0..9\nchoice time: "When?"\n    days "A" if x > 1\n    hours "B" otherwise'
    )


AGES = """
fact born: date 1940-01-01..2020-12-31
fact today: date 2025-01-01..2028-12-31
""" + asking("years(born, today) >= 18")


def test_the_solver_proves_and_refutes_claims_over_a_lifetime():
    assert not errors_of(
        f"{AGES}expect ok = (born + 18 years <= today)\nexpect not ok if today - born < 6574"
    )
    (error,) = errors_of(f"{AGES}expect ok if today - born >= 6574")
    assert error.message == "this expectation does not hold"
    assert not errors_of(AGES + error.expectation)


def dates(rows, *names):
    return [tuple(date.fromisoformat(row.record[name]) for name in names) for row in rows]


def test_items_lie_on_a_birthday_and_its_eve_also_for_a_leap_day():
    run = compiled(AGES, items=60)
    pairs = dates(run.rows, "born", "today")
    for shift in (0, 1):
        near = [born for born, today in pairs if today + shift * DAY == born + relativedelta(years=18)]
        assert {(born.month, born.day) == (2, 29) for born in near} == {True, False}
    assert all("29 February becomes 28 February" in row.instructions for row in run.rows)


def test_items_reach_cut_months_weekends_and_midnight():
    facts = "fact a, b: date 2023-01-01..2028-12-31\nfact t: time 00:00..23:45 step 15\n"
    run = compiled(facts + asking("b <= a + 6 months"), items=60)
    due = [(a, b) for a, b in dates(run.rows, "a", "b") if b == a + relativedelta(months=6)]
    assert any(a.day != b.day for a, b in due)
    assert any((b.month, b.day) == (2, 29) for _, b in due)
    rule = "business_days(a, b) in 1..3 and t + 2 hours < 01:00"
    run = compiled(facts + asking(rule), items=60)
    assert not run.summary.boundaries.left
    for place in (0, 1):
        assert any(
            pair[place].weekday() > 4 for pair in dates((r for r in run.rows if r.gold == "true"), "a", "b")
        )


@pytest.mark.parametrize(
    ("condition", "words"),
    [
        ("d + 12 * term months < e", "the date 24 months after d"),
        ("d + n months + 1 day < e", "1 day after (d plus as many months as n)"),
        ("year(d + 1 week - 1 month) = 2026", "the year of the date 1 month before the date 1 week after d"),
        ('weekday(d) = "Monday"', "the day of the week of d is Monday"),
        ("t = 08:00", "t is at 08:00"),
        ("power(n - 3, 2) > mod(n, 4)", "(n minus 3) squared"),
    ],
)
def test_wording(condition, words):
    text = 'param term: int 2..2 unit "{} years"\nfact d, e: date 2025-06-01..2028-12-31\nfact n: int 0..9\n'
    text += "fact t: time 06:00..22:00 step 1 hour\n" + asking(condition)
    assert words in compiled(text, items=2).rows[0].instructions


def test_times_are_params_picks_and_printed_by_templates():
    text = """
state "At {{ t }} ({{ t.strftime('%-I:%M %p') }}), and then {{ m }}, in hour {{ m.hour }}."
param opens: time 08:00..10:00 step 30
param closes: pick 17:00, 18:30
fact t: time 13:00..19:00 step 30
fact m: datetime 2026-03-01T08:00..2026-03-01T09:59
""" + asking("t < closes and time(m) >= opens")
    rows = jevc.compile(spec_of(text), items=8, params={"opens": "9:00", "closes": time(18, 30)}).to_pylist()
    for row in rows:
        notes = json.loads(row["meta"])
        t, m = time.fromisoformat(notes["record"]["t"]), datetime.fromisoformat(notes["record"]["m"])
        assert notes["params"] == {"opens": "09:00", "closes": "18:30"}
        assert (
            row["state"]
            == f"At {t:%H:%M} ({t.hour - 12}:{t:%M} PM), and then {m:%Y-%m-%dT%H:%M}, in hour {m.hour}."
        )
        assert json.loads(row["targets"])["ok"]["true"] == (t < time(18, 30) and m.hour == 9)


@pytest.mark.parametrize("value", [time(9, 0, 30), "09:00+01:00", "09:00Z", "2026-03-01T09:00"])
def test_a_param_is_not_set_to_a_time_that_only_starts_like_one_of_its_own(value):
    spec = spec_of("param opens: time 08:00..10:00\nfact t: time 06:00..12:00" + asking("t >= opens"))
    with pytest.raises(jevc.JevcError, match=r"its range is 08:00\.\.10:00"):
        jevc.compile(spec, params={"opens": value})
