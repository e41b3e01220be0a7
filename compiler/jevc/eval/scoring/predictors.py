"""Whatever can be scored, such as a `decide` function or a baseline."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from jevc.eval.scoring.marks import Answers, Marks, Prediction, Predictions, Questions
from jevc.eval.scoring.spending import Spending
from jevc.formats.items.answers import distributions
from jevc.formats.items.row import Item

Decide = Callable[[str, dict[str, Any]], Mapping[str, Any]]


class Predictor(ABC):
    path: Path | None = None
    reads_rule = True  # or else it has no misreadings to name

    def __init__(self, name: str) -> None:
        self.name, self.spending = name, Spending()

    @abstractmethod
    def predict(self, questions: Questions) -> Predictions: ...

    def finish(self) -> list[str]:
        """Called after the last item. Returns what a reader of the scores should know."""
        return []


class OneByOne(Predictor):
    """It needs every item whole, so its batches are best kept small, as `in_batches` makes them."""

    @abstractmethod
    def answers(self, item: Item) -> Answers: ...

    def predict(self, questions: Questions) -> Predictions:
        marks, items = Marks(questions), list(questions.items.items(np.arange(len(questions.items))))
        given = [Prediction(self.answers(item)) for item in items]
        marks.enter_each(zip(range(len(items)), items, given, strict=True))
        return Predictions(questions, [marks], lambda row: partial(_known, given[row]))


def _known(prediction: Prediction, _item: Item) -> Prediction:
    return prediction


class Function(OneByOne):
    def __init__(self, decide: Decide) -> None:
        super().__init__(getattr(decide, "__name__", "model"))
        self._decide = decide

    def answers(self, item: Item) -> Answers:
        return distributions(item, self._decide(item.state, item.plain_questions()))


class Baseline(OneByOne):
    """`oracle` gives the gold wherever there is one, and `uniform` never chooses."""

    def answers(self, item: Item) -> Answers:
        answers: Answers = {}
        if self.name != "oracle":
            item.refuse_open("a uniform guess needs options")
        for key, question in item.questions.items():
            ids, gold = question.kind.ids, item.gold(key) if self.name == "oracle" else None
            answers[key] = (
                [1 / len(ids) if gold is None else float(id == gold) for id in ids] if ids else gold
            )
        return answers
