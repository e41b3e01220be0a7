"""Products of a price, a quantity and a rate, which the solver is given as sums of multiples."""

from decimal import Decimal
from random import Random

import pytest

import jevc
from jevc.semantics.batch import batch_of
from jevc.semantics.evaluate import Evaluator
from jevc.semantics.lowering import lower
from jevc.semantics.oracle import Oracle
from jevc.semantics.products import Lineariser, is_linear
from tests.compiling import compiled
from tests.ir.authoring import asking, errors_of, spec_of
from tests.text.texts import unproved

ORDER = """\
param percent: int 5..30
fact price, cost: decimal 0.01..5000.00
fact quantity: int 1..500
fact change: decimal -3.5..4.0 step 0.5
fact kind: one of "food", "other"
let rate = table by kind
    | "food"  | 0.035  |
    | "other" | 0.1925 |
"""
TAX = ORDER + "let tax = round(price * quantity * rate, 2)\n"


@pytest.mark.parametrize(
    ("product", "trusted", "trusted_out_of_range"),
    [
        ("price * (1 - rate)", True, True),
        ("price / rate", True, True),
        ("round(price * quantity * rate, 2)", True, False),
        ("quantity * rate / 3 * price", True, False),
        ("floor(change * 3) * (price - 9)", True, False),
        ('count(quantity > 9, change > 0, kind = "food") * price', True, True),
        ("price * quantity * percent / 100", False, False),
        ("price * cost", False, False),
        ("price / quantity", False, False),
    ],
)
def test_a_product_keeps_its_value(product, trusted, trusted_out_of_range):
    policy, random = unproved(f"{ORDER}let y = {product}\n{asking('y > 5')}"), Random(0)
    y = policy.lets[-1]
    assert (is_linear(y), is_linear(y, in_range=False)) == (trusted, trusted_out_of_range)
    points = [
        {
            v.name: random.choice([0, v.domain.size - 1, random.randrange(v.domain.size)])
            for v in policy.variables
        }
        for _ in range(60)
    ]
    evaluator = Evaluator(policy, batch_of(points, policy.variables))
    linear = Lineariser(lambda _: True).linear(lower(y))
    assert evaluator.value(linear).compare("=", evaluator.value(y)).all()


def test_a_quantity_out_of_range_is_not_cut_to_its_digits():
    oracle = Oracle(unproved(TAX + asking("tax > 30")))
    record = {"price": Decimal("1.00"), "kind": "food"}
    assert oracle.answers(record | {"quantity": 1000}) == ["true"]
    assert oracle.answers(record) == ["false"]
    assert oracle.answers(record, "any") == [None]


def test_decide_knows_when_an_unknown_factor_matters():
    records = [{"price": price, "kind": "other"} for price in ("0.31", "0.32", "156.00")]
    decided = jevc.decide(spec_of(TAX + asking("tax > 30")), records)
    assert [(row["answers"]["ok"], row["needs"]) for row in decided] == [
        (False, []),
        (None, ["quantity"]),
        (True, []),
    ]


def test_claims_about_products_are_proved_or_refuted():
    claims = ["tax <= price * quantity", "(quantity + 1) * percent > percent * quantity"]
    assert not errors_of(TAX + asking("tax > 30") + "".join(f"expect {claim}\n" for claim in claims))
    (error,) = errors_of(TAX + asking("tax > 30") + "expect tax != 481250\n")
    assert 'price = 5000.00 and quantity = 500 and kind = "other"' in error.expectation


def test_a_factor_may_be_absent():
    guarded = TAX.replace("int 1..500", 'int 1..500 when kind = "food"')
    assert not errors_of(guarded + asking('kind = "food" and tax > 30'))
    assert errors_of(guarded + asking("tax > 30"))


@pytest.mark.slow
def test_items_lie_on_a_threshold_of_a_rounded_product():
    items = compiled(TAX + asking("tax >= 25000.37"), items=60).items
    rates = {"food": Decimal("0.035"), "other": Decimal("0.1925")}
    taxes = {round(r["price"] * r["quantity"] * rates[r["kind"]], 2) for r in (row.record for row in items)}
    assert taxes >= {Decimal("25000.36"), Decimal("25000.37")}


def test_diff_proves_that_a_rearranged_product_is_the_same(jevc, tmp_path):
    for name, area in (("old", "(a + 7) * b"), ("new", "b * a + 7 * b")):
        (tmp_path / f"{name}.jev").write_text("fact a, b: int 1..4000" + asking(f"{area} > 9000011"))
    assert jevc("diff", str(tmp_path / "old.jev"), str(tmp_path / "new.jev")).status == 0
