"""Draws and words the chunks of a large set, here or in other processes."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from typing import TypeVar

import pyarrow.compute as pc

from jevc.cases.search.chunks import Chunk, ChunkSampler, Draft
from jevc.cases.search.filling import BlockSampler, SamplingPlan
from jevc.cases.search.generator import Generator
from jevc.cases.search.sampler import Sampler
from jevc.cases.search.targets import Targets
from jevc.chance import Ints
from jevc.dataset.render.policies import PolicyWriter
from jevc.dataset.render.rows import Rows
from jevc.dataset.render.strings import in_pieces
from jevc.dataset.sharing import Sharing
from jevc.dataset.workers import Workers
from jevc.ir.resolve import resolve
from jevc.ir.traversal import walk
from jevc.syntax.parse import parse
from jevc.syntax.source import Source
from jevc.text.templates import UserTemplate

A = TypeVar("A")
B = TypeVar("B")

CHUNK = 65_536
_CHUNK_BYTES = 1 << 27  # of text. An Arrow column holds at most 2 GiB.


@dataclass(frozen=True)
class _Maker:
    """The two stages of a chunk that any process can do."""

    sampler: ChunkSampler
    writer: PolicyWriter
    kept: int | None

    def drawn(self, span: range) -> Draft:
        return self.sampler.draw(span)

    def worded(self, chunk: Chunk) -> Rows:
        cases = self.sampler.shuffled(chunk)
        rows = self.writer.rows(cases, small=False, join=in_pieces)
        return replace(rows, cases=cases.first(len(rows) if self.kept is None else self.kept))


@dataclass(frozen=True)
class _Job:
    """All that a worker needs. The spec travels as text, and is resolved again there."""

    source: Source
    fixed: Mapping[str, int]
    seed: int
    gaps: Mapping[int, Fraction]
    plan: SamplingPlan
    schedule: Ints
    is_open: bool
    abstains: bool
    is_reworded: bool
    kept: int | None

    def maker(self) -> _Maker:
        policy = resolve(parse(self.source), UserTemplate).policy
        policy = policy.generated if self.is_reworded else policy
        targets = Targets(policy)
        targets.aim(self.gaps)
        writer = PolicyWriter(policy, targets, is_open=self.is_open, abstains=self.abstains)
        blocks = BlockSampler(Sampler(policy, self.fixed), self.plan, targets.thresholds)
        return _Maker(ChunkSampler(blocks, writer.identity, self.schedule, self.seed), writer, self.kept)


def rows_after(
    first: Rows, generator: Generator, writer: PolicyWriter, workers: Workers | None, kept: int | None
) -> Iterator[Rows]:
    """The workers start at once. Each chunk's rows come with their first `kept` cases, or with all."""
    sampler, policy, total = generator.chunks, writer.identity.policy, generator.count
    plan = sampler.block_sampler.plan
    # A large policy's rows are long and expose much, so its chunks are smaller.
    most = max(2_048, CHUNK * 150 // max(150, len(list(walk(*policy.tables)))))
    size = sum(pc.sum(pc.binary_length(texts)).as_py() for texts in (first.state, first.questions.dictionary))
    step = max(1, min(most, _CHUNK_BYTES * len(first) // size) // plan.block_size) * plan.block_size
    spans = (range(start, min(start + step, total)) for start in range(len(first), total, step))
    fixed, gaps = generator.sampler.fixed, generator.targets.gaps
    job = _Job(
        policy.source,
        fixed,
        sampler.seed,
        gaps,
        plan,
        sampler.schedule,
        writer.is_open,
        bool(writer.abstention),
        policy.is_reworded,
        kept,
    )
    maker = _Maker(sampler, writer, kept)
    shared = Sharing(workers, maker, job.maker) if workers else None

    def each(stage: Callable[[_Maker, A], B], inputs: Iterable[A]) -> Iterator[B]:
        return shared.map(stage, inputs) if shared else map(partial(stage, maker), inputs)

    return each(_Maker.worded, generator.without_duplicates(each(_Maker.drawn, spans)))
