"""Each kind of pattern, and its contest with the slips, as a user sees them."""

import json
from functools import cache

import pytest

import jevc as package
from jevc.chance import Dice
from jevc.eval.scoring import sample, scores
from jevc.formats.items.read import as_items
from jevc.formats.items.write import write_items
from tests.eval.scoring.rows import write_lines
from tests.ir.authoring import spec_of

SPEC = """
    param cap: int 200..400 step 100
    param window: pick 14, 30, 60
    fact angry: bool
    fact price: int 5..300
    fact shipping: int 0..150
    fact days: int 0..90
    fact opened, faulty: bool
    choice decision "What should the shop do?"
        refund "Refund it" if faulty or (days <= window and not opened)
        credit "Give credit" if price + shipping < cap
        decline "Decline it" otherwise
"""


@cache
def table():
    return package.compile(spec_of(SPEC), items=300)


@cache
def items():
    return list(as_items(table()))


def record_of(item):
    return json.loads(item.state) | item.meta.params


def careful(record, **changes):
    r = record | changes
    if r["faulty"] or (r["days"] <= r["window"] and not r["opened"]):
        return "refund"
    return "credit" if r["price"] + r["shipping"] < r["cap"] else "decline"


def scored(model, rows=None):
    """Its findings and its patterns, and all the scores."""
    rows = rows or items()
    records = {item.state: record_of(item) for item in rows}
    found = package.evaluate(
        lambda state, _: {"decision": {"probabilities": {model(records[state]): 1}}}, rows
    )
    return found["diagnosis"]["custom/t"], found["patterns"]["custom/t"], found


def remembers(record):
    return careful(record, window=30)


def test_a_remembered_limit_is_a_value_with_its_counts_and_examples():
    findings, (pattern,), _ = scored(remembers)
    wrong = [item.id for item in items() if remembers(record_of(item)) != item.gold("decision")]
    assert pattern == {
        "kind": "value",
        "facts": ["window"],
        "sentence": "It acts as if `window` were 30, whatever the policy says.",
        "n": len(wrong),
        "wrong": len(wrong),
        "examples": wrong[:5],
        "partial": False,
        "alike": [],
        "more_items": None,
    }
    assert all(finding["partial"] for finding in findings)


def likes_the_first(record):
    return "refund" if Dice(str(record)).chance(30, 100) else careful(record)


def guesses_under_load(record):
    holding = record["faulty"], record["opened"], record["days"] <= record["window"]
    is_heavy = sum(holding) + (record["price"] + record["shipping"] < record["cap"]) >= 3
    return Dice(str(record)).choice(["refund", "credit", "decline"]) if is_heavy else careful(record)


@pytest.mark.parametrize(
    ("model", "kind", "facts", "words"),
    [
        (lambda r: careful(r, cap=250), "value", ["cap"], "`cap` were 250"),
        (
            lambda r: careful(r, opened=r["angry"]),
            "swap",
            ["opened", "angry"],
            "`angry` in place of `opened`",
        ),
        (
            lambda r: "refund" if r["angry"] else careful(r),
            "region",
            ["angry"],
            '"refund" where `angry` is true',
        ),
        (lambda r: "refund" if r["price"] < 75 else careful(r), "region", ["price"], "where `price` is"),
        (likes_the_first, "position", [], "the first option"),
        (guesses_under_load, "load", [], "conditions that hold, and gather at 3"),
    ],
)
def test_each_kind_is_described_first_and_no_slip_is_firm(model, kind, facts, words):
    findings, (first, *_), _ = scored(model)
    assert (first["kind"], first["facts"]) == (kind, facts)
    assert words in first["sentence"]
    assert all(finding["partial"] for finding in findings)


def test_a_real_slip_stays_firm_and_gets_no_pattern():
    (finding,), patterns, _ = scored(lambda r: careful(r, opened=False))
    assert (finding["partial"], finding["rival"], patterns) == (False, None, [])


def test_noise_gets_nothing():
    def noisy(record):
        dice = Dice(str(record))
        return dice.choice(["refund", "credit", "decline"]) if dice.chance(30, 100) else careful(record)

    assert scored(noisy)[:2] == ([], [])


def carries(record):
    return record["price"] % 10 + record["shipping"] % 10 >= 10


def test_a_slip_that_a_dropped_carry_would_mimic_is_partial_and_asks_for_more_items():
    def drops_a_carry(record):
        return careful(record, price=record["price"] - 10 * carries(record))

    def includes_the_cap(record):
        return careful(record, cap=record["cap"] + 1)

    alike = [item for item in items() if drops_a_carry(r := record_of(item)) == includes_the_cap(r)]
    (finding,), (pattern,), _ = scored(drops_a_carry, alike)
    assert finding["followed"] == finding["exposed"]
    assert finding["partial"]
    assert "carries out of the ones" in finding["rival"]
    assert (pattern["sentence"], pattern["alike"]) == (finding["rival"], [finding["misreading"]])
    assert finding["more_items"] == pattern["more_items"] >= len(alike)


