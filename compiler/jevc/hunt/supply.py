"""Where a hunt's cases come from: as a compiled set has them, or bred from those that failed."""

from itertools import count

import numpy as np

from jevc.cases.search import moves
from jevc.cases.search.generator import Generator
from jevc.chance import Ints, Keys, below, fork, order, stream
from jevc.semantics.batch import Batch, joined
from jevc.semantics.evaluate import admissible

_STOCK = 512
_TRIES = 12  # for each child, since an assumption may refuse many


class Supply:
    """Its cases meet the assumptions, and may repeat. The same calls in the same order give the same ones."""

    def __init__(self, generator: Generator, seed: int) -> None:
        self._generator, self._seed, self._calls = generator, seed, count()
        self.policy = generator.sampler.policy
        # These come first, since they show every boundary and every misreading.
        self._stock = self._donors = generator.first_items().batch

    def fresh(self, size: int) -> Batch:
        """Balanced among the answers, and drawn with no regard to the model."""
        if len(self._stock) < size:
            more = self._generator.more(max(size, _STOCK), "hunt", next(self._calls))
            self._stock = joined([self._stock, more.take(order(self._keys(len(more))))])
        is_taken = np.arange(len(self._stock)) < size
        taken, self._stock = self._stock.take(is_taken), self._stock.take(~is_taken)
        return taken

    def children(self, parents: Batch, strangeness: int) -> tuple[Batch, Ints]:
        """Several for each parent, and whose each is. So many facts in a hundred come from another case."""
        owners = np.repeat(np.arange(len(parents)), _TRIES)
        batch, keys = parents.take(owners), self._keys(len(owners))
        donors = self._donors.take(below(fork(keys, "donor"), len(self._donors)))
        columns = {}
        for variable in self.policy.variables:
            # Params go together, as assumptions often tie them.
            is_strange = below(fork(keys, "from", variable.is_fact and variable.name), 100) < strangeness
            columns[variable.name] = np.where(
                is_strange, *(b.columns[variable.name] for b in (donors, batch))
            )
        # Nearby values show where a region ends.
        batch = moves.redrawn(batch.with_columns(columns), self.policy.facts, keys)
        allowed = admissible(self.policy, batch)
        return batch.take(allowed), owners[allowed]

    def _keys(self, size: int) -> Keys:
        return stream(size, self._seed, "hunt", next(self._calls))
