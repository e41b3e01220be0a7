"""Mutations that are aimed at given targets. In a large policy, a blind one seldom hits the right fact."""

import numpy as np

from jevc.cases.search import moves
from jevc.cases.search.pool import Pool
from jevc.chance import Ints, Keys, below, fork
from jevc.ir.kinds import Kind
from jevc.ir.traversal import variables_in
from jevc.semantics.batch import Batch
from jevc.semantics.evaluate import Evaluator

_REACHES = (2, 8, 32)  # targets on each side, whose witnesses give an equal share of the parents


def aimed_at(pool: Pool, numbers: list[int], keys: Keys) -> Batch:
    """An equal share for each target: children of its kin, changed in the facts that its own clause reads.

    Half take those facts from a random record, mostly one that meets the clause. Half move onto a threshold.
    """
    policy, thresholds = pool.sampler.policy, pool.targets.thresholds
    shares = list(zip(numbers, np.array_split(np.arange(len(keys)), len(numbers)), strict=True))
    picks, ways = below(fork(keys, "pick"), 1 << 40), below(fork(keys, "way"), 8)
    parents = np.concatenate([_kin(pool, number, picks[rows]) for number, rows in shares])
    batch, which = pool.children(parents, keys), np.full(len(keys), -1)
    donors = Evaluator(policy, pool.sampler.anywhere(fork(keys, "donor")))
    places = {threshold.node: place for place, threshold in enumerate(thresholds)}
    for number, rows in shares:
        clauses, taking, moving = pool.targets.within(number), rows[ways[rows] < 4], rows[ways[rows] % 2 == 1]
        given, test = taking, next((clause for clause in clauses if clause.kind is Kind.BOOL), None)
        if test and len(meeting := np.flatnonzero(donors.holds(test))):
            given = np.where(ways[taking] < 3, _any_of(meeting, picks[taking] >> 20), taking)
        for fact in (variable for variable in variables_in(clauses) if variable.is_fact):
            batch.columns[fact.name][taking] = donors.batch.columns[fact.name][given]
        if own := [places[clause] for clause in clauses if clause in places]:
            which[moving] = _any_of(np.array(own), picks[moving] >> 10)
    return moves.nudged(policy, batch, thresholds, which, fork(keys, "aimed"))


def _kin(pool: Pool, number: int, picks: Ints) -> Ints:
    """A target's witnesses, or else those of the next ones: the arms beside it, or its clause's others."""
    if pool.counts[number]:
        return _any_of(np.flatnonzero(pool.hits[number]), picks)
    shown = np.flatnonzero(pool.counts)
    place = int(np.searchsorted(shown, number))
    near = (shown[max(0, place - reach) : place + reach] for reach in _REACHES)
    kin = [_any_of(np.flatnonzero(pool.hits[targets].any(axis=0)), picks) for targets in near]
    chosen: Ints = np.choose((picks >> 30) % len(kin), kin)
    return chosen


def _any_of(options: Ints, picks: Ints) -> Ints:
    return options[picks % len(options)]
