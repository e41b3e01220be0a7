"""A set of 64-bit hashes that takes 11 to 23 bytes for each, and is searched a column at a time."""

import numpy as np

from jevc.chance import Ints, Keys, Mask

_EMPTY, _REMOVED, _LEAST = 0, 1, 2
_FULLEST = 0.7
_AT_ONCE = 1 << 16  # slots that move to a larger table together


class Seen:
    """A table with double hashing, for keys whose bits are well mixed.

    The two least numbers mark slots, so those keys are stored as the third.
    """

    def __init__(self) -> None:
        self._table, self._used = np.zeros(2, np.uint64), 0

    def __bool__(self) -> bool:
        """Whether any key was ever added."""
        return self._used > 0

    def holds(self, keys: Keys) -> Mask:
        held: Mask = self._table.take(self._slots(np.maximum(keys, _LEAST))) != _EMPTY
        return held

    def add(self, keys: Keys, again: Mask | None = None) -> Mask:
        """Returns where a key was held already, or has stood before in the same column.

        `again` is `repeats(keys)`, for a caller that has it.
        """
        self.reserve(self._used + len(keys))
        slots = self._slots(keys := np.maximum(keys, _LEAST))
        repeated: Mask = (self._table.take(slots) != _EMPTY) | (repeats(keys) if again is None else again)
        self._used += len(keys) - int(np.count_nonzero(repeated))
        self._insert(keys, slots)
        return repeated

    def remove(self, keys: Keys) -> None:
        """The keys must be held. Their slots stay taken, since other keys may lie beyond them."""
        self._table[self._slots(np.maximum(keys, _LEAST))] = _REMOVED

    def reserve(self, count: int) -> None:
        """Make room for so many keys in all."""
        if count > _FULLEST * len(self._table):
            old, self._table = self._table, np.zeros(1 << int(count / _FULLEST).bit_length(), np.uint64)
            for start in range(0, len(old), _AT_ONCE):
                some = old[start : start + _AT_ONCE]
                some = some.compress(some >= _LEAST)
                self._insert(some, self._slots(some))

    def _insert(self, keys: Keys, slots: Ints) -> None:
        while len(keys):
            self._table[slots] = keys
            keys = keys.compress(self._table.take(slots) != keys)  # those that lost their slot to another
            slots = self._slots(keys)

    def _slots(self, keys: Keys) -> Ints:
        """Where each key stands, or the first empty slot on its way."""
        last = len(self._table) - 1
        slots = tried = (keys >> np.uint64(64 - last.bit_length())).view(np.int64)
        rows = np.arange(len(keys))
        while len(rows):
            found = self._table.take(tried)
            taken = np.flatnonzero((found != keys) & (found != _EMPTY))
            rows, keys = rows.take(taken), keys.take(taken)
            slots[rows] = tried = (tried.take(taken) + (keys.view(np.int64) | 1)) & last
        return slots


def repeats(keys: Keys) -> Mask:
    """Where a key has stood before in the same column."""
    in_order = np.sort(keys)
    found = np.isin(keys, in_order[1:][in_order[1:] == in_order[:-1]])
    rows = np.flatnonzero(found)
    found[rows[np.unique(keys[rows], return_index=True)[1]]] = False
    return found
