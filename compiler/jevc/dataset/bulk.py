"""The items past a set's first ones, in chunks that any process can make on its own."""

import pickle
import threading
from collections import deque
from collections.abc import Iterator, Mapping
from concurrent.futures import Executor, Future
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from jevc.cases.search.filling import BlockSampler, SamplingPlan, Slots
from jevc.chance import Ints, Keys, order
from jevc.dataset.row_builder import Rendered, RowBuilder
from jevc.ir.nodes import walk
from jevc.ir.policy import Policy
from jevc.ir.resolve import resolve
from jevc.syntax.parse import parse
from jevc.syntax.source import Source

CHUNK = 65_536
_CHUNK_BYTES = 1 << 27  # of text. An Arrow column holds at most 2 GiB.
_SHARING = 64  # about so many items in a row try the same params and phrasing, whose text is then made once
_LEAST_BLOCKS = 8  # that share them, however large a block is


@dataclass(frozen=True)
class Job:
    """All that a worker needs. The spec travels as text, and is resolved again there."""

    token: str  # tells one job from another
    source: Source
    fixed: Mapping[str, int]
    seed: int
    gaps: Mapping[int, Fraction]
    plan: SamplingPlan
    schedule: Ints  # it repeats
    chunks: range  # the number of each chunk's first item; it stops at the set's size


@dataclass(frozen=True)
class Chunk:
    slots: Slots
    rendered: Rendered  # in shuffled order
    items: Keys  # in the slots' order
    cases: Keys


@dataclass(frozen=True)
class Workers:
    executor: Executor
    count: int


def chunk_starts(first: pa.Table, total: int, block_size: int, policy: Policy) -> range:
    # A large policy's rows are long and expose much, so its chunks are smaller.
    most = max(2_048, CHUNK * 150 // max(150, len(list(walk(*policy.tables)))))
    texts = [first["state"], *(chunk.dictionary for chunk in first["questions"].chunks)]
    most = min(most, _CHUNK_BYTES * len(first) // sum(pc.sum(pc.binary_length(t)).as_py() for t in texts))
    return range(len(first), total, max(1, most // block_size) * block_size)


class ChunkMaker:
    def __init__(self, job: Job, builder: RowBuilder, block_sampler: BlockSampler) -> None:
        self.job, self._builder, self._block_sampler = job, builder, block_sampler

    def make(self, start: int) -> Chunk:
        job = self.job
        numbers = np.arange(start, min(start + job.chunks.step, job.chunks.stop))
        slots = self._block_sampler.slots(
            job.schedule[numbers % len(job.schedule)], numbers // job.plan.block_size, job.seed, "items"
        )
        self._block_sampler.fill(slots, None, self._builder.keys(self._runs(slots.blocks), "params"))
        return self.finish(slots)

    def finish(self, slots: Slots) -> Chunk:
        builder = self._builder
        rows = order(builder.keys(np.arange(len(slots.blocks)), "order", slots.blocks[0]))
        drafts = builder.drafts(slots.batch.take(rows), self._runs(slots.blocks[rows]), "bulk")
        rendered = builder.render(replace(drafts, blocks=slots.blocks[rows]), small=False)
        return Chunk(
            slots, rendered, builder.identity.items(slots.batch), builder.identity.cases(slots.batch)
        )

    def _runs(self, blocks: Ints) -> Ints:
        return blocks // max(_LEAST_BLOCKS, _SHARING // self.job.plan.block_size)


class _Parcel:
    """A chunk on its way back. Uncompressed, it costs as much to send as to make."""

    def __init__(self, chunk: Chunk) -> None:
        buffers: list[pickle.PickleBuffer] = []
        self._outline = pickle.dumps(chunk, protocol=5, buffer_callback=buffers.append)
        self._columns = [(pa.compress(b.raw(), "lz4", asbytes=True), len(b.raw())) for b in buffers]

    def open(self) -> Chunk:
        buffers = [pa.decompress(packed, size, "lz4") for packed, size in self._columns]
        chunk: Chunk = pickle.loads(self._outline, buffers=buffers)
        return chunk


_local = threading.local()


def _make_in_worker(job: Job, start: int) -> _Parcel:
    maker: ChunkMaker | None = getattr(_local, "maker", None)
    if maker is None or maker.job.token != job.token:
        builder = RowBuilder(resolve(parse(job.source)).policy, job.fixed, job.seed)
        builder.learn(job.gaps)
        maker = _local.maker = ChunkMaker(
            job, builder, BlockSampler(builder.sampler, job.plan, builder.targets.thresholds)
        )
    return _Parcel(maker.make(start))


def chunks(maker: ChunkMaker, workers: Workers | None) -> Iterator[Chunk]:
    """In order. Only a few are asked for ahead, which bounds the memory."""
    if workers is None:
        yield from map(maker.make, maker.job.chunks)
        return
    waiting: deque[Future[_Parcel]] = deque()
    try:
        for start in maker.job.chunks:
            waiting.append(workers.executor.submit(_make_in_worker, maker.job, start))
            if len(waiting) > workers.count + 1:
                yield waiting.popleft().result().open()
        while waiting:
            yield waiting.popleft().result().open()
    finally:
        for future in waiting:
            future.cancel()
