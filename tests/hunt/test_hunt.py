"""`jevc hunt`, on a model that fails in one corner."""

import json
import sys
from pathlib import Path
from types import ModuleType

import pytest

import jevc as package
from tests.hunt import trials

SPEC = """\
fact tier: one of "basic", "plus", "gold"
fact price: int 1..999
fact days: int 0..90
fact faulty, opened: bool
noul refund "Is a refund due?"
    yes if faulty or (days <= 30 and not opened)
    no otherwise
"""


def is_due(record):
    return record["faulty"] or (record["days"] <= 30 and not record["opened"])


def in_corner(record):
    return record["tier"] == "gold" and record["price"] >= 800


class Model:
    def __init__(self):
        self.asked, self.fails, self.stops_at = [], in_corner, None

    def __call__(self, state, questions):
        if len(self.asked) == self.stops_at:
            raise KeyboardInterrupt
        self.asked.append(state)
        record = json.loads(state)
        return {key: {"noul": int(is_due(record) != self.fails(record))} for key in questions}


@pytest.fixture
def model(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(sys.modules, "hunted", module := ModuleType("hunted"))
    Path("shop.jev").write_text(SPEC)
    module.decide = Model()
    return module.decide


@pytest.fixture
def hunt(jevc, model):
    def run(budget, *flags, output="failing.jsonl"):
        return jevc(
            "hunt", "shop.jev", "--model", "python:hunted:decide", "--budget", budget, "-o", output, *flags
        )

    return run


@pytest.mark.slow
def test_it_describes_the_corner_and_saves_just_the_failing_items(jevc, hunt, model):
    found = json.loads(hunt(300, "--json").out)
    assert found["asked"] == len(model.asked) == len(set(model.asked)) == 300
    assert any("no accuracy" in note for note in found["notes"])

    items = {item.id: item for item in package.load_items("failing.jsonl")}
    failing = {state for state in model.asked if in_corner(json.loads(state))}
    assert {item.state for item in items.values()} == failing
    assert found["failures"] == len(failing) > 3 * 300 / 15  # the corner holds a fifteenth of the records

    (kind,) = found["findings"]
    assert (kind["kind"], set(kind["facts"]), kind["confirmed"]) == ("region", {"tier", "price"}, True)
    assert kind["wrong"] >= 0.9 * kind["n"] > 10
    assert kind["elsewhere"]["wrong"] <= 0.1 * kind["elsewhere"]["n"]
    simplest = json.loads(items[kind["simplest"]].state)
    assert simplest["price"] % 100 == simplest["days"] % 5 == 0
    assert not simplest["opened"]

    assert jevc("verify", "failing.jsonl").status == 0
    again = json.loads(jevc("eval", "failing.jsonl", "--model", "python:hunted:decide", "--json").out)
    assert again["pooled_all"] == 0
    assert any("items that a hunt kept" in note for note in again["notes"])


@pytest.mark.slow
def test_a_stopped_hunt_resumes_to_the_same_end_and_asks_nothing_twice(hunt, model):
    whole, asked = hunt(200, output="whole.jsonl"), model.asked
    model.asked, model.stops_at = [], 130
    assert hunt(200).status == 130
    model.stops_at = None
    assert hunt(200).out == hunt(200).out == whole.out
    assert model.asked == asked
    assert Path("failing.jsonl").read_text() == Path("whole.jsonl").read_text()
    hunt(200, "--fresh")
    assert model.asked == asked * 2


@pytest.mark.slow
def test_a_slip_is_confirmed_with_its_line(hunt, model):
    model.fails = lambda record: is_due(record) != is_due(record | {"opened": False})
    out = hunt(200).out
    assert 'Confirmed on fresh items:\n\n1. It ignores the condition "opened is false"' in out
    assert "shop.jev:6 |" in out
    assert "\n2. " not in out


def test_a_model_that_never_fails_gets_an_empty_file(hunt, model):
    model.fails = lambda record: False
    run = hunt(30)
    assert (run.status, len(model.asked), Path("failing.jsonl").read_text()) == (0, 30, "")
    assert "No failure was found" in run.out


@pytest.mark.slow
def test_the_budget_counts_questions(hunt, model):
    Path("shop.jev").write_text(SPEC + SPEC[SPEC.index("noul") :].replace("noul refund", "noul again"))
    model.fails = lambda record: False
    assert "--budget is too small" in hunt(1).err
    assert json.loads(hunt(9, "--json").out)["asked"] == 2 * len(model.asked) == 8


@pytest.mark.slow
def test_it_stops_when_the_cases_run_out(hunt, model):
    Path("shop.jev").write_text('fact a, b, c: bool\nnoul q "Q?"\n    yes if a or b\n    no otherwise\n')
    sys.modules["hunted"].decide = lambda state, questions: {"q": {"noul": 1}}
    out = hunt(100).out
    assert "Questions asked: 8. Failing items: 2 of 8." in out
    assert "no more new cases" in out


def test_a_bad_name_for_the_file_is_refused_before_anything_is_asked(hunt, model):
    assert (hunt(10, output="failing.csv").status, model.asked) == (2, [])


@pytest.mark.slow
@pytest.mark.parametrize("name", ["refund", "claim"])
def test_in_a_corner_of_one_percent_it_finds_five_times_the_failures(name):
    share = trials.share(name, 4_000)
    found, is_described = trials.trial(name, 0, noise=5)
    assert 0.005 < share < 0.015
    assert found >= 5 * share * trials.BUDGET
    assert is_described


@pytest.mark.slow
def test_nothing_is_confirmed_of_noise():
    assert not trials.false_alarm("refund", 0, budget=500)
