"""Steps that the adapters share."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator

from jevc.chance import digest
from jevc.situation import Facts, Gold, Situation


def yes_or_no(question: str, answer: bool, facts: Facts) -> Situation:
    return Situation(facts=facts, golds=(Gold(question=question, answer=answer),), label=str(answer))


def agreed(situations: Iterable[Situation]) -> list[Situation]:
    """One of each situation that repeats, and none of one that the source labels in two ways."""
    alike = defaultdict(list)
    for situation in situations:
        shown = [situation.facts, [gold.options for gold in situation.golds]]
        alike[json.dumps(shown, sort_keys=True)].append(situation)
    return [
        copies[0]
        for copies in alike.values()
        if len({tuple(gold.answer for gold in copy.golds) for copy in copies}) == 1
    ]


def halves(rows: Iterable[tuple[str, ...]]) -> Iterator[tuple[tuple[str, ...], bool]]:
    """Each row, with True for half of those that share a first cell. A hash says which, not their order."""
    ordered = sorted(rows, key=lambda row: (row[0], digest(*row)))
    return ((row, place % 2 == 0) for place, row in enumerate(ordered))
