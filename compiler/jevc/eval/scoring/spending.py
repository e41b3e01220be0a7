"""The tokens and the time that a model's answers took."""

from array import array

import numpy as np

from jevc.eval.scoring.predictors import Prediction


class Spending:
    def __init__(self) -> None:
        self.input_tokens = self.output_tokens = 0
        self.counted = 0  # the tries whose tokens are known
        self._seconds = array("d")

    def add(self, prediction: Prediction) -> None:
        for usage in filter(None, (each.usage for each in prediction.tries)):
            self._seconds.append(usage.seconds)
            if usage.input_tokens is not None and usage.output_tokens is not None:
                self.counted += 1
                self.input_tokens += usage.input_tokens
                self.output_tokens += usage.output_tokens

    @property
    def timed(self) -> int:
        return len(self._seconds)

    def latency(self, percentile: int) -> float:
        """In seconds, for one try of one item."""
        return float(np.percentile(self._seconds, percentile))
