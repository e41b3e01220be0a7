"""Finds a record for each place in a block: the same params throughout, and the stratum that is due."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import numpy as np

from jevc.cases.search import moves
from jevc.cases.search.dedup import Deduplicator
from jevc.cases.search.listing import Listing, cores_of
from jevc.cases.search.proposals import Population, Proposals
from jevc.cases.search.sampler import Sampler
from jevc.chance import Dice, Ints, Keys, Mask, absorb, below, fork, keys_for
from jevc.distinct import runs
from jevc.semantics.batch import Batch, batch_of, blank, joined
from jevc.semantics.evaluate import Evaluator, admissible
from jevc.semantics.solver import Point, Solver

_TRIES = (1, 1, 2, 3, 4, 8, 8, 16, 32, 64, 64, 64)  # candidates for each open place, round by round
_NEAR_FROM = 5  # from this round on, every other one mutates whole records of the population
_FEWEST_CANDIDATES = 1_024
_TELLING = 256  # places: an attempt that fills none of so many is not worth repeating
_MOST_AVOIDED = 3_000
_IDLE_BATCHES = 16  # of a sample, in a row without a new record, before a stratum has run out


@dataclass
class Slots:
    """Places for items, in blocks, as they are being filled."""

    wanted: Ints  # each place's stratum
    blocks: Ints  # each place's block
    keys: Keys  # its block's
    batch: Batch
    filled: Mask
    dedup: Deduplicator | None = None  # without one, a record may repeat another
    out_of_block: int = 0  # places that could not keep their block's params

    def put(self, places: Ints, batch: Batch) -> None:
        self.batch.put(places, batch)
        self.filled[places] = True

    def empty(self, places: Ints) -> None:
        if self.dedup and len(held := places[self.filled[places]]):
            self.dedup.release(self.batch.take(held))
        self.filled[places] = False

    def reassign(self, places: Ints, other: "Slots") -> None:
        """Give these places the strata and blocks of other slots."""
        self.wanted[places], self.blocks[places], self.keys[places] = other.wanted, other.blocks, other.keys

    def places(self, blocks: Ints | Sequence[int]) -> Ints:
        return np.flatnonzero(np.isin(self.blocks, blocks))


@dataclass(frozen=True)
class SamplingPlan:
    """What is learnt of a policy before its blocks are filled."""

    population: Population
    block_size: int
    proven: Batch | None = None  # params under which a whole block has been filled
    is_hard: bool = False  # the sampler alone does not fill a block


class _Hits(NamedTuple):
    """Candidates that have the stratum which their place wants."""

    places: Ints
    facts: Batch  # the params are their place's
    keys: Keys


class BlockSampler:
    def __init__(
        self,
        sampler: Sampler,
        plan: SamplingPlan,
        thresholds: Sequence[moves.Threshold],
        solver: Solver | None = None,
    ) -> None:
        self.plan = plan
        self.strata = plan.population.strata
        self._sampler = sampler
        self._policy = sampler.policy
        self._thresholds = thresholds
        self._proposals = Proposals(sampler, plan.population)
        self._known_solver = solver
        self._cores: dict[int, Batch | None] = {}

    @cached_property
    def _solver(self) -> Solver:
        return self._known_solver or Solver(self._policy, fixed=self._sampler.fixed, pinned=True)

    def slots(self, wanted: Ints, blocks: Ints, *labels: object) -> Slots:
        batch = blank(len(wanted), self._policy.variables)
        return Slots(wanted.copy(), blocks, keys_for(blocks, *labels), batch, np.zeros(len(wanted), bool))

    def finished(self, batch: Batch, keys: Keys) -> Batch:
        return self._sampler.finished(batch, keys, self.plan.population.batch)

    def fill(self, slots: Slots, first_draw: Keys | None = None) -> None:
        """Fill the open blocks. A place stays open only when its stratum has run out.

        `first_draw` gives each place the key of the params to try first.
        """
        plan, varies = self.plan, self._sampler.varies
        # Fresh params first, then proven ones, and then the population's, which meet any assumption.
        sources = [(None, range(8)), (plan.proven, range(8, 10)), (plan.population.batch, range(10, 14))]
        for known, attempts in sources if varies else [(None, range(1))]:
            for attempt in attempts:
                places = np.flatnonzero(~slots.filled)
                if not len(places):
                    return
                if attempt or first_draw is None:
                    keys = fork(slots.keys.take(places), "attempt", attempt)
                else:
                    keys = first_draw.take(places)
                if known is None:
                    starts, lengths = runs(len(keys), [keys])
                    params = (
                        self._sampler.params(keys[starts]).narrowed(self._policy.params).repeated(lengths)
                    )
                else:
                    params = known.only(self._policy.params).take(below(keys, len(known)))
                self.fill_under(slots, places, params, attempt, whole=varies)
                if len(places) >= _TELLING and not slots.filled[places].any():
                    break
        for stratum in np.unique(slots.wanted[~slots.filled]).tolist():
            places = np.flatnonzero(~slots.filled & (slots.wanted == stratum))
            self._fill_anyhow(slots, places, stratum)
            slots.out_of_block += int(slots.filled[places].sum()) * (varies and plan.block_size > 1)

    def fill_under(self, slots: Slots, places: Ints, params: Batch, label: object, *, whole: bool) -> None:
        """Fill open places under these params. With `whole`, one that fails empties its block."""
        slots.batch.put(places, params)
        if slots.dedup:
            self._sample_new(slots, places, label, slots.dedup)
        else:
            self._sample(slots, places, label)
        failed: set[int] = set()
        for place in places[~slots.filled[places]].tolist() if self.plan.is_hard and whole else ():
            at = slots.batch.only(self._policy.params).point(place)
            if slots.blocks[place] not in failed and not self._solve(slots, place, [], at, label):
                failed.add(slots.blocks[place])
        if whole and not slots.filled[places].all():
            slots.empty(slots.places(slots.blocks[places[~slots.filled[places]]]))

    def _sample(self, slots: Slots, places: Ints, label: object) -> None:
        """Each place takes its first hit."""
        found = []
        for hits in self._rounds(slots, places, label):
            slots.filled[hits.places] = True
            found.append(hits)
        # It costs least to finish all at once, but tied facts take their donors by what a round reads.
        if found and not self._sampler.tied:
            found = [_in_order(found, len(slots.filled))]
        for hits in found:
            slots.put(
                hits.places, self.finished(self._records(slots, hits), hits.keys).only(self._policy.facts)
            )

    def _records(self, slots: Slots, hits: _Hits) -> Batch:
        return slots.batch.only(self._policy.params).take_narrow(hits.places).with_columns(hits.facts.columns)

    def _sample_new(self, slots: Slots, places: Ints, label: object, dedup: Deduplicator) -> None:
        """Each place takes the first of its hits that is new."""
        wants_new_cases = True
        for round_, hits in enumerate(self._rounds(slots, places, label)):
            if len(hits.places):
                found = self.finished(self._records(slots, hits).widened(), hits.keys)
                offer, claimed = dedup.offer(found), []
                for row, place in enumerate(hits.places.tolist()):
                    if not slots.filled[place] and dedup.claim(offer, row, new_case=wants_new_cases):
                        slots.filled[place] = True
                        claimed.append(row)
                slots.put(hits.places[claimed], found.take(np.array(claimed, np.int64)))
                wants_new_cases &= round_ < _NEAR_FROM or bool(claimed)
            wants_new_cases &= round_ < len(_TRIES) - 3

    def _rounds(self, slots: Slots, places: Ints, label: object) -> Iterator[_Hits]:
        """Round by round, for the places that are still open."""
        policy, dedup = self._policy, slots.dedup
        for round_, least in enumerate(_TRIES):
            places = places.compress(~slots.filled.take(places))
            if not len(places):
                return
            tries = max(least, min(128, _FEWEST_CANDIDATES // len(places)))
            owners, keys = _candidates(places, fork(slots.keys.take(places), label, round_), tries)
            batch, wanted = slots.batch.only(policy.params).take_narrow(owners), slots.wanted.take(owners)
            batch = self._proposed(batch, wanted, keys, round_, near_thresholds=dedup is None)
            is_hit = admissible(policy, batch) & self.strata.met(Evaluator(policy, batch), wanted)
            rows = np.flatnonzero(is_hit)
            # Deduplication may refuse some, so it is offered several for each place.
            most = 1 if dedup is None else 3 if round_ < 3 else 12
            if tries > most:
                found = owners.take(rows)
                rows = np.append(rows[:most], rows[most:].compress(found[most:] != found[:-most]))
            yield _Hits(
                owners.take(rows), batch.only(self._sampler.active).take_narrow(rows), keys.take(rows)
            )

    def _proposed(
        self, params: Batch, wanted: Ints, keys: Keys, round_: int, *, near_thresholds: bool
    ) -> Batch:
        is_near = round_ >= _NEAR_FROM and round_ % 2 == 1
        batch = params.with_columns(
            (self._proposals.near if is_near else self._proposals.likely)(wanted, keys)
        )
        if self._thresholds and (is_near or (near_thresholds and round_ == 0)):
            which = below(fork(keys, "threshold"), 3 * len(self._thresholds)) - 2 * len(self._thresholds)
            batch = moves.nudged(self._policy, batch, self._thresholds, which, keys)
        return batch

    def _fill_anyhow(self, slots: Slots, places: Ints, stratum: int) -> None:
        """Each place under any params at all."""
        waiting, dedup = places, slots.dedup
        # The solver is slow and may give up, so the sampler goes on while it fills a fair share.
        while len(waiting):
            tried, label = waiting, ("stray", len(waiting))
            keys = absorb(fork(slots.keys[tried], label), tried)
            params = self.plan.population.some(slots.wanted[tried], keys).only(self._policy.params)
            self.fill_under(slots, tried, params, label, whole=False)
            waiting = tried[~slots.filled[tried]]
            if 4 * len(waiting) > 3 * len(tried):
                break
        if dedup and len(waiting) and (cores := self._cores_of(stratum)) is not None:
            self._fill_from_list(slots, waiting, cores, dedup)
        elif not (dedup and dedup.twin):  # the solver cannot aim at what a twin needs
            avoid: list[Point] = []
            for place in waiting.tolist():
                if not self._solve(slots, place, avoid, {}, "anyhow"):
                    return

    def _solve(self, slots: Slots, place: int, avoid: list[Point], at: Point, label: object) -> bool:
        dedup, goal = slots.dedup, self.strata.goal(self._policy, slots.wanted[place])
        while len(avoid) < (_MOST_AVOIDED if not at else 16):
            point = self._solver.find(
                goal, Dice(slots.keys[place], place, label, len(avoid)), at=at, avoid=avoid
            )
            if point is None:
                return False
            found = batch_of([point], self._policy.variables)
            if dedup:
                is_excluded = dedup.excluded.holds(dedup.identity.cases(found))[0]
                avoid.append(
                    (dedup.identity.case_point if is_excluded else dedup.identity.item_point)(found, 0)
                )
            if not dedup or dedup.claim(dedup.offer(found), 0, new_case=False):
                slots.put(np.array([place]), found)
                return True
        return False

    def _cores_of(self, stratum: int) -> Batch | None:
        if stratum not in self._cores:
            self._cores[stratum] = cores_of(stratum, self.strata, self._sampler, self._solver)
        return self._cores[stratum]

    def _fill_from_list(self, slots: Slots, waiting: Ints, cores: Batch, dedup: Deduplicator) -> None:
        listing = Listing(self._sampler, cores.take(~dedup.excluded.holds(dedup.identity.cases(cores))))
        patience, idle = 2 if dedup.twin else None if listing.is_complete else _IDLE_BATCHES, 0
        for batch in listing.batches(slots.keys[waiting[0]], waiting[0]):
            offer, claimed = dedup.offer(batch), np.zeros(len(batch), bool)
            usable = np.flatnonzero(offer.usable).tolist()
            free = (row for row in usable if dedup.claim(offer, row, new_case=False))
            claimed[list(islice(free, len(waiting)))] = True
            places, waiting = np.split(waiting, [claimed.sum()])
            slots.put(places, batch.take(claimed))
            idle = 0 if claimed.any() else idle + 1
            if not len(waiting) or idle == patience:
                return


def _in_order(rounds: Sequence[_Hits], size: int) -> _Hits:
    """All hits, sorted by place. A place has at most one, so they mostly reach the slots by a plain copy."""
    places, facts, keys = zip(*rounds, strict=True)
    row_of, unordered = np.full(size, -1), np.concatenate(places)
    row_of[unordered] = np.arange(len(unordered))
    rows = row_of.take(ordered := np.flatnonzero(row_of >= 0))
    return _Hits(ordered, joined(facts).take_narrow(rows), np.concatenate(keys).take(rows))


def _candidates(places: Ints, keys: Keys, tries: int) -> tuple[Ints, Keys]:
    """So many for each place: whose each one is, and a key of its own."""
    if tries == 1:
        return places, absorb(keys, places)
    rows = np.arange(len(places) * tries)
    owners = places.take(which := rows // tries)
    return owners, absorb(keys.take(which), (owners - which) * tries + rows)


def run_pilot(
    sampler: Sampler, population: Population, thresholds: Sequence[moves.Threshold], solver: Solver, seed: int
) -> SamplingPlan:
    """Try some blocks, to learn whether one draw of the params can give every answer, and how."""
    size = population.strata.block_size
    if not sampler.varies:
        return SamplingPlan(population, size)
    trials = max(4, min(24, 400 // size))
    wanted = np.tile(population.strata.schedule(size, seed), trials)
    places = np.arange(len(wanted))
    for is_hard in (False, True):
        plan = SamplingPlan(population, size, is_hard=is_hard)
        block_sampler = BlockSampler(sampler, plan, thresholds, solver)
        for label in ("fresh", "exemplars"):
            slots = block_sampler.slots(wanted, places // size, seed, "rehearsal", label)
            params = (
                sampler.params(slots.keys)
                if label == "fresh"
                else population.some(below(slots.keys, len(population.strata)), fork(slots.keys, label))
            )
            block_sampler.fill_under(slots, places, params.only(sampler.policy.params), label, whole=True)
            if slots.filled.any():
                proven = slots.batch.only(sampler.policy.params).take(slots.filled)
                return replace(plan, proven=proven)
    return SamplingPlan(population, 1)
