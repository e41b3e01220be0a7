"""What docs/language.md promises. A spec's own `expect` lines are proved, so they are assertions too."""

import json
import re

import pytest

import jevc
from jevc.syntax.layout import STARTERS
from tests.ir.authoring import EVERYTHING, asking, errors_of, gold, rows_of, spec_of

SOFT_KEYWORDS = [
    *STARTERS,
    *("with", "when", "bool", "city", "country", "person", "company", "int", "decimal", "date", "step"),
    *("one", "of", "as", "code", "says", "else", "called", "unit", "points", "first", "levels", "unstated"),
    *("yes", "no", "json", "lines", "count", "min", "round", "drawn", "name", "number", "True"),
]
UNICODE_NAMES = ["größe", "возраст", "年齢", "उम्र", "อายุ", "အသက်", "גִּיל", "_x1"]


@pytest.mark.slow
@pytest.mark.parametrize("word", SOFT_KEYWORDS + UNICODE_NAMES)
def test_only_nine_words_are_reserved(word):
    spec = spec_of(
        f"""
        fact other, {word}: int 0..9
        fact rare: bool when {word} > 8
        param some: pick {word}, other
        let plain = {word}
        let worded = {word}
            called "the value"
        let total = points
            {word} if {word} > 4
            +1 if {word} in 0..{word}
        let chosen = first
            {word} if
                {word} > 4
            max({word}, 4) otherwise
            unit "{{}} kg"
        choice what "What?"
            {word} "The word" if {word} = 9
            {word} if worded + chosen + total + some < plain
            rest "The rest" otherwise
        score how "How?"
            {word} if {word} > 4
            rest otherwise
        expect what = "{word}" and how = "{word}" and total = 10 if {word} = 9
        """
    )
    assert jevc.decide(spec, [{word: 2, "other": 0}], params={"some": "other"})[0] == {
        "answers": {"what": "rest", "how": "rest"},
        "needs": [],
        "values": {"plain": 2, "worded": 2, "total": 1, "chosen": 4},
    }


def test_keywords_and_unicode_names_reach_the_items():
    names = ["score", "state", "items", "points", "first", "unit", "levels", "yes", "größe", "年齢"]
    rows = rows_of(f"fact {', '.join(names)}: bool" + asking(f"count({', '.join(names)}) >= 5"), items=20)
    for row in rows:
        record = json.loads(row["state"])
        assert list(record) == names
        assert gold(row, "ok") == str(sum(record.values()) >= 5).lower()


@pytest.mark.parametrize(
    "claim",
    [
        "0.1 + 0.2 = 0.3 and 1 / 3 * 3 == 1",
        "2 + 3 * 4 = 14 and 10 - 3 - 2 = 5 and 12 / 3 / 2 = 2 and -2 * -3 = 6",
        "(a or b and c) = (a or (b and c))",
        "(not a and b) = ((not a) and b) and (not x = 3) = (x != 3)",
        "(a or b unless b and c or a) = ((a or b) and not ((b and c) or a))",
        "((a unless b) unless c) = (a and not b and not c)",
        "(x in 2..4) = (x = 2 or x = 3 or x = 4) and (x not in 2..4) = (x < 2 or x > 4)",
        "x in (x - 1)..(x + 1) and x - 9 in -9..0 and (x) not in (-1, 10)",
        "(x in (1, 5)) = (x = 1 or x = 5) and (2 <= x < 4) = (x in 2..3)",
        '(tier in ("gold", "iron")) = (tier not in ("silver"))',
        'tier != other or tier in ("gold", "silver")',
        "abs(-x) = x and min(x, 3, 4) <= 3 and max(x, 3) >= x and count(a, not a, true) = 2",
        "floor(-1.5) = -2 and ceil(-1.5) = -1 and floor(x / 2) * 2 <= x",
        "round(2.5) = 3 and round(-2.5) = -2 and round(1.005, 2) = 1.01 and round(150, -2) = 200",
        "2024-03-01 - 2024-02-28 = 2 and 2025-12-31 + 1 = 2026-01-01 and day - 1 < max(day, 2020-01-01)",
        "999_999_999_999_999_999_999 * 1000 + 1 > 999999999999999999999000",
        "gpa * 100 = floor(gpa * 100) and gpa <= 4 and stepped in (500, 750, 1000)",
        'home != "Paris" or home not in ("Rome", "Oslo")',
    ],
)
def test_expressions_mean_what_the_manual_says(claim):
    spec = (
        'fact a, b, c: bool\nfact x: int 0..9\nfact tier: one of "gold", "silver", "iron"\n'
        'fact other: one of "silver", "gold"\nfact day: date 2025-01-01..2026-12-31\nfact home: city\n'
        "fact gpa: decimal 0.00..4.00\nfact stepped: int 500..1000 step 250" + asking("a")
    )
    (error,) = errors_of(f"{spec}expect {claim}\nexpect not ({claim})")
    assert error.span.start == len(f"{spec}expect {claim}\n")


