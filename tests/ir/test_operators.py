"""An operator is one entry, and then it works in every pass."""

import json
from fractions import Fraction

import pytest

import jevc
from jevc.chance import Dice
from jevc.ir.bounds import bounds_of
from jevc.ir.kinds import Kind
from jevc.ir.nodes import NOWHERE, Apply, Member, Read
from jevc.ir.operators import OPERATORS
from jevc.semantics import goals
from jevc.semantics.batch import batch_of
from jevc.semantics.evaluate import Evaluator
from jevc.semantics.solver import Solver
from tests.compiling import compiled
from tests.ir.authoring import asking, errors_of, spec_of
from tests.naive import interpret
from tests.random_specs import policy_from

FACTS = {
    Kind.NUMBER: "int -14..40",
    Kind.DATE: "date 2023-12-01..2024-03-31",
    Kind.TIME: "time 00:00..23:45 step 15",
    Kind.DATETIME: "datetime 2023-12-01T00:10..2024-03-31T23:40 step 30",
    Kind.BOOL: "bool",
}


@pytest.mark.slow
@pytest.mark.parametrize("entry", OPERATORS, ids=lambda entry: entry.name)
def test_an_entry_means_the_same_to_every_engine_and_keeps_its_bounds(entry):
    kinds, setting = entry.typing.operands, entry.typing.setting
    declared = "".join(f"fact x{place}: {FACTS[kind]}\n" for place, kind in enumerate(kinds))
    policy = policy_from(declared + "fact other: bool\nlet days = weekday(2026-01-01)" + asking("other"))
    operands = tuple(Read(NOWHERE, kind, fact) for kind, fact in zip(kinds, policy.facts, strict=False))
    dice, checked = Dice(entry.name), 0
    for _ in range(8):
        constants = (dice.choice([n for n in range(-1, 4) if n in setting.allowed]),) if setting else ()
        node = Apply(NOWHERE, entry.typing.result, entry, operands, constants)
        point = {fact.name: dice.integer(0, fact.domain.size - 1) for fact in policy.facts}
        if isinstance(expected := interpret(node, point), str):
            checked += 1
            other = Member(NOWHERE, Kind.BOOL, node, (expected,), negated=True)
            assert not Evaluator(policy, batch_of([point], policy.facts)).holds(other)[0]
            assert not Solver(policy, fixed=point).possible(other)
        elif expected is not None:
            checked += 1
            assert Evaluator(policy, batch_of([point], policy.facts)).number(node).at(0) == expected
            assert not Solver(policy, fixed=point).possible(goals.compared(node, "!=", Fraction(expected)))
            bounds = bounds_of(node)
            assert bounds.low <= expected <= bounds.high
            assert bounds.stride is None or expected % bounds.stride == 0
    assert checked


def test_clamp_is_checked_compiled_worded_decided_and_diagnosed():
    text = """
fact hours: int 0..60
fact bonus: int 0..30
let paid = clamp(hours, 10, 40)
    called "the paid hours"
""" + asking("paid + bonus >= 45 or paid - bonus < 0")
    (error,) = errors_of(text.replace("10, 40", "bonus, 20"))
    assert error.message == "this lower limit can be above the upper one"

    decided = jevc.decide(spec_of(text), [{"hours": hours, "bonus": 0} for hours in (3, 25, 55)])
    assert [record["values"]["paid"] for record in decided] == [10, 25, 40]

    rows = compiled(text, items=120).rows
    assert "(raised to 10 if it is less, and lowered to 40 if it is more)" in rows[0].instructions

    def without_the_cap(state, _questions):
        record = json.loads(state)
        paid, bonus = max(record["hours"], 10), record["bonus"]
        return {"ok": {"noul": float(paid + bonus >= 45 or paid < bonus)}}

    figures = jevc.evaluate(without_the_cap, jevc.compile(spec_of(text)))
    assert "It ignores the limit `40` in `clamp(hours, 10, 40)`." in json.dumps(figures)
