"""A set of 64-bit keys that takes eight bytes for each."""

import numpy as np

from jevc.chance import Keys, Mask


class Seen:
    def __init__(self) -> None:
        self._runs: list[Keys] = []  # each sorted, and over twice as long as the next

    def __len__(self) -> int:
        return sum(map(len, self._runs))

    def holds(self, keys: Keys) -> Mask:
        found = np.zeros(len(keys), bool)
        if self._runs:
            order = np.argsort(keys)  # sorted needles keep the search in the cache
            needles = keys[order]
            for run in self._runs:
                found[order[run.take(np.searchsorted(run, needles), mode="clip") == needles]] = True
        return found

    def add(self, keys: Keys) -> None:
        """The keys must be new, and differ from each other."""
        while self._runs and len(self._runs[-1]) <= 2 * len(keys):
            keys = np.concatenate([self._runs.pop(), keys])
        if len(keys):
            self._runs.append(np.sort(keys))


def repeats(keys: Keys) -> Mask:
    """Where a key has stood before in the same column."""
    found = np.zeros(len(keys), bool)
    in_order = np.sort(keys)
    if (in_order[1:] == in_order[:-1]).any():
        found[:] = True
        found[np.unique(keys, return_index=True)[1]] = False
    return found
