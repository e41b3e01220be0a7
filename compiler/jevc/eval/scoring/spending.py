"""The tokens and the time that a model's answers took."""

from array import array
from typing import Any

import numpy as np


class Spending:
    def __init__(self) -> None:
        self.input_tokens = self.output_tokens = 0
        self.counted = 0  # the tries whose tokens are known
        self._seconds = array("d")

    def add(self, seconds: Any, input_tokens: Any, output_tokens: Any) -> None:
        """A column for each field of Usage. The tokens are known for all of these tries, or for none."""
        self._seconds.frombytes(np.asarray(seconds, np.float64).tobytes())
        if len(seconds) and input_tokens[0] is not None and output_tokens[0] is not None:
            self.counted += len(seconds)
            self.input_tokens += int(np.sum(input_tokens))
            self.output_tokens += int(np.sum(output_tokens))

    @property
    def timed(self) -> int:
        return len(self._seconds)

    def latency(self, percentile: int) -> float:
        """In seconds, for one try of one item."""
        return float(np.percentile(self._seconds, percentile))
