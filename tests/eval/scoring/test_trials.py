"""The diagnosis on compiled items."""

import json

import pytest

import jevc
from tests.eval.scoring import amount_trials
from tests.eval.scoring.trials import NOISE_LEVELS, RULE_SPECS, bench, compiled
from tests.ir.authoring import spec_of


@pytest.mark.parametrize("name", RULE_SPECS)
@pytest.mark.slow
def test_each_kind_of_slip_is_named_first(name):
    missed = {kind: bench(name).misses(slips, 12).total() for kind, slips in bench(name).kinds().items()}
    assert len(missed) >= 5
    assert sum(missed.values()) <= 0.05 * 12 * len(missed), missed
    assert max(missed.values()) <= 2, missed


@pytest.mark.slow
@pytest.mark.parametrize("name", RULE_SPECS)
def test_noise_alone_is_rarely_blamed_on_a_clause(name):
    assert sum(bench(name).false_alarms(noise, 10) for noise in NOISE_LEVELS) <= 2


@pytest.mark.slow
@pytest.mark.parametrize("name", RULE_SPECS)
def test_a_constant_answer_is_never_blamed_on_a_clause(name):
    def first_option(state, questions):
        return {
            key: {"noul": 1} if q["type"] == "noul" else {"probabilities": {next(iter(q["criteria"])): 1}}
            for key, q in questions.items()
        }

    diagnosis = jevc.evaluate(first_option, compiled(name))["diagnosis"]
    assert diagnosis[f"rules/{name}"] == []
    assert not any(diagnosis.values())


def careless_desk(record, params):
    """The rental policy, written apart from the compiler, with two slips."""
    if (
        record["age"] <= params["min_age"]
        or record["years_licensed"] < params["min_years"]
        or record["suspended"]
    ):
        return "decline"  # also at exactly the least age
    young = record["age"] < params["young_age"]
    risky = record["payment"] != "credit_card" or record["car_class"] == "luxury"  # whatever the experience
    return ("both" if risky else "surcharge") if young else ("deposit" if risky else "approve")


def test_two_slips_in_plain_code_are_traced_to_their_lines():
    items = compiled("rental")
    params = {item.state: item.meta.params for item in items}

    def decide(state, questions):
        return {"decision": {"probabilities": {careless_desk(json.loads(state), params[state]): 1}}}

    found = jevc.evaluate(decide, items)["diagnosis"]["rules/rental"]
    lines = bench("rental").policy.text.splitlines()
    assert sorted(lines[finding["line"] - 1].split()[0] for finding in found) == ["decline", "let"]
    assert sorted("unless" in finding["misreading"] for finding in found) == [False, True]
    assert found[1]["followed"] == found[1]["exposed"]  # the first one leaves it no stray error


@pytest.mark.slow
@pytest.mark.parametrize("is_open", [False, True], ids=["choice", "open"])
@pytest.mark.parametrize("path", amount_trials.SPECS, ids=lambda path: path.stem)
def test_a_slip_in_an_amount_is_named_first_and_neither_noise_nor_a_habit_is(path, is_open):
    each = amount_trials.Bench(path, is_open)
    assert each.misses(60).total() <= 3
    assert each.false_alarms(20) <= 1
    assert each.blamed_habits() == []


@pytest.mark.parametrize("is_open", [False, True], ids=["choice", "open"])
def test_a_slip_in_plain_code_is_traced_through_its_amounts(is_open):
    spec = spec_of(
        """
        fact price: int 10..900
        fact member: bool
        number fee "Fee?"
            price / 10 if member and price >= 300
            price / 4 otherwise
        """
    )

    def forgets_the_price(state, questions):
        record, options = json.loads(state), questions["fee"].get("criteria")
        fee = record["price"] / (10 if record["member"] else 4)
        if options is None:
            return {"fee": {"value": fee}}
        return {"fee": {"probabilities": {min(options, key=lambda id: abs(float(options[id]) - fee)): 1}}}

    items = jevc.compile(spec, items=120, open=is_open)
    (finding,) = jevc.evaluate(forgets_the_price, items)["diagnosis"]["custom/t"]
    assert 'ignores the condition "the price is at least 300"' in finding["misreading"]
    assert finding["followed"] == finding["exposed"] >= 8
