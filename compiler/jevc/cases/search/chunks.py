"""The items past a set's first ones, in chunks that any process can draw on its own."""

from dataclasses import dataclass, replace

import numpy as np

from jevc.cases.case import Cases, cases_of
from jevc.cases.identity import Identity
from jevc.cases.search.filling import BlockSampler, Slots
from jevc.chance import Ints, Keys, keys_for, order

_SHARING = 64  # about so many items in a row try the same params and style, whose text is then made once
_LEAST_BLOCKS = 8  # that share them, however large a block is


@dataclass(frozen=True)
class Chunk:
    slots: Slots
    items: Keys  # in the slots' order
    cases: Cases  # shuffled


@dataclass(frozen=True)
class ChunkSampler:
    block_sampler: BlockSampler
    identity: Identity
    schedule: Ints  # it repeats
    seed: int

    def draw(self, span: range) -> Chunk:
        """The items with these numbers. Some may repeat those of another chunk."""
        numbers, sampler = np.arange(span.start, span.stop), self.block_sampler
        wanted, blocks = self.schedule[numbers % len(self.schedule)], numbers // sampler.plan.block_size
        slots = sampler.slots(wanted, blocks, self.seed, "items")
        sampler.fill(slots, keys_for(self._runs(slots.blocks), self.seed, "params"))
        return self.chunk_of(slots)

    def chunk_of(self, slots: Slots) -> Chunk:
        rows = order(keys_for(np.arange(len(slots.blocks)), self.seed, "order", slots.blocks[0]))
        blocks = slots.blocks[rows]
        cases = cases_of(self.identity, slots.batch.take(rows), self._runs(blocks), self.seed, "bulk")
        return Chunk(slots, self.identity.items(slots.batch), replace(cases, blocks=blocks))

    def _runs(self, blocks: Ints) -> Ints:
        return blocks // max(_LEAST_BLOCKS, _SHARING // self.block_sampler.plan.block_size)
