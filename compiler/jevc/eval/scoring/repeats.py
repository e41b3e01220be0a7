"""Several tries of each item: how often a model is right every time."""

from collections import Counter, defaultdict

from jevc.eval.scoring.metrics import Mean
from jevc.eval.scoring.predictors import Prediction
from jevc.formats.items.row import Item


class Repeats:
    """Of one skill. An item is right on a try if all its questions that have a gold are."""

    def __init__(self) -> None:
        self._right: dict[int, Counter[int]] = defaultdict(Counter)  # tries made -> tries right -> items

    def add(self, item: Item, prediction: Prediction) -> None:
        if questions := sum(map(bool, item.targets.values())):
            right = sum(each.right(item) == questions for each in prediction.tries)
            self._right[len(prediction.tries)][right] += 1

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
