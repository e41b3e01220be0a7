"""Sets that come near to the last record of an answer, small and large."""

from collections import Counter

import pytest

from jevc import JevcError
from tests.cases.search.test_hard_cases import OVER
from tests.compiling import compiled

pytestmark = pytest.mark.slow


def spread(rows, key):
    return sorted(Counter(row.golds[key] for row in rows).values())


@pytest.mark.parametrize("limit", [999, 1_000])
def test_the_odd_item_of_a_large_set_goes_to_an_answer_that_has_one_left(limit):
    rows = compiled(OVER.format(top=2_000, limit=limit), items=2_001).rows
    assert sorted(row.record["x"] for row in rows) == list(range(2_001))


def test_hundreds_of_records_in_a_vast_range_are_counted():
    with pytest.raises(JevcError, match="`yes` of `q` ran out after 600"):
        compiled(OVER.format(top=10**9, limit=10**9 - 600), items=1_300)


def test_an_answer_whose_facts_are_absent_runs_out_though_their_ranges_are_vast():
    spec = """
        fact kind: one of "a", "b"
        fact size: int 0..1000000000 when kind = "a"
        fact owner: person when kind = "a"
        fact shelf: int 1..300
        noul q "Large?"
            yes if kind = "a" and size >= 0
            no otherwise
    """
    with pytest.raises(JevcError, match="`no` of `q` ran out after 300"):
        compiled(spec, items=604)


def test_a_rare_answer_at_the_end_of_a_vast_range_is_sampled(monkeypatch):
    monkeypatch.setattr(
        "jevc.cases.search.filling.BlockSampler._solve", lambda *_: pytest.fail("an item a query")
    )
    result = compiled(OVER.format(top=10**12, limit=10**12 - 10**7), items=200)
    assert (result.answers, result.summary.boundaries.left) == ({"false": 100, "true": 100}, [])


def test_a_product_that_must_match_is_sampled(monkeypatch):
    monkeypatch.setattr(
        "jevc.cases.search.filling.BlockSampler._solve", lambda *_: pytest.fail("it may give up")
    )
    spec = """
        fact quantity: int 1..500
        fact price: decimal 0.01..999.99
        fact total: decimal 0.00..500000.00
        noul q "Does it add up?"
            yes if quantity * price = total
            no otherwise
    """
    assert compiled(spec, items=2_002).answers == {"false": 1_001, "true": 1_001}


@pytest.mark.parametrize("count", [200, 4_000])
def test_other_joint_answers_keep_the_balance_when_one_runs_out(count):
    spec = f"""
        fact x, y: int 0..999999
        noul a "A?"
            yes if x > 500000
            no otherwise
        noul b "B?"
            yes if (x in 500001..{500_000 + count // 6} and y = 7) or (x <= 500000 and y > 500000)
            no otherwise
    """
    result = compiled(spec, items=count)
    assert spread(result.rows, "a") == spread(result.rows, "b") == [count // 2] * 2
    assert (len({row.state for row in result.rows}), result.summary.given_up) == (count, [])


def test_a_large_set_without_blocks_stays_even():
    spec = """
        param strict: bool
        fact x: int 0..999999
        choice q "Which?"
            a "First" if x > 500000
            b "Second" if strict
            c "Third" otherwise
    """
    assert compiled(spec, items=6_000).answers == {"a": 2_000, "b": 2_000, "c": 2_000}


def test_params_under_a_tight_assumption_keep_their_blocks():
    spec = """
        param low, high: int 0..1000
        assume high = low + 5
        fact x: int 0..2000
        choice q "Where?"
            under "Under" if x < low
            inside "Inside" if x <= high
            over "Over" otherwise
    """
    rows = compiled(spec, items=600).rows
    lows = [Counter(row.params["low"] for row in rows if row.gold == gold) for gold in ("under", "inside")]
    assert lows[0] == lows[1]


def test_uneven_pairs_are_not_blamed_on_the_items():
    spec = """
        missing 12
        fact kind: one of "a", "b"
        fact x: int 0..9 when kind = "a"
        fact customer: person
        choice q "Which?"
            one "One" if kind = "b"
            two "Two" if x > 4
            three "Three" otherwise
    """
    (note,) = compiled(spec, items=9).summary.given_up
    assert note.startswith("among the missing-fact pairs, the answers of `q` are not equally frequent")
