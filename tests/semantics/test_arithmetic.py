"""No float and no overflow decides an answer, in the evaluator or in the solver."""

import operator
from decimal import Decimal
from fractions import Fraction
from itertools import product

import numpy as np
import pytest

import jevc
from jevc.dataset.spec import checked, policy_of
from jevc.semantics.exact import Exact, Steps, Whole
from jevc.semantics.oracle import Oracle
from jevc.syntax.source import Source

TENTHS = "fact a, b: decimal 0.0..1.0"
SIGNED = "fact a: decimal -9.000..9.000"
HUGE = "fact a, b: int 0..3000000000000000000"


def spec_of(facts, condition):
    return checked(Source("sums.jev", f'{facts}\nnoul q "Q?"\n    yes if {condition}\n    no otherwise'))


@pytest.mark.parametrize(
    ("facts", "condition", "record"),
    [
        (TENTHS, "0.1 + 0.2 <= 0.3 and a = 0", {"a": "0.0", "b": "0.0"}),
        (TENTHS, "a + b <= 0.3 and a + b >= 0.3", {"a": "0.1", "b": "0.2"}),
        (TENTHS, "a / 3 * 3 = a", {"a": "0.1", "b": "0.0"}),
        (HUGE, "a * 4 > b", {"a": 3 * 10**18, "b": 1}),
        (HUGE, "a + a + a + a > 0", {"a": 3 * 10**18, "b": 0}),
        (HUGE, "a * b != 0", {"a": 2**32, "b": 2**32}),
        (HUGE, "a / 3 > b / 3", {"a": 2**61 + 1, "b": 2**61}),
        (SIGNED, "round(a) = 3", {"a": "2.5"}),
        (SIGNED, "round(a) = -2", {"a": "-2.5"}),
        (SIGNED, "round(a) = -3", {"a": "-2.501"}),
        (SIGNED, "round(a, 2) = 2.68", {"a": "2.675"}),
        (SIGNED, "round(a, -1) = 10", {"a": "5"}),
        (SIGNED, "floor(a) = -3 and ceil(a) = -2", {"a": "-2.5"}),
        (SIGNED, "floor(7 / -(abs(a) + 1)) = -4", {"a": "1"}),
    ],
)
def test_it_holds(facts, condition, record):
    spec, values = spec_of(facts, condition), {name: Decimal(value) for name, value in record.items()}
    assert jevc.decide(spec, [values, values])[0]["answers"] == {"q": True}
    assert Oracle(policy_of(spec, "a test")).answers(values) == ["true"]


def test_the_solver_gives_no_answer_where_a_divisor_is_zero():
    oracle = Oracle(policy_of(spec_of("fact a: int 0..9\nassume a > 0", "9 / a > 2"), "a test"))
    assert [oracle.answers({"a": a}) for a in (0, 4, 5)] == [[None], ["true"], ["false"]]


def test_a_ratio_exactly_on_its_limit_is_not_above_it():
    spec = spec_of("fact debt: decimal 0.00..9000.00\nfact income: int 1000..3000", "debt / income > 0.43")
    cent, incomes = Decimal("0.01"), range(1000, 3000)
    assert any(float(Fraction(43 * income, 100)) / income > 0.43 for income in incomes)
    for shift, expected in ((-cent, False), (0, False), (cent, True)):
        records = [{"debt": 43 * income * cent + shift, "income": income} for income in incomes]
        assert {result["answers"]["q"] for result in jevc.decide(spec, records)} == {expected}


def test_narrow_integers_never_wrap():
    """Columns are held in 8, 16, 32 or 64 bits, by their bound."""
    ends = [2**bits + step for bits in (3, 6, 7, 8, 14, 15, 16, 30, 31, 32, 62, 63) for step in (-1, 0)]
    mask = np.array([True, False, True, False])
    for one, other in product(ends, repeat=2):
        left, right = [one, one, -one, -one], [other, -other, other, -other]
        a, b, pairs = Whole.listed(left), Whole.listed(right), list(zip(left, right, strict=True))
        for operation in (operator.add, operator.mul, operator.floordiv):
            assert operation(a, b).values.tolist() == [operation(x, y) for x, y in pairs]
            assert operation(a, Whole.of(-other)).values.tolist() == [operation(x, -other) for x in left]
        assert (-a).values.tolist() == [-x for x in left]
        assert a.compare("<", b).tolist() == [x < y for x, y in pairs]
        assert a.where(mask, b).values.tolist() == [one, -other, -one, -other]
        assert a.where(~mask, -b).values.tolist() == [-other, one, -other, -one]
    assert Whole.count([mask] * 300).values.tolist() == [300, 0, 300, 0]


@pytest.mark.parametrize("low", [Fraction(0), Fraction(-7, 4), Fraction(10**19)])
@pytest.mark.parametrize("step", [Fraction(1), Fraction(3, 10), Fraction(10**18)])
def test_steps_give_their_numbers_and_the_place_at_or_below_any_other(low, step):
    steps, places = Steps(low, step, 100), [0, 1, 63, 99]
    numbers = steps.at(np.array(places, np.int8))
    assert [numbers.at(row) for row in range(4)] == [low + place * step for place in places]
    shares = {
        -5: 0,
        Fraction(-1, 3): 0,
        0: 0,
        Fraction(2, 3): 0,
        1: 1,
        Fraction(197, 2): 98,
        99: 99,
        1_000: 99,
    }
    found = steps.place_of(Exact.listed([low + share * step for share in shares]))
    assert found.tolist() == list(shares.values())


@pytest.mark.parametrize(("a", "answer"), [("1.0", "true"), ("0.9", None), ("0.0", None)])
def test_an_unknown_fact_leaves_yes_or_no_open_only_where_both_can_come(a, answer):
    for condition, only in (("a + b >= 1", answer), ("a + b < 1", answer and "false")):
        assert Oracle(policy_of(spec_of(TENTHS, condition), "")).answers({"a": Decimal(a)}) == [only]
