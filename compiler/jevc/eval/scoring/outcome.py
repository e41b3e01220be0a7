"""One answer as the diagnosis sees it, and the habits that could pass for a misreading of an amount."""

from collections import Counter
from collections.abc import Hashable, Iterator, Mapping
from typing import NamedTuple

from jevc.eval.scoring.significance import Contrast
from jevc.formats.items.row import Item
from jevc.ir.answers import Amount


class Outcome(NamedTuple):
    """All that the diagnosis knows of one answer. Equal ones are counted together."""

    key: str
    gold: str
    edge: bool
    answer: str
    misread: tuple[tuple[int, str], ...]  # each exposed misreading's index and wrong answer
    nearest: tuple[tuple[int, str], ...] = ()  # likewise, where its amount is not among the options
    options: tuple[tuple[str, str], ...] = ()  # a choice of amounts: each id and text, from the least up
    open: Amount | None = None


def outcome_of(item: Item, key: str, gold: str, answer: str) -> Outcome:
    meta, kind = item.meta, item.questions[key].kind
    assert meta
    texts = {each.id: str(each.description) for each in kind.answers} if key in meta.ascending else {}
    return Outcome(
        key,
        gold,
        bool(meta.edge),
        answer,
        tuple(meta.misread.get(key, {}).items()),
        tuple(meta.nearest.get(key, {}).items()),
        tuple((id, texts[id]) for id in meta.ascending.get(key, "") if id in texts),
        kind if isinstance(kind, Amount) else None,
    )


def habits(
    exposed: Mapping[tuple[Outcome, str], int], others: Mapping[Outcome, int]
) -> Iterator[list[Contrast]]:
    """Whether the wrong answer is given more often than like answers are on the other questions.

    An amount's id says nothing of it, so a model that always takes the least option, or $0, or that is
    always a day late, shows no fondness for one id. There is one test for each such habit.
    """
    for habit in (_rank, _amount, _error):
        tried: Counter[Hashable] = Counter()
        followed: Counter[Hashable] = Counter()
        for (outcome, wrong), count in exposed.items():
            if (look := habit(outcome, wrong)) is not None:
                tried[look] += count
                followed[look] += count * (outcome.answer == wrong)
        if not tried:
            continue
        chances: Counter[Hashable] = Counter()
        given: Counter[Hashable] = Counter()
        for outcome, count in others.items():
            chances.update({habit(outcome, id): count for id, _ in outcome.options if id != outcome.gold})
            given[habit(outcome, outcome.answer)] += count * (outcome.answer != outcome.gold)
        anywhere = sum(count for outcome, count in others.items() if outcome.open) * (habit is _error)
        yield [
            Contrast(n + chances[look] + anywhere, given[look] + followed[look], n, followed[look])
            for look, n in tried.items()
        ]


def _rank(outcome: Outcome, id: str) -> Hashable:
    return next(((outcome.key, rank) for rank, (each, _) in enumerate(outcome.options) if each == id), None)


def _amount(outcome: Outcome, id: str) -> Hashable:
    return next(((outcome.key, text) for each, text in outcome.options if each == id), None)


def _error(outcome: Outcome, id: str) -> Hashable:
    try:
        return outcome.open and (outcome.key, outcome.open.number(id) - outcome.open.number(outcome.gold))
    except ValueError:
        return None  # `meta` was changed
