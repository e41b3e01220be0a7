"""The items past a set's first ones, in chunks that any process can draw on its own."""

from dataclasses import dataclass, replace

import numpy as np

from jevc.cases.case import Cases, cases_of
from jevc.cases.identity import Identity
from jevc.cases.search.filling import BlockSampler, Slots
from jevc.chance import Ints, Keys, Mask, keys_for, order
from jevc.seen import repeats
from jevc.semantics.batch import Batch

_SHARING = 64  # about so many items in a row try the same params and style, whose text is then made once
_LEAST_BLOCKS = 8  # that share them, however large a block is


@dataclass(frozen=True)
class Draft:
    """A chunk as it was drawn. Some items may repeat others, or be missing."""

    slots: Slots  # whose batch is narrowed
    items: Keys
    repeats: Mask  # within the chunk, found here to spare the main process


@dataclass(frozen=True)
class Chunk:
    batch: Batch  # narrowed
    blocks: Ints


@dataclass(frozen=True)
class ChunkSampler:
    block_sampler: BlockSampler
    identity: Identity
    schedule: Ints  # it repeats
    seed: int

    def draw(self, span: range) -> Draft:
        """The items with these numbers."""
        numbers, sampler = np.arange(span.start, span.stop), self.block_sampler
        wanted, blocks = self.schedule.take(numbers % len(self.schedule)), numbers // sampler.plan.block_size
        slots = sampler.slots(wanted, blocks, self.seed, "items")
        sampler.fill(slots, keys_for(self._runs(slots.blocks), self.seed, "params"))
        items = self.identity.items(slots.batch)
        return Draft(slots, items, repeats(items))

    def shuffled(self, chunk: Chunk) -> Cases:
        rows = order(keys_for(np.arange(len(chunk.blocks)), self.seed, "order", chunk.blocks[0]))
        blocks = chunk.blocks.take(rows)
        cases = cases_of(self.identity, chunk.batch.take_narrow(rows), self._runs(blocks), self.seed, "bulk")
        return replace(cases, blocks=blocks)

    def _runs(self, blocks: Ints) -> Ints:
        return blocks // max(_LEAST_BLOCKS, _SHARING // self.block_sampler.plan.block_size)
