"""Hands out each item once."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from jevc.cases.identity import Identity
from jevc.chance import Keys, Mask
from jevc.seen import Seen
from jevc.semantics.batch import Batch

# Which records are of use, and the key of a further row that each one would bring with it.
Twin = Callable[[Batch], tuple[Mask, Keys]]


@dataclass(frozen=True)
class Offer:
    usable: Mask  # not ruled out before this one's claims
    keys: list[tuple[int, ...]]
    cases: list[int]


class Deduplicator:
    """Keeps its claims apart from `seen` until it is closed, so that they can be taken back."""

    def __init__(self, identity: Identity, seen: Seen, excluded: Seen, twin: Twin | None = None) -> None:
        self.identity = identity
        self.excluded = excluded
        self.twin = twin
        self._seen = seen
        self._claimed: set[int] = set()
        self._cases: Counter[int] = Counter()

    def offer(self, batch: Batch) -> Offer:
        cases, columns = self.identity.cases(batch), [self.identity.items(batch)]
        usable = ~self.excluded.holds(cases)
        if self.twin:
            of_use, keys = self.twin(batch)
            usable, columns = usable & of_use, [*columns, keys]
        for keys in columns:
            usable &= ~self._seen.holds(keys)
        return Offer(usable, list(zip(*(keys.tolist() for keys in columns), strict=True)), cases.tolist())

    def claim(self, offer: Offer, row: int, *, new_case: bool) -> bool:
        if not offer.usable[row] or not self._claimed.isdisjoint(offer.keys[row]):
            return False
        if new_case and self._cases[offer.cases[row]]:
            return False
        self._claimed.update(offer.keys[row])
        self._cases[offer.cases[row]] += 1
        return True

    def release(self, batch: Batch) -> None:
        offer = self.offer(batch)
        self._claimed.difference_update(*offer.keys)
        self._cases.subtract(offer.cases)

    def close(self) -> None:
        self._seen.add(np.fromiter(self._claimed, np.uint64, len(self._claimed)))
