"""Hill climbing towards what no random record reaches, and the solver only at great cost.

Here a batch is one array, with a row for each variable and a column for each record.
"""

from collections.abc import Sequence

import numpy as np

from jevc.cases.search.sampler import Sampler
from jevc.chance import Ints, Keys, Mask, below, fork, stream
from jevc.ir.nodes import Node, Table
from jevc.ir.traversal import variables_in
from jevc.semantics.batch import Batch, joined
from jevc.semantics.evaluate import Evaluator, admissible

_CANDIDATES = 2_048  # in one step
_CHILDREN = 8, 64  # the fewest and the most for one arm
_PARENTS = 128
_STEPS = 200
_PATIENCE = 20  # steps in a row that gain nothing


class Climber:
    def __init__(self, sampler: Sampler, seed: int) -> None:
        self._sampler, self._policy, self._seed = sampler, sampler.policy, seed
        self._variables = [*sampler.policy.params, *sampler.active]
        self._sizes = np.array([variable.domain.size for variable in self._variables])

    def to_limit(self, gap: Node) -> Batch:
        """Records on both sides of where the gap is 0, which may be far out in the tail of a long sum.

        Each generation takes each fact from one of the last one's nearest records, or now and then anew.
        """
        cells, history = self._sample("limit"), []
        facts = np.arange(len(self._policy.params), len(cells))
        for step in range(_STEPS):
            batch = self._batch(cells)
            gaps, allowed = Evaluator(self._policy, batch).number(gap), admissible(self._policy, batch)
            steps = np.broadcast_to(gaps.top.values, len(batch))  # over a divisor that is mostly the same
            signs, distances = np.sign(steps), abs(steps)
            nearest = np.lexsort((distances, ~allowed))[:_PARENTS]
            history.append(distances[nearest].sum())
            if step - np.argmin(history) == _PATIENCE or 4 * abs(signs.sum()) < 3 * len(signs):
                break
            keys = stream(cells.size, self._seed, "limit", step).reshape(cells.shape)
            cells = np.take_along_axis(cells[:, nearest], below(keys, _PARENTS), axis=1)
            self._redraw(cells, facts[below(fork(keys[0], "fact"), len(facts))], keys[0])
        return self._batch(cells)

    def to_arms(self, table: Table, wanted: Sequence[int]) -> Batch:
        """A record for each of these arms that it reaches. The fewer earlier arms hold, the nearer one is.

        Each step redraws a fact of one that does. The best child goes on even if it is worse, or many stick.
        """
        places = {variable: place for place, variable in enumerate(self._variables) if variable.is_fact}
        read = [[places[v] for v in variables_in([arm.condition]) if v in places] for arm in table.arms]
        counts = np.array([len(own or places) for own in read])
        facts = np.array([place for own in read for place in own or places.values()])
        starts, arms, cells = np.cumsum(counts) - counts, np.array(wanted), self._sample("arms")
        holds = self._holding(table, cells)
        best = np.where(holds[arms], np.cumsum(holds, axis=0)[arms], len(holds) + 1).argmin(axis=1)
        found, idle = [], 0
        for step in range(_STEPS):
            each = int(np.clip(_CANDIDATES // len(arms), *_CHILDREN))
            keys, rows = stream(each * len(arms), self._seed, "arms", step), np.arange(each * len(arms))
            culprits = np.repeat(_culprits(holds[:, best], arms, keys[::each]), each)
            cells, aims = np.repeat(cells[:, best], each, axis=1), np.repeat(arms, each)
            self._redraw(cells, facts[starts[culprits] + below(fork(keys, "fact"), counts[culprits])], keys)
            holds = self._holding(table, cells)
            is_lost = ~(holds[aims, rows] & admissible(self._policy, self._batch(cells)))
            distances = _earlier(holds, aims).sum(axis=0, dtype=np.int16) + len(holds) * is_lost
            is_unmoved = holds[culprits, rows] & (culprits != aims)
            best = (distances + 2 * is_unmoved).reshape(-1, each).argmin(axis=1) + rows[::each]
            found.append(self._batch(cells[:, best[arrived := distances[best] == 0]]))
            best, arms, idle = best[~arrived], arms[~arrived], 0 if arrived.any() else idle + 1
            if not len(arms) or idle == _PATIENCE:
                break
        return joined(found)

    def _sample(self, label: str) -> Ints:
        sample = self._sampler.anywhere(stream(_CANDIDATES, self._seed, "climb", label))
        return np.stack([sample.columns[variable.name] for variable in self._variables])

    def _redraw(self, cells: Ints, facts: Ints, keys: Keys) -> None:
        """One fact of each record."""
        cells[facts, np.arange(len(keys))] = below(fork(keys, "value"), self._sizes[facts])

    def _holding(self, table: Table, cells: Ints) -> Mask:
        evaluator = Evaluator(self._policy, self._batch(cells))
        return np.stack([evaluator.holds(arm.condition) for arm in table.arms])

    def _batch(self, cells: Ints) -> Batch:
        return Batch(cells.shape[1], {v.name: row for v, row in zip(self._variables, cells, strict=True)})


def _earlier(holds: Mask, arms: Ints) -> Mask:
    """For each record, the arms that hold before its own."""
    earlier: Mask = holds & (np.arange(len(holds), dtype=np.int16)[:, None] < arms.astype(np.int16))
    return earlier


def _culprits(holds: Mask, arms: Ints, keys: Keys) -> Ints:
    """For each record, its own arm if that fails, and else an earlier one that holds."""
    wrong = _earlier(holds, arms)
    turn = below(fork(keys, "culprit"), np.maximum(wrong.sum(axis=0), 1))
    chosen = (np.cumsum(wrong, axis=0) > turn).argmax(axis=0)
    return np.where(holds[arms, np.arange(len(arms))] & wrong.any(axis=0), chosen, arms)
