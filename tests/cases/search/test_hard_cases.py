"""Specs in which the promises are hard to keep, or compete."""

import json
from collections import Counter
from fractions import Fraction

import pytest

from jevc import JevcError
from tests.cases.search.test_promises import RARE
from tests.compiling import compiled

pytestmark = pytest.mark.slow

BOTH = """
    fact a: bool
    fact b: bool
    noul q "Both?"
        yes if a and b
        no otherwise
"""
OVER = """
    fact x: int 0..{top}
    noul q "Over?"
        yes if x > {limit}
        no otherwise
"""


def test_the_default_count_is_all_there_are_if_fewer():
    result = compiled(BOTH)
    assert (len({row.state for row in result.rows}), result.answers) == (4, {"false": 3, "true": 1})
    assert "the answer `yes` of `q` ran out after 1" in result.summary.given_up[0]


def test_a_count_that_cannot_be_met_names_the_answer_that_ran_out():
    assert compiled(BOTH, items=3).answers == {"false": 2, "true": 1}
    for count in (4, 5):
        with pytest.raises(JevcError, match="the answer `yes` of `q` ran out after 1"):
            compiled(BOTH, items=count)


@pytest.mark.parametrize("seed", range(3))
def test_the_odd_item_goes_to_an_answer_that_has_one_left(seed):
    assert compiled(OVER.format(top=20, limit=15), items=11, seed=seed).answers == {"false": 6, "true": 5}


