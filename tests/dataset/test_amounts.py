"""`number` and `date` questions, from the spec to the file and back."""

import json
import re
from collections import Counter
from datetime import date
from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction
from functools import cache

import pytest

import jevc as package
from tests.compiling import compiled
from tests.ir.authoring import errors_of, spec_of

FEE = """\
items 60
missing 6

fact customer: person
fact price: decimal 10.00..2000.00
fact member: bool

number fee "What is the fee?" unit "${}"
    0 if member and price < 500
    round(price * 0.035, 2) otherwise
"""
DUE = """\
items 24

fact invoiced: date 2026-01-01..2026-12-31
fact partner: bool

date due "When is payment due?"
    invoiced + 60 if partner
    invoiced + 30 otherwise

noul late "Is it past June?"
    yes if invoiced > 2026-06-30
    no otherwise
"""


@cache
def fees(is_open=False):
    return compiled(FEE, is_open=is_open, controls=True)


def fee(price, member):
    return (
        0 if member and price < 500 else (price * Decimal("0.035")).quantize(Decimal("0.01"), ROUND_HALF_UP)
    )


def options(row, key="fee"):
    return json.loads(row.questions)[key]["criteria"]


def dollars(text):
    assert re.fullmatch(r"\$\d+\.\d\d", text)
    return Decimal(text[1:])


def saved(tmp_path, text, name="fee.jev"):
    (tmp_path / name).write_text(text, encoding="utf-8")
    return tmp_path / name


def test_a_choice_has_four_amounts_and_the_gold_under_each_letter_equally_often():
    for row in fees().items:
        assert list(options(row)) == list("abcd")
        assert len(set(map(dollars, options(row).values()))) == 4
        assert dollars(options(row)[row.gold]) == fee(row.record["price"], row.record["member"])
    assert fees().answers == dict.fromkeys("abcd", 15)
    assert fees().summary.answers == {"fee": {"line 9": 30, "line 10": 30}}


def test_an_open_question_has_the_same_records_and_a_bare_amount():
    assert [row.state for row in fees(True).rows] == [row.state for row in fees().rows]
    for row in fees(True).items:
        question = json.loads(row.questions)["fee"]
        assert (question["type"], "criteria" in question) == ("number", False)
        assert question["instructions"].endswith("What is the fee? Give the amount in dollars.")
        assert json.loads(row.targets) == {"fee": {row.gold: 1}}
        assert Decimal(row.gold) == fee(row.record["price"], row.record["member"])


def test_meta_names_a_misreading_only_where_its_amount_is_offered():
    notes = fees().items[0].notes["policy"]["misreadings"]
    slip = str(next(n for n, note in enumerate(notes) if "ignores the condition" in note["text"]))
    offered = Counter()
    for row, twin in zip(fees().items, fees(True).items, strict=True):
        wrong, misread = twin.notes["misread"]["fee"], row.notes["misread"]["fee"]
        amounts = {dollars(text): letter for letter, text in options(row).items()}
        assert misread == {n: amounts[Decimal(a)] for n, a in wrong.items() if Decimal(a) in amounts}
        assert row.notes["nearest"]["fee"].keys() == wrong.keys() - misread.keys()
        assert wrong.get(slip) == ("0" if not row.record["member"] and row.record["price"] < 500 else None)
        offered.update(list(misread))
    assert sum(count >= 8 for count in offered.values()) == fees().summary.misreadings.reached > 0


def test_the_variants_of_a_pair_share_options_that_leave_the_missing_row_open():
    variants = map(fees().variants, ("complete", "control", "missing"))
    for complete, control, missing in zip(*variants, strict=True):
        assert complete.questions == control.questions == missing.questions
        assert (control.gold, missing.gold) == (complete.gold, None)
        removed, offered = missing.notes["removed"], set(map(dollars, options(missing).values()))
        prices = [Decimal(cents) / 100 for cents in range(1000, 200_001, 10)] + [complete.record["price"]]
        if removed["fact"] == "member":
            assert {fee(missing.record["price"], member) for member in (False, True)} <= offered
        else:
            assert len({fee(price, missing.record["member"]) for price in prices} & offered) > 1


@pytest.mark.parametrize("flags", [(), ("--open",)])
def test_dates_beside_another_question_verify_and_show(jevc, tmp_path, flags):
    assert jevc("compile", saved(tmp_path, DUE), "-o", tmp_path / "set", *flags).status == 0
    assert "24 rows" in jevc("verify", tmp_path / "set").out
    item = package.load_items(tmp_path / "set")[0]
    record, gold = json.loads(item.state), item.gold("due")
    due = date.fromordinal(
        date.fromisoformat(record["invoiced"]).toordinal() + (60 if record["partner"] else 30)
    )
    shown = jevc("show", tmp_path / "set", item.id).out
    assert (f"Gold: {due}" if flags else f"Gold: ({gold}) {due}") in shown
    assert f"= {due}  [invoiced = {record['invoiced']}]" in shown
    assert "run jevc verify" not in shown
    assert ("0.250" if flags else "0.375") in (tmp_path / "set" / "README.md").read_text()


def _other_gold(row):
    target = row["targets"]["fee"]
    row["targets"]["fee"] = dict(zip(target, [*target.values()][1:] + [*target.values()][:1], strict=True))


def _other_option(row):
    row["questions"]["fee"]["criteria"][min(row["targets"]["fee"], key=row["targets"]["fee"].get)] = "$0.01"


