"""A published policy, unchanged, with its spec, and the same reading of it in plain Python."""

import json
import shutil
from datetime import datetime, timedelta
from pathlib import Path

import pytest

import jevc as package

SPEC = Path(__file__).with_name("tau_airline.jev")


@pytest.fixture
def spec(shared, tmp_path):
    document = shared / "policies" / "tau_airline.md"
    if not document.is_file():
        pytest.skip("the airline policy is absent")
    shutil.copy(document, tmp_path)
    return Path(shutil.copy(SPEC, tmp_path))


def by_hand(r):
    free = ["regular", "silver", "gold"].index(r["member"]) + ["basic economy", "economy", "business"].index(
        r["cabin"]
    )
    is_recent = datetime(2024, 5, 15, 15) - datetime.fromisoformat(r["booked"]) < timedelta(hours=24)
    is_covered = r["insured"] and r["reason"] in ("health", "weather")
    may_cancel = is_recent or r["trouble"] == "cancelled" or r["cabin"] == "business" or is_covered
    action = "transfer" if r["flown"] else "cancel" if may_cancel else "deny"
    is_barred = not r["asks"] or (r["member"] == "regular" and not r["insured"] and r["cabin"] != "business")
    rate = {"cancelled": 100, "delayed": 50 * (action == "cancel"), "none": 0}[r["trouble"]]
    fee, certificate = (
        50 * max(0, r["bags"] - free * r["passengers"]),
        rate * r["passengers"] * (not is_barred),
    )
    return {"cancellation": action, "bag_fee": str(fee), "certificate": str(certificate)}


def test_every_quote_is_found_and_every_number_is_in_its_passage(spec):
    assert package.load_spec(spec).warnings == []


@pytest.mark.slow
def test_the_items_show_the_document_and_have_the_gold_of_a_plain_reading(spec, jevc, tmp_path):
    jevc("compile", spec, "--open", "-o", items := tmp_path / "items.jsonl")
    rows = [json.loads(line) for line in items.read_text(encoding="utf-8").splitlines()]
    document = spec.with_suffix(".md").read_text(encoding="utf-8").rstrip()
    assert all(q["instructions"].startswith(document) for row in rows for q in row["questions"].values())
    whole = [row for row in rows if row["variant"] != "missing"]
    golds = [{key: max(target, key=target.get) for key, target in row["targets"].items()} for row in whole]
    assert (len(whole), golds) == (280, [by_hand(row["meta"]["record"]) for row in whole])
    assert jevc("verify", items).status == 0
