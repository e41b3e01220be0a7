"""One policy to its rows: the steps, in order."""

import secrets
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa

from jevc.cases.search import shortfalls
from jevc.cases.search.balance import VerdictCounts
from jevc.cases.search.cover import Cover
from jevc.cases.search.dedup import Deduplicator
from jevc.cases.search.explore import Explorer
from jevc.cases.search.filling import BlockSampler, Slots, run_pilot
from jevc.cases.search.pairs import Pairs
from jevc.cases.search.proposals import gather
from jevc.cases.seen import Seen, repeats
from jevc.chance import Ints, Keys, order, stream
from jevc.dataset import bulk
from jevc.dataset.render.rows import Drafts, ids, with_columns
from jevc.dataset.render.strings import chosen, encoded, repeated
from jevc.dataset.row_builder import Rendered, RowBuilder
from jevc.dataset.summary import Summary
from jevc.dataset.visibility import check_visibility
from jevc.errors import JevcError
from jevc.ir.header import DEFAULT_ITEMS
from jevc.ir.policy import Policy
from jevc.semantics import goals
from jevc.semantics.batch import Batch
from jevc.semantics.solver import Solver

SMALL = 2_000  # a set up to this size is planned item by item, and confirmed in full
_CONFIRMED_OF_A_LARGE_SET = 200
_CONFIRMED_OF_A_CHUNK = 8


@dataclass(frozen=True)
class Request:
    items: int | None = None
    seed: int = 0
    fixed: Mapping[str, int] = field(default_factory=dict)
    controls: bool = False
    excluded: Batch | None = None  # cases to leave out
    workers: bulk.Workers | None = None


@dataclass(frozen=True)
class Part:
    """Rows of one skill whose ids start alike, in order."""

    skill: str
    prefix: str
    size: int
    tables: Iterator[pa.Table]


