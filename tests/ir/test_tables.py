"""`table by`, from its spelling to the items and the decisions."""

from collections import Counter
from decimal import Decimal
from textwrap import dedent

import pytest

import jevc
from jevc.semantics.batch import batch_of
from jevc.semantics.evaluate import Evaluator
from jevc.semantics.explanation import Reasons
from jevc.semantics.mutants import mutants
from jevc.syntax.formatter import formatted
from jevc.syntax.parse import parse
from jevc.syntax.source import Source
from jevc.text.misreadings import sentence
from tests.compiling import compiled
from tests.ir.authoring import asking, errors_of, spec_of
from tests.text.texts import texts, unproved

FEES = """\
param limit: pick 50, 60
fact member: one of "regular", "silver", "gold"
fact weight: int 1..100
    unit "{} lb"
fact bags: int 1..4

let fee = table by weight, member
    |               | "regular" | "silver", "gold" |
    | <= limit      | 10        | 0                |
    | limit + 1..70 | 40        | 10 * bags        |
    | otherwise     | 90        | 90               |
    called "the fee" unit "${}"

score band "How dear is it?"
    "low" if fee < 20
    "middling" if fee < 50
    "high" otherwise
"""


def laid_out(text):
    return formatted(parse(Source("t.jev", dedent(text))))


def values(text, name, records):
    return [(row["values"] | row["answers"]).get(name) for row in jevc.decide(spec_of(text), records)]


@pytest.mark.parametrize(
    ("type_", "headings", "expected"),
    [
        ("int 1..12", ["12, 1..2", "3", "> 3 and < 12"], {1: 0, 2: 0, 3: 1, 4: 2, 11: 2, 12: 0}),
        ("int -5..5", ["-5..-1", "= 0", "otherwise"], {-1: 0, 0: 1, 1: 2}),
        ("decimal 0.0..9.9", ["≤ 2.5", "otherwise"], {"2.5": 0, "2.6": 1}),
        ("bool", ["no", "yes"], {False: 0, True: 1}),
        ("bool", ["true", "otherwise"], {False: 1, True: 0}),
        ('one of "a|b", "c", "d"', ['!= "a|b"', '"a|b"'], {"a|b": 1, "c": 0}),
        ("date 2026-01-01..2026-12-31", ["< 2026-03-01", "2026-03-01..2026-12-31"], {"2026-03-01": 1}),
    ],
)
def test_each_form_of_heading(type_, headings, expected):
    rows = "".join(f"    | {heading} | {place} |\n" for place, heading in enumerate(headings))
    text = f"fact x: {type_}\nlet row = table by x\n{rows}{asking('row = 0')}"
    assert values(text, "row", [{"x": value} for value in expected]) == list(expected.values())


def test_the_new_words_are_still_names_and_two_bars_are_still_or():
    text = """
        fact table, by: int 0..3
        fact a, b: bool
        let plain = table
        let sum = table + by
        let found = table by by, table
            || 0 | otherwise |
            | 0         | a || b | false |
            | otherwise | false  | by > table |
    """
    records = [{"table": 0, "by": 0, "a": False, "b": True}, {"table": 2, "by": 1, "a": True, "b": True}]
    assert values(dedent(text) + asking("found and plain < sum + 1"), "found", records) == [True, False]


def test_a_pasted_table_is_aligned_with_its_comments():
    typed = """\
        let rate = table by income:
          | Income | The driver's rate |
          |:---|---:|
          |<=12_000|0| # none
          # the rest
          |otherwise|0.40
    """
    assert laid_out(typed) == dedent("""\
        let rate = table by income
            | Income    | The driver's rate |
            |-----------|-------------------|
            | <= 12_000 | 0                 |  # none
            # the rest
            | otherwise | 0.40              |
    """)
    assert laid_out(FEES.replace("     |", "|")) == laid_out(FEES)


def test_a_long_list_runs_on_within_the_width():
    regions = ", ".join(f'"region {number}"' for number in range(20))
    once = laid_out(f'let fee = table by region, cabin\n  | | "a" | "b" |\n  | {regions} | 45 | 0 |\n')
    *_, header, first, _, last = once.splitlines()
    assert first.startswith('    | "region 0", ') and first.endswith(",")
    assert last.endswith("| 45  | 0   |") and len(last) == len(header) <= 110
    assert laid_out(once) == once


def test_an_assumption_may_close_a_gap():
    text = "fact x: int 0..9\nlet y = table by x\n    | < 5 | 1 |\n    | > 5 | 2 |\n" + asking("y = 1")
    assert [error.notes for error in errors_of(text)] == [("no row holds if x = 5",)]
    assert not errors_of(text + "assume x != 5\n")


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_out_of_range_no_heading_or_two_give_no_value():
    text = """
        fact x: int 0..9
        fact cap: int 4..4
        fact waived: bool
        let y = table by x
            | <= cap | 1 |
            | 5..9   | 2 |
    """
    cases = [(-3, 4, False), (10, 4, False), (5, 5, False), (6, 5, False), (10, 4, True)]
    records = [dict(zip(("x", "cap", "waived"), case, strict=True)) for case in cases]
    text = dedent(text) + asking("waived or y = 1")
    assert values(text, "y", records) == [1, None, None, 2, None]
    assert values(text, "ok", records) == [True, None, None, False, True]


