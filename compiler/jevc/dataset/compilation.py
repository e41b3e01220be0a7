"""One policy to its rows: the steps, in order."""

import secrets
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa

from jevc.cases.search.balance import Stock
from jevc.cases.search.cover import Cover
from jevc.cases.search.dedup import Ledger
from jevc.cases.search.explore import Explorer
from jevc.cases.search.filling import Filler, Sheet, rehearse
from jevc.cases.search.pairs import Pairs
from jevc.cases.search.proposals import gather
from jevc.cases.search.seen import Seen, repeats
from jevc.chance import Ints, Keys, order, stream
from jevc.dataset import bulk, shortfalls
from jevc.dataset.render.rows import Drafts, ids, with_columns
from jevc.dataset.render.strings import chosen, encoded, repeated
from jevc.dataset.row_builder import Rendered, Workshop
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
        self._shop = shop = Workshop(policy, request.fixed, request.seed)
        solver = Solver(policy, fixed=request.fixed, pinned=True)
        if not solver.possible(goals.TRUE):
            raise JevcError(
                f"{policy.source.name}: no record meets the assumptions under the params that were set"
            )
        self._pool = Explorer(
            shop.sampler, shop.identity, shop.targets, solver, self._seed, min(self._count, SMALL)
        ).run()
        check_visibility(shop, self._pool.batch)
        recipe = rehearse(
            shop.sampler,
            gather(shop.sampler, self._pool.batch, self._seed),
            shop.targets.thresholds,
            solver,
            self._seed,
        )
        self._filler = Filler(shop.sampler, recipe, shop.targets.thresholds, solver)
        self._seen, self._excluded = Seen(), Seen()
        if request.excluded is not None:
            self._excluded.add(np.unique(shop.identity.cases(request.excluded)))
        self._cases: list[Keys] = []
        self._shown = np.zeros(len(shop.targets.all), np.int64)
        self._stock = Stock.of(self._filler.verdicts)
        self._strays = 0
        self._spare_block = 0

    def parts(self) -> list[Part]:
        pairs = [self._pairs()] if self._policy.header.missing else []
        size, small = self._filler.recipe.block_size, self._count <= SMALL
        period = self._filler.verdicts.period(SMALL)  # the first items' schedule repeats, so it must be even
        first = self._count if small else min(self._count, max(1, SMALL // period) * period)
        schedule = self._filler.verdicts.schedule(first, self._seed)
        ledger = Ledger(self._shop.identity, self._seen, self._excluded)
        sheet = self._filler.sheet(schedule, np.arange(first) // size, self._seed, "items")
        Cover(self._shop.sampler, self._shop.targets, self._pool, self._filler, ledger, self._seed).run(sheet)
        self._spare_block = -(-self._count // size)
        self._complete(sheet, ledger, self._stock, "items")
        if self._asked or not sheet.filled.any():
            self._refuse_shortage(sheet)
        drafts = self._shuffled(sheet, "items")
        total = len(drafts.batch) if small else self._count
        prefix = self._policy.header.source.replace(":", "-")
        return [
            Part(self._policy.header.skill, prefix, total, self._tables(drafts, schedule, prefix, total)),
            *pairs,
        ]

    def _complete(self, sheet: Sheet, ledger: Ledger, stock: Stock, label: str) -> None:
        """Fill the sheet, with other verdicts in blocks of their own in place of any that run out."""
        verdicts = self._filler.verdicts
        while not (sheet.filled.all() or stock.spent.all()):
            if (~sheet.filled & stock.spent[sheet.wanted]).any():
                self._replan(sheet, ledger, stock, label)
            self._filler.fill(sheet, ledger)
            stock.spent[sheet.wanted[~sheet.filled]] = True
        ledger.close()
        stock.used += verdicts.count(sheet.wanted[sheet.filled])
        self._strays += sheet.strays

    def _replan(self, sheet: Sheet, ledger: Ledger, stock: Stock, label: str) -> None:
        """With several questions, a verdict that offset one which ran out must give up places too."""
        verdicts, kept = self._filler.verdicts, sheet.filled & stock.spent[sheet.wanted]
        used = stock.used + verdicts.count(sheet.wanted[kept])
        plan = verdicts.schedule(int((~kept).sum()), self._seed, used=used, spent=stock.spent)
        kept |= _ranks(sheet.wanted) < verdicts.count(plan)[sheet.wanted]
        wanted = plan[_ranks(plan) >= verdicts.count(sheet.wanted[kept])[plan]]
        ledger.release(sheet.batch.take(~kept & sheet.filled))
        size = min(self._filler.recipe.block_size, int((~stock.spent).sum()))
        blocks = self._spare_block + np.arange(len(wanted)) // size
        self._spare_block = int(blocks[-1]) + 1
        sheet.reassign(np.flatnonzero(~kept), self._filler.sheet(wanted, blocks, self._seed, label))

    def _refuse_shortage(self, sheet: Sheet) -> None:
        verdicts, is_short = self._filler.verdicts, not sheet.filled.all()
        if shortage := shortfalls.shortage(self._policy, verdicts, self._stock, is_short=is_short):
            raise JevcError(shortfalls.refusal(self._policy, self._count, shortage))

    def _shuffled(self, sheet: Sheet, label: str) -> Drafts:
        rows = np.flatnonzero(sheet.filled)
        rows = rows[order(self._shop.keys(np.arange(len(rows)), label, "order"))]
        return self._shop.drafts(sheet.batch.take(rows), sheet.blocks[rows], label)

    def _pairs(self) -> Part:
        header, shop, summary = self._policy.header, self._shop, self.summary
        pairs = Pairs(self._policy, shop.identity, shop.targets.thresholds, shop.oracle, self._seed)
        if not pairs.companion(
            self._filler.finished(self._pool.batch, stream(len(self._pool.batch), self._seed))
        )[0].any():
            # The witnesses hold records at every boundary, so there is little hope elsewhere.
            raise JevcError(shortfalls.too_few_pairs(self._policy, 0))
        schedule = self._filler.verdicts.schedule(header.missing, self._seed)
        sheet = self._filler.sheet(
            schedule, np.arange(header.missing) // self._filler.recipe.block_size, self._seed, "pairs"
        )
        ledger = Ledger(shop.identity, self._seen, self._excluded, pairs.companion)
        stock, self._spare_block = Stock.of(self._filler.verdicts), int(sheet.blocks[-1]) + 1
        self._complete(sheet, ledger, stock, "pairs")
        complete = self._shuffled(sheet, "pairs")
        if len(complete.batch) < header.missing:
            raise JevcError(shortfalls.too_few_pairs(self._policy, len(complete.batch)))
        uneven = shortfalls.imbalance(self._policy, self._filler.verdicts, stock)
        summary.given_up += [f"among the missing-fact pairs, {text}" for text in uneven]
        drafts, variants = pairs.drafts(complete, self._seen, controls=self._request.controls)
        rendered = self._confirmed(shop.render(drafts, small=len(drafts.batch) <= SMALL), SMALL)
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
        self._cases.append(self._shop.identity.cases(first.batch))
        rendered = self._confirmed(
            self._shop.render(first, small=small), total if small else _CONFIRMED_OF_A_LARGE_SET
        )
        yield self._counted(rendered, prefix, total)
        job = bulk.Job(
            secrets.token_hex(8),
            self._policy.source,
            self._request.fixed,
            self._seed,
            self._shop.gaps,
            self._filler.recipe,
            schedule,
            bulk.chunk_starts(rendered.table, total, self._filler.recipe.block_size, self._policy),
        )
        maker = bulk.ChunkMaker(job, self._shop, self._filler)
        for chunk in bulk.chunks(maker, self._request.workers):
            chunk = self._without_duplicates(chunk, maker)
            self._cases.append(chunk.cases)
            yield self._counted(self._confirmed(chunk.rendered, _CONFIRMED_OF_A_CHUNK), prefix, total)
        self._conclude()

    def _without_duplicates(self, chunk: bulk.Chunk, maker: bulk.ChunkMaker) -> bulk.Chunk:
        """The earlier row wins. The later one's whole block is drawn again, here, against all before it."""
        sheet = chunk.sheet
        spoilt = (
            self._seen.holds(chunk.items)
            | repeats(chunk.items)
            | self._excluded.holds(chunk.cases)
            | ~sheet.filled
        )
        sheet.filled = ~np.isin(sheet.blocks, sheet.blocks[spoilt]) if spoilt.any() else ~spoilt
        self._seen.add(chunk.items[sheet.filled])
        self._complete(sheet, Ledger(self._shop.identity, self._seen, self._excluded), self._stock, "items")
        self._refuse_shortage(sheet)
        return maker.finish(sheet) if spoilt.any() else chunk

    def _confirmed(self, rendered: Rendered, count: int) -> Rendered:
        self.summary.confirmed = (self.summary.confirmed or 0) + self._shop.confirm(rendered, count)
        return rendered

    def _counted(self, rendered: Rendered, prefix: str, total: int) -> pa.Table:
        summary, targets = self.summary, self._shop.targets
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
            self._policy, self._shop.targets, self._shown, self._pool
        )
        summary.given_up += shortfalls.imbalance(self._policy, self._filler.verdicts, self._stock)
        if self._filler.recipe.block_size < self._filler.verdicts.block_size:
            summary.given_up.append(
                "no draw of the params was found that gives every answer, "
                "so the rule's text alone hints at the answer"
            )
        elif self._strays:
            summary.given_up.append(f"{self._strays:,} items have params of their own and not their block's")


def _ranks(values: Ints) -> Ints:
    """For each value, how often it has stood before."""
    places, ranks = np.argsort(values, kind="stable"), np.empty_like(values)
    ranks[places] = np.arange(len(values)) - np.searchsorted(values[places], values[places])
    return ranks
