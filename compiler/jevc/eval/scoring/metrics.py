"""The arithmetic of the metrics: means, calibration, and AUROC."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from jevc.chance import Mask
from jevc.distinct import groups
from jevc.formats.items.row import TIE

BINS = 10

Floats = NDArray[np.float64]


def leaders(values: Sequence[float]) -> list[int]:
    """The indices of the greatest value and of those tied with it."""
    bar = max(values) - TIE
    return [index for index, value in enumerate(values) if value >= bar]


@dataclass(slots=True)
class Mean:
    n: int = 0
    total: float = 0.0

    def add(self, values: Floats | Mask) -> None:
        """They are added in order, so that the total is the same however they come in batches."""
        self.n += len(values)
        self.total = float(np.cumsum(np.append(self.total, values))[-1])

    @property
    def value(self) -> float:
        return self.total / self.n


class Calibration:
    """Confidence against hits, in the bins [0, 0.1), ..., [0.9, 1]."""

    def __init__(self) -> None:
        self._bins = [(Mean(), Mean()) for _ in range(BINS)]

    def add(self, confidence: Floats, hit: Mask) -> None:
        # Normalising can leave 0.7 a hair below its bin.
        bins = ((confidence + TIE) * BINS).astype(np.int64).clip(max=BINS - 1)
        for some in groups(np.arange(len(bins)), bins):
            stated, hits = self._bins[bins[some[0]]]
            stated.add(confidence[some])
            hits.add(hit[some])

    def points(self) -> list[tuple[float, float, int]]:
        """Each bin in use: its mean confidence, its share of hits and its size."""
        return [(stated.value, hits.value, hits.n) for stated, hits in self._bins if hits.n]

    def error(self) -> float:
        gaps = sum(abs(stated.total - hits.total) for stated, hits in self._bins)
        return gaps / sum(hits.n for _, hits in self._bins)


def auroc(higher: Sequence[float | None], lower: Sequence[float | None]) -> float:
    """How often a value from `higher` is above one from `lower`. Ties count half, and None ties with all."""
    values, ordered = (np.sort([p for p in side if p is not None]) for side in (higher, lower))
    comparisons = len(higher) * len(lower)
    unanswered = comparisons - len(values) * len(ordered)
    beaten = np.searchsorted(ordered, values - TIE, "left")
    beaten_or_tied = np.searchsorted(ordered, values + TIE, "right")
    return float(((beaten + beaten_or_tied).sum() + unanswered) / (2 * comparisons))
