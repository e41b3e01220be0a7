"""`jevc compile specs` is the generated part of the benchmark."""

import json
from collections import Counter

import pytest

from jevc import assets, load_items

COUNTS = {
    "agents/browser": 600,
    "games_spatial/game_moves_facts_in_question": 440,
    "games_spatial/game_moves_facts_in_state": 440,
    "games_spatial/game_rules": 320,
    "games_spatial/small_games": 380,
    "games_spatial/spatial_coordinates": 420,
    "games_spatial/spatial_grids": 420,
    "rules/admission": 400,
    "rules/agent_rules": 400,
    "rules/authority": 400,
    "rules/fraud_points": 400,
    "rules/missing_facts": 640,
    "rules/rental": 400,
}


@pytest.mark.slow
def test_the_specs_give_all_5660_items_and_the_oracle_is_perfect(jevc, tmp_path):
    run = jevc("compile", assets.SPECS, "-o", tmp_path / "all.parquet")
    assert run.status == 0
    assert "warning" not in run.err
    items = load_items(tmp_path / "all.parquet")
    assert Counter(item.skill for item in items) == COUNTS
    assert len({item.id for item in items}) == len({item.digest() for item in items}) == 5_660
    order = [(item.category, item.skill, item.id) for item in items]
    assert order == sorted(order)
    scores = json.loads(jevc("score", tmp_path / "all.parquet", "--baseline", "oracle", "--json").out)
    assert {skill: figures["accuracy"] for skill, figures in scores["skills"].items()} == dict.fromkeys(
        COUNTS, 1.0
    )
