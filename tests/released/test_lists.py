"""Lists, tables, calendars, groups and defaults, as released. Add to these files; never change them."""

from pathlib import Path

import jevc as package

HERE = Path(__file__).parent


def test_a_stored_spec_decides_as_it_did():
    record = {"departs": "2026-04-10T08:00", "bags": [{"weight": weight} for weight in (10, 40, 20)]}
    travellers = [("basic", "2024-04-11"), ("gold", "2024-04-11"), ("basic", "2024-04-10")]
    records = [record | {"traveller": {"tier": tier, "joined": joined}} for tier, joined in travellers]
    assert [row["answers"]["fee"] for row in package.decide(HERE / "luggage.jev", records)] == [70, 30, 0]


def test_stored_items_verify(jevc):
    assert len(package.load_items(HERE / "luggage.jsonl")) == 10
    assert jevc("verify", HERE / "luggage.jsonl").status == 0
