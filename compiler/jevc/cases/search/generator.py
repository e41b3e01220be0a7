"""Generates a policy's cases: balanced, all different, and covering its boundaries and misreadings."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

import numpy as np

from jevc import stages
from jevc.cases.case import Cases, cases_of
from jevc.cases.identity import Identity
from jevc.cases.search import shortfalls
from jevc.cases.search.balance import StratumCounts
from jevc.cases.search.chunks import Chunk, ChunkSampler, Draft
from jevc.cases.search.cover import Cover
from jevc.cases.search.dedup import Deduplicator, Twin
from jevc.cases.search.explore import Explorer
from jevc.cases.search.filling import BlockSampler, Slots, run_pilot
from jevc.cases.search.pairs import Pairs
from jevc.cases.search.pool import Pool
from jevc.cases.search.proposals import gather
from jevc.cases.search.sampler import Sampler
from jevc.cases.search.targets import Targets
from jevc.cases.shortage import Shortage
from jevc.chance import Ints, keys_for, order, stream
from jevc.ir.amounts import amount_questions
from jevc.ir.header import DEFAULT_ITEMS
from jevc.ir.nodes import TRUE
from jevc.ir.policy import Policy
from jevc.seen import Seen
from jevc.semantics.batch import Batch
from jevc.semantics.solver import Solver

SMALL = 2_000  # a set up to this size is planned item by item
# An option that a misreading gives can point at the gold, so such options must be rare in a set of amounts.
_ITEMS_PER_MISREADING, _MOST_FOR_AMOUNTS = 25, 1_000
MOST_RESERVED = 20_000_000  # hashes of items; room for more is taken only once they come


class Generator:
    """Ask for the pairs, then for the first items, and then offer it the chunks of a large set in order."""

    def __init__(
        self,
        identity: Identity,
        targets: Targets,
        *,
        items: int | None,
        seed: int,
        fixed: Mapping[str, int],
        excluded: Batch | None,
    ) -> None:
        self._policy = policy = identity.policy
        self._identity, self.targets, self._seed = identity, targets, seed
        self._asked = items or policy.header.items
        self.count = self._asked or _default_count(policy, targets)
        self.sampler, solver = Sampler(policy, fixed), Solver(policy, fixed=fixed, pinned=True)
        if not solver.possible(TRUE):
            raise Shortage(
                policy.source.name, "no record meets the assumptions under the params that were set"
            )
        self.pool = Pool(self.sampler, identity, targets, min(self.count, SMALL))
        Explorer(self.pool, solver, seed).run()
        population = gather(self.sampler, self.pool.batch, seed)
        plan = run_pilot(self.sampler, population, targets.thresholds, solver, seed)
        self._block_sampler = BlockSampler(self.sampler, plan, targets.thresholds, solver)
        self._strata, self._block_size = population.strata, plan.block_size
        period = self._strata.period(SMALL)  # the first items' schedule repeats, so it must be even
        first = self.count if self.count <= SMALL else min(self.count, max(1, SMALL // period) * period)
        self.chunks = ChunkSampler(self._block_sampler, identity, self._strata.schedule(first, seed), seed)
        self._seen, self._excluded = Seen(), Seen()
        if excluded is not None:
            self._excluded.add(identity.cases(excluded))
        self._shown = np.zeros(len(targets.all), np.int64)
        self._totals = StratumCounts.of(self._strata)
        self._uneven_pairs: list[str] = []
        self._out_of_block = self._spare_block = 0

    def pairs(self, *, controls: bool) -> Cases:
        stages.begin("the missing pairs")
        policy, witnesses = self._policy, self.pool.batch
        pairs = Pairs(self._identity, self.targets.thresholds, self._seed)
        finished = self._block_sampler.finished(witnesses, stream(len(witnesses), self._seed))
        if not pairs.twin(finished)[0].any():
            # The witnesses hold records at every boundary, so there is little hope elsewhere.
            raise shortfalls.too_few_pairs(policy, 0)
        slots = self._slots(self._strata.schedule(policy.header.missing, self._seed), "pairs", pairs.twin)
        totals, self._spare_block = StratumCounts.of(self._strata), int(slots.blocks[-1]) + 1
        self._complete(slots, totals, "pairs")
        if not slots.filled.all():
            raise shortfalls.too_few_pairs(policy, int(slots.filled.sum()))
        self._uneven_pairs = shortfalls.imbalance(policy, self._strata, totals)
        return pairs.cases(self._shuffled(slots, "pairs"), self._seen, controls=controls)

    def first_items(self) -> Cases:
        """All of a small set. If nobody asked for a count, `count` falls to what there is."""
        stages.begin("the choice of items")
        slots = self._slots(self.chunks.schedule, "items")
        Cover(self.pool, self._block_sampler, slots, self._seed).run(slots)
        self._spare_block = -(-self.count // self._block_size)
        self._complete(slots, self._totals, "items")
        if self._asked or not slots.filled.any():
            self._refuse_shortage(slots)
        if self.count <= SMALL:
            self.count = int(slots.filled.sum())
        cases = self._shuffled(slots, "items")
        self._count_shown(cases.batch)
        return cases

    def more(self, count: int, *labels: object) -> Batch:
        """About so many further records, balanced like the first. They may repeat any other."""
        wanted, blocks = np.resize(self.chunks.schedule, count), np.arange(count) // self._block_size
        slots = self._block_sampler.slots(wanted, blocks, self._seed, *labels)
        self._block_sampler.fill(slots)
        return slots.batch.take(slots.filled)

    def without_duplicates(self, drafts: Iterable[Draft]) -> Iterator[Chunk]:
        # Only now, as other specs may come first. Meanwhile, any workers draw the first drafts.
        self._seen.reserve(min(self.count, MOST_RESERVED))
        return map(self._chunk, drafts)

    def _chunk(self, draft: Draft) -> Chunk:
        """The earlier row wins. The later one's whole block is drawn again, here, against all before it."""
        slots = draft.slots
        is_repeated = self._seen.add(draft.items, draft.repeats)
        is_spoilt = ~slots.filled | is_repeated
        if self._excluded:
            is_spoilt |= self._excluded.holds(self._identity.cases(slots.batch))
        slots.filled = ~np.isin(slots.blocks, slots.blocks[is_spoilt])
        self._seen.remove(draft.items[~slots.filled & ~is_repeated])
        slots.dedup = Deduplicator(self._identity, self._seen, self._excluded)
        self._complete(slots, self._totals, "items")
        self._refuse_shortage(slots)
        self._count_shown(slots.batch)
        return Chunk(slots.batch, slots.blocks)

    def coverage(self, exposures: Ints | None) -> tuple[shortfalls.Coverage, shortfalls.Coverage]:
        """Of the boundaries and of the misreadings, by the items so far.

        `exposures` counts the rows that offer each misreading's answer, where not every row does.
        """
        shown = self._shown.copy()
        if exposures is not None:
            shown[[target.misreading is not None for target in self.targets.all]] = exposures
        return shortfalls.coverage(self.pool, shown)

    def given_up(self) -> list[str]:
        given_up = [f"among the missing-fact pairs, {text}" for text in self._uneven_pairs]
        given_up += shortfalls.imbalance(self._policy, self._strata, self._totals)
        if self._block_size < self._strata.block_size:
            given_up.append(
                "no draw of the params was found that gives every answer, "
                "so the rule's text alone hints at the answer"
            )
        elif self._out_of_block:
            given_up.append(f"{self._out_of_block:,} items have params of their own and not their block's")
        return given_up

    def _slots(self, wanted: Ints, label: str, twin: Twin | None = None) -> Slots:
        blocks = np.arange(len(wanted)) // self._block_size
        slots = self._block_sampler.slots(wanted, blocks, self._seed, label)
        return replace(slots, dedup=Deduplicator(self._identity, self._seen, self._excluded, twin))

    def _complete(self, slots: Slots, totals: StratumCounts, label: str) -> None:
        """Fill the slots, with other strata in blocks of their own in place of any that run out."""
        while not (slots.filled.all() or totals.spent.all()):
            if (~slots.filled & totals.spent[slots.wanted]).any():
                self._replan(slots, totals, label)
            self._block_sampler.fill(slots)
            totals.spent[slots.wanted[~slots.filled]] = True
        assert slots.dedup
        slots.dedup.close()
        totals.used += self._strata.count(slots.wanted[slots.filled])
        self._out_of_block += slots.out_of_block

    def _replan(self, slots: Slots, totals: StratumCounts, label: str) -> None:
        """With several questions, a stratum that offset one which ran out must give up places too."""
        strata, kept = self._strata, slots.filled & totals.spent[slots.wanted]
        used = totals.used + strata.count(slots.wanted[kept])
        plan = strata.schedule(int((~kept).sum()), self._seed, used=used, spent=totals.spent)
        kept |= _ranks(slots.wanted) < strata.count(plan)[slots.wanted]
        wanted = plan[_ranks(plan) >= strata.count(slots.wanted[kept])[plan]]
        slots.empty(np.flatnonzero(~kept))
        size = min(self._block_size, int((~totals.spent).sum()))
        blocks = self._spare_block + np.arange(len(wanted)) // size
        self._spare_block = int(blocks[-1]) + 1
        slots.reassign(np.flatnonzero(~kept), self._block_sampler.slots(wanted, blocks, self._seed, label))

    def _refuse_shortage(self, slots: Slots) -> None:
        is_short = not slots.filled.all()
        if shortage := shortfalls.shortage(self._policy, self._strata, self._totals, is_short=is_short):
            raise shortfalls.too_few_items(self._policy, self.count, shortage)

    def _shuffled(self, slots: Slots, label: str) -> Cases:
        rows = np.flatnonzero(slots.filled)
        rows = rows[order(keys_for(np.arange(len(rows)), self._seed, label, "order"))]
        return cases_of(self._identity, slots.batch.take(rows), slots.blocks[rows], self._seed, label)

    def _count_shown(self, batch: Batch) -> None:
        needs = np.array([target.need for target in self.targets.all])
        short = np.flatnonzero((self._shown < needs) & ~self.pool.impossible)
        if len(short):
            self._shown[short] += self.targets.hits(batch.widened(), short.tolist()).sum(axis=1)


def _ranks(values: Ints) -> Ints:
    """For each value, how often it has stood before."""
    places, ranks = np.argsort(values, kind="stable"), np.empty_like(values)
    ranks[places] = np.arange(len(values)) - np.searchsorted(values[places], values[places])
    return ranks


def _default_count(policy: Policy, targets: Targets) -> int:
    room = _ITEMS_PER_MISREADING * len(targets.misreadings) if amount_questions(policy) else 0
    return max(DEFAULT_ITEMS, min(-(-room // 200) * 200, _MOST_FOR_AMOUNTS))
