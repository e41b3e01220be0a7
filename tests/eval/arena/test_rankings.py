import json
from decimal import Decimal
from pathlib import Path

import pytest

from jevc.eval.arena.file import Arena
from jevc.eval.arena.leaderboard import boards, dollars
from jevc.eval.arena.rankings import coverage, replay, value
from jevc.eval.arena.report import BOTTOM, LEFT, RIGHT, TOP, plot
from tests.eval.arena import documents
from tests.eval.arena.documents import evidence, row, saved, sealed, worked


def by_model(rows):
    return {row.model_id: row for row in rows}


def two_models(costs, weights):
    """Ash wins the first question, and birch the second."""
    document = evidence(
        dict(zip([(1, 1), (1, 2), (2, 1), (2, 2)], costs, strict=True)), [(1, 1, 2), (2, 2, 1)], weights
    )
    document["models"].pop()
    return Arena(**document)


@pytest.mark.parametrize(
    ("rating", "cost", "published"), [(1500, "0.01", 50), (1500, "0", 65), (1699.3, "0.00286", 76.5)]
)
def test_published_values(rating, cost, published):
    assert round(value(rating, Decimal(cost)), 1) == published


def test_the_replay_worked_by_hand(jevc):
    document = worked()
    document["judgments"].reverse()  # the order in the file does not count
    run = jevc("arena", "rank", saved(sealed(document)), "--json")
    rows = [
        pytest.approx(row(1, 1531.2636932, True, 2, "0.01", 53.1409719), abs=1e-6),
        pytest.approx(row(2, 1500.7023987, True, 2, "0.0", 65.0707582), abs=1e-6),
        pytest.approx(row(3, 1468.0339081, True, 2, None, None), abs=1e-6),
    ]
    assert json.loads(run.out) == {"overall": rows, "questions": [{"question_id": 1, "rows": rows}]}
    assert run.err == ""


def test_overall_is_weighted_and_money_is_exact():
    ash, birch = replay(two_models(["0.1", "0.2", "1E-30", "1"], weights=(3, 1))).model_dump(mode="json")[
        "overall"
    ]
    assert (ash["rating"], birch["rating"], ash["games"]) == (1508, 1492, 2)
    assert (ash["cost_usd"], ash["display_cost_usd"]) == ("0.3", "0.125")
    assert birch["cost_usd"] == "1.000000000000000000000000000001"


def test_one_unknown_cost_leaves_the_mean_unknown():
    rankings = replay(two_models(["0", None, "0", "0"], weights=(1, 1)))
    ash, birch = rankings.overall
    assert (ash.rating, ash.cost_usd, ash.display_cost_usd, ash.value_score) == (1500, 0, None, None)
    assert (birch.cost_usd, birch.value_score) == (0, pytest.approx(65))
    assert by_model(rankings.questions[0].rows)[1].value_score > 65


def test_inactive_entries_play_no_part():
    costs = {(model, question): "0.01" for model in (1, 2, 3) for question in (1, 2)}
    document = evidence(costs, [(1, 3, 1), (1, 1, 2), (2, 2, 1)], weights=(1, 9))
    document["models"][2]["active"] = document["questions"][1]["active"] = False
    rankings = replay(Arena(**document))
    assert [(row.model_id, row.rating, row.games) for row in rankings.overall] == [(1, 1516, 1), (2, 1484, 1)]
    assert [section.question_id for section in rankings.questions] == [1]
    assert coverage(Arena(**document)) == documents.coverage(2, 1, 2, 2, 1, 1)


def test_an_incomplete_round():
    document = worked()
    for judgment in document["judgments"][1:]:
        judgment["status"] = "failed"
    rankings = replay(Arena(**document))
    assert [(r.rating, r.games, r.complete, r.value_score) for r in rankings.questions[0].rows] == [
        (1516, 1, False, None),
        (1484, 1, False, None),
        (None, 0, False, None),
    ]
    assert [row.rating for row in rankings.overall] == [None] * 3
    assert coverage(Arena(**document)) == documents.coverage(3, 1, 3, 3, 1, 3)


@pytest.mark.parametrize("table", ["models", "questions"])
def test_an_arena_with_nothing_active(jevc, table):
    document = worked()
    for entry in document[table]:
        entry["active"] = False
    run = jevc("arena", "rank", saved(document), "--report", "r.html")
    assert (run.status, "No pair has been judged" in run.out) == (0, True)


def test_the_table(jevc):
    assert jevc("arena", "rank", saved(sealed(worked()))).out.splitlines()[:6] == [
        "Overall",
        "rank  model     Elo  shuffled rank  games     cost  value",
        "   1  ash    1531.3              1      2    $0.01   53.1",
        "   2  birch  1500.7              2      2    $0.00   65.1",
        "   3  cedar  1468.0              3      2  unknown      -",
        "Side A won 3 of 3 (100%).",
    ]


def test_in_a_circle_the_order_decides_everything():
    document = evidence({(m, 1): "0" for m in (1, 2, 3)}, [(1, 1, 2), (1, 2, 3), (1, 3, 1)])
    document["judgments"][0] |= {"answer_a_id": 12, "answer_b_id": 11}
    for board in boards(Arena(**document)):
        assert [entry.cells[3] for entry in board.entries] == ["1-3"] * 3
        assert board.side_a == "Side A won 2 of 3 (67%)."


def test_a_small_cost_never_shows_as_free():
    amounts = ["0", "0.00000001234567", "0.00286", "0.5", "1234.567"]
    assert [dollars(Decimal(a)) for a in amounts] == [
        "$0.00",
        "$0.00000001235",
        "$0.00286",
        "$0.50",
        "$1,234.57",
    ]


def test_the_plot_keeps_free_and_unknown_apart():
    drawn = plot(boards(Arena(**worked()))[0])
    ash, birch, cedar = drawn.points
    assert drawn.lanes == [(birch.x, "free"), (cedar.x, "unknown")]
    assert (ash.x, "$0.01") in drawn.costs
    assert LEFT < birch.x < ash.x < cedar.x < RIGHT
    assert TOP < ash.y < birch.y < cedar.y < BOTTOM
    assert [(p.label, p.frontier) for p in drawn.points] == [("ash", True), ("birch", True), ("cedar", False)]


def test_model_text_stays_text(jevc):
    document, text = worked(), "<script>[red]{{ 7 * 7 }}\x1b[2J"
    document["models"][0]["name"] = document["answers"][0]["text"] = text
    document["questions"][0] |= dict.fromkeys(("title", "prompt", "rubric", "judge_model"), text)
    run = jevc("arena", "rank", saved(sealed(document)), "--report", "r.html")
    page = Path("r.html").read_text("utf-8")
    assert "<script" not in page
    assert "&lt;script&gt;[red]{{ 7 * 7 }}" in page
    assert "Größe 大 🙂" in page
    assert run.out.count(r"<script>[red]{{ 7 * 7 }}\x1b[2J") == 3


def test_an_edited_file_is_ranked_with_a_warning(jevc):
    document = sealed(worked())
    document["answers"][0]["cost_usd"] = "0"
    run = jevc("arena", "rank", saved(document), "--report", "r.html")
    assert run.status == 0
    assert "does not verify: the checksum" in run.err
    assert "does not verify: the checksum" in Path("r.html").read_text("utf-8")
