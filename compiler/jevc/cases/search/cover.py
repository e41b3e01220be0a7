"""Spends some of a set's blocks on its boundaries and misreadings, greedily."""

from collections.abc import Iterator

import numpy as np

from jevc.cases.search.filling import BlockSampler, Slots
from jevc.cases.search.pool import Pool
from jevc.chance import Ints, Mask, below, fork, stream
from jevc.semantics.batch import Batch
from jevc.semantics.evaluate import Evaluator, admissible

_CANDIDATES = 4_096
_IDLE_WAVES = 4


class _Gains:
    """What each of some records would add. A rare target weighs more than a common one."""

    def __init__(self, hits: Mask, needs: Ints, weights: Ints) -> None:
        self._hits, self._needs, self._weights = hits, needs, weights
        self.values = np.zeros(hits.shape[1], np.int64)
        needy = np.flatnonzero(needs > 0)
        for weight in np.unique(weights[needy]):
            self.values += weight * hits[needy[weights[needy] == weight]].sum(axis=0, dtype=np.int32)

    def best_first(self, allowed: Mask) -> Iterator[int]:
        """The caller may narrow `allowed` and call `take` between rows."""
        while (open_gains := self.values * allowed).any():
            row = int(np.argmax(open_gains))
            allowed[row] = False
            yield row

    def take(self, row: int) -> None:
        served = np.flatnonzero(self._hits[:, row] & (self._needs > 0))
        self._needs[served] -= 1
        for target in served[self._needs[served] == 0]:
            self.values -= self._weights[target] * self._hits[target]


class Cover:
    def __init__(self, pool: Pool, block_sampler: BlockSampler, slots: Slots, seed: int) -> None:
        assert slots.dedup
        self._sampler, self._policy, self._targets = pool.sampler, pool.sampler.policy, pool.targets
        self._pool, self._block_sampler, self._dedup, self._seed = pool, block_sampler, slots.dedup, seed
        self._wave = 0
        self._weights = 1 + 1_000 // np.maximum(pool.counts, 1)
        self._strata = block_sampler.strata.of(Evaluator(self._policy, pool.batch))
        self._failed = np.zeros(len(pool.batch), bool)  # witnesses under whose params a block failed

    def run(self, slots: Slots) -> None:
        promised = np.array([target.need for target in self._targets.all]) * (self._pool.counts > 0)
        shown = np.zeros_like(promised)
        # More exposures than are promised sharpen a diagnosis, but half of the blocks stay ordinary.
        for wanted, share, is_promised in ((promised, 1.0, True), (2 * promised, 0.5, False)):
            idle = 0
            while idle < _IDLE_WAVES and (wanted > shown).any() and slots.filled.mean() < share:
                wave = self._next_wave(slots, np.maximum(wanted - shown, 0), is_promised)
                gained, short = np.zeros_like(shown), np.flatnonzero(shown < 2 * promised)
                gained[short] = self._targets.hits(wave, short.tolist()).sum(axis=1)
                idle += 1 if self._failed.any() else _IDLE_WAVES
                idle = 0 if gained[wanted > shown].any() else idle
                shown += gained

    def _next_wave(self, slots: Slots, needs: Ints, may_repeat: bool) -> Batch:
        """Open a few blocks, each under the params of a witness, and fill them."""
        self._wave += 1
        size = self._block_sampler.plan.block_size
        free = np.unique(slots.blocks[~slots.filled])
        # Small waves waste few places, but where every place will be needed none is wasted.
        count = max(8, len(free) // 2) if self._pool.tight else max(1, min(len(free) // 4, 8 + 48 // size))
        was_open = ~slots.filled
        anchors = self._anchor(slots, needs, count, may_repeat)
        if not anchors:
            return slots.batch.take(np.zeros(0, np.int64))
        places = slots.places(slots.blocks[list(anchors)])
        anchor_of = {slots.blocks[place]: place for place in anchors}
        params = slots.batch.only(self._policy.params).take(
            np.array([anchor_of[b] for b in slots.blocks[places]])
        )
        slots.batch.put(places, params)
        self._add_mutations(slots, places[~slots.filled[places]], needs)
        rest, label, varies = ~slots.filled[places], ("wave", self._wave), self._sampler.varies
        self._block_sampler.fill_under(slots, places[rest], params.take(rest), label, whole=varies)
        self._failed[[witness for place, witness in anchors.items() if not slots.filled[place]]] = True
        return slots.batch.take(was_open & slots.filled)

    def _anchor(self, slots: Slots, needs: Ints, count: int, may_repeat: bool) -> dict[int, int]:
        """Put witnesses into free blocks. Returns each one's place, and its row in the pool."""
        useful = np.flatnonzero(self._pool.hits[needs > 0].any(axis=0) & ~self._failed)
        if not len(useful):
            return {}
        batch = self._block_sampler.finished(
            self._pool.batch.take(useful), stream(len(useful), self._seed, "anchor", self._wave)
        )
        offer = self._dedup.offer(batch)
        gains = _Gains(self._pool.hits.take(useful, axis=1), needs, self._weights)
        free, anchors = ~slots.filled, {}
        for new_case in (True, False) if may_repeat else (True,):
            for row in gains.best_first(offer.usable.copy()):
                places = np.flatnonzero(free & (slots.wanted == self._strata[useful[row]]))[:1]
                if len(places) and self._dedup.claim(offer, row, new_case=new_case):
                    slots.put(places, batch.take(np.array([row])))
                    gains.take(row)
                    free &= slots.blocks != slots.blocks[places[0]]
                    anchors[int(places[0])] = int(useful[row])
                    if len(anchors) == count:
                        return anchors
        return anchors

    def _add_mutations(self, slots: Slots, places: Ints, needs: Ints) -> None:
        """Give open places mutations of witnesses that serve a need under the block's params too."""
        useful = np.flatnonzero(self._pool.hits[needs > 0].any(axis=0))
        useful = useful[np.isin(self._strata[useful], slots.wanted[places])]
        if not len(useful):
            return
        keys = stream(_CANDIDATES, self._seed, "accompany", self._wave)
        parents = useful[below(fork(keys, "parent"), len(useful))]
        hosts = places[below(fork(keys, "host"), len(places))]
        params = slots.batch.only(self._policy.params).take(hosts)
        batch = self._pool.children(parents, keys, params)
        unchanged = np.flatnonzero(below(fork(keys, "unchanged"), 3) == 0)
        batch.put(unchanged, self._pool.batch.only(self._sampler.active).take(parents[unchanged]))
        needy = np.flatnonzero(needs > 0)
        hits = self._targets.hits(batch, needy.tolist())
        rows = np.flatnonzero(hits.any(axis=0) & admissible(self._policy, batch))[: 24 * len(places)]
        if not len(rows):
            return
        batch = self._block_sampler.finished(batch.take(rows), keys[rows])
        strata = self._block_sampler.strata.of(Evaluator(self._policy, batch))
        gains = _Gains(hits.take(rows, axis=1), needs[needy], self._weights[needy])
        offer, blocks = self._dedup.offer(batch), slots.blocks[hosts[rows]]
        allowed = offer.usable.copy()
        for row in gains.best_first(allowed):
            fitting = places[
                ~slots.filled[places]
                & (slots.blocks[places] == blocks[row])
                & (slots.wanted[places] == strata[row])
            ]
            if not len(fitting):
                allowed &= (blocks != blocks[row]) | (strata != strata[row])
            elif self._dedup.claim(offer, row, new_case=True):
                slots.put(fitting[:1], batch.take(np.array([row])))
                gains.take(row)
