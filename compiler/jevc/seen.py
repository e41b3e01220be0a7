"""A set of 64-bit keys that takes eight bytes for each, and at most 16 MiB more."""

import numpy as np

from jevc.chance import Ints, Keys, Mask

_MOST_BITS = 24


class Seen:
    def __init__(self) -> None:
        self._runs: list[Keys] = []  # each sorted, and over twice as long as the next
        self._bits = 1
        self._starts = np.zeros(2, bool)  # whether a key starts with these bits, which spares most searches

    def __len__(self) -> int:
        return sum(map(len, self._runs))

    def holds(self, keys: Keys) -> Mask:
        return np.isin(keys, self._among(np.sort(keys)))

    def repeated(self, keys: Keys) -> Mask:
        """Where a key is held, or has stood before in the same column."""
        in_order = np.sort(keys)
        return np.isin(keys, self._among(in_order)) | _repeats(keys, in_order)

    def _among(self, in_order: Keys) -> Keys:
        """Sorted needles keep the search in the cache."""
        in_order = in_order.compress(self._starts.take(self._start_of(in_order)))
        found = np.zeros(len(in_order), bool)
        for run in self._runs:
            found |= run.take(np.searchsorted(run, in_order), mode="clip") == in_order
        return in_order[found]

    def add(self, keys: Keys) -> None:
        """The keys must be new, and differ from each other."""
        run = np.sort(keys)
        self._starts[self._start_of(run)] = True
        while self._runs and len(self._runs[-1]) <= 2 * len(run):
            run = np.concatenate([self._runs.pop(), run])
            run.sort(kind="stable")  # which only merges the two
        if len(run):
            self._runs.append(run)
        if self._bits < _MOST_BITS and len(self) * 8 > len(self._starts):
            self._bits = min(_MOST_BITS, (len(self) * 32).bit_length())
            self._starts = np.zeros(1 << self._bits, bool)
            for run in self._runs:
                self._starts[self._start_of(run)] = True

    def _start_of(self, keys: Keys) -> Ints:
        return (keys >> np.uint64(64 - self._bits)).view(np.int64)


def repeats(keys: Keys) -> Mask:
    """Where a key has stood before in the same column."""
    return _repeats(keys, np.sort(keys))


def _repeats(keys: Keys, in_order: Keys) -> Mask:
    found = np.isin(keys, in_order[1:][in_order[1:] == in_order[:-1]])
    rows = np.flatnonzero(found)
    found[rows[np.unique(keys[rows], return_index=True)[1]]] = False
    return found
