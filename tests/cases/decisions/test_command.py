"""`jevc decide`, as a user runs it."""

import csv
import json
import subprocess
import sys
from random import Random

import pytest

from jevc.semantics.oracle import Oracle

RETURNS = """
param window: int 14..30
fact customer: person
fact days: int 0..60 step 2
fact faulty: bool
fact price: decimal 1.00..900.00 when faulty
let late = days > window
let half = days / 3
choice action "What now?"
    repair "Repair it" if faulty and price > 100
    refund "Refund it" if faulty or not late
    refuse "Refuse it" otherwise
"""
YES_IF = '\nnoul q "Q?"\n    yes if {}\n    no otherwise'


@pytest.fixture
def decide(jevc, tmp_path):
    def run(spec, records, *flags):
        (tmp_path / "spec.jev").write_text(spec)
        text = records if isinstance(records, str) else "".join(f"{json.dumps(r)}\n" for r in records)
        (tmp_path / "records").write_text(text)
        done = jevc("decide", tmp_path / "spec.jev", tmp_path / "records", *flags)
        done.results = list(map(json.loads, done.out.splitlines())) if "--json" in flags else None
        return done

    return run


def verdicts(done):
    return [(*result["answers"].values(), result["needs"]) for result in done.results]


def test_only_results_go_to_standard_output(decide):
    done = decide(RETURNS, "days,faulty,price,shop\n99,no,,A\n3,no,,B\n,yes,,C\n", "--set", "window=14")
    assert done.out.splitlines() == [
        "row,action,needs,late,half",
        "2,refuse,,true,33",
        "3,refund,,false,1",
        "4,,price,,",
    ]
    assert done.err.count('"shop"') == 1
    assert "99 is outside the range of days" in done.err


def test_json_lines(decide):
    done = decide(RETURNS, [{"days": 1, "faulty": False}], "--set", "window=14", "--json")
    assert done.out == (
        '{"answers": {"action": "refund"}, "needs": [], '
        '"values": {"late": false, "half": 0.33333333333333333}}\n'
    )
    assert "1 is between the steps of" in done.err


def test_a_guarded_fact_is_needed_only_where_its_guard_may_hold(decide):
    records = [
        {"days": 2, "faulty": False},
        {"faulty": False, "price": 500},
        {"days": 2},
        {"days": 2, "price": 5},
    ]
    assert verdicts(decide(RETURNS, records, "--set", "window=14", "--json")) == [
        ("refund", []),
        (None, ["days"]),
        (None, ["faulty", "price"]),
        ("refund", []),
    ]


@pytest.mark.parametrize(
    ("condition", "expected"),
    [
        ("x > 5 or x <= 5", (True, [])),
        ("x + y >= 3", (True, [])),
        ("x * y = 777 * 3", (None, ["x"])),
        ("x * y = 778", (False, [])),
    ],
)
def test_an_answer_is_null_only_if_values_in_range_differ(decide, condition, expected):
    spec = "fact x, y: int 0..1000" + YES_IF.format(condition)
    assert verdicts(decide(spec, [{"y": 3}], "--json")) == [expected]


def test_a_record_in_a_gap_gets_no_answer_and_one_warning(decide):
    spec = 'fact x: int 0..9\nassume x != 5\nscore q "Q?"\n    "low" if x < 5\n    "high" if x > 5'
    done = decide(spec, [{"x": 6}, {"x": 5}, {"x": 5}], "--json")
    assert verdicts(done) == [("high", []), (None, []), (None, [])]
    assert done.err.count("warning: line 2 is outside the policy's ranges or assumptions") == 1


def test_a_zero_divisor_gives_no_answer(decide):
    facts = "fact x: int -3..3 step 3\nfact y: int 0..9\nassume x != 0"
    spec = facts + YES_IF.format("y = 9 or abs(y / x) > 2")
    records = [{"x": 0, "y": 4}, {"x": 0, "y": 9}, {"y": 4}]
    assert verdicts(decide(spec, records, "--json")) == [(None, []), (True, []), (False, [])]


def test_one_question_s_gap_does_not_hide_another_s_doubt(decide):
    spec = 'fact x: int 0..99\nassume x != 37\nscore s "S?"\n    "low" if x < 37\n    "high" if x > 37'
    assert verdicts(decide(spec + YES_IF.format("x = 37"), [{}], "--json")) == [(None, None, ["x"])]


