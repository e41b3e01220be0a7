"""Patterns that are not about any fact: a liking for one place or one answer, and load."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from jevc.chance import Ints
from jevc.patterns.answers import Answers, Explanation

_PLACES = {0: "first", -1: "last", 1: "second", 2: "third", 3: "fourth"}
_RANKS = {0: "least", -1: "greatest", 1: "second least", -2: "second greatest"}
_COST = math.log(len(_PLACES) + len(_RANKS))


def positions(answers: Answers) -> Iterator[Explanation]:
    shown = [list(options) for options in answers.options]
    ascending = [
        list(item.meta.ascending.get(answers.key, "") if item.meta else "") for item in answers.items
    ]
    for orders, places, noun in ((shown, _PLACES, "option"), (ascending, _RANKS, "amount")):
        for place, ordinal in places.items():
            ids = [order[place] if len(order) > abs(place) + (place > 0) else None for order in orders]
            names = {options.get(id) for options, id in zip(answers.options, ids, strict=True) if id}
            sentence = f"Its wrong answers lean to the {ordinal} {noun}"
            if len(names) == 1:
                sentence += f', which is always "{names.pop()}": it may like that place, or that answer'
            if any(ids):
                yield replace(answers.expecting(ids, "position", f"{sentence}.", _COST), is_habit=True)


def favourites(answers: Answers) -> Iterator[Explanation]:
    """The commonest wrong answer, as a region with no condition. If it keeps its place, that costs less."""
    given = answers.given_in(answers.wrong)
    for name, _ in given.most_common(1):
        sentence, cost = (
            f'Its wrong answers lean to "{name}", whatever the case.',
            _COST + math.log(len(given) + 1),
        )
        yield replace(answers.towards(name), sentence=sentence, cost=cost, is_habit=True)


def loads(answers: Answers, counts: Sequence[tuple[str, Ints]]) -> Iterator[Explanation]:
    """Each of `counts` is one way to count the conditions of each case, with its verb."""
    steps = [(verb, load, least) for verb, load in counts for least in np.unique(load)[1:].tolist()]
    for verb, load, least in steps:
        heavy = load[answers.rows] >= least
        sentence = (
            f"Its errors grow with the number of conditions that {verb}, and gather at {least} or more."
        )
        yield Explanation("load", (), sentence, heavy, heavy & answers.wrong, math.log(len(steps)))