@pytest.mark.parametrize(
    ("is_open", "change", "reason"),
    [
        (False, _other_gold, "but the policy gives"),
        (False, _other_option, "an option was changed"),
        (True, lambda row: row["targets"].update(fee={"0.01": 1}), "is 0.01, but the policy gives"),
    ],
)
def test_verify_finds_a_changed_amount(jevc, tmp_path, is_open, change, reason):
    rows = [
        row.cells | {name: json.loads(row.cells[name]) for name in ("questions", "targets")}
        for row in fees(is_open).rows
    ]
    change(rows[0])
    run = jevc("verify", saved(tmp_path, "\n".join(map(json.dumps, rows)), "rows.jsonl"))
    assert (run.status, reason in run.out + run.err) == (1, True)
    assert re.search(rf"verified +{len(rows) - 1} rows", run.out)


def test_decide_gives_amounts_and_says_what_it_needs(jevc, tmp_path):
    records = saved(tmp_path, "price,member\n100.00,no\n100.125,no\n,yes\n900,\n", "records.csv")
    lines = jevc("decide", saved(tmp_path, FEE), records, "--json").out.splitlines()
    assert [(row["answers"]["fee"], row["needs"]) for row in map(json.loads, lines)] == [
        (3.5, []),
        (3.5, []),
        (None, ["price"]),
        (31.5, []),
    ]
    assert package.decide(spec_of(DUE), [{"invoiced": "2026-01-31", "partner": False}])[0]["answers"] == {
        "due": date(2026, 3, 2),
        "late": False,
    }


def test_an_amount_is_decided_where_every_arm_that_can_hold_agrees():
    spec = 'fact n, m: int 0..9\nassume n > 0\nnumber q "Q?"\n    m * 2 if n in 1..4\n    m + m if n > 4\n'
    assert package.decide(spec_of(spec), [{"m": 4}])[0]["answers"] == {"q": 8}


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_own_records_keep_their_decimals_and_one_that_never_ends_is_left_out(jevc, tmp_path):
    spec = saved(
        tmp_path, 'fact x: decimal 0.0..9.0 step 0.3\nnumber q "Q?" unit "{} kg"\n    x / 3 otherwise\n'
    )
    records = saved(tmp_path, "x\n0.9\n0.375\n1\n", "records.csv")
    run = jevc("compile", spec, "--records", records, "-o", tmp_path / "own.jsonl")
    assert "left out 1 whose amount cannot be written out (row 4)" in run.out
    for item, gold in zip(package.load_items(tmp_path / "own.jsonl"), ["0.3 kg", "0.125 kg"], strict=True):
        criteria = item.questions["q"].criteria
        assert criteria[item.gold("q")] == gold
        assert {len(text.partition(".")[2]) for text in criteria.values()} == {len(gold) - 2}
    assert jevc("verify", tmp_path / "own.jsonl").status == 0
    assert package.decide(spec, [{"x": 1}])[0]["answers"] == {"q": Fraction(1, 3)}


def test_diff_compares_amounts_by_value(jevc, tmp_path):
    old = saved(tmp_path, FEE)
    same = saved(tmp_path, FEE.replace("price * 0.035", "price * 7 / 200"), "same.jev")
    other = saved(tmp_path, FEE.replace("< 500", "<= 500"), "other.jev")
    assert jevc("diff", old, same).status == 0
    assert "fee: 17.5 -> 0" in jevc("diff", old, other, "-o", tmp_path / "diff.jsonl").out
    assert jevc("verify", tmp_path / "diff.jsonl").status == 0
    score = 'fact n: int 1..9\nscore q "Q?"\n    4 if n > 4\n    2 otherwise\n'
    versions = saved(tmp_path, score, "a.jev"), saved(tmp_path, score.replace("score", "number"), "b.jev")
    assert jevc("diff", *versions).status == 0


def test_show_prints_no_index_beside_levels_that_are_numbers(jevc, tmp_path):
    spec = saved(tmp_path, 'fact n: int 1..9\nscore q "Q?"\n    4 if n > 4\n    1 otherwise\n')
    assert "    - 4\n    - 1\n" in jevc("show", spec, "--limit", "1").out


def test_a_template_may_not_hide_what_an_amount_depends_on():
    text = 'state "About {{ n // 10 }}0"\nfact n: int 10..99\nnumber q "Q?"\n    n * 2 otherwise\n'
    with pytest.raises(package.JevcError, match="the text reads the same"):
        compiled(text)


def test_number_and_date_are_still_names():
    text = """
        fact number: int 1..9
        fact date: date 2026-01-01..2026-01-31
        let unit = first
            number if date > 2026-01-09
            0 otherwise
        choice kind "Which?"
            number "A number" if unit > 2
            date "A date" otherwise
        number amount "How many?"
            unstated
            unit "{} kg"
            number + unit if number > 2
            unit otherwise
        """
    assert not errors_of(text)
    decided = package.decide(spec_of(text), [{"number": 5, "date": "2026-01-10"}])
    assert decided[0]["answers"] == {"kind": "number", "amount": 10}


def test_fmt_keeps_the_unit_on_the_question_line(jevc, tmp_path):
    spec = saved(tmp_path, FEE.replace(' unit "', '\n  unit   "').replace("price * 0", "price*0"))
    assert jevc("fmt", spec).status == 0
    assert spec.read_text() == FEE


@pytest.mark.slow
@pytest.mark.parametrize("flags", [(), ("--open",)])
def test_workers_make_the_same_large_set(jevc, tmp_path, flags):
    spec, files = saved(tmp_path, FEE), [tmp_path / "one.jsonl", tmp_path / "two.jsonl"]
    for workers, file in enumerate(files, 1):
        assert jevc("compile", spec, "--items", 4500, "--workers", workers, "-o", file, *flags).status == 0
    assert files[0].read_bytes() == files[1].read_bytes()
    assert jevc("verify", files[0]).status == 0
