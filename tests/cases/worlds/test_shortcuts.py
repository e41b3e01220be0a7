"""The bundled specs as sets: their counts, their chance level, and that no option gives itself away."""

from collections import Counter
from math import sqrt
from statistics import mean

import pytest

from jevc import assets
from jevc.syntax.source import read_source
from tests.cases.situations.compiled import bundled, checked
from tests.cases.worlds.reading import COUNTS

pytestmark = pytest.mark.slow

# Each guesses the options with the highest score, from an option's place and its words.
GUESSES = {
    "first": lambda place, words: -place,
    "last": lambda place, words: place,
    "longest": lambda place, words: len(words),
    "shortest": lambda place, words: -len(words),
    "first in the alphabet": lambda place, words: [-ord(letter) for letter in words],
    "last in the alphabet": lambda place, words: words,
}


def questions_by_key(path):
    by_key = {}
    for item in bundled(path, COUNTS[path]):
        for key, question in item.questions.items():
            by_key.setdefault(key, []).append((question, item.gold(key)))
    return by_key


@pytest.mark.parametrize("path", COUNTS)
@pytest.mark.parametrize("guess", GUESSES)
def test_neither_place_nor_length_gives_the_gold_away(path, guess):
    for key, questions in questions_by_key(path).items():
        if questions[0][0].type != "choice":
            continue
        if key == "value":  # a third of the steps are clicks, which have none; the values are tried here
            questions = [
                (
                    q.model_copy(
                        update={"criteria": {id: w for id, w in q.criteria.items() if id != "none"}}
                    ),
                    gold,
                )
                for q, gold in questions
                if gold != "none"
            ]
        credit = 0
        for question, gold in questions:
            scores = {
                id_: GUESSES[guess](i, words) for i, (id_, words) in enumerate(question.criteria.items())
            }
            best = [id_ for id_ in scores if scores[id_] == max(scores.values())]
            credit += (gold in best) / len(best)
        chances = [1 / len(question.criteria) for question, _ in questions]
        assert credit < sum(chances) + 3 * sqrt(sum(p * (1 - p) for p in chances)), key


@pytest.mark.parametrize("path", COUNTS)
def test_yes_and_no_are_equally_frequent(path):
    for questions in questions_by_key(path).values():
        golds = Counter(gold for question, gold in questions if question.type == "noul")
        assert abs(golds["true"] - golds["false"]) <= 1


@pytest.mark.parametrize(
    ("skill", "count", "subtasks", "published_chance"),
    [
        ("games_spatial/spatial_grids", 420, 5, 0.353),  # what the other four leave of 0.454 over `spatial`
        ("games_spatial/small_games", 380, 15, 0.322),
        ("agents/browser", 600, 24, 0.227),
    ],
)
def test_counts_and_chance_match_the_published_benchmark(skill, count, subtasks, published_chance):
    headers = {path: checked(read_source(assets.SPECS / path)).header for path in COUNTS}
    sizes, sources, chances = [], set(), []
    for path in (path for path in COUNTS if headers[path].skill == skill):
        items = bundled(path, COUNTS[path])
        sizes.append(headers[path].items)
        sources |= {item.source for item in items}
        chances.append(mean(1 / len(q.kind.ids) for item in items for q in item.questions.values()))
    assert (sum(sizes), len(sources)) == (count, subtasks)
    chance = sum(size * each for size, each in zip(sizes, chances, strict=True)) / count
    assert chance == pytest.approx(published_chance, abs=0.01)
