"""Counter-based randomness: a draw is a hash of what it is for.

No state is carried and no library generator is used, so a draw is the same on every machine, in
every process and in any order.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from typing import Any, TypeVar

import numpy as np
import xxhash
from numpy.typing import NDArray

Keys = NDArray[np.uint64]
Ints = NDArray[np.int64]
Mask = NDArray[np.bool_]
T = TypeVar("T")

VAST = 1 << 20  # one larger size changes all that a call of `below` draws, so keep such sizes apart
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
_SPREAD = np.uint64(0xD1342543DE82EF95)
_SHIFTS = np.uint64(30), np.uint64(27), np.uint64(31)
_FACTORS = np.uint64(0xBF58476D1CE4E5B9), np.uint64(0x94D049BB133111EB)


def digest(*labels: object) -> int:
    """A 64-bit hash of strings and integers."""
    return xxhash.xxh3_64_intdigest("\x1f".join(map(str, labels)).encode("utf-8", "surrogatepass"))


def digests(texts: Sequence[str]) -> Keys:
    """The digest of each."""
    return np.fromiter(map(xxhash.xxh3_64_intdigest, map(str.encode, texts)), np.uint64, len(texts))


def _scramble(keys: Keys) -> Keys:
    """The SplitMix64 finaliser, in place."""
    keys ^= keys >> _SHIFTS[0]
    return _after_first_step(keys)


def _after_first_step(keys: Keys) -> Keys:
    keys *= _FACTORS[0]
    keys ^= (shifted := keys >> _SHIFTS[1])
    keys *= _FACTORS[1]
    keys ^= np.right_shift(keys, _SHIFTS[2], out=shifted)
    return keys


def stream(count: int, *labels: object) -> Keys:
    """`count` keys that the labels fix."""
    return _scramble(np.arange(count, dtype=np.uint64) * _GOLDEN + np.uint64(digest(*labels)))


def fork(keys: Keys, *labels: object) -> Keys:
    """For each key, an unrelated key for the purpose that the labels name."""
    return forked(keys, np.uint64(digest(*labels)))


def forking(keys: Keys) -> Callable[[str], Keys]:
    """As `fork`, for one label after another. They share the first step, which is linear."""
    begun = keys ^ keys >> _SHIFTS[0]

    def fork_for(label: str) -> Keys:
        own = digest(label)
        return _after_first_step(begun ^ np.uint64(own ^ own >> int(_SHIFTS[0])))

    return fork_for


def forked(keys: Keys, digests: Keys | np.uint64) -> Keys:
    """As `fork`, for many purposes at once."""
    return _scramble(keys ^ digests)


def absorb(keys: Keys, column: Ints | Keys | Mask) -> Keys:
    """Keys that also depend on a column of values."""
    column = column.view(np.uint64) if column.dtype == np.int64 else column  # a cast would copy it
    mixed = np.multiply(column, _SPREAD, dtype=np.uint64, casting="unsafe")
    mixed += _GOLDEN
    mixed ^= keys
    return _scramble(mixed)


def hashed(size: int, columns: Iterable[Ints | Keys]) -> Keys:
    """For each of `size` rows, a key that its cells in the columns fix."""
    return reduce(absorb, columns, np.zeros(size, np.uint64))


def fingerprints(size: int, columns: Iterable[NDArray[np.integer[Any]]]) -> Keys:
    """As `hashed` and faster, but not random: they only tell which rows are equal."""
    keys, term = np.full(size, _GOLDEN), np.empty(size, np.uint64)
    for place, column in enumerate(columns):
        column = column.view(np.uint64) if column.dtype == np.int64 else column
        keys += np.multiply(column, np.uint64(digest(place) | 1), out=term, dtype=np.uint64, casting="unsafe")
    return keys


def keys_for(numbers: Ints, *labels: object) -> Keys:
    """A key for each number, which it and the labels fix."""
    return absorb(stream(1, *labels), numbers)


def below(keys: Keys, size: int | Ints) -> Ints:
    """For each key, an integer from 0 to size - 1."""
    sizes = np.asarray(size, np.int64).view(np.uint64)
    if (size if isinstance(size, int) else sizes.max(initial=0)) <= VAST:  # faster than a remainder
        scaled: Keys = keys >> np.uint64(20)
        scaled *= sizes
        scaled >>= np.uint64(44)
        return scaled.view(np.int64)
    return (keys % sizes).view(np.int64)


def order(keys: Keys) -> Ints:
    """The permutation that sorts the keys: a shuffle."""
    # Sorting numbers is several times as fast as sorting their places, so each place rides in the low bits.
    low = np.uint64((1 << len(keys).bit_length()) - 1)
    in_order = np.sort(keys & ~low | np.arange(len(keys), dtype=np.uint64))
    if ((in_order[1:] ^ in_order[:-1]) <= low).any():
        return np.argsort(keys, kind="stable")
    places: Ints = (in_order & low).view(np.int64)
    return places


class Dice:
    """One draw at a time, for code that makes one situation at a time."""

    def __init__(self, *labels: object) -> None:
        self._seed = digest(*labels)
        self._rolls = 0

    def integer(self, low: int, high: int) -> int:
        """From low to high, both included."""
        if high < low:
            raise ValueError(f"no integer lies from {low} to {high}")
        self._rolls += 1
        roll = xxhash.xxh3_64_intdigest(self._rolls.to_bytes(8, "little"), self._seed)
        return low + roll % (high - low + 1)

    def chance(self, times: int, out_of: int) -> bool:
        return self.integer(1, out_of) <= times

    def choice(self, options: Sequence[T]) -> T:
        return options[self.integer(0, len(options) - 1)]

    def sample(self, options: Sequence[T], count: int) -> list[T]:
        rest = list(options)
        return [rest.pop(self.integer(0, len(rest) - 1)) for _ in range(count)]

    def shuffled(self, options: Sequence[T]) -> list[T]:
        return self.sample(options, len(options))
