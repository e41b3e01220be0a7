"""Patterns on items with --abstain, open amounts and lists."""

import json

import pytest

from tests.compiling import compiled

SPEC = """\
items 120
missing 6
param window: pick 14, 30, 60
fact days: int 0..90
fact fees: list 1..3 of int 1..99
noul late "Is it late?"
    yes if days > window
    no otherwise
number fee "What is the fee?"
    sum(f for f, place in fees if place <= 2) otherwise
"""


@pytest.fixture
def scored(jevc, tmp_path):
    def run(model):
        (spec := tmp_path / "fees.jev").write_text(SPEC)
        jevc("compile", spec, "--abstain", "--open", "-o", items := tmp_path / "items.jsonl")
        rows = map(json.loads, items.read_text().splitlines())
        lines = (json.dumps({"id": row["id"], "answers": model(json.loads(row["state"]))}) for row in rows)
        (answers := tmp_path / "answers.jsonl").write_text("\n".join(lines))
        return jevc("score", items, answers).out

    return run


def test_patterns_are_found_where_a_model_may_abstain(scored):
    def model(record):
        fees, late = record["fees"], "yes" if record.get("days", 0) > 45 else "no"
        fee = "cannot_tell" if None in fees or len(fees) > 1 else fees[0]
        return {"late": {"probabilities": {late: 1}}, "fee": {"value": fee}}

    out = scored(model)
    assert "It acts as if `window` were 45" in out
    assert "`count(fees)` is at least 2" in out


def test_a_place_in_a_list_puts_no_item_on_a_threshold():
    for row in compiled(SPEC).items:
        assert row.notes["edge"] == (row.record["days"] - row.params["window"] in (0, 1))