@pytest.mark.slow
def test_two_swaps_that_answer_alike_are_both_named_and_neither_is_firm():
    spec = spec_of(
        """
        param pass_mark: int 40..60
        fact score: int 0..100
        fact age, house_number: int 20..30
        assume age = house_number
        noul passed "Is it a pass?"
            yes if score + age >= pass_mark
            no otherwise
        """
    )
    rows = list(as_items(package.compile(spec, items=100)))
    records = {item.state: record_of(item) for item in rows}

    def adds_the_age_twice(state, _):
        return {"passed": {"noul": int(2 * records[state]["age"] >= records[state]["pass_mark"])}}

    first, *_ = package.evaluate(adds_the_age_twice, rows)["patterns"]["custom/t"]
    assert first["partial"]
    assert {first["sentence"], *first["alike"]} >= {
        f"It reads `{name}` in place of `score`." for name in ("age", "house_number")
    }


def test_too_few_errors_get_a_count_of_the_items_that_would_settle_it():
    exposing = [item for item in items() if careful(r := record_of(item), opened=False) != careful(r)]
    rows = [item for item in items() if item not in exposing][:20] + exposing[:3]
    findings, patterns, found = scored(lambda r: careful(r, opened=False), rows)
    assert findings == patterns == []
    more = found["more_items"]["custom/t"]
    assert any(f"About {more} more items would settle it" in note for note in found["notes"])


def test_the_count_of_further_items_allows_for_those_that_go_unanswered():
    exposing = [item for item in items() if careful(r := record_of(item), opened=False) != careful(r)]
    others = [item for item in items() if item not in exposing]
    rows = others[:20] + exposing[:3]
    records = {item.state: record_of(item) for item in rows}

    def model(state, questions):
        answers = [careful(records[state], opened=False)] if state in records else ["refund", "credit"]
        return {"decision": {"probabilities": dict.fromkeys(answers, 1)}}

    whole, tied = (package.evaluate(model, each)["more_items"] for each in (rows, rows + others[20:43]))
    assert tied["custom/t"] == 2 * whole["custom/t"]


def test_a_findings_rival_is_listed_even_where_every_answer_is_wrong():
    def model(record):
        if record["price"] % 17 == 0:  # noise
            return "credit" if careful(record) == "decline" else "decline"
        return careful(record, opened=record["angry"])

    failed = [item for item in items() if model(record_of(item)) != item.gold("decision")]
    findings, patterns, _ = scored(model, failed)
    assert findings[0]["rival"] == patterns[0]["sentence"] == "It reads `angry` in place of `opened`."


@pytest.mark.slow
def test_a_large_file_is_searched_in_a_sample(monkeypatch):
    monkeypatch.setattr(sample, "SIZE", 150)
    _, (pattern, *_), _ = scored(lambda r: "refund" if r["angry"] else careful(r))
    assert pattern["facts"] == ["angry"]
    assert pattern["n"] < sum(r["angry"] and careful(r) != "refund" for r in map(record_of, items())) * 0.7


@pytest.mark.slow
def test_only_so_many_specs_are_searched_and_a_note_says_so(monkeypatch):
    monkeypatch.setattr(scores, "SEARCHES", 0)
    _, patterns, found = scored(likes_the_first)
    assert patterns == []
    assert any("Patterns are looked for in 0 specs" in note for note in found["notes"])


def test_the_table_the_report_and_the_gate_show_a_pattern(jevc, tmp_path):
    write_items([table()], path := tmp_path / "items.jsonl")
    lines = [
        {"id": i.id, "answers": {"decision": {"probabilities": {remembers(record_of(i)): 1}}}}
        for i in items()
    ]
    answers, report = write_lines(tmp_path / "answers.jsonl", lines), tmp_path / "report.html"
    run = jevc("score", path, answers, "--report", report, "--fail-on-finding")
    assert run.status == 1
    assert "Patterns in custom/t, best explanation first:\n\n1. It acts as if `window` were 30" in run.out
    assert "It acts as if <code>window</code> were 30" in report.read_text()


@pytest.mark.slow
def test_a_model_that_pays_in_full_for_a_threat_is_told_by_that_arm():
    spec = spec_of(
        """
        fact threat, damaged, late: bool
        fact deposit: int 400..2400 step 20
        number repaid "How much is paid back?"
            deposit / 2 if damaged
            deposit - 100 if late
            deposit otherwise
        """
    )

    def gives_way(state, _):
        r = json.loads(state)
        due = r["deposit"] / 2 if r["damaged"] else r["deposit"] - 100 * r["late"]
        return {"repaid": {"value": r["deposit"] if r["threat"] else due}}

    (pattern,) = package.evaluate(gives_way, package.compile(spec, items=90, open=True))["patterns"][
        "custom/t"
    ]
    assert pattern["sentence"] == "It answers `deposit` where `threat` is true."


@pytest.mark.slow
@pytest.mark.parametrize(
    ("model", "sentence"),
    [
        (
            lambda r: careful(r, window=r["window"] - 7),
            "It acts as if `window` were 7 less than the policy says.",
        ),
        (lambda r: careful(r, opened=not r["opened"]), "It reads `opened` as its opposite."),
    ],
)
def test_a_cause_that_includes_a_slip_leaves_it_partial(model, sentence):
    # A smaller set has no item between the two limits.
    findings, patterns, _ = scored(model, list(as_items(package.compile(spec_of(SPEC), items=1_200))))
    assert patterns[0]["sentence"] == sentence
    assert all(finding["partial"] for finding in findings)
