"""Finds a record for each place in a block: the same params throughout, and the verdict that is due."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np

from jevc.cases.search import moves
from jevc.cases.search.dedup import Ledger
from jevc.cases.search.listing import Listing, cores_of
from jevc.cases.search.proposals import Exemplars, Proposals
from jevc.cases.search.sampler import Sampler
from jevc.chance import Dice, Ints, Keys, Mask, absorb, below, fork, stream
from jevc.semantics.batch import Batch, batch_of, blank
from jevc.semantics.evaluate import Evaluator, admissible
from jevc.semantics.solver import Point, Solver

_TRIES = (1, 1, 2, 3, 4, 8, 8, 16, 32, 64, 64, 64)  # candidates for each open place, round by round
_NEAR_FROM = 5  # from this round on, every other one mutates whole exemplars
_FEWEST_CANDIDATES = 1_024
_TELLING = 256  # places: an attempt that fills none of so many is not worth repeating
_MOST_AVOIDED = 3_000
_IDLE_BATCHES = 16  # of a sample, in a row without a new record, before a verdict has run out


@dataclass
class Sheet:
    """Places for items, in blocks, as they are being filled."""

    wanted: Ints  # each place's verdict
    blocks: Ints  # each place's block
    keys: Keys  # its block's
    batch: Batch
    filled: Mask
    strays: int = 0  # places that could not keep their block's params

    def put(self, places: Ints, batch: Batch) -> None:
        self.batch.put(places, batch)
        self.filled[places] = True

    def reassign(self, places: Ints, other: "Sheet") -> None:
        """Open these places anew, with the verdicts and blocks of another sheet."""
        self.filled[places] = False
        self.wanted[places], self.blocks[places], self.keys[places] = other.wanted, other.blocks, other.keys

    def places(self, blocks: Ints | Sequence[int]) -> Ints:
        return np.flatnonzero(np.isin(self.blocks, blocks))


@dataclass(frozen=True)
class Recipe:
    """What is learnt of a policy before its blocks are filled."""

    exemplars: Exemplars
    block_size: int
    proven: Batch | None = None  # params under which a whole block has been filled
    is_hard: bool = False  # the sampler alone does not fill a block


class Filler:
    def __init__(
        self,
        sampler: Sampler,
        recipe: Recipe,
        thresholds: Sequence[moves.Threshold],
        solver: Solver | None = None,
    ) -> None:
        self.recipe = recipe
        self.verdicts = recipe.exemplars.verdicts
        self._sampler = sampler
        self._policy = sampler.policy
        self._thresholds = thresholds
        self._proposals = Proposals(sampler, recipe.exemplars)
        self._known_solver = solver
        self._cores: dict[int, Batch | None] = {}

    @cached_property
    def _solver(self) -> Solver:
        return self._known_solver or Solver(self._policy, fixed=self._sampler.fixed, pinned=True)

    def sheet(self, wanted: Ints, blocks: Ints, *labels: object) -> Sheet:
        keys = absorb(np.repeat(stream(1, *labels), len(blocks)), blocks)
        return Sheet(
            wanted.copy(),
            blocks,
            keys,
            blank(len(wanted), self._policy.variables),
            np.zeros(len(wanted), bool),
        )

    def finished(self, batch: Batch, keys: Keys) -> Batch:
        return self._sampler.finished(batch, keys, self.recipe.exemplars.batch)

    def fill(self, sheet: Sheet, ledger: Ledger | None, first_draw: Keys | None = None) -> None:
        """Fill the open blocks. A place stays open only when its verdict has run out.

        `first_draw` gives each place the key of the params to try first.
        """
        recipe, varies = self.recipe, self._sampler.varies
        # Fresh params first, then proven ones, and then the exemplars', which meet any assumption.
        sources = [(None, range(8)), (recipe.proven, range(8, 10)), (recipe.exemplars.batch, range(10, 14))]
        for known, attempts in sources if varies else [(None, range(1))]:
            for attempt in attempts:
                places = np.flatnonzero(~sheet.filled)
                if not len(places):
                    return
                keys = fork(sheet.keys[places], "attempt", attempt)
                keys = keys if attempt or first_draw is None else first_draw[places]
                if known is None:
                    params = self._sampler.params(keys)
                else:
                    params = known.only(self._policy.params).take(below(keys, len(known)))
                self.fill_under(sheet, places, params, ledger, attempt, whole_blocks=varies)
                if len(places) >= _TELLING and not sheet.filled[places].any():
                    break
        for verdict in np.unique(sheet.wanted[~sheet.filled]).tolist():
            places = np.flatnonzero(~sheet.filled & (sheet.wanted == verdict))
            self._fill_anyhow(sheet, places, verdict, ledger)
            sheet.strays += int(sheet.filled[places].sum()) * (varies and recipe.block_size > 1)

    def fill_under(
        self,
        sheet: Sheet,
        places: Ints,
        params: Batch,
        ledger: Ledger | None,
        label: object,
        *,
        whole_blocks: bool,
    ) -> None:
        """Fill open places under these params. With `whole_blocks`, one that fails empties its block."""
        sheet.batch.put(places, params)
        self._sample(sheet, places, ledger, label)
        failed: set[int] = set()
        for place in places[~sheet.filled[places]].tolist() if self.recipe.is_hard and whole_blocks else ():
            at = sheet.batch.only(self._policy.params).point(place)
            if sheet.blocks[place] not in failed and not self._solve(sheet, place, ledger, [], at, label):
                failed.add(sheet.blocks[place])
        if whole_blocks and not sheet.filled[places].all():
            spoilt = sheet.places(sheet.blocks[places[~sheet.filled[places]]])
            if ledger:
                ledger.release(sheet.batch.take(spoilt[sheet.filled[spoilt]]))
            sheet.filled[spoilt] = False

    def _sample(self, sheet: Sheet, places: Ints, ledger: Ledger | None, label: object) -> None:
        policy, wants_new_cases = self._policy, True
        for round_, least in enumerate(_TRIES):
            places = places[~sheet.filled[places]]
            if not len(places):
                return
            tries = max(least, min(128, _FEWEST_CANDIDATES // len(places)))
            owners = np.repeat(places, tries)
            keys = absorb(
                fork(sheet.keys[owners], label, round_), owners * tries + np.arange(len(owners)) % tries
            )
            batch = sheet.batch.only(policy.params).take(owners)
            batch = self._proposed(batch, sheet.wanted[owners], keys, round_, near_thresholds=ledger is None)
            hits = admissible(policy, batch) & self.verdicts.met(
                Evaluator(policy, batch), sheet.wanted[owners]
            )
            # A ledger may refuse some, so it is offered several for each place.
            most = 1 if ledger is None else 3 if round_ < 3 else 12
            rows = np.flatnonzero(hits & (np.cumsum(hits.reshape(-1, tries), axis=1).ravel() <= most))
            found = self.finished(batch.take(rows), keys[rows])
            if ledger is None:
                sheet.put(owners[rows], found)
            elif len(rows):
                offer, claimed = ledger.offer(found), []
                for row, place in enumerate(owners[rows].tolist()):
                    if not sheet.filled[place] and ledger.claim(offer, row, new_case=wants_new_cases):
                        sheet.filled[place] = True
                        claimed.append(row)
                sheet.put(owners[rows[claimed]], found.take(np.array(claimed, np.int64)))
                wants_new_cases &= round_ < _NEAR_FROM or bool(claimed)
            wants_new_cases &= round_ < len(_TRIES) - 3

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

    def _fill_anyhow(self, sheet: Sheet, places: Ints, verdict: int, ledger: Ledger | None) -> None:
        """Each place under any params at all."""
        waiting = places
        # The solver is slow and may give up, so the sampler goes on while it fills a fair share.
        while len(waiting):
            tried, label = waiting, ("stray", len(waiting))
            keys = absorb(fork(sheet.keys[tried], label), tried)
            params = self.recipe.exemplars.some(sheet.wanted[tried], keys).only(self._policy.params)
            self.fill_under(sheet, tried, params, ledger, label, whole_blocks=False)
            waiting = tried[~sheet.filled[tried]]
            if 4 * len(waiting) > 3 * len(tried):
                break
        if ledger and len(waiting) and (cores := self._cores_of(verdict)) is not None:
            self._fill_from_list(sheet, waiting, cores, ledger)
        elif not (ledger and ledger.companion):  # the solver cannot aim at what a companion needs
            avoid: list[Point] = []
            for place in waiting.tolist():
                if not self._solve(sheet, place, ledger, avoid, {}, "anyhow"):
                    return

    def _solve(
        self, sheet: Sheet, place: int, ledger: Ledger | None, avoid: list[Point], at: Point, label: object
    ) -> bool:
        goal = self.verdicts.goal(self._policy, sheet.wanted[place])
        while len(avoid) < (_MOST_AVOIDED if not at else 16):
            point = self._solver.find(
                goal, Dice(sheet.keys[place], place, label, len(avoid)), at=at, avoid=avoid
            )
            if point is None:
                return False
            found = batch_of([point], self._policy.variables)
            if ledger:
                is_excluded = ledger.excluded.holds(ledger.identity.cases(found))[0]
                avoid.append(
                    (ledger.identity.case_point if is_excluded else ledger.identity.item_point)(found, 0)
                )
            if not ledger or ledger.claim(ledger.offer(found), 0, new_case=False):
                sheet.put(np.array([place]), found)
                return True
        return False

    def _cores_of(self, verdict: int) -> Batch | None:
        if verdict not in self._cores:
            self._cores[verdict] = cores_of(verdict, self.verdicts, self._sampler, self._solver)
        return self._cores[verdict]

    def _fill_from_list(self, sheet: Sheet, waiting: Ints, cores: Batch, ledger: Ledger) -> None:
        listing = Listing(self._sampler, cores.take(~ledger.excluded.holds(ledger.identity.cases(cores))))
        patience, idle = 2 if ledger.companion else None if listing.is_complete else _IDLE_BATCHES, 0
        for batch in listing.batches(sheet.keys[waiting[0]], waiting[0]):
            offer, claimed = ledger.offer(batch), np.zeros(len(batch), bool)
            usable = np.flatnonzero(offer.usable).tolist()
            free = (row for row in usable if ledger.claim(offer, row, new_case=False))
            claimed[list(islice(free, len(waiting)))] = True
            places, waiting = np.split(waiting, [claimed.sum()])
            sheet.put(places, batch.take(claimed))
            idle = 0 if claimed.any() else idle + 1
            if not len(waiting) or idle == patience:
                return


def rehearse(
    sampler: Sampler, exemplars: Exemplars, thresholds: Sequence[moves.Threshold], solver: Solver, seed: int
) -> Recipe:
    """Try some blocks, to learn whether one draw of the params can give every answer, and how."""
    size = exemplars.verdicts.block_size
    if not sampler.varies:
        return Recipe(exemplars, size)
    trials = max(4, min(24, 400 // size))
    wanted, blocks = (
        np.tile(exemplars.verdicts.schedule(size, seed), trials),
        np.repeat(np.arange(trials), size),
    )
    for is_hard in (False, True):
        filler = Filler(sampler, Recipe(exemplars, size, is_hard=is_hard), thresholds, solver)
        for label in ("fresh", "exemplars"):
            sheet = filler.sheet(wanted, blocks, seed, "rehearsal", label)
            params = (
                sampler.params(sheet.keys)
                if label == "fresh"
                else exemplars.some(below(sheet.keys, len(exemplars.verdicts)), fork(sheet.keys, label))
            )
            filler.fill_under(
                sheet,
                np.arange(len(wanted)),
                params.only(sampler.policy.params),
                None,
                label,
                whole_blocks=True,
            )
            if sheet.filled.any():
                proven = sheet.batch.only(sampler.policy.params).take(sheet.filled)
                return Recipe(exemplars, size, proven, is_hard)
    return Recipe(exemplars, 1)
