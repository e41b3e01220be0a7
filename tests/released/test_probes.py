"""Released items with their probes. Add to these files; never change them."""

import json
from pathlib import Path

ITEMS = Path(__file__).with_name("probes.jsonl")


def test_stored_probes_verify_and_score_in_pairs(jevc):
    run = jevc("verify", ITEMS)
    assert (run.status, "altered" in run.out, "not checked" in run.out) == (0, False, False)
    scores = json.loads(jevc("score", ITEMS, "--baseline", "oracle", "--json").out)
    assert scores["skills"]["shipping/parcel"]["n"] == 2
    assert scores["probes"]["shipping/parcel"] == {
        kind: {"n": 2, "both_right": 1, "changed": int(kind in ("rule", "fact"))}
        for kind in ("rule", "fact", "order", "wording", "noise", "pressure")
    }
