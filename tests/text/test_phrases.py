"""Whole rules and single clauses, as a reader gets them."""

import pytest

from jevc import assets
from jevc.text.style import FRAMES
from tests.text.texts import texts

FACTS = """
param pct: int 15..15 unit "{}%"
param cap: int 1000..1000 unit "${}"
param term: int 1..1 unit "{} [year|years]"
param strict: bool
fact price: decimal 1.00..3000.00 says "the item cost ${}"
fact refund: decimal 1.00..3000.00 unit "${}"
fact weight: int 1..30 says "the parcel weighs {} kg" unit "{} kg"
fact rate: int 0..50 says "the rate is {}% a year"
fact age: int 0..99 says "the car is {} [year|years] old"
fact ordered: date 2026-01-01..2026-12-31 says "the order was placed on {}"
fact delivered, returned: date 2026-01-01..2026-12-31
fact income: int 1..9000 called "the monthly earnings"
fact savings, debt, late_payments, days_since_delivery, account_age_days: int 0..900
fact x: int -9..9
fact member: bool
fact opened: bool says "the box was opened"
fact dented: bool says "the box was also dented"
fact tier: one of "g1" as "gold", "s2" as "silver"
fact route: one of "by_air" as "by air", "by_sea" as "by sea"
fact colour: one of "red", "green", "blue", "grey", "pink" says "it is painted {}"
fact size: one of "small", "medium", "large", "huge"
"""


@pytest.mark.parametrize(
    ("condition", "words"),
    [
        ("price >= 21", "the item cost at least $21"),
        ("price in 10..cap", "the item cost at least $10 and at most $1,000"),
        ("weight > 5", "the parcel weighs more than 5 kg"),
        ("rate not in 2..5", "the rate is less than 2% or more than 5% a year"),
        ("age <= term", "the car is at most 1 year old"),
        ("weight in (1, 2, 3)", "the parcel weighs exactly 1, 2 or 3 kg"),
        ("debt not in (1, 2)", "the debt is neither 1 nor 2"),
        ("debt not in (1, 2, 3)", "the debt is none of 1, 2 and 3"),
        ("ordered < 2026-03-01", "the order was placed before 2026-03-01"),
        (
            "returned <= delivered + 1",
            "the returned date is on or before the date 1 day after the delivered date",
        ),
        (
            "returned - delivered > 30",
            "the number of days from the delivered date to the returned date is more than 30",
        ),
        ("abs(debt - x) <= 4", "the absolute difference between the debt and x is at most 4"),
        ("refund > debt * pct / 100", "the refund is more than 15% of the debt"),
        # A percentage inside a product, or as the limit of one, would be read as a hundredth of itself.
        ("debt * (x + pct) > 50", "the debt times (x plus 15) is more than 50"),
        ("debt * pct > 50", "the debt times 15 is more than 50"),
        ("refund > pct * cap / 100", "the refund is more than $150.00"),
        ("100 * debt / income > pct", "(100 times the debt) divided by the monthly earnings is more than 15"),
        ("refund * 2 > 50", "the refund times 2 is more than $50"),
        (
            "floor(debt / 7) = 2",
            "the result of rounding (the debt divided by 7) down to a whole number is exactly 2",
        ),
        (
            "round(refund) > 2",
            "the refund (rounded to the nearest whole number, with halves going up) is more than $2",
        ),
        (
            "round(x / 4, 1) > 2",
            "the result of rounding (x divided by 4) to 1 decimal place "
            "(with halves going to the greater number) is more than 2",
        ),
        ("income > 5", "the monthly earnings are more than 5"),
        ("savings > 5", "the savings are more than 5"),
        ("late_payments > 5", "the number of late payments is more than 5"),
        ("days_since_delivery > 5", "the number of days since delivery is more than 5"),
        ("account_age_days > 5", "the account age in days is more than 5"),
        ("term >= 2", "the term (here 1 year) is at least 2 years"),
        ("not member", "member is false"),
        ("not opened", "the box was not opened"),
        ("opened != strict", "the box was opened"),
        ("member and (strict or opened)", "member is true and the box was opened"),
        ('tier = "g1"', 'the tier is gold ("g1")'),
        ('route = "by_air"', "the route is by air"),
        ('colour != "red"', "it is not painted red"),
        ("not dented", "it is not the case that the box was also dented"),
        ("debt > 5 or debt < x", "the debt is more than 5 or is less than x"),
        ('size in ("small", "huge") and member', "the size is small or huge, and member is true"),
        ('colour not in ("red", "pink")', "it is painted green, blue or grey"),
        ('size not in ("small", "huge")', "the size is neither small nor huge"),
    ],
)
def test_a_clause(condition, words):
    text = texts(f'{FACTS}noul q "Q?"\n    yes if {condition}\n    no otherwise')[0]
    assert text.startswith(f"If {words}, the answer is yes.\nOtherwise, the answer is no.\n")


