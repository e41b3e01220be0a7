"""A set of 64-bit hashes: a table with double hashing, searched a column at a time."""

import numpy as np

from jevc.chance import Ints, Keys, Mask

_FULLEST = 0.7
_MOST_EXPECTED = 20_000_000  # room for more is taken only once they come
_AT_ONCE = 1 << 16  # slots that move to a larger table together


class Seen:
    """Zero marks an empty slot, so a hash of zero counts as one."""

    def __init__(self, expected: int = 1) -> None:
        self._table, self._count = _table_for(min(expected, _MOST_EXPECTED)), 0

    def __len__(self) -> int:
        return self._count

    def holds(self, keys: Keys) -> Mask:
        held: Mask = self._table.take(self._slots(np.maximum(keys, 1))) != 0
        return held

    def repeated(self, keys: Keys) -> Mask:
        """Where a key is held, or has stood before in the same column."""
        return self.holds(keys) | repeats(keys)

    def add(self, keys: Keys) -> None:
        """The keys must be new, and differ from each other."""
        self._count += len(keys)
        if self._count > _FULLEST * len(self._table):
            old, self._table = self._table, _table_for(self._count)
            for start in range(0, len(old), _AT_ONCE):
                some = old[start : start + _AT_ONCE]
                self._insert(some.compress(some != 0))
        self._insert(np.maximum(keys, 1))

    def _insert(self, keys: Keys) -> None:
        while len(keys):
            slots = self._slots(keys)
            self._table[slots] = keys
            keys = keys.compress(self._table.take(slots) != keys)  # those that lost their slot to another

    def _slots(self, keys: Keys) -> Ints:
        """Where each key stands, or the first empty slot on its way."""
        last = len(self._table) - 1
        slots = tried = (keys >> np.uint64(64 - last.bit_length())).view(np.int64)
        rows = np.arange(len(keys))
        while len(rows):
            found = self._table.take(tried)
            taken = np.flatnonzero((found != keys) & (found != 0))
            rows, keys = rows.take(taken), keys.take(taken)
            slots[rows] = tried = (tried.take(taken) + (keys.view(np.int64) | 1)) & last
        return slots


def _table_for(count: int) -> Keys:
    return np.zeros(1 << int(count / _FULLEST).bit_length(), np.uint64)


def repeats(keys: Keys) -> Mask:
    """Where a key has stood before in the same column."""
    in_order = np.sort(keys)
    found = np.isin(keys, in_order[1:][in_order[1:] == in_order[:-1]])
    rows = np.flatnonzero(found)
    found[rows[np.unique(keys[rows], return_index=True)[1]]] = False
    return found
