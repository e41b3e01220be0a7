"""Witnesses: a few records for each target, and the mutations that lead from them to more."""

from collections.abc import Mapping

import numpy as np

from jevc.cases.identity import Identity
from jevc.cases.search import moves
from jevc.cases.search.month_ends import snapped
from jevc.cases.search.sampler import Sampler
from jevc.cases.search.targets import Targets
from jevc.chance import Ints, Keys, below, fork
from jevc.ir.header import DEFAULT_ITEMS
from jevc.seen import repeats
from jevc.semantics.batch import Batch, blank, joined
from jevc.semantics.evaluate import admissible

_OFTEN_SHOWN_BY_AN_ITEM, _MOST_SHOWN_BY_AN_ITEM = 8, 20


class Pool:
    def __init__(self, sampler: Sampler, identity: Identity, targets: Targets, items: int) -> None:
        self.sampler, self.identity, self.targets, self.items = sampler, identity, targets, items
        needs = [target.need for target in targets.all]
        # A set is crowded if it plainly has no room to show every target.
        self.crowded = sum(needs) > _MOST_SHOWN_BY_AN_ITEM * max(items, DEFAULT_ITEMS)
        self.tight = sum(needs) > _OFTEN_SHOWN_BY_AN_ITEM * max(items, DEFAULT_ITEMS)  # it needs every place
        self._room = np.array([1 if self.crowded else max(4, 2 * need) for need in needs])
        self._variables = [*sampler.policy.params, *sampler.active]
        self._cases = np.zeros(0, np.uint64)
        self.batch = blank(0, self._variables)
        self.hits = np.zeros((len(targets.all), 0), bool)
        self.impossible = np.zeros(len(targets.all), bool)  # as the solver has proved
        self.all_cases: dict[int, int] = {}  # for a target with few cases, how many it has proved there are
        self.counts = np.zeros(len(targets.all), np.int64)

    def offer(self, batch: Batch, aims: Ints | None = None) -> None:
        """Keep those of the records that are new cases, and show a target which is short of witnesses.

        With `aims`, only those targets are tested. The others wait for `look_again`.
        """
        batch = batch.only(self._variables).take(admissible(self.sampler.policy, batch))
        cases = self.identity.cases(batch)
        fresh = np.flatnonzero(~repeats(np.concatenate([self._cases, cases]))[len(self._cases) :])
        room, tested = self._room - self.counts, np.flatnonzero(~self.impossible) if aims is None else aims
        short = tested[(room[tested] > 0) & ~self.impossible[tested]]
        keep = np.zeros(len(fresh), bool)
        found = self.targets.hits(batch.take(fresh), short.tolist())
        for number, row in zip(short, found, strict=True):
            keep[row.nonzero()[0][: room[number]]] = True
        kept = batch.take(fresh[keep])
        self.batch = joined([self.batch, kept])
        self._cases = np.concatenate([self._cases, cases[fresh[keep]]])
        hits = np.zeros((len(self.hits), len(kept)), bool)
        hits[short], rest = found.compress(keep, axis=1), np.setdiff1d(tested, short)
        hits[rest] = self.targets.hits(kept, rest.tolist())
        self.hits = np.concatenate([self.hits, hits], axis=1)
        self.counts = self.counts + np.count_nonzero(hits, axis=1)

    def look_again(self, numbers: list[int]) -> None:
        """After these targets were aimed anew, or left untested."""
        self.hits[numbers] = self.targets.hits(self.batch, numbers)
        self.counts[numbers] = np.count_nonzero(self.hits[numbers], axis=1)

    def shortfall(self, wanted: Mapping[int, int]) -> Ints:
        """For each of these targets, how many of so many witnesses it lacks."""
        lacking: Ints = np.maximum(np.fromiter(wanted.values(), np.int64) - self.counts[list(wanted)], 0)
        return lacking

    def children(self, parents: Ints, keys: Keys, params: Batch | None = None) -> Batch:
        """Mutations of these witnesses, under other params if some are given."""
        sampler, thresholds = self.sampler, self.targets.thresholds
        batch = self.batch.take(parents)
        if params is None:
            fresh, swap = sampler.params(fork(keys, "params")), below(fork(keys, "swap"), 3) == 0
            params = Batch(
                len(keys), {n: np.where(swap, c, batch.columns[n]) for n, c in fresh.columns.items()}
            )
        batch = moves.redrawn(batch.with_columns(params.columns), sampler.active, keys)
        batch = snapped(batch, self.targets.on_calendar, keys)
        if not thresholds:
            return batch
        # Mostly a threshold that decides the parent's answer, since the rest of its record is in place.
        first = np.array(self.targets.deciding)
        rows, deciding = np.nonzero((self.hits[first] | self.hits[first + 1]).T)
        start, end = np.searchsorted(rows, parents), np.searchsorted(rows, parents, side="right")
        own = np.append(deciding, -1)[
            np.where(end > start, start + below(fork(keys, "own"), np.maximum(end - start, 1)), -1)
        ]
        which = np.choose(
            below(fork(keys, "how"), 6), [own, own, own, own, below(fork(keys, "any"), len(thresholds)), -1]
        )
        return moves.nudged(sampler.policy, batch, thresholds, which, keys)
