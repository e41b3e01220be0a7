"""The `expect` line of a counterexample can be pasted into the spec, and then it holds."""

import pytest

from tests.ir.authoring import errors_of

FACTS = r"""
param least: int 18..25
param margin: pick 0.5, 1.25
param favoured: one of "gold", "a \"b\"  # c"
param bar: pick old, age < least, tier = favoured
param measure: pick age / 7, balance
param due: pick day + 30, day
fact age: int 17..80
fact balance: decimal -500.00..2000.00
fact day: date 2026-01-01..2026-12-31
fact tier: one of "gold", "a \"b\"  # c"
fact action: one of "read", "spend"
fact amount: int 1..900 when action = "spend"
fact yes: bool
let old = age > 70
"""
RULES = """
noul ok "Fine?"
    no if bar or (action = "spend" and amount > 100)
    yes otherwise
choice desk "What?"
    "on hold" "Wait" if measure > 9 + margin and due > 2026-08-15
    pay "Pay" if balance < -100 and yes
    rest "The rest" otherwise
score level "How much?"
    1 if age < least
    2 otherwise
"""


@pytest.mark.parametrize(
    "false_claim",
    [
        "ok",
        "ok if age < 60",
        "not ok",
        "ok if drawn(old)",
        'ok if amount = 7 and tier = favoured and tier != "gold"',
        'desk != "on hold"',
        'desk != "on hold" if balance < 0',
        'desk != "pay" or level = 2',
        "level >= 2",
        "bar",
        "drawn(old)",
        'tier != "a \\"b\\"  # c"  # why\n    or age > 30',
    ],
)
def test_a_false_expectation_gives_a_true_one(false_claim):
    (error,) = errors_of(f"{FACTS}{RULES}expect {false_claim}")
    assert error.expectation.startswith("expect ")
    assert errors_of(f"{FACTS}{RULES}{error.expectation}\n") == []


def test_the_line_of_a_gap_tests_the_arm_that_closes_it():
    table = f'{FACTS}noul ok "Fine?"\n    yes if bar\n    no if balance > 0\n'
    (gap,) = errors_of(table)
    assert errors_of(f"{table}    no otherwise\n{gap.expectation}") == []
    assert len(errors_of(f"{table}    yes otherwise\n{gap.expectation}")) == 1


def test_values_are_ordinary_and_only_those_of_the_record():
    (error,) = errors_of(
        f'{FACTS}noul ok "Fine?"\n  no if balance < 100 or (action = "spend" and amount > 5)\n'
        "  yes if age > 17\n  no otherwise\nexpect ok if action != 'spend'"
    )
    assert error.expectation == 'expect not ok if age = 50 and balance = 90.00 and action = "read"'
