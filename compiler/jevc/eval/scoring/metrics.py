"""The arithmetic of the metrics: one question's mark, calibration, and AUROC."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from jevc.formats.items.row import TIE

BINS = 10


class Mark(NamedTuple):
    """How one question was answered."""

    credit: float
    brier: float
    confidence: float  # the top probability
    answer: int | None  # the top answer's index; None for a tie or no answer


def mark(probabilities: Sequence[float] | None, gold: int, options: int) -> Mark:
    if probabilities is None:
        return Mark(0.0, 1 - 1 / options, 1 / options, None)
    top = leaders(probabilities)
    return Mark(
        credit=1 / len(top) if gold in top else 0.0,
        brier=sum([(p - (index == gold)) ** 2 for index, p in enumerate(probabilities)]),
        confidence=max(probabilities),
        answer=top[0] if len(top) == 1 else None,
    )


def leaders(values: Sequence[float]) -> list[int]:
    """The indices of the greatest value and of those tied with it."""
    bar = max(values) - TIE
    return [index for index, value in enumerate(values) if value >= bar]


@dataclass(slots=True)
class Mean:
    n: int = 0
    total: float = 0.0

    def add(self, value: float) -> None:
        self.n += 1
        self.total += value

    @property
    def value(self) -> float:
        return self.total / self.n


class Calibration:
    """Confidence against hits, in the bins [0, 0.1), ..., [0.9, 1]."""

    def __init__(self) -> None:
        self._bins = [(Mean(), Mean()) for _ in range(BINS)]

    def add(self, confidence: float, hit: bool) -> None:
        # Normalising can leave 0.7 a hair below its bin.
        stated, hits = self._bins[min(int((confidence + TIE) * BINS), BINS - 1)]
        stated.add(confidence)
        hits.add(hit)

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