def test_an_item_shows_a_table_with_its_units_and_ends():
    assert texts(FEES, limit=60)[0].startswith(
        dedent("""\
        The fee is given by this table. Use the row that fits the weight, and the column that fits the member.
        | the weight | regular | silver or gold |
        | --- | --- | --- |
        | at most 60 lb | $10 | $0 |
        | at least 61 lb and at most 70 lb | $40 |""")
    )


def test_the_explanation_names_the_row_and_the_column():
    policy = unproved(FEES)
    batch = batch_of([{"limit": 0, "member": 2, "weight": 59, "bags": 2}], policy.variables)
    steps = [step.text for step in Reasons(policy, batch).steps(policy.questions[0])]
    assert steps[1:5] == [
        "fee = 30",
        "line 10: the row limit + 1..70  [weight = 60]",
        'line 8: the column "silver", "gold"  [member = "gold"]',
        "the cell 10 * bags  [bags = 3]",
    ]


def misread(text, **record):
    """The sentence of each mutant that changes the answer for this record, with the answer that it gives."""
    policy = unproved(dedent(text))
    point = {v.name: v.domain.index_of(record[v.name]) for v in policy.variables}
    evaluator = Evaluator(policy, batch_of([point], policy.variables))
    return {
        sentence(policy, mutant.misreading): list(policy.codes)[evaluator.column(mutant.tables[0])[0]]
        for mutant in mutants(policy)
        if evaluator.holds(mutant.exposed)[0]
    }


def test_a_missed_end_falls_in_the_row_beyond_it_whatever_the_order():
    text = """
        fact x: decimal 0.0..99.0
        let y = table by x
            | > 50 and < 60 | "c" |
            | 10.1..20      | "b" |
            | <= 10         | "a" |
            | otherwise     | "d" |
        score which "Which?"
            "a" if y = "a"
            "b" if y = "b"
            "c" if y = "c"
            "d" otherwise
    """
    ends = {}
    for x in ("10.0", "10.1", "20.0", "50.0", "60.0"):
        found = misread(text, x=Decimal(x))
        (ends[x],) = (answer for words, answer in found.items() if "it takes the row" in words)
    assert ends == {"10.0": "b", "10.1": "a", "20.0": "d", "50.0": "c", "60.0": "c"}


def test_there_is_a_mutant_for_each_line_and_direction_unless_the_neighbour_is_the_same():
    def kinds(text):
        found = [mutant.misreading for mutant in mutants(unproved(text))]
        assert len(set(found)) == len(found)
        return Counter(slip.kind for slip in found if slip.kind.startswith("neighbouring"))

    assert kinds(FEES) == {"neighbouring_row": 4, "neighbouring_column": 2}
    assert kinds(FEES.replace("40 ", "10 ").replace("10 * bags", "0"))["neighbouring_row"] == 2


def test_items_lie_on_both_sides_of_every_end():
    items = compiled(FEES, items=120).items
    assert {row.record["weight"] - row.params["limit"] for row in items} >= {0, 1}
    assert {row.record["weight"] for row in items} >= {70, 71}


@pytest.mark.parametrize(
    ("condition", "record", "expected"),
    [
        ("a + b - 3 > 9", {"a": 6, "b": 5}, "It leaves `3` out of `a + b - 3`."),
        ("a + b - 3 > 5", {"a": 1, "b": 8}, "It leaves `a` out of `a + b`."),
        ("min(a, b) > 4", {"a": 1, "b": 8}, "It reads `min` as `max` in `min(a, b)`."),
        ("max(a, b) > 4", {"a": 1, "b": 8}, "It reads `max` as `min` in `max(a, b)`."),
        ("floor(a / 2) > 1", {"a": 3}, "It always rounds up in `floor(a / 2)`."),
        ("ceil(a / 2) > 1", {"a": 3}, "It always rounds down in `ceil(a / 2)`."),
        ("round(a / 3, 1) > 0.6", {"a": 2}, "It always rounds down in `round(a / 3, 1)`."),
        ("round(a / 3, 1) > 0.3", {"a": 1}, "It always rounds up in `round(a / 3, 1)`."),
        ("a in (3, 4)", {"a": 5}, "It takes the list in `a in (3, 4)` to hold 5 too."),
        ('c in ("p", "q")', {"c": "q"}, 'It overlooks "q" in `c in ("p", "q")`.'),
        ('c not in ("p", "q")', {"c": "r"}, 'It takes the list in `c not in ("p", "q")` to hold "r" too.'),
    ],
)
def test_slips_in_arithmetic_and_in_lists(condition, record, expected):
    text = 'fact a, b: int 0..9\nfact c: one of "p", "q", "r", "s", "t"\n' + asking(condition)
    assert expected in misread(text, **{"a": 0, "b": 0, "c": "p"} | record)
