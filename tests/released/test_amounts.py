"""Amounts as a release wrote them. Add to these files; never change them."""

import json
from pathlib import Path

import pytest

HERE = Path(__file__).parent


@pytest.mark.parametrize("name", ["open_items.jsonl", "amount_items.jsonl"])
def test_stored_amounts_verify(jevc, name):
    assert jevc("verify", HERE / name).status == 0


def test_stored_open_answers_score_as_they_did(jevc):
    run = jevc("score", HERE / "open_items.jsonl", HERE / "open_answers.jsonl", "--json")
    scores = json.loads(run.out)["skills"]["billing/invoice"]
    assert (scores["n"], scores["accuracy"]) == (12, pytest.approx(9 / 12))