def test_a_param_that_is_not_set_is_named_unless_no_drawn_rule_reads_it(decide):
    spec = "param a, b: int 1..5\nparam rule: pick x > a, x < b\nfact x: int 0..9" + YES_IF.format("rule")
    done = decide(spec, [{"x": 3}])
    assert (done.status, done.out) == (1, "")
    assert "no value for the params `a`, `b`, `rule`; give --set a=..." in done.err
    assert (
        "no value for the param `b`; give --set b=...\n" in decide(spec, [{"x": 3}], "--set", "rule=x<b").err
    )
    assert verdicts(decide(spec, [{"x": 3}], "--set", "rule=x<b", "--set", "b=4", "--json")) == [(True, [])]


def test_csv_stays_text_in_a_spreadsheet(decide):
    levels = ["=1+1", "+A1", "-B2", "@SUM(A1)", " =2", "a, b"]
    arms = "".join(f'\n    "{level}" if x = {number}' for number, level in enumerate(levels))
    done = decide(f'fact x: int 0..5\nlet row = -x\nscore needs "Q?"{arms}', [{"x": x} for x in range(6)])
    header, *rows = csv.reader(done.out.splitlines())
    assert header == ["line", "needs", "(needs)", "row"]
    assert [row[1] for row in rows] == ["'=1+1", "'+A1", "'-B2", "'@SUM(A1)", "' =2", "a, b"]
    assert rows[5][3] == "-5"


def test_the_solver_is_asked_once_for_each_remainder_and_not_for_each_record(decide, monkeypatch):
    asked, answers = [], Oracle.answers
    monkeypatch.setattr(Oracle, "answers", lambda *arguments: asked.append(1) or answers(*arguments))
    monkeypatch.setattr("jevc.formats.records.batch.ROWS", 500)
    spec = "fact x, y: int 0..9000" + YES_IF.format("x + 1 > x and y > 999")
    done = decide(spec, [{"y": y} for y in range(2000)], "--json")
    assert verdicts(done) == [(y > 999, []) for y in range(2000)]
    assert 1 <= len(asked) <= 3


def test_a_sum_of_points_with_blanks_needs_no_solver(decide, monkeypatch):
    monkeypatch.delattr(Oracle, "answers")
    weights, random = {f"f{n}": weight for n, weight in enumerate([8, 1, -3, 5, 2, 13] * 3)}, Random(0)
    lines = "".join(f"\n    {weight:+} if {name} >= 70" for name, weight in weights.items())
    spec = f"fact {', '.join(weights)}: int 0..9000\nlet t = points{lines}" + YES_IF.format("t > 40")
    records = [{name: random.choice([69, 70, 70, None]) for name in weights} for _ in range(200)]
    records.append(dict.fromkeys(weights) | {"f5": 0, "f11": 0, "f17": 0, "f0": 0})  # the bounds settle it

    def totals(record, without=None):
        sums = {sum(weight for name, weight in weights.items() if record[name] == 70)}
        for name in weights.keys() - {without}:
            sums |= {total + weights[name] for total in sums if record[name] is None}
        return sums

    def verdict(record):
        answers, blank = {total > 40 for total in totals(record)}, [f for f in weights if record[f] is None]
        needs = [f for f in blank if any((t > 40) != (t + weights[f] > 40) for t in totals(record, f))]
        return answers.pop() if len(answers) == 1 else None, needs

    expected = list(map(verdict, records))
    assert {answer for answer, _ in expected} == {True, False, None}
    assert verdicts(decide(spec, records, "--json")) == expected


@pytest.mark.parametrize("test", ["x = 5", "x != 5", "x <= 0", "x >= 9000", "9000 <= x", "0 >= x", "x < 0.5"])
def test_one_value_among_many_makes_a_fact_needed(decide, test):
    spec = "fact x: int 0..9000" + YES_IF.format(test)
    assert verdicts(decide(spec, [{"x": None}], "--json")) == [(None, ["x"])]


def test_a_closed_pipe_ends_it_quietly(tmp_path):
    (tmp_path / "spec.jev").write_text("fact x: int 0..9" + YES_IF.format("x > 5"))
    (tmp_path / "records.csv").write_text("x\n1\n")
    command = [sys.executable, "-m", "jevc", "decide", "spec.jev", "records.csv"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b""
