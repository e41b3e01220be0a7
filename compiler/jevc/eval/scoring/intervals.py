"""95% intervals, from resampling the groups of items that were drawn together."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from jevc import chance
from jevc.eval.scoring.metrics import Floats

RESAMPLES = 2000
# Further groups join one of these at random. A sum of independent groups is one more independent
# group, so the interval stays as wide, while time and memory stay bounded.
MOST_GROUPS = 2000


@dataclass(frozen=True, eq=False)
class Estimate:
    value: float
    resampled: NDArray[np.float64] | None  # None where one group is all there is

    @property
    def interval(self) -> tuple[float, float] | None:
        if self.resampled is None:
            return None
        low, high = np.quantile(self.resampled, [0.025, 0.975])
        return min(float(low), self.value), max(float(high), self.value)

    def __sub__(self, other: Self) -> "Estimate":
        """A paired difference: two models' estimates on the same items come from the same resamples."""
        if self.resampled is None or other.resampled is None:
            return Estimate(self.value - other.value, None)
        return Estimate(self.value - other.value, self.resampled - other.resampled)


def mean_of(estimates: Sequence[Estimate]) -> Estimate:
    resampled = [estimate.resampled for estimate in estimates if estimate.resampled is not None]
    value = sum(estimate.value for estimate in estimates) / len(estimates)
    return Estimate(value, np.mean(resampled, axis=0) if len(resampled) == len(estimates) else None)


class Groups:
    """Each group's count of questions, credit and Brier score."""

    def __init__(self) -> None:
        self._slots: dict[str, int] = {}
        self._sums = np.zeros((3, MOST_GROUPS))

    def add(self, groups: pa.Array, credit: Floats, brier: Floats) -> None:
        """Each has a cell for each question."""
        encoded = groups.dictionary_encode()
        names = encoded.dictionary.to_pylist()
        for name in names:
            if len(self._slots) == MOST_GROUPS:
                break
            self._slots.setdefault(name, len(self._slots))
        at_random = (chance.digests(names) % np.uint64(MOST_GROUPS)).tolist()
        slots = np.array(list(map(self._slots.get, names, at_random)), np.int64)[encoded.indices.to_numpy()]
        for sums, values in zip(self._sums, (np.ones(len(slots)), credit, brier), strict=True):
            np.add.at(sums, slots, values)

    def estimates(self, seed: str) -> tuple[Estimate, Estimate]:
        """Accuracy and Brier score."""
        n, credit, brier = self._sums[:, : len(self._slots)]
        size = len(n)
        drawn = chance.below(chance.stream(RESAMPLES * size, "resample", seed), size).reshape(RESAMPLES, size)
        counts = n[drawn].sum(axis=1)

        def estimate(sums: NDArray[np.float64]) -> Estimate:
            return Estimate(
                float(sums.sum() / n.sum()), sums[drawn].sum(axis=1) / counts if size > 1 else None
            )

        return estimate(credit), estimate(brier)
