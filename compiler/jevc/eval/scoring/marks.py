"""The questions of a batch of items as columns, and how a model answered each."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from jevc.chance import Ints, Mask
from jevc.distinct import groups
from jevc.eval.scoring.metrics import Floats, leaders
from jevc.formats.items.answers import WrittenReply
from jevc.formats.items.batch import ItemBatch
from jevc.formats.items.row import TIE, Item
from jevc.ir.answers import Amount, AnswerKind, Given

T = TypeVar("T", bound=Hashable)
Answers = dict[str, Given | None]  # by question key; None is unanswered


@dataclass(frozen=True)
class Prediction:
    """One try of one item."""

    answers: Answers
    sampled: bool = False
    error: str | None = None
    replies: dict[str, list[WrittenReply]] = field(default_factory=dict)

    def answer(self, item: Item, key: str) -> str | None:
        """The id of the top answer. None for a tie, or no answer."""
        if not isinstance(given := self.answers[key], list):
            return given
        top = leaders(given)
        return item.questions[key].kind.ids[top[0]] if len(top) == 1 else None

    def odds(self, item: Item, key: str) -> tuple[AnswerKind, list[float] | None]:
        """The answers that a question is scored among, and the probability of each."""
        return item.questions[key].kind.closed(item.gold(key), self.answers[key])


class Questions:
    """Each question of each item has a *place* in the arrays. An answer's id is held as its code."""

    def __init__(self, items: ItemBatch) -> None:
        self.items = items
        self.likes = [(item, key) for item in items.likes for key in item.questions]
        self.ids: list[str | None] = [None]  # by code
        self._codes: dict[str | None, int] = {None: 0}
        sizes = np.array([len(item.questions) for item in items.likes])
        counts = sizes[items.like]
        self.starts = np.cumsum(counts) - counts  # the place of each row's first question
        self.rows = np.repeat(np.arange(len(items)), counts)
        self.like = ((np.cumsum(sizes) - sizes)[items.like] - self.starts)[self.rows] + np.arange(
            counts.sum()
        )
        self.gold = self.each(lambda item, key: self.code(item.gold(key)), int)
        self.is_open = self.each(lambda item, key: isinstance(item.questions[key].kind, Amount), bool)
        self.options = self.each(lambda item, key: len(item.questions[key].kind.ids) or 2, int)  # or 2: open

    def code(self, id: str | None) -> int:
        if id not in self._codes:
            self._codes[id] = len(self.ids)
            self.ids.append(id)
        return self._codes[id]

    def each(self, feature: Callable[[Item, str], object], dtype: type) -> NDArray[Any]:
        """For each place, something that it shares with its like."""
        values: NDArray[Any] = np.array([feature(item, key) for item, key in self.likes], dtype)[self.like]
        return values

    def by(self, feature: Callable[[Item, str], T], places: Ints) -> Iterator[tuple[T, Ints]]:
        """The places that have each value of a feature, in the order in which the values first come."""
        values: dict[T, int] = {}
        codes = np.zeros(len(self.likes), np.int64)
        for like in np.flatnonzero(np.bincount(self.like[places])).tolist():
            codes[like] = values.setdefault(feature(*self.likes[like]), len(values))
        found, codes = list(values), codes[self.like]
        return ((found[codes[some[0]]], some) for some in groups(places, codes))

    def count(self, where: Mask) -> Ints:
        """For each row, how many of its questions."""
        return np.bincount(self.rows[where], minlength=len(self.items))

    @cached_property
    def decidable(self) -> Ints:
        return self.count(self.gold > 0)


class Marks:
    """One try of each item. Until its answer is entered, a question is unanswered."""

    def __init__(self, questions: Questions) -> None:
        self._questions = questions
        # By row. `written` is whether it has a reply.
        self.asked, self.sampled, self.written = np.zeros((3, len(questions.items)), bool)
        # By place.
        self.answered = np.zeros(len(questions.rows), bool)
        self.answer = np.zeros(len(questions.rows), np.int64)  # the top answer's code; 0 for a tie or none
        self.credit = np.zeros(len(questions.rows))
        self.confidence = 1 / questions.options  # the top probability
        self.brier = 1 - self.confidence

    def enter(self, places: Ints, odds: Floats, codes: Ints) -> None:
        """Both have a row for each option, and a column for each place or, in `codes`, one for all."""
        confidence, is_gold = odds.max(axis=0), codes == self._questions.gold[places]
        is_top = odds >= confidence - TIE
        tied = is_top.sum(axis=0)
        self.answered[places], self.confidence[places] = True, confidence
        self.answer[places] = (codes * is_top).sum(axis=0) * (tied == 1)
        self.credit[places] = (is_top & is_gold).any(axis=0) / tied
        self.brier[places] = sum((odds - is_gold) ** 2)

    def enter_each(self, answered: Iterable[tuple[int, Item, Prediction]]) -> None:
        questions = self._questions
        by_size: dict[int, list[tuple[int, list[float], list[int]]]] = defaultdict(list)
        for row, item, prediction in answered:
            self.asked[row], self.sampled[row] = True, prediction.sampled
            self.written[row] = bool(prediction.replies)
            for place, key in enumerate(item.questions, int(questions.starts[row])):
                kind, odds = prediction.odds(item, key)
                if odds is not None:
                    by_size[len(odds)].append((place, odds, list(map(questions.code, kind.ids))))
        for entries in by_size.values():
            self.enter(*(np.array(column).T for column in zip(*entries, strict=True)))

    @property
    def right(self) -> Ints:
        """For each row, how many questions have the gold alone at the top."""
        gold = self._questions.gold
        return self._questions.count((gold > 0) & (self.answer == gold))


Deferred = Callable[[], tuple[Item, Prediction]]


@dataclass(frozen=True)
class Predictions:
    """A model's answers to a batch. An item that has a second try has a first."""

    questions: Questions
    tries: list[Marks]
    reader: Callable[[int], Callable[[Item], Prediction]]  # of a row's first try

    def deferred(self, rows: Ints) -> list[Deferred]:
        """For each row, a function that gives its item and its first try, and outlives the batch."""
        items = zip(rows.tolist(), self.questions.items.deferred(rows), strict=True)
        return [partial(_answered, item, self.reader(row)) for row, item in items]

    def at(self, rows: Ints) -> list[tuple[Item, Prediction]]:
        return [each() for each in self.deferred(rows)]

    @property
    def made(self) -> Ints:
        """For each row, its number of tries. An item that was not asked has one, which is wrong."""
        made: Ints = np.sum([marks.asked for marks in self.tries], axis=0)
        return made.clip(min=1)


def _answered(read: Callable[[], Item], predict: Callable[[Item], Prediction]) -> tuple[Item, Prediction]:
    item = read()
    return item, predict(item)
