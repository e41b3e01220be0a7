from pathlib import Path

import pytest

from jevc.eval.arena.file import arena_in, checksum
from jevc.eval.arena.rankings import replay
from tests.eval.arena.documents import coverage, evidence, row, saved, sealed, worked


def edited(document, path, value):
    """`path` is keys and indices with dots between them."""
    *steps, last = [int(step) if step.isdigit() else step for step in path.split(".")]
    place = document
    for step in steps:
        place = place[step]
    place[last] = value
    return document


def test_the_checksum_is_of_sorted_ascii_json():
    # printf '%s' '{"a":[1.5,null],"b":"\u00e9\ud83d\ude42"}' | sha256sum
    document = {"b": "é🙂", "exported_at": "now", "a": [1.5, None], "dataset_sha256": "0"}
    assert checksum(document) == "9b75e02e453b27f59ad674e63e7091d676a3988f35fae3e1259e15c6f9033412"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_sound_file_with_unknown_fields(jevc, encoding):
    document = sealed(edited(worked(), "models.0.colour", "grün") | {"notes": [1]}) | {"exported_at": "later"}
    run = jevc("arena", "verify", saved(document, encoding))
    assert (run.status, "Judged pairs: 3 of 3" in run.out) == (0, True)


@pytest.mark.parametrize("path", ["answers.1.text", "models.0.colour", "dataset_sha256"])
def test_any_edit_breaks_the_checksum(jevc, path):
    run = jevc("arena", "verify", saved(edited(sealed(worked()), path, "Grösse")))
    assert (run.status, run.out, "the checksum differs" in run.err) == (1, "", True)


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        ("schema_version", "jev-benchmark/v2", "not an arena file"),
        ("models.1.id", 1, "two models have the id 1"),
        ("models.1.openrouter_id", "x/ash", "two active models have the openrouter_id"),
        ("answers.0.model_id", 9, "answer 11 has the model_id 9, which is not in models"),
        ("answers.0.model_id", 2, "model 2 has two answers to question 1"),
        ("answers.0.question_id", 9, "answer 11 has the question_id 9"),
        ("answers.0.status", "failed", "judgment 1 is complete, and answer 11 is not"),
        ("answers.0.cost_usd", "-1", "answers.0.cost_usd"),
        ("answers.0.cost_usd", "NaN", "answers.0.cost_usd"),
        ("judgments.0.left_answer_id", 99, "judgment 1 has the left_answer_id 99"),
        ("judgments.0.left_answer_id", 12, "sets answer 12 against itself"),
        ("judgments.0.answer_b_id", 13, "not its left and right answers"),
        ("judgments.0.winner_model_id", 3, "wrote neither of its answers"),
        ("judgments.0.winner_model_id", None, "wrote neither of its answers"),
        ("judgments.1", worked()["judgments"][0] | {"id": 7}, "11 and 12 have two complete judgments"),
        ("attempts", [{"id": 1, "judgment_id": 8}], "attempt 1 has the judgment_id 8"),
        ("attempts", [{"id": 1}], "attempt 1 belongs to no answer"),
        ("judgments.2.winner_model_id", 3, "question 1 (Q1), model 2 (birch): rating is 1500.7023987, and"),
        ("answers.2.cost_usd", "0", "model 3 (cedar): cost_usd is null, and the replay gives 0"),
        ("rankings.overall.0.rating", 1531.263696, "overall rankings, model 1 (ash): rating"),
        ("rankings.overall.0.cost_usd", "0.01000000000000000001", "cost_usd"),
        ("rankings.overall.0.display_cost_usd", "0.0100000001", "display_cost_usd"),
        ("rankings.overall.2.value_score", 0, "value_score is 0.0, and the replay gives null"),
        ("rankings.overall.0.games", 3, "games is 3, and the replay gives 2"),
        ("rankings.overall.0.complete", False, "complete is false"),
        ("rankings.overall.0.model_id", 2, "model 2 is listed twice"),
        ("rankings.overall", [], "model 1 is missing"),
        ("rankings.questions", [], "question 1 is missing"),
        ("questions.0.active", False, "question 1 is listed, and is not active"),
        ("coverage.expected_answers", 4, "expected_answers is 4, and the replay gives 3"),
    ],
)
def test_an_edit_under_a_fresh_checksum_is_named(jevc, path, value, message):
    run = jevc("arena", "verify", saved(sealed(edited(worked(), path, value))))
    assert (run.status, run.out) == (1, "")
    assert message in run.err


@pytest.mark.parametrize(
    ("ash_overall", "status"),
    [
        (row(1, None, False, 2, "0.01", None), 0),
        (row(1, 1531.2636932, True, 2, "0.01", 53.1409719), 0),
        (row(1, 1516, True, 2, "0.01", 53.1409719), 1),
    ],
)
def test_a_model_whose_own_games_are_played_may_have_an_overall_rating(jevc, ash_overall, status):
    document = worked()
    document["judgments"].pop()
    document["rankings"]["questions"][0]["rows"][1:] = [
        row(2, 1484.7363068, False, 1, "0", None),
        row(3, 1484, False, 1, None, None),
    ]
    document["rankings"]["overall"] = [
        ash_overall,
        row(2, None, False, 1, "0", None),
        row(3, None, False, 1, None, None),
    ]
    document["coverage"] = coverage(3, 1, 3, 3, 2, 3)
    assert jevc("arena", "verify", saved(sealed(document))).status == status


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is not JSON"),
        (b"[]", "not an arena file"),
        (b'{"a": 1, "a": 2}', 'the key "a" is repeated'),
        (b'{"a": NaN}', "NaN is not a number"),
        (b'{"a": "\xe9"}', "not UTF-8"),
    ],
)
def test_files_that_are_no_arena(jevc, content, message):
    Path("arena.json").write_bytes(content)
    run = jevc("arena", "verify", "arena.json")
    assert (run.status, message in run.err) == (1, True)


@pytest.mark.parametrize(("total", "status"), [("0.25", 0), (None, 0), ("0.5", 1)])
def test_the_overall_cost_is_the_sum_of_those_that_are_known(jevc, total, status):
    """Null is what the first release wrote."""
    costs = {(1, 1): "0.25", (1, 2): None, (2, 1): "0", (2, 2): "0"}
    document = evidence(costs, [(1, 1, 2), (2, 2, 1)], weights=(1, 1))
    arena = arena_in(document, Path())
    document |= {"rankings": replay(arena).model_dump(mode="json"), "coverage": coverage(3, 2, 4, 6, 2, 6)}
    next(row for row in document["rankings"]["overall"] if row["model_id"] == 1)["cost_usd"] = total
    assert jevc("arena", "verify", saved(sealed(document))).status == status
