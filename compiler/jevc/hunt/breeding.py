"""Rounds that mix fresh cases with the children of failures.

A family is a fresh case that failed, and all that was bred from it. One whose children fail too gets more
of them. One whose children pass was noise, and is soon left alone.
"""

from dataclasses import dataclass
from itertools import zip_longest

import numpy as np

from jevc.chance import Dice
from jevc.hunt.ledger import Ledger, Trial
from jevc.hunt.supply import Supply
from jevc.semantics.batch import Batch, joined

_FIRST_CHILDREN = 6
_FOR_EACH_FAILURE = 4  # further children. A family lives on while one in so many fails.
_STRANGENESS = 25
_PATIENCE = 4  # draws with nothing new, before the cases have run out


@dataclass
class _Family:
    failures: list[Trial]
    children: int = 0

    @property
    def due(self) -> int:
        return _FIRST_CHILDREN + _FOR_EACH_FAILURE * (len(self.failures) - 1) - self.children


class Breeder:
    def __init__(self, ledger: Ledger, supply: Supply, seed: int) -> None:
        self._ledger, self._supply, self._dice = ledger, supply, Dice(seed, "hunt")
        self._families: list[_Family] = []

    def round(self, size: int) -> bool:
        """Ask so many, a third or more of them fresh. False if no new case could be found."""
        ledger, size = self._ledger, min(size, self._ledger.left)
        children, families = self._children(size - size // 3)
        batch = children
        for attempt in range(_PATIENCE):
            if len(batch) < size:
                batch = joined([batch, self._supply.fresh((size - len(batch)) * 4**attempt)])
                batch = batch.take(np.flatnonzero(ledger.is_new(batch))[:size])
        for trial, family in zip_longest(ledger.ask(ledger.worded(batch)), families):
            if family:
                family.children += 1
                family.failures += [trial] * bool(trial.wrong)
            elif trial.wrong:
                self._families.append(_Family([trial]))
        return bool(len(batch))

    def _children(self, most: int) -> tuple[Batch, list[_Family]]:
        """The families take turns, and the least tried go first, so that one cause does not hide another."""
        living = sorted((family for family in self._families if family.due > 0), key=lambda f: f.children)
        turns = zip_longest(*([family] * min(family.due, most) for family in living[:most]))
        families = [family for turn in turns for family in turn if family][:most]
        if not families:
            return self._supply.fresh(0), []
        parents = joined([self._dice.choice(family.failures).case for family in families])
        batch, owners = self._supply.children(parents, _STRANGENESS)
        new = np.flatnonzero(self._ledger.is_new(batch, as_case=True))
        bred, first = np.unique(owners[new], return_index=True)
        return batch.take(new[first]), [families[owner] for owner in bred.tolist()]
