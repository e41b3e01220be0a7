"""Exact tests, and a likelihood ratio: is an answer too common on some questions, or one model worse?"""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

_NEGLIGIBLE = 45  # outcomes e^45 times rarer than the likeliest are dropped


class Contrast(NamedTuple):
    """A 2 x 2 table: of `total` questions, `given` got the answer; of the `exposed` ones, `followed` did."""

    total: int
    given: int
    exposed: int
    followed: int


def p_value(contrasts: Sequence[Contrast]) -> float:
    """The chance of so many followed in all, had the answers been dealt at random within each table.

    This is Fisher's exact test, one-sided and summed over strata.
    """
    least, chances = 0, np.ones(1)
    for contrast in contrasts:
        start, more = _hypergeometric(contrast)
        least, chances = least + start, np.convolve(chances, more)
    followed = sum(contrast.followed for contrast in contrasts)
    return float(chances[max(followed - least, 0) :].sum())


def sign_flip_p_value(differences: Iterable[int]) -> float:
    """The chance of a sum this low, had each difference been as likely to have the other sign.

    Where all are 1 or -1, this is McNemar's exact test, one-sided.
    """
    counts = Counter(difference for difference in differences if difference)
    least, chances = 0, np.ones(1)  # of the sum of the positive ones
    for size in sorted({abs(difference) for difference in counts}):
        count = counts[size] + counts[-size]
        k = np.arange(count, dtype=np.float64)
        start, more = _from_steps(np.log((count - k) / (k + 1)))
        spaced = np.zeros((len(more) - 1) * size + 1)
        spaced[::size] = more
        least, chances = least + start * size, np.convolve(chances, spaced)
    gained = sum(difference * count for difference, count in counts.items() if difference > 0)
    return min(float(chances[: max(gained - least + 1, 0)].sum()), 1.0)


def log_likelihood_ratio(contrasts: Iterable[Contrast]) -> float:
    """How much better the answers fit once all exposed questions share a rate of their own."""
    gain, all_exposed, all_followed = 0.0, 0, 0
    for total, given, exposed, followed in contrasts:
        gain += _fit(given - followed, total - exposed) - _fit(given, total)
        all_exposed += exposed
        all_followed += followed
    return gain + _fit(all_followed, all_exposed)


def log_arrangements(contrasts: Iterable[Contrast]) -> float:
    """In how many ways the exposed questions could lie among the rest. No p-value is below one over that."""
    return sum(
        math.lgamma(total + 1) - math.lgamma(exposed + 1) - math.lgamma(total - exposed + 1)
        for total, _, exposed, _ in contrasts
    )


def _fit(hits: int, trials: int) -> float:
    return sum(count * math.log(count / trials) for count in (hits, trials - hits) if count)


def _hypergeometric(contrast: Contrast) -> tuple[int, NDArray[np.float64]]:
    """The least count worth a thought, and the chance of each count from there up."""
    total, given, exposed, _ = contrast
    least = max(0, exposed + given - total)
    k = np.arange(least, min(exposed, given), dtype=np.float64)
    steps = np.log((given - k) * (exposed - k) / ((k + 1) * (total - given - exposed + k + 1)))
    start, chances = _from_steps(steps)
    return least + start, chances


def _from_steps(steps: NDArray[np.float64]) -> tuple[int, NDArray[np.float64]]:
    """The same from the logarithm of each count's chance over that of the one before, starting at 0."""
    logs = np.concatenate([[0.0], np.cumsum(steps)])
    logs -= logs.max()
    kept = np.flatnonzero(logs > -_NEGLIGIBLE)
    chances = np.exp(logs[kept])
    return int(kept[0]), chances / chances.sum()