@pytest.mark.parametrize("count", [600, 6_000])
def test_a_space_can_be_used_to_its_last_record(count):
    rows = compiled(OVER.format(top=count - 1, limit=count // 2 - 1), items=count).rows
    assert sorted(row.record["x"] for row in rows) == list(range(count))


def test_a_large_count_that_cannot_be_met_is_an_error_too():
    with pytest.raises(JevcError, match="the answer `yes` of `q` ran out"):
        compiled(OVER.format(top=9_999, limit=8_000), items=5_000)


def test_a_few_records_in_a_vast_range_are_all_found():
    spec = OVER.format(top=10**12, limit=10**12 - 12)
    assert compiled(spec, items=24).answers == {"false": 12, "true": 12}
    with pytest.raises(JevcError, match="ran out after 12"):
        compiled(spec, items=26)


def test_params_that_give_one_text_give_one_item():
    spec = """
        param p, q: int 1..3
        fact x: int 0..7
        noul over "Over?"
            yes if x > p + q
            no otherwise
    """
    rows = compiled(spec).rows
    assert len(rows) == len({(row.state, row.params["p"] + row.params["q"]) for row in rows}) == 5 * 8


def test_a_case_recurs_under_other_distractors_only_for_the_balance():
    result = compiled(BOTH + "    fact customer: person", items=100)
    assert (result.answers, result.summary.cases) == ({"false": 50, "true": 50}, 4)
    assert (result.summary.misreadings.reached, result.summary.misreadings.left) == (3, [])


def test_a_target_too_rare_to_sample_gets_varied_records():
    result = compiled(RARE)
    hits = [row.record for row in result.rows if row.gold == "true"]
    assert all(r["a"] + r["b"] + r["c"] == 1000003 and r["a"] - r["b"] == 17 for r in hits)
    assert len({r["a"] for r in hits}) == 200
    assert len({r["a"] // 100_000 for r in hits}) >= 4


def test_a_rare_target_that_moves_with_a_param_shares_its_blocks():
    spec = RARE.replace("1000003", "total") + "    param total: int 900000..1100000"
    result = compiled(spec, items=20)
    yes, no = (
        Counter(row.params["total"] for row in result.rows if row.gold == gold) for gold in ("true", "false")
    )
    assert yes == no
    assert len(yes) >= 4


def test_a_rare_assumption_is_met():
    spec = OVER.format(top=10**9, limit=10**8) + "    fact y: int 0..1000000000\n    assume y = x + 12345"
    rows = compiled(spec, items=100).rows
    assert [row.record["y"] - row.record["x"] for row in rows] == [12345] * 100


def test_blocks_use_only_the_params_that_give_every_answer():
    spec = """
        param limit: int 0..100
        fact x: int 0..20
        fact customer: person
        noul q "Over?"
            yes if x > limit
            no otherwise
    """
    result = compiled(spec)
    assert max(row.params["limit"] for row in result.rows) < 20
    assert result.summary.given_up == []


def test_the_summary_says_when_the_rule_alone_gives_the_answer_away():
    spec = """
        param strict: bool
        fact x: int 0..999
        choice q "Which?"
            a "First" if x > 500
            b "Second" if strict
            c "Third" otherwise
    """
    result = compiled(spec, items=90)
    assert result.answers == {"a": 30, "b": 30, "c": 30}
    assert "the rule's text alone" in result.summary.given_up[0]


def test_several_questions_are_as_even_as_their_joint_answers_allow():
    spec = """
        fact x: int 0..9999
        fact y: int 0..9999
        noul big "Big?"
            yes if x > 9000
            no otherwise
        noul huge "Huge?"
            yes if x > 9900
            no otherwise
        score band "Band?"
            "low" if y < 10
            "mid" if y < 20
            "high" otherwise
    """
    rows = compiled(spec, items=120).rows
    for key, each in (("big", 60), ("huge", 60), ("band", 40)):
        assert set(Counter(row.golds[key] for row in rows).values()) == {each}


def test_a_threshold_between_two_steps_has_items_at_both():
    spec = OVER.format(top="5000 step 250", limit=600) + "    fact customer: person"
    result = compiled(spec, items=8)
    assert {500, 750} <= {row.record["x"] for row in result.rows if row.notes["edge"]}
    assert (result.summary.misreadings.impossible, result.summary.boundaries.left) == (1, [])


def test_a_ratio_has_items_exactly_on_its_limit():
    spec = """
        fact debt: int 0..7000
        fact income: int 1000..20000
        noul q "Too much debt?"
            yes if debt / income > 0.43
            no otherwise
    """
    on = [
        row
        for row in compiled(spec).rows
        if Fraction(row.record["debt"], row.record["income"]) == Fraction(43, 100)
    ]
    assert len(on) >= 8
    assert {row.gold for row in on} == {"false"}


def test_with_too_few_items_the_rest_is_listed():
    summary = compiled(OVER.format(top=999, limit=500), items=4).summary
    assert summary.misreadings.reached == 0
    assert any("on 1 of 8 items" in line and "include 500" in line for line in summary.misreadings.left)
    assert any("(cases that expose it: 1)" in line for line in summary.misreadings.left)


def test_a_template_that_hides_what_the_rule_needs_is_an_error():
    spec = OVER.format(top=999, limit=505) + '    state "About {{ x // 10 * 10 }}"'
    with pytest.raises(JevcError, match=r"reads the same whether `x` is 50\d or 50\d"):
        compiled(spec)


def test_a_template_that_merges_distractors_gives_no_duplicates():
    spec = BOTH + '    fact n: int 0..99\n    state "{{ a }} {{ b }} {{ n // 50 }}"'
    assert len({row.state for row in compiled(spec).rows}) == len(compiled(spec).rows) == 8


def test_a_fact_that_a_guard_reads_or_a_question_prints_is_never_removed():
    spec = """
        missing 30
        fact kind: one of "a", "b"
        fact x: int 0..99 when kind = "a"
        fact y: int 0..99
        fact z: int 0..99
        noul q "With y at {{ y }}, is it on?"
            yes if (kind = "a" and x > 50) or (y > 50 and z > 50)
            no otherwise
        noul other "Is y over 20?"
            yes if y > 20
            no otherwise
    """
    result = compiled(spec, items=10)
    assert {row.notes["removed"]["fact"] for row in result.variants("missing")} == {"x", "z"}
    for complete, missing in zip(result.variants("complete"), result.variants("missing"), strict=True):
        assert missing.golds == {"q": None, "other": complete.golds["other"]}


def test_a_fact_that_only_seems_to_matter_is_never_removed():
    spec = """
        missing 20
        fact x: int 0..9
        fact y: int 0..999
        fact twin: int 0..9
        fact customer: person
        assume twin = x
        noul q "On?"
            yes if (x > 5 or x <= 5) and twin < 8 and y > 500
            no otherwise
    """
    assert {row.notes["removed"]["fact"] for row in compiled(spec, items=10).variants("missing")} == {"y"}


def test_pairs_and_controls_that_cannot_be_made_are_errors():
    with pytest.raises(JevcError, match="cannot make 50 missing-fact pairs"):
        compiled(BOTH + "    missing 50")
    with pytest.raises(JevcError, match="add a distractor"):
        compiled(OVER.format(top=99, limit=50) + "    missing 1", controls=True)


def test_set_params_hold_and_the_other_names_of_a_pick_avoid_them():
    spec = """
        param first, second: pick 10, 20, 30
        fact x, y: int 0..99
        noul q "Over?"
            yes if x > first and y > second
            no otherwise
    """
    rows = compiled(spec, items=60, params={"second": "20"}).rows
    assert {(row.params["first"], row.params["second"]) for row in rows} == {(10, 20), (30, 20)}


def test_the_options_of_an_unstated_choice_come_in_several_orders():
    spec = """
        fact x: int -999..999
        choice side "Where is x?"
            unstated
            left "Below zero" if x < 0
            right "Above zero" if x > 0
            middle "At zero" otherwise
        fact customer: person
    """
    orders = {tuple(json.loads(row.questions)["side"]["criteria"]) for row in compiled(spec, items=60).rows}
    assert len(orders) >= 3


def test_brackets_that_meet_under_a_rounding_do_not_stall_the_solver():
    made = compiled(
        """
        fact wages: int 0..200000 step 50
        fact interest: decimal 0.00..5000.00
        fact gifts: list 0..3 of int 10..900
        let income = max(0, wages + interest - 14600 - sum(g for g in gifts if g >= 250))
        let basic = first
            0.10 * income if income <= 11600
            1160 + 0.12 * (income - 11600) otherwise
        number tax "How much tax is owed?"
            round(basic + 0.0025 * wages, 2) otherwise
        """,
        items=60,
    )
    assert len(made.rows) == 60
    assert made.summary.boundaries.left == []
