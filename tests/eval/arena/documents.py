"""Arena files written out by hand, with no help from the package."""

import hashlib
import json
from pathlib import Path

NAMES = {1: "x/ash", 2: "y/birch", 3: "z/cedar"}


def evidence(costs, wins, weights=(1,)):
    """`costs` is {(model, question): cost}, and `wins` is (question, winner, loser), the winner being A."""
    return {
        "schema_version": "jev-benchmark/v1",
        "models": [
            {"id": id, "name": name[2:], "openrouter_id": name, "active": True} for id, name in NAMES.items()
        ],
        "questions": [
            {"id": id, "title": f"Q{id}", "weight": weight, "active": True}
            for id, weight in enumerate(weights, 1)
        ],
        "answers": [
            {
                "id": 10 * q + m,
                "model_id": m,
                "question_id": q,
                "status": "complete",
                "text": "Größe 大 🙂",
                "cost_usd": cost,
            }
            for (m, q), cost in costs.items()
        ],
        "judgments": [
            {
                "id": id,
                "question_id": q,
                "left_answer_id": 10 * q + min(winner, loser),
                "right_answer_id": 10 * q + max(winner, loser),
                "answer_a_id": 10 * q + winner,
                "answer_b_id": 10 * q + loser,
                "winner_model_id": winner,
                "status": "complete",
            }
            for id, (q, winner, loser) in enumerate(wins, 1)
        ],
        "attempts": [],
    }


def row(model, rating, complete, games, cost, value, shown=...):
    return {
        "model_id": model,
        "rating": rating,
        "complete": complete,
        "games": games,
        "cost_usd": cost,
        "value_score": value,
        "display_cost_usd": cost if shown is ... else shown,
    }


def coverage(*counts):
    names = ["model_count", "question_count", "completed_answers", "expected_answers"]
    return dict(zip([*names, "completed_comparisons", "expected_comparisons"], counts, strict=True))


def worked():
    """Ash beats both, and birch beats cedar. Worked with bc -l; the hashes give the order.

    ash - cedar    (15c34e...)  1500 against 1500            moves 16
    ash - birch    (2bc0fc...)  1516 against 1500            moves 15.263693
    birch - cedar  (cf18c5...)  1484.736307 against 1484     moves 15.966092
    """
    document = evidence({(1, 1): "0.01", (2, 1): "0.0", (3, 1): None}, [(1, 1, 2), (1, 1, 3), (1, 2, 3)])
    rows = [
        row(1, 1531.2636932, True, 2, "0.010", 53.1409719),
        row(2, 1500.7023987, True, 2, "0", 65.0707582),
        row(3, 1468.0339081, True, 2, None, None),
    ]
    rankings = {"overall": rows, "questions": [{"question_id": 1, "rows": [dict(row) for row in rows]}]}
    return document | {"rankings": rankings, "coverage": coverage(3, 1, 3, 3, 3, 3)}


def sealed(document):
    text = json.dumps(document, sort_keys=True, ensure_ascii=True, separators=(",", ":"))
    return document | {
        "dataset_sha256": hashlib.sha256(text.encode()).hexdigest(),
        "exported_at": "2026-01-01",
    }


def saved(document, encoding="utf-8"):
    Path("arena.json").write_text(json.dumps(document, ensure_ascii=False), encoding)
    return "arena.json"
