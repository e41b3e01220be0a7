"""Draws and words the chunks of a large set, here or in other processes."""

import io
import pickle
import secrets
import threading
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import Executor, Future
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from jevc.cases.search.chunks import Chunk, ChunkSampler
from jevc.cases.search.filling import BlockSampler, SamplingPlan
from jevc.cases.search.generator import Generator
from jevc.cases.search.sampler import Sampler
from jevc.cases.search.targets import Targets
from jevc.chance import Ints
from jevc.dataset.render.policies import PolicyWriter
from jevc.dataset.render.rows import Rows
from jevc.dataset.render.strings import in_pieces, laid_out
from jevc.ir.nodes import walk
from jevc.ir.resolve import resolve
from jevc.syntax.parse import parse
from jevc.syntax.source import Source
from jevc.text.templates import UserTemplate

CHUNK = 65_536
_CHUNK_BYTES = 1 << 27  # of text. An Arrow column holds at most 2 GiB.

_local = threading.local()


@dataclass(frozen=True)
class Workers:
    executor: Executor
    count: int


@dataclass(frozen=True)
class _Job:
    """All that a worker needs. The spec travels as text, and is resolved again there."""

    token: str  # tells one job from another
    source: Source
    fixed: Mapping[str, int]
    seed: int
    gaps: Mapping[int, Fraction]
    plan: SamplingPlan
    schedule: Ints
    is_open: bool
    abstains: bool
    is_reworded: bool


def rows_after(
    first: Rows, generator: Generator, writer: PolicyWriter, workers: Workers | None
) -> Iterator[Rows]:
    sampler, policy, total = generator.chunks, writer.identity.policy, generator.count
    plan = sampler.block_sampler.plan
    # A large policy's rows are long and expose much, so its chunks are smaller.
    most = max(2_048, CHUNK * 150 // max(150, len(list(walk(*policy.tables)))))
    size = sum(pc.sum(pc.binary_length(texts)).as_py() for texts in (first.state, first.questions.dictionary))
    step = max(1, min(most, _CHUNK_BYTES * len(first) // size) // plan.block_size) * plan.block_size
    spans = (range(start, min(start + step, total)) for start in range(len(first), total, step))
    fixed, gaps = generator.sampler.fixed, generator.targets.gaps
    job = _Job(
        secrets.token_hex(8),
        policy.source,
        fixed,
        sampler.seed,
        gaps,
        plan,
        sampler.schedule,
        writer.is_open,
        bool(writer.abstention),
        policy.is_reworded,
    )
    made = _by_workers(job, spans, workers) if workers else (_made(sampler, writer, span) for span in spans)
    for chunk, rows in made:
        cases = generator.without_duplicates(chunk)
        if cases is chunk.cases:
            yield replace(rows, state=laid_out(rows.state), meta=laid_out(rows.meta))
        else:
            yield writer.rows(cases, small=False)


def _made(sampler: ChunkSampler, writer: PolicyWriter, span: range) -> tuple[Chunk, Rows]:
    chunk = sampler.draw(span)
    return chunk, writer.rows(chunk.cases, small=False, join=in_pieces)


def _by_workers(job: _Job, spans: Iterable[range], workers: Workers) -> Iterator[tuple[Chunk, Rows]]:
    """In order. Only a few are asked for ahead, which bounds the memory."""
    waiting: deque[Future[_Compressed]] = deque()
    try:
        for span in spans:
            waiting.append(workers.executor.submit(_made_in_worker, job, span))
            if len(waiting) > workers.count + 1:
                yield waiting.popleft().result().open()
        while waiting:
            yield waiting.popleft().result().open()
    finally:
        for future in waiting:
            future.cancel()


class _Narrowing(pickle.Pickler):
    """Most columns hold small numbers in 64 bits, which are slow to compress."""

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, np.ndarray) and value.dtype == np.int64 and value.size and value.min() >= 0:
            narrow = np.min_scalar_type(value.max())
            return np.asarray, (value.astype(narrow), np.int64)
        return NotImplemented


class _Compressed:
    """A chunk on its way back. Uncompressed, it costs as much to send as to make."""

    def __init__(self, made: tuple[Chunk, Rows]) -> None:
        buffers: list[pickle.PickleBuffer] = []
        _Narrowing(outline := io.BytesIO(), protocol=5, buffer_callback=buffers.append).dump(made)
        self._outline = outline.getvalue()
        self._columns = [(pa.compress(b.raw(), "lz4_raw", asbytes=True), len(b.raw())) for b in buffers]

    def open(self) -> tuple[Chunk, Rows]:
        buffers = [pa.decompress(packed, size, "lz4_raw") for packed, size in self._columns]
        made: tuple[Chunk, Rows] = pickle.loads(self._outline, buffers=buffers)
        return made


def _made_in_worker(job: _Job, span: range) -> _Compressed:
    if getattr(_local, "token", None) != job.token:
        policy = resolve(parse(job.source), UserTemplate).policy
        policy = policy.generated if job.is_reworded else policy
        targets = Targets(policy)
        targets.aim(job.gaps)
        _local.writer = PolicyWriter(policy, targets, is_open=job.is_open, abstains=job.abstains)
        blocks = BlockSampler(Sampler(policy, job.fixed), job.plan, targets.thresholds)
        _local.sampler = ChunkSampler(blocks, _local.writer.identity, job.schedule, job.seed)
        _local.token = job.token
    return _Compressed(_made(_local.sampler, _local.writer, span))
