"""Draws and words the chunks of a large set, here or in other processes."""

import secrets
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import Executor, Future
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from typing import TypeAlias, TypeVar

import pyarrow.compute as pc

from jevc.cases.search.chunks import Chunk, ChunkSampler, Draft
from jevc.cases.search.filling import BlockSampler, SamplingPlan
from jevc.cases.search.generator import Generator
from jevc.cases.search.sampler import Sampler
from jevc.cases.search.targets import Targets
from jevc.chance import Ints
from jevc.dataset.packed import Packed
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
class _Maker:
    """The two stages of a chunk that any process can do."""

    sampler: ChunkSampler
    writer: PolicyWriter

    def drawn(self, span: range) -> Draft:
        return self.sampler.draw(span)

    def worded(self, chunk: Chunk) -> Rows:
        return self.writer.rows(self.sampler.shuffled(chunk), small=False, join=in_pieces)


A = TypeVar("A")
B = TypeVar("B")
_Stage: TypeAlias = Callable[[_Maker, A], B]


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

    def maker(self) -> _Maker:
        policy = resolve(parse(self.source), UserTemplate).policy
        policy = policy.generated if self.is_reworded else policy
        targets = Targets(policy)
        targets.aim(self.gaps)
        writer = PolicyWriter(policy, targets, is_open=self.is_open, abstains=self.abstains)
        blocks = BlockSampler(Sampler(policy, self.fixed), self.plan, targets.thresholds)
        return _Maker(ChunkSampler(blocks, writer.identity, self.schedule, self.seed), writer)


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
    maker = _Maker(sampler, writer)

    def each(stage: _Stage[A, B], inputs: Iterable[A]) -> Iterator[B]:
        return _by_workers(stage, inputs, job, workers) if workers else map(partial(stage, maker), inputs)

    # Only the check for duplicates needs to see every chunk.
    for rows in each(_Maker.worded, map(generator.without_duplicates, each(_Maker.drawn, spans))):
        yield replace(rows, state=laid_out(rows.state), meta=laid_out(rows.meta))


def _by_workers(stage: _Stage[A, B], inputs: Iterable[A], job: _Job, workers: Workers) -> Iterator[B]:
    """In order. Only a few are asked for ahead, which bounds the memory."""
    waiting: deque[Future[Packed[B]]] = deque()
    packed = Packed(job)
    try:
        for value in inputs:
            waiting.append(workers.executor.submit(_in_worker, job.token, packed, stage, Packed(value)))
            if len(waiting) > workers.count:
                yield waiting.popleft().result().open()
        while waiting:
            yield waiting.popleft().result().open()
    finally:
        for future in waiting:
            future.cancel()


def _in_worker(token: str, job: Packed[_Job], stage: _Stage[A, B], value: Packed[A]) -> Packed[B]:
    if getattr(_local, "token", None) != token:
        _local.maker, _local.token = job.open().maker(), token
    return Packed(stage(_local.maker, value.open()))
