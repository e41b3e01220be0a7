"""Both framings of the eight games, checked from the text of their items."""

from collections import Counter
from math import sqrt
from statistics import mean

import pytest

from jevc import assets
from jevc.syntax.source import read_source
from tests.cases.situations.compiled import bundled, checked
from tests.cases.worlds.arcade.players import PLAYERS

pytestmark = pytest.mark.slow

COUNT = 240  # more than in the benchmark, so that rare positions and small leaks show
FRAMINGS = ("state", "question")
LISTING = "\n\nWhat each legal move leads to:\n"

each_game = pytest.mark.parametrize("game", PLAYERS)
each_framing = pytest.mark.parametrize("framing", FRAMINGS)


def path(framing, game):
    return f"game_moves/facts_in_{framing}/{game}.jev"


def items(framing, game):
    return bundled(path(framing, game), COUNT)


def best(item):
    return {key for key in item.questions if item.gold(key) == "true"}


def share(item):
    return len(best(item)) / len(item.questions)


def assert_no_better_or_worse_than_chance(credits, chances):
    assert abs(sum(credits) - sum(chances)) < 3.5 * sqrt(sum(p * (1 - p) for p in chances))


@each_game
def test_another_solver_finds_the_same_moves_outcomes_and_gold_from_the_position(game):
    """The state of facts_in_question lists no move, so one question and that state are enough."""
    for listed, told in zip(items("state", game), items("question", game), strict=True):
        moves = PLAYERS[game](told.state)
        assert moves.keys() == told.questions.keys()
        top = min(rank for _, rank in moves.values())
        assert best(told) == {key for key, (_, rank) in moves.items() if rank == top}
        lines = listed.state.partition(LISTING)[2].splitlines()
        assert len(lines) == len(moves)
        for key, (phrases, _) in moves.items():
            name = key.split("_")[-1]
            (line,) = [line for line in lines if name in line.partition(":")[0].split()]
            outcome, question = told.questions[key].instructions.splitlines()
            assert all(phrase in line and phrase in outcome for phrase in phrases)
            assert name in question.replace('"', "").split()


@each_game
def test_the_framings_differ_only_in_where_the_outcomes_stand(game):
    for listed, told in zip(items("state", game), items("question", game), strict=True):
        assert listed.state.partition(LISTING)[:2] == (told.state, LISTING)
        assert listed.targets == told.targets
        assert [question.instructions for question in listed.questions.values()] == [
            question.instructions.splitlines()[-1] for question in told.questions.values()
        ]


@each_game
def test_every_situation_has_a_best_move_and_a_worse_one(game):
    for item in items("state", game):
        assert item.pick and 0 < share(item) < 1
        if any("the best move" in question.instructions for question in item.questions.values()):
            assert len(best(item)) == 1


GUESSES = {
    "first": lambda place, text: -place,
    "last": lambda place, text: place,
    "longest": lambda place, text: len(text),
    "shortest": lambda place, text: -len(text),
}


@each_game
@each_framing
@pytest.mark.parametrize("guess", GUESSES)
def test_neither_place_nor_length_gives_the_gold_away(game, framing, guess):
    credits = []
    for item in items(framing, game):
        scores = {
            key: GUESSES[guess](place, question.instructions)
            for place, (key, question) in enumerate(item.questions.items())
        }
        credits.append(mean(key in best(item) for key in scores if scores[key] == max(scores.values())))
    assert_no_better_or_worse_than_chance(credits, [share(item) for item in items(framing, game)])


@each_game
def test_no_key_gives_the_gold_away(game):
    for key in {key for item in items("state", game) for key in item.questions}:
        asked = [item for item in items("state", game) if key in item.questions]
        assert_no_better_or_worse_than_chance([key in best(item) for item in asked], list(map(share, asked)))


@each_framing
def test_counts_and_splits_are_those_of_the_benchmark(framing):
    headers = {game: checked(read_source(assets.SPECS / path(framing, game))).header for game in PLAYERS}
    assert {header.skill for header in headers.values()} == {f"games_spatial/game_moves_facts_in_{framing}"}
    seen = {game: header.items for game, header in headers.items() if header.split == "seen_game"}
    assert seen == {"snake": 100, "dino": 100}
    assert sum(header.items for header in headers.values() if header.split == "unseen_game") == 240


@each_game
def test_without_its_outcome_a_question_says_nothing_of_the_gold(game):
    """The outcome is what this framing is about. Each half is guessed from the other half's words."""
    asked = [
        (question.instructions.splitlines()[-1], key in best(item))
        for item in items("question", game)
        for key, question in item.questions.items()
    ]
    halves, right = (asked[: len(asked) // 2], asked[len(asked) // 2 :]), 0
    for known, unknown in (halves, halves[::-1]):
        counts = Counter(known)
        right += sum((counts[words, True] > counts[words, False]) == gold for words, gold in unknown)
    assert right / len(asked) <= max(Counter(gold for _, gold in asked).values()) / len(asked) + 0.03


def test_a_bounce_decides_about_half_of_breakout():
    def ignoring_bounces(state):
        board = [line.split() for line in state.splitlines() if line and set(line) <= set("#.O= ")]
        ((row, column),) = [(row, cells.index("O")) for row, cells in enumerate(board) if "O" in cells]
        landing = column + (len(board) - 1 - row) * (1 if "to the right." in state else -1)
        offset = landing - board[-1].index("=") - 1
        return "stay" if abs(offset) <= 1 else "left" if offset < 0 else "right"

    assert 0.4 <= mean(ignoring_bounces(i.state) not in best(i) for i in items("question", "breakout")) <= 0.6
