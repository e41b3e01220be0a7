import json
import re

import pytest

from jevc.dataset.show.page import page
from jevc.formats.items.row import Item
from tests.dataset.samples import LETTER, LOAN, PARCEL, first, rows_of, saved
from tests.random_specs import policy_from


def why(spec, facts, params=None):
    """The reasons for one record, whose gold is left empty."""
    policy = policy_from(spec)
    row = {
        "id": "x",
        "state": json.dumps(facts),
        "questions": {question.key: {"type": "noul"} for question in policy.questions},
        "targets": {},
        "meta": {"version": 1, "spec": "0", "params": params or {}},
    }
    lines = page(Item.model_validate(row), policy).splitlines()
    return "\n".join(lines[next(i for i, line in enumerate(lines) if line.startswith("Why")) : -1]) + "\n"


def test_the_arm_its_conditions_and_the_points():
    facts = {"age": 30, "income": 500.0, "applied": "2026-07-01", "home": "rented", "flagged": False}
    assert why(LOAN, facts, {"min_age": 19}) == (
        "Why: the first arm that holds is on line 18 of random.jev.\n"
        '  false line 16: refuse "Refuse the loan" if age < min_age or flagged\n'
        "    false age < min_age  [age = 30, min_age = 19]\n"
        "    false flagged\n"
        '  false line 17: grant "Grant the loan" if rating >= 20  [rating = 15]\n'
        "    rating = 15\n"
        "      +20   line 12: +20 if income >= 500  [income = 500.0]\n"
        '      false line 13: +10 if home = "owned"  [home = "rented"]\n'
        "      -5    line 14: -5 if applied > 2026-06-30  [applied = 2026-07-01]\n"
        '  true  line 18: refer "Refer it to a manager" otherwise\n'
    )


def test_lets_picks_ranges_and_counts():
    spec = """\
param test: pick not a, n in 2..4
fact a: bool
fact n: int 0..9
fact day: date 2026-01-01..2026-01-31
let third = n / 3
let due = first
    day + 7 if a
    day otherwise
noul q "Is it?"
    yes if test and count(a, third > 1) >= 2 unless due > 2026-01-20
    no otherwise
"""
    assert why(spec, {"a": True, "n": 4, "day": "2026-01-10"}, {"test": "n in 2..4"}).splitlines()[2:] == [
        "    true  test and count(a, third > 1) >= 2",
        "      true  test: n in 2..4  [n = 4]",
        "      true  count(a, third > 1) >= 2",
        "        true  a",
        "        true  third > 1  [third = 1.333333...]",
        "          third = n / 3 = 1.333333...  [n = 4]",
        "    false due > 2026-01-20  [due = 2026-01-17]",
        "      due = 2026-01-17",
        "        true  line 7: day + 7 if a",
    ]


def test_a_missing_row_shows_the_two_values(jevc, tmp_path):
    rows = rows_of(LOAN)
    row = first(rows, variant="missing")
    fact = row["meta"]["removed"]["fact"]
    out = jevc("show", saved(rows, tmp_path), row["id"]).out
    gives = dict(re.findall(rf'{fact} = "?(.+?)"? gives (\w+)', out))
    assert list(gives) == [str(value).lower() for value in row["meta"]["removed"]["disagree"]["decision"]]
    complete, other = gives.values()
    assert first(rows, variant="complete")["targets"]["decision"][complete] == 1
    assert other in {"refuse", "grant", "refer"} - {complete}
    assert "\nNo gold: the state does not decide this question.\n" in out


@pytest.mark.parametrize("spec", [LOAN, LETTER, PARCEL], ids=["json", "template", "lines"])
def test_every_row_has_a_why_that_agrees_with_its_gold(jevc, tmp_path, spec):
    rows = rows_of(spec)
    for row in rows[:-1]:
        del row["meta"]["policy"]
    run = jevc("show", saved(rows, tmp_path), "--limit", 100)
    assert run.out.count("\nWhy") == sum(len(row["questions"]) for row in rows)
    assert "verify" not in run.out
    assert (run.status, run.err) == (0, "")


def test_a_spec_shows_the_rows_that_compile_writes(jevc, tmp_path):
    spec, items = tmp_path / "loan.jev", tmp_path / "loan.parquet"
    spec.write_text(LOAN)
    options = "--seed", 4, "--set", "min_age=20"
    jevc("compile", spec, *options, "--controls", "-o", items)
    run = jevc("show", spec, *options)
    assert run.out == jevc("show", items).out
    assert run.out.count("\nGold: ") == 3
    assert "--limit" in run.err
    control = "missing-loan-0002-control"
    assert jevc("show", spec, control, *options).out == jevc("show", items, control).out
    assert jevc("show", items, "--seed", 1).status == 2


@pytest.mark.parametrize(
    ("wanted", "hint"),
    [
        ("loan-17", "mean `loan-0017`"),
        ("17", "mean `loan-0017`"),
        ("Lona-0003", "mean `loan-0003`"),
        ("?", "look like"),
    ],
)
def test_a_near_miss(jevc, tmp_path, wanted, hint):
    run = jevc("show", saved(rows_of(LOAN), tmp_path), wanted)
    assert (run.status, run.out) == (1, "")
    assert hint in run.err


def test_an_altered_row_is_not_explained_as_if_it_were_right(jevc, tmp_path):
    rows = rows_of(LOAN)
    row = first(rows, gold="grant")
    row["targets"]["decision"] = {"refer": 1}
    assert "The policy gives grant, which is not this row's gold" in jevc("show", saved([row], tmp_path)).out
    row["state"] = "gone"
    assert "cannot be shown: the state is not a JSON object" in jevc("show", saved([row], tmp_path)).out


def test_any_row_shows_and_its_text_stays_text(jevc, tmp_path):
    row = {
        "id": "a\nGold: forged",
        "state": "\x1b[2J[bold]\r\nGold: forged\x9b",
        "questions": {
            "q": {
                "type": "choice",
                "instructions": {"ask": "?"},
                "criteria": {"x": "\x1b]0;\nGold: y", "y": None},
            }
        },
        "targets": {"q": {"x": 0.25, "y": 0.75}},
    }
    out = jevc("show", saved([row], tmp_path)).out
    assert not re.search("[\x1b\r\x9b]", out)
    assert "\\x1b[2J[bold]" in out
    assert re.findall("^Gold.*", out, re.MULTILINE) == ["Gold: y 0.75, x 0.25"]
    assert "Why" not in out
