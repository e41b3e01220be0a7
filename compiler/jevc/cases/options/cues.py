"""What can be seen of an option without reading the item: its rank, its roundness, its gaps and so on."""

from collections.abc import Iterator
from datetime import date
from typing import Any

import numpy as np
from numpy.typing import NDArray

from jevc.chance import Ints, digest
from jevc.ir.kinds import Kind
from jevc.semantics.amounts import ROOMY, Counts

BITS = 18  # of a cue's hash
_EPOCH = date(1970, 1, 1).toordinal()
_SET_BITS = np.array([bin(digits).count("1") for digits in range(1 << 10)])


def cues(options: Counts, golds: Counts, kind: Kind) -> NDArray[np.int32]:
    """For sets of options in ascending order, on the first axis: a hash of each cue of each option."""
    hashes = [
        ((cue.astype(np.int64).view(np.uint64) + np.uint64(1)) * np.uint64(digest(name) | 1))
        >> np.uint64(64 - BITS)
        for name, cue in _cues(options, golds, kind)
    ]
    return np.stack([np.broadcast_to(each.astype(np.int32), options.shape) for each in hashes], axis=-1)


def _cues(options: Counts, golds: Counts, kind: Kind) -> Iterator[tuple[str, Any]]:
    small, real = (
        (options % ROOMY).astype(np.int64),
        (options - golds.min() * (kind is Kind.DATE)).astype(float),
    )
    rank = np.arange(len(options))[:, None, None]
    band = np.searchsorted(np.sort(golds)[np.arange(12) * len(golds) // 12], options)
    gaps = np.stack([other - real for other in _others(real)])
    steps = np.diff(real, axis=0)
    shape = sum(3**n * np.sign(steps[n] - steps[n - 1]).astype(np.int64) for n in range(len(steps)))
    yield from (("amount", small), ("rank", rank), ("band", band), ("band and rank", 4 * band + rank))
    yield "shape and rank", 4 * shape + rank
    yield "nearest to one", _standing(np.abs(gaps).min(axis=0))
    yield "nearest to the mean", _standing(np.abs(gaps.sum(axis=0)))
    # Corners are tallied apart, or sets of another form, which are easily told from them, could offset them.
    corners = 4_096 * (steps[0] == steps[-1])
    yield from (("corner", corners + rank), ("corner and band", corners + 4 * (band // 3) + rank))
    for gap, other in zip(gaps, _others(small), strict=True):
        size = 2 * np.frexp(gap)[1] + (gap > 0) + corners
        ratio = gap / np.maximum(np.abs(real) + np.abs(real + gap), 1)
        yield from (
            ("gap", 8_192 * (other - small) + corners),
            ("pair", other * 1_021 + small),
            ("size of gap", size),
        )
        yield from (("band and gap", 16 * size + band), ("ratio", np.rint(200 * ratio) + corners))
        yield "band and ratio", 16 * np.rint(50 * ratio) + band
    written, marks = _calendar(small) if kind is Kind.DATE else _figures(np.abs(options) % 10**15)
    for name, mark in marks.items():
        yield name, mark
        yield f"same {name}", sum(mark == other for other in _others(mark))
    zeros = sum(written % 10**n == 0 for n in range(1, 7))
    yield from (("zeros", zeros), ("roundest", _standing(zeros)))
    digits = [(written // 10**n % 10).astype(np.int8) for n in range(len(str(written.max())))]
    yield "same digits", _standing(sum(digit == other for digit in digits for other in _others(digit)))
    used = np.bitwise_or.reduce([(written >= 10**n) << d.astype(np.int64) for n, d in enumerate(digits)])
    yield "shared digits", _standing(sum(_SET_BITS[used & other] for other in _others(used)))


def _others(cue: Counts) -> list[Counts]:
    return [np.roll(cue, by, axis=0) for by in range(1, len(cue))]


def _standing(measure: Any) -> Any:
    """How many of the other options measure less, and how many more."""
    return sum(4 * (other < measure) + (other > measure) for other in _others(measure))


def _figures(counts: Counts) -> tuple[Ints, dict[str, Ints]]:
    written = counts.astype(np.int64)
    return written, {f"rest by {divisor}": written % divisor for divisor in (5, 10, 100)}


def _calendar(days: Ints) -> tuple[Ints, dict[str, Ints]]:
    dates = (days - _EPOCH).astype("datetime64[D]")
    months = dates.astype("datetime64[M]")
    month, day = months.astype(np.int64), (dates - months).astype(np.int64) + 1
    ends = ((dates + 1).astype("datetime64[M]") != months).astype(np.int64)
    written = np.abs((month // 12 + 1970) * 10_000 + (month % 12 + 1) * 100 + day)
    return written, {"weekday": days % 7, "day": day, "month": month, "end of month": ends}
