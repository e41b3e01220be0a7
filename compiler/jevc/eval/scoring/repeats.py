"""Several tries of each item: how often a model is right every time."""

from collections import Counter, defaultdict

import numpy as np

from jevc.chance import Ints
from jevc.distinct import groups
from jevc.eval.scoring.marks import Predictions
from jevc.eval.scoring.metrics import Mean


class Repeats:
    """Of one skill. An item is right on a try if all its questions that have a gold are."""

    def __init__(self) -> None:
        self._right: dict[int, Counter[int]] = defaultdict(Counter)  # tries made -> tries right -> items

    def add(self, predictions: Predictions, rows: Ints) -> None:
        decidable, made = predictions.questions.decidable, predictions.made
        right = np.sum([marks.right == decidable for marks in predictions.tries], axis=0)
        for some in groups(rows[decidable[rows] > 0], made, right):
            self._right[int(made[some[0]])][int(right[some[0]])] += len(some)

    @property
    def tries(self) -> int:
        return max(self._right, default=0)

    @property
    def left_out(self) -> int:
        """Items with fewer tries than the others, as a stopped run leaves them."""
        return sum(items.total() for tries, items in self._right.items() if tries < self.tries)

    def right_on(self, least: int) -> Mean:
        """The share of items that were right on so many tries, or more."""
        items = self._right[self.tries]
        return Mean(items.total(), sum(count for right, count in items.items() if right >= least))

    @property
    def per_try(self) -> float:
        return sum(self.right_on(least).value for least in range(1, self.tries + 1)) / self.tries
