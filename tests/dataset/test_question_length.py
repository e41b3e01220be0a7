"""A row says which part of its `instructions` is the policy."""

import json
from pathlib import Path

import pytest

import jevc as package

SPEC = """
param window: pick 7, 14, 100
fact customer: person
fact days: int 0..120
noul refund "Is {{ customer }} due a “refund” 🙂?\\n\\nSay \\"why\\"."
    yes if days <= window
    no otherwise
number fee "What is the fee?" unit "€{}"
    0 if days <= window
    days otherwise
"""


@pytest.fixture
def spec(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "shop.jev").write_text(SPEC, "utf-8")
    return tmp_path / "shop.jev"


@pytest.mark.parametrize(("flags", "request_"), [([], ""), (["--open"], " Give the amount in euros.")])
def test_each_question_follows_its_own_policy(jevc, spec, flags, request_):
    assert jevc("compile", spec, "--items", 8, "-o", "items.jsonl", *flags).status == 0
    for item in package.load_items("items.jsonl"):
        asked = {key: q.instructions.removeprefix(item.policy(key)) for key, q in item.questions.items()}
        customer = json.loads(item.state)["customer"]
        assert asked == {
            "refund": f'Is {customer} due a “refund” 🙂?\n\nSay "why".',
            "fee": f"What is the fee?{request_}",
        }
        assert all(str(item.meta.params["window"]) in item.policy(key) for key in asked)


def test_verify_finds_a_length_that_was_changed(jevc, spec):
    jevc("compile", spec, "--items", 2, "-o", "items.jsonl")
    assert jevc("verify", "items.jsonl").status == 0
    Path("items.jsonl").write_bytes(Path("items.jsonl").read_bytes().replace(b'"fee":16', b'"fee":17'))
    run = jevc("verify", "items.jsonl")
    assert (run.status, "meta.question_length" in run.out + run.err) == (1, True)
