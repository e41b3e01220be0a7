"""Hill climbing towards the late arms of a long table, which a random record never reaches.

A record is the nearer to an arm, the fewer earlier arms hold. Each step redraws a fact of one that does.
"""

from collections.abc import Sequence

import numpy as np

from jevc.cases.search.sampler import Sampler
from jevc.chance import Ints, Keys, Mask, below, fork, stream
from jevc.ir.nodes import Table, variables_in
from jevc.semantics.batch import Batch, joined
from jevc.semantics.evaluate import Evaluator, admissible

_CANDIDATES = 4_096  # in one step, for all the arms
_CHILDREN = 8, 64  # the fewest and the most for one arm
_STEPS = 200
_PATIENCE = 20  # steps in a row that reach no arm


class Climber:
    def __init__(self, sampler: Sampler, table: Table, seed: int) -> None:
        self._sampler, self._table, self._seed = sampler, table, seed
        self._variables = [*sampler.policy.params, *sampler.active]
        self._sizes = np.array([variable.domain.size for variable in self._variables])
        places = {variable: place for place, variable in enumerate(self._variables) if variable.is_fact}
        read = [[places[v] for v in variables_in([arm.condition]) if v in places] for arm in table.arms]
        self._read = np.array([place for own in read for place in own or places.values()])
        self._counts = np.array([len(own or places) for own in read])
        self._starts = np.cumsum(self._counts) - self._counts

    def witnesses(self, wanted: Sequence[int]) -> Batch:
        """A record for each of these arms that it reaches."""
        sample = self._sampler.anywhere(stream(_CANDIDATES, self._seed, "climb"))
        cells, arms = np.stack([sample.columns[v.name] for v in self._variables]), np.array(wanted)
        holds = self._holding(cells)
        earlier = np.cumsum(holds, axis=0, dtype=np.int16)[arms]
        best = np.where(holds[arms], earlier, len(holds) + 1).argmin(axis=1)
        cells, holds, found, idle = cells[:, best], holds[:, best], [], 0
        for step in range(_STEPS):
            cells, holds, distances = self._step(cells, holds, arms, step)
            found.append(self._batch(cells[:, distances == 0]))
            cells, holds, arms = cells[:, distances > 0], holds[:, distances > 0], arms[distances > 0]
            idle = 0 if len(found[-1]) else idle + 1
            if not len(arms) or idle == _PATIENCE:
                break
        return joined(found)

    def _step(self, cells: Ints, holds: Mask, arms: Ints, step: int) -> tuple[Ints, Mask, Ints]:
        """Each record gives way to the best of its children, even a worse one, so that none gets stuck."""
        each = int(np.clip(_CANDIDATES // 2 // len(arms), *_CHILDREN))
        keys = stream(each * len(arms), self._seed, "climb", step)
        culprits = np.repeat(_culprits(holds, arms, keys[::each]), each)
        facts = self._read[self._starts[culprits] + below(fork(keys, "fact"), self._counts[culprits])]
        cells, arms, rows = np.repeat(cells, each, axis=1), np.repeat(arms, each), np.arange(len(keys))
        cells[facts, rows] = below(fork(keys, "value"), self._sizes[facts])
        holds = self._holding(cells)
        distances = _earlier(holds, arms).sum(axis=0, dtype=np.int16).astype(np.int64)
        distances += len(holds) * ~(holds[arms, rows] & admissible(self._sampler.policy, self._batch(cells)))
        is_idle = holds[culprits, rows] & (culprits != arms)
        best = (distances + 2 * is_idle).reshape(-1, each).argmin(axis=1) + rows[::each]
        return cells[:, best], holds[:, best], distances[best]

    def _holding(self, cells: Ints) -> Mask:
        evaluator = Evaluator(self._sampler.policy, self._batch(cells))
        return np.stack([evaluator.holds(arm.condition) for arm in self._table.arms])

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