def test_every_kind_of_declaration_compiles():
    rows = rows_of(EVERYTHING)
    assert len(rows) == 24
    columns = {(r["category"], r["skill"], r["source"], r["license"], r["split"]) for r in rows}
    assert columns == {("shop", "shop/returns", "shop7:returns", "MIT", "seen_game")}
    for row in rows:
        assert list(row["questions"]) == ["level", "early"]
        assert row["questions"]["level"]["criteria"] == ["low", "medium", "high"]
        assert re.search(r"How risky is ORD-\d{5}\?", row["questions"]["level"]["instructions"])
        assert ("price" in row["state"]) == ("refund" in row["state"])


def test_declarations_come_in_any_order():
    backwards = "".join(reversed(re.split(r"(?m)^(?=\S)", EVERYTHING)))
    record = {
        "tier": "gold",
        "bought": "2026-01-01",
        "returned": "2026-03-01",
        "action": "swap",
        "opened": True,
    }
    params = {"window": 30, "strict": False, "favoured": "gold", "a": "late", "b": "dear"}
    (result,) = jevc.decide(spec_of(backwards), [record], params={**params, "rule": "a or b unless strict"})
    assert result["answers"] == {"early": False, "level": "high"}


def test_the_header_has_defaults():
    rows = rows_of("fact x: int 0..9" + asking("x > 4"))
    assert len(rows) == 10  # all there are
    assert {(r["skill"], r["source"], r["license"], r["split"]) for r in rows} == {
        ("custom/t", "t", "CC0-1.0", "generated")
    }


def test_an_unstated_rule_stays_out_of_the_text():
    rows = rows_of(
        """
        state "A is at {{ a }}."
        param b: int 3..6
        fact a: int 0..9
        noul left "Is A to the left of {{ b }}?"
            unstated
            yes if a < b
            no otherwise
        """,
        items=8,
    )
    for row in rows:
        b = re.fullmatch(r"Is A to the left of (\d)\?", row["questions"]["left"]["instructions"])[1]
        assert gold(row, "left") == str(row["state"][-2] < b).lower()


GUARDED = 'fact action: one of "spend", "read"\nfact amount: int 1..900 when action = "spend"\n'


@pytest.mark.parametrize(
    ("rest", "is_safe"),
    [
        (asking('action = "spend" and amount > 100'), True),
        (asking('amount > 100 or action = "read"'), True),
        (asking('amount > 100 unless action != "spend"'), True),
        ('noul q "?"\n  no if action = "read"\n  yes if amount > 100\n  no otherwise', True),
        ('let due = first\n  amount if action = "spend"\n  0 otherwise' + asking("due > 100"), True),
        ('fact big: bool when action = "spend" and amount > 9' + asking('action = "read"'), True),
        (asking("amount > 100"), False),
        (asking("amount >= 1"), False),  # a reader knows no ranges
        ('assume action = "spend"' + asking("amount > 100"), False),
        ("fact big: bool when amount > 9" + asking('action = "read"'), False),
    ],
)
def test_no_answer_depends_on_an_absent_fact(rest, is_safe):
    messages = [error.message for error in errors_of(GUARDED + rest)]
    assert [("when the record lacks it" in message) for message in messages] == [True] * (not is_safe)


def test_an_assumption_may_close_a_gap_and_keep_a_divisor_from_zero():
    table = 'fact x: int 0..9\nnoul q "?"\n  yes if 10 / x > 2\n  no if x in 5..8\n'
    assert [error.message for error in errors_of(table)] == ["this divisor can be zero"]
    assert "has a gap" in errors_of(table + "assume x > 0")[0].message
    assert errors_of(table + "assume x in 1..8") == []


def test_without_levels_the_arms_give_the_order():
    (row, *_) = rows_of(
        'fact x: int 0..9\nscore s "?"\n  3 if x < 3\n  1 if x < 6\n  3 if x = 9\n  2 otherwise'
    )
    assert row["questions"]["s"]["criteria"] == ["3", "1", "2"]


def test_habits_mean_what_they_seem_to():
    habits = "noul q 'Fine?':\n  True if !a && 2 <= x < 5 || a == True\n  no otherwise"
    assert errors_of(f"fact a: bool\nfact x: int 0..9\n{habits}\nexpect q = (a or x in 2..4)") == []


def test_a_step_that_misses_the_end_stops_before_it():
    rows = rows_of("fact x: int 0..10 step 3" + asking("x > 4"))
    assert sorted(json.loads(row["state"])["x"] for row in rows) == [0, 3, 6, 9]
