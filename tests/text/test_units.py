"""Arithmetic reads as a policy puts it, and no number gets a unit that it lacks."""

import pytest

from tests.text.texts import texts

FACTS = """
param per_bag: pick 35, 50
param share: pick 0.035, 0.28
param pct: int 15..15 unit "{}%"
fact price: decimal 1.00..3000.00 unit "${}"
fact euros: int 1..900 unit "€{}"
fact income, bags, days_late, children, x: int 0..90
fact weight: decimal 0.5..30.0 unit "{} kg"
fact distance: int 1..40 unit "{} km"
fact wait: int 0..120 unit "{} [minute|minutes]"
fact age: int 0..99 unit "{} [year|years]"
fact member: bool
fact due, paid: date 2026-01-01..2026-03-01
fact parcels: list 0..3
    length, width: int 1..40 unit "{} in"
    fragile: bool says "the parcel is fragile"
"""


def amount(value, lets="", unit="${}"):
    return texts(f'{FACTS}{lets}\nnumber q "Q?" unit "{unit}"\n    {value} otherwise')[0]


def condition(claim, lets=""):
    return texts(f'{FACTS}{lets}\nnoul q "Q?"\n    yes if {claim}\n    no otherwise')[0]


@pytest.mark.parametrize(
    ("value", "words"),
    [
        ("price + 1200", "the price plus $1,200"),
        ("min(price, 12.5)", "the smaller of the price and $12.50"),
        ("50 * bags", "$50 for each bag"),
        ("days_late * per_bag", "$35 for each day late"),
        ("50 * max(0, bags - 2)", "$50 for each bag in excess of 2"),
        ("5 + 2 * children - 1", "$5, plus $2 for each child, minus $1"),
        ("min(5 + 2 * bags, 9)", "the smaller of ($5 plus ($2 for each bag)) and $9"),
        ("0.45 * distance", "$0.45 for each km of the distance"),
        ("2 * weight", "$2 for each kg of the weight (pro rata)"),
        ("2 * max(distance - 3, 0)", "$2 for each km by which the distance exceeds 3 km"),
        ("5 * ceil(wait / 15)", "$5 for each 15 minutes of the wait (a part counts as a whole)"),
        ("5 * floor(wait / 15)", "$5 for each full 15 minutes of the wait"),
        ("4 * count(parcels)", "$4 for each parcel"),
        ("4 * count(p.fragile for p in parcels)", "$4 for each parcel that is fragile"),
        ("4 * count(p.length > 9 for p in parcels)", "$4 for each parcel whose length is more than 9 in"),
        ("4 * max(0, paid - due)", "$4 for each day by which the paid date is later than the due date"),
        ("4 * business_days(due, paid)", "$4 for each business day from the due date to the paid date"),
        (
            "3 * max(0, months(due, paid))",
            "$3 for each whole month from the due date to the paid date (none if the second is the earlier)",
        ),
        ("0.28 * price", "28% of the price"),
        ("price * 0.0025", "0.25% of the price"),
        ("share * price", "3.5% of the price"),
        ("price * pct / 100", "15% of the price"),
        ("3.5 / 100 * price", "3.5% of the price"),
        ("1160 + 0.12 * (income - 11600)", "$1,160, plus 12% of (the income minus $11,600)"),
        ("0.2 * max(0, price - 500)", "20% of any amount by which the price exceeds $500"),
        # None of these is a price for each of something, or a share of money.
        ("price * bags", "the price times the number of bags"),
        ("4 * (paid - due)", "$4 times (the number of days from the due date to the paid date)"),
        ("2 * price", "2 times the price"),
        ("2 * income", "2 times the income"),
        ("0.45 * (x - 100)", "0.45 times (x minus 100)"),
        ("5 * (bags - 2)", "$5 times (the number of bags minus 2)"),
        ("1.1 * euros + 5", "(1.1 times the euros) plus 5"),
    ],
)
def test_an_amount(value, words):
    assert f"In every case, the answer is {words}.\n" in amount(value).replace("value of euros", "euros")


@pytest.mark.parametrize(
    ("claim", "words"),
    [
        ("wait * 60 > 90", "the wait times 60 is more than 90,"),
        ("price * 100 > 90", "the price times 100 is more than 90,"),
        ("floor(price / 3) > 9", "is more than 9,"),
        ("weight + distance > 9", "the weight plus the distance is more than 9,"),
        ("0.03 * age > 2", "0.03 times the age is more than 2,"),
        ("sum(p.length for p in parcels) > 9", "is more than 9 in,"),
    ],
)
def test_a_limit(claim, words):
    assert words in condition(claim)


def test_a_term_takes_the_unit_of_its_body():
    text = condition("any(size(p) <= 62 for p in parcels)", "let size(p) = p.length + p.width")
    assert "whose size is at most 62 in" in text


def test_a_score_does_not():
    text = condition("score > 70", "let score = points\n    age\n    30 if member")
    assert "add 30 if" in text
    assert "more than 70," in text


def test_a_term_takes_the_unit_of_its_uses_if_they_agree():
    let = "let base = table by member\n    | true | 5 |\n    | false | 1200 |"
    assert "| $1,200 |" in amount("price + base", let)
    assert "| 1200 kg |" in condition("weight > base", let)
    assert "| 1200 |" in condition("weight > base and price > base", let)


def test_a_table_of_rates_shows_percentages_unless_it_has_another_use():
    let = "let rate = first\n    0.28 if member\n    0 otherwise"
    assert "the rate is 28%.\nOtherwise, the rate is 0%." in amount("rate * price", let)
    assert "(100% minus the rate) times the price" in amount("(1 - rate) * price", let)
    assert "the rate is 0.28." in amount("rate * price + rate * x", let)


def test_a_parameter_has_the_unit_that_all_its_calls_give():
    let = "let large(size) = size > 20"
    assert "is more than $20" in condition("large(price) or large(5000)", let)
    assert 'true or "large" (for $5,000) is true' in condition("large(price) or large(5000)", let)
    assert "is more than 20." in condition("large(price) or large(weight)", let)
    assert "is more than 20." in condition("large(price) or large(x)", let)


def test_a_definition_holds_for_every_call():
    let = 'let cost(n) = 2 * n unit "${}"'
    assert "(pro rata)" not in amount("cost(ceil(weight))", let)
    assert "(pro rata)" in amount("cost(ceil(weight)) + cost(weight)", let)


def test_two_counts_of_one_thing_are_named_in_full():
    assert "for each" not in amount("5 * bags", 'fact cases: int 0..3 called "the number of bags"')