def test_a_count_leaves_out_what_the_params_rule_out():
    spec = f'{FACTS}noul q "Q?"\n    yes if count(member, strict and x > 0, opened) < 2\n    no otherwise'
    assert texts(spec, strict=False)[0].splitlines()[:4] == [
        "If fewer than 2 of these hold, the answer is yes:",
        "- member is true",
        "- the box was opened",
        "Otherwise, the answer is no.",
    ]


def test_a_numbered_rule_states_its_exception_apart():
    arms = '    "low" if member or x > 0 unless opened\n    "mid" if debt < 9\n    "high" otherwise'
    apart, skipped, denied, *_ = (text.splitlines() for text in texts(f'{FACTS}score q "Q?"\n{arms}'))
    assert apart[1:4] == [
        '1. If member is true or x is more than 0, the answer is "low".',
        "   This rule does not apply if the box was opened.",
        '2. If the debt is less than 9, the answer is "mid".',
    ]
    assert skipped[2] == "   Exception: skip this rule if the box was opened."
    assert denied[2:4] == ["  - member is true or x is more than 0", "  - the box was not opened"]


@pytest.mark.parametrize(
    ("condition", "lines"),
    [
        (
            "(member and x > 0) or debt > 0 unless opened",
            [
                "If the box was not opened and at least one of these holds, the answer is yes:",
                "- member is true and x is more than 0",
                "- the debt is more than 0",
            ],
        ),
        (
            "(member or opened or x > 0) and (dented or debt > 0 or x < -3)",
            [
                "If both of these hold, the answer is yes:",
                "- member is true, or the box was opened, or x is more than 0",
                "- the box was also dented, or the debt is more than 0, or x is less than -3",
            ],
        ),
    ],
)
def test_no_heading_stands_right_under_another(condition, lines):
    text = texts(f'{FACTS}noul q "Q?"\n    yes if {condition}\n    no otherwise')[0]
    assert text.splitlines()[:3] == lines


def test_a_denial_cannot_swallow_its_condition():
    let = 'let ok = first\n    false if member\n    true otherwise\n    says "all is well"\n'
    text = texts(f'{FACTS}{let}noul q "Q?"\n    yes if ok\n    no otherwise')[1]
    assert text.startswith('The statement "all is well" is false if member is true.\n')


@pytest.mark.parametrize(
    ("let", "condition"),
    [
        ('let t = member or opened says "all is well"', "t"),
        ('let t = debt + savings called "the sum"', "t > 5"),
        ("let t = points\n    5 if member\n    -2 if opened", "t > 0"),
        ("let t = first\n    5 if member\n    2 otherwise", "t > 2"),
        ("let t = first\n    5 if member\n    3 if opened\n    2 otherwise", "t > 2"),
        ("", "member"),
        ("", "member and opened and x > 0 and debt > 0"),
        ("", "member or opened or x > 0 or debt > 0"),
        ("", "member unless opened"),
    ],
)
def test_each_kind_of_rule_has_three_phrasings(let, condition):
    worded = texts(f'{FACTS}{let}\nnoul q "Q?"\n    yes if {condition}\n    no otherwise')
    assert len({text.split("\n\n")[0] for text in worded[:FRAMES]}) == 3


def test_every_table_says_that_the_first_rule_wins_and_what_happens_when_none_fits():
    spec = f'{FACTS}score q "Q?"\n    "low" if debt < 5\n    "mid" if debt < 9\n    "high" '
    for text in texts(spec + "otherwise"):
        heading, _, _, last, *_ = text.splitlines()
        assert "the first" in heading
        assert last.endswith('the answer is "high".')
    assert all("One of them always does." in text for text in texts(spec + "if debt >= 9"))


def test_rental():
    spec = (assets.SPECS / "rental.jev").read_text()
    assert texts(spec, min_age=21, young_age=25, min_years=2, veteran_years=10)[0] == RENTAL


RENTAL = """\
The booking is risky if, and only if, both of these hold:
- payment is by debit card or cash, or the car class is luxury
- the driver has held a licence for less than 10 years

Apply the first rule that fits.
1. If at least one of these holds, decline the rental:
   - the driver is less than 21 years old
   - the driver has held a licence for less than 2 years
   - the licence is suspended
2. If the driver is less than 25 years old and the booking is risky, approve with a surcharge and a deposit.
3. If the driver is less than 25 years old, approve with a surcharge.
4. If the booking is risky, approve with a deposit.
5. Otherwise, approve at the standard rate.

What should the rental desk do?"""