class Compilation:
    def __init__(self, policy: Policy, request: Request) -> None:
        self.summary = Summary(policy.source.name, policy.header.skill, confirmed=0)
        self._policy, self._request, self._seed = policy, request, request.seed
        self._asked = request.items or policy.header.items
        self._count = self._asked or DEFAULT_ITEMS
        self._builder = builder = RowBuilder(policy, request.fixed, request.seed)
        solver = Solver(policy, fixed=request.fixed, pinned=True)
        if not solver.possible(goals.TRUE):
            raise JevcError(
                f"{policy.source.name}: no record meets the assumptions under the params that were set"
            )
        self._pool = Explorer(
            builder.sampler, builder.identity, builder.targets, solver, self._seed, min(self._count, SMALL)
        ).run()
        check_visibility(builder, self._pool.batch)
        plan = run_pilot(
            builder.sampler,
            gather(builder.sampler, self._pool.batch, self._seed),
            builder.targets.thresholds,
            solver,
            self._seed,
        )
        self._block_sampler = BlockSampler(builder.sampler, plan, builder.targets.thresholds, solver)
        self._seen, self._excluded = Seen(), Seen()
        if request.excluded is not None:
            self._excluded.add(np.unique(builder.identity.cases(request.excluded)))
        self._cases: list[Keys] = []
        self._shown = np.zeros(len(builder.targets.all), np.int64)
        self._totals = VerdictCounts.of(self._block_sampler.verdicts)
        self._out_of_block = 0
        self._spare_block = 0

    def parts(self) -> list[Part]:
        pairs = [self._pairs()] if self._policy.header.missing else []
        size, small = self._block_sampler.plan.block_size, self._count <= SMALL
        period = self._block_sampler.verdicts.period(
            SMALL
        )  # the first items' schedule repeats, so it must be even
        first = self._count if small else min(self._count, max(1, SMALL // period) * period)
        schedule = self._block_sampler.verdicts.schedule(first, self._seed)
        dedup = Deduplicator(self._builder.identity, self._seen, self._excluded)
        slots = self._block_sampler.slots(schedule, np.arange(first) // size, self._seed, "items")
        Cover(
            self._builder.sampler, self._builder.targets, self._pool, self._block_sampler, dedup, self._seed
        ).run(slots)
        self._spare_block = -(-self._count // size)
        self._complete(slots, dedup, self._totals, "items")
        if self._asked or not slots.filled.any():
            self._refuse_shortage(slots)
        drafts = self._shuffled(slots, "items")
        total = len(drafts.batch) if small else self._count
        prefix = self._policy.header.source.replace(":", "-")
        return [
            Part(self._policy.header.skill, prefix, total, self._tables(drafts, schedule, prefix, total)),
            *pairs,
        ]

    def _complete(self, slots: Slots, dedup: Deduplicator, totals: VerdictCounts, label: str) -> None:
        """Fill the slots, with other verdicts in blocks of their own in place of any that run out."""
        verdicts = self._block_sampler.verdicts
        while not (slots.filled.all() or totals.spent.all()):
            if (~slots.filled & totals.spent[slots.wanted]).any():
                self._replan(slots, dedup, totals, label)
            self._block_sampler.fill(slots, dedup)
            totals.spent[slots.wanted[~slots.filled]] = True
        dedup.close()
        totals.used += verdicts.count(slots.wanted[slots.filled])
        self._out_of_block += slots.out_of_block

    def _replan(self, slots: Slots, dedup: Deduplicator, totals: VerdictCounts, label: str) -> None:
        """With several questions, a verdict that offset one which ran out must give up places too."""
        verdicts, kept = self._block_sampler.verdicts, slots.filled & totals.spent[slots.wanted]
        used = totals.used + verdicts.count(slots.wanted[kept])
        plan = verdicts.schedule(int((~kept).sum()), self._seed, used=used, spent=totals.spent)
        kept |= _ranks(slots.wanted) < verdicts.count(plan)[slots.wanted]
        wanted = plan[_ranks(plan) >= verdicts.count(slots.wanted[kept])[plan]]
        dedup.release(slots.batch.take(~kept & slots.filled))
        size = min(self._block_sampler.plan.block_size, int((~totals.spent).sum()))
        blocks = self._spare_block + np.arange(len(wanted)) // size
        self._spare_block = int(blocks[-1]) + 1
        slots.reassign(np.flatnonzero(~kept), self._block_sampler.slots(wanted, blocks, self._seed, label))

    def _refuse_shortage(self, slots: Slots) -> None:
        verdicts, is_short = self._block_sampler.verdicts, not slots.filled.all()
        if shortage := shortfalls.shortage(self._policy, verdicts, self._totals, is_short=is_short):
            raise JevcError(shortfalls.refusal(self._policy, self._count, shortage))

    def _shuffled(self, slots: Slots, label: str) -> Drafts:
        rows = np.flatnonzero(slots.filled)
        rows = rows[order(self._builder.keys(np.arange(len(rows)), label, "order"))]
        return self._builder.drafts(slots.batch.take(rows), slots.blocks[rows], label)

    def _pairs(self) -> Part:
        header, builder, summary = self._policy.header, self._builder, self.summary
        pairs = Pairs(self._policy, builder.identity, builder.targets.thresholds, builder.oracle, self._seed)
        if not pairs.companion(
            self._block_sampler.finished(self._pool.batch, stream(len(self._pool.batch), self._seed))
        )[0].any():
            # The witnesses hold records at every boundary, so there is little hope elsewhere.
            raise JevcError(shortfalls.too_few_pairs(self._policy, 0))
        schedule = self._block_sampler.verdicts.schedule(header.missing, self._seed)
        slots = self._block_sampler.slots(
            schedule, np.arange(header.missing) // self._block_sampler.plan.block_size, self._seed, "pairs"
        )
        dedup = Deduplicator(builder.identity, self._seen, self._excluded, pairs.companion)
        totals, self._spare_block = VerdictCounts.of(self._block_sampler.verdicts), int(slots.blocks[-1]) + 1
        self._complete(slots, dedup, totals, "pairs")
        complete = self._shuffled(slots, "pairs")
        if len(complete.batch) < header.missing:
            raise JevcError(shortfalls.too_few_pairs(self._policy, len(complete.batch)))
        uneven = shortfalls.imbalance(self._policy, self._block_sampler.verdicts, totals)
        summary.given_up += [f"among the missing-fact pairs, {text}" for text in uneven]
        drafts, variants = pairs.drafts(complete, self._seen, controls=self._request.controls)
        rendered = self._confirmed(builder.render(drafts, small=len(drafts.batch) <= SMALL), SMALL)
        summary.pairs, summary.controls = header.missing, header.missing * self._request.controls
        numbers, kinds = np.divmod(np.arange(len(drafts.batch)), len(variants))
        task, skill = header.source.rpartition(":")[2], f"{header.category}/missing_facts"
        table = with_columns(
            rendered.table,
            id=ids(
                f"missing-{task}",
                numbers,
                header.missing,
                chosen([f"-{variant}" for variant in variants], kinds),
            ),
            skill=repeated(skill, len(kinds)),
            source=encoded(chosen([f"missing:{task}:{variant}" for variant in variants], kinds)),
            variant=encoded(chosen(variants, kinds)),
        )
        return Part(skill, f"missing-{task}", len(table), iter([table]))

    def _tables(self, first: Drafts, schedule: Ints, prefix: str, total: int) -> Iterator[pa.Table]:
        small = total <= SMALL
        self._cases.append(self._builder.identity.cases(first.batch))
        rendered = self._confirmed(
            self._builder.render(first, small=small), total if small else _CONFIRMED_OF_A_LARGE_SET
        )
        yield self._counted(rendered, prefix, total)
        job = bulk.Job(
            secrets.token_hex(8),
            self._policy.source,
            self._request.fixed,
            self._seed,
            self._builder.gaps,
            self._block_sampler.plan,
            schedule,
            bulk.chunk_starts(rendered.table, total, self._block_sampler.plan.block_size, self._policy),
        )
        maker = bulk.ChunkMaker(job, self._builder, self._block_sampler)
        for chunk in bulk.chunks(maker, self._request.workers):
            chunk = self._without_duplicates(chunk, maker)
            self._cases.append(chunk.cases)
            yield self._counted(self._confirmed(chunk.rendered, _CONFIRMED_OF_A_CHUNK), prefix, total)
        self._conclude()

    def _without_duplicates(self, chunk: bulk.Chunk, maker: bulk.ChunkMaker) -> bulk.Chunk:
        """The earlier row wins. The later one's whole block is drawn again, here, against all before it."""
        slots = chunk.slots
        spoilt = (
            self._seen.holds(chunk.items)
            | repeats(chunk.items)
            | self._excluded.holds(chunk.cases)
            | ~slots.filled
        )
        slots.filled = ~np.isin(slots.blocks, slots.blocks[spoilt]) if spoilt.any() else ~spoilt
        self._seen.add(chunk.items[slots.filled])
        self._complete(
            slots, Deduplicator(self._builder.identity, self._seen, self._excluded), self._totals, "items"
        )
        self._refuse_shortage(slots)
        return maker.finish(slots) if spoilt.any() else chunk

    def _confirmed(self, rendered: Rendered, count: int) -> Rendered:
        self.summary.confirmed = (self.summary.confirmed or 0) + self._builder.confirm(rendered, count)
        return rendered

    def _counted(self, rendered: Rendered, prefix: str, total: int) -> pa.Table:
        summary, targets = self.summary, self._builder.targets
        summary.count_answers(self._policy, rendered.gold)
        short = [
            n
            for n, target in enumerate(targets.all)
            if self._shown[n] < target.need and not self._pool.impossible[n]
        ]
        self._shown[short] += targets.hits(rendered.drafts.batch, short).sum(axis=1)
        numbers = summary.items + np.arange(len(rendered.table))
        summary.items += len(numbers)
        return with_columns(rendered.table, id=ids(prefix, numbers, total))

    def _conclude(self) -> None:
        summary, cases = self.summary, np.concatenate(self._cases)
        self._cases.clear()
        cases.sort()
        summary.cases = 1 + int(np.count_nonzero(cases[1:] != cases[:-1]))
        summary.boundaries, summary.misreadings = shortfalls.coverage(
            self._policy, self._builder.targets, self._shown, self._pool
        )
        summary.given_up += shortfalls.imbalance(self._policy, self._block_sampler.verdicts, self._totals)
        if self._block_sampler.plan.block_size < self._block_sampler.verdicts.block_size:
            summary.given_up.append(
                "no draw of the params was found that gives every answer, "
                "so the rule's text alone hints at the answer"
            )
        elif self._out_of_block:
            summary.given_up.append(
                f"{self._out_of_block:,} items have params of their own and not their block's"
            )


def _ranks(values: Ints) -> Ints:
    """For each value, how often it has stood before."""
    places, ranks = np.argsort(values, kind="stable"), np.empty_like(values)
    ranks[places] = np.arange(len(values)) - np.searchsorted(values[places], values[places])
    return ranks
