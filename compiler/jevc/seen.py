"""A set of 64-bit hashes that takes 11 to 23 bytes for each, and is searched a column at a time."""

import numpy as np

from jevc.chance import Ints, Keys, Mask

_FULLEST = 0.7
_AT_ONCE = 1 << 16  # slots that move to a larger table together


class Seen:
    """A table with double hashing, for keys whose bits are well mixed.

    0 marks an empty slot, so the key 0 is stored as 1.
    """

    def __init__(self) -> None:
        self._table, self._count = np.zeros(2, np.uint64), 0

    def __len__(self) -> int:
        return self._count

    def holds(self, keys: Keys) -> Mask:
        held: Mask = self._table.take(self._slots(np.maximum(keys, 1))) != 0
        return held

    def repeated(self, keys: Keys) -> Mask:
        """Where a key is held, or has stood before in the same column."""
        in_order = np.sort(keys)  # so that the table is read from one end to the other
        return np.isin(keys, in_order.compress(self.holds(in_order))) | _repeats(keys, in_order)

    def add(self, keys: Keys) -> None:
        """The keys must be new, and differ from each other."""
        self._count += len(keys)
        self.reserve(self._count)
        self._insert(np.maximum(keys, 1))

    def reserve(self, count: int) -> None:
        """Make room for so many keys in all."""
        if count > _FULLEST * len(self._table):
            old, self._table = self._table, np.zeros(1 << int(count / _FULLEST).bit_length(), np.uint64)
            for start in range(0, len(old), _AT_ONCE):
                some = old[start : start + _AT_ONCE]
                self._insert(some.compress(some != 0))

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


def repeats(keys: Keys) -> Mask:
    """Where a key has stood before in the same column."""
    return _repeats(keys, np.sort(keys))


def _repeats(keys: Keys, in_order: Keys) -> Mask:
    found = np.isin(keys, in_order[1:][in_order[1:] == in_order[:-1]])
    rows = np.flatnonzero(found)
    found[rows[np.unique(keys[rows], return_index=True)[1]]] = False
    return found
