"""Learns where each stratum's records lie, so that a rare stratum costs little more than a common one."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from jevc.cases.search import moves
from jevc.cases.search.balance import Strata
from jevc.cases.search.sampler import Sampler, donated
from jevc.chance import Ints, Keys, below, fork, forking, stream
from jevc.ir.nodes import Variable
from jevc.semantics.batch import Batch, joined, least_type
from jevc.semantics.evaluate import Evaluator, admissible

_SAMPLE = 16_384
_STEPS = 24
_ANYWHERE = 16  # for so many stretches of a domain, one more is all of it


@dataclass(frozen=True)
class Population:
    """The same number of records for each stratum, spread over all that have it."""

    strata: Strata
    batch: Batch

    @property
    def each(self) -> int:
        return len(self.batch) // len(self.strata)

    def some(self, wanted: Ints, keys: Keys) -> Batch:
        return self.batch.take(wanted * self.each + below(keys, self.each))

    def only(self, variables: Sequence[Variable]) -> "Population":
        return Population(self.strata, self.batch.only(variables))


def gather(sampler: Sampler, witnesses: Batch, seed: int) -> Population:
    policy = sampler.policy
    sample = sampler.anywhere(stream(_SAMPLE, seed, "exemplars"))
    sample = sample.take(admissible(policy, sample))
    known = joined([sample, witnesses])
    answers, stratum_of = np.unique(Evaluator(policy, known).gold(), axis=1, return_inverse=True)
    strata, stratum_of = Strata(answers), stratum_of.ravel()
    each = max(16, min(256, _SAMPLE // 2 // len(strata)))
    groups = np.split(np.argsort(stratum_of, kind="stable"), np.cumsum(np.bincount(stratum_of))[:-1])
    rows = np.concatenate([np.resize(group, each) for group in groups])
    population = Population(strata, known.take(rows))
    # Witnesses crowd at the thresholds, and a rare stratum has few: spread those by a random walk.
    rare = np.flatnonzero(np.repeat([np.sum(group < len(sample)) < each for group in groups], each))
    for step in range(_STEPS * bool(len(rare))):
        keys, wanted = stream(len(rare), seed, "wander", step), rare // each
        moved = _mutated(sampler, population, population.batch.take(rare), wanted, keys)
        if step % 4 == 3:
            moved = moved.with_columns(sampler.params(keys).columns)
        kept = admissible(policy, moved) & strata.met(Evaluator(policy, moved), wanted)
        population.batch.put(rare[kept], moved.take(kept))
    return population


def _mutated(sampler: Sampler, population: Population, batch: Batch, wanted: Ints, keys: Keys) -> Batch:
    mutated = moves.redrawn(batch, sampler.active, keys)
    rows = np.flatnonzero(below(fork(keys, "blend"), 3) == 0)
    start, end = (population.some(wanted[rows], fork(keys[rows], side)) for side in ("start", "end"))
    mutated.put(rows, moves.blended(batch.take(rows), start, end, sampler.active))
    return mutated


class _Spread(NamedTuple):
    """For each stratum, equally likely stretches of a fact's domain."""

    lows: Ints
    widths: Ints
    single: Ints  # a stretch's one value, or -1 where it has more


class Proposals:
    def __init__(self, sampler: Sampler, population: Population) -> None:
        self._sampler = sampler
        self._population = population.only(sampler.active)

    def likely(self, wanted: Ints, keys: Keys) -> dict[str, Ints]:
        """Each fact on its own, as it is spread in the stratum's records, and now and then anywhere."""
        columns, stretches = {}, self._population.each + self._population.each // _ANYWHERE
        starts, fork_for = wanted * stretches, forking(keys)
        for fact, (lows, widths, single) in self._spreads.items():
            own = fork_for(fact.name)
            cells = below(own, stretches)
            cells += starts
            columns[fact.name] = column = single.take(cells)
            wide = np.flatnonzero(column < 0)  # few are, unless the domain is large
            within, cells = own.take(wide) << np.uint64(20) ^ keys.take(wide), cells.take(wide)
            column[wide] = lows.take(cells) + below(within, widths.take(cells))
        for group in self._sampler.tied:
            if set(group).isdisjoint(self._sampler.policy.rule_facts):  # distractors that must fit each other
                columns |= donated(self._population.batch, group, keys)
        return columns

    def near(self, wanted: Ints, keys: Keys) -> dict[str, Ints]:
        """Mutations of whole records of the population, for strata whose facts must fit each other."""
        parents = self._population.some(wanted, fork(keys, "exemplar"))
        mutated = _mutated(self._sampler, self._population, parents, wanted, keys)
        return dict(mutated.narrowed(self._sampler.active).columns)

    @cached_property
    def _spreads(self) -> dict[Variable, _Spread]:
        spreads, each = {}, self._population.each
        for fact in self._sampler.active:
            lows = np.sort(self._population.batch.columns[fact.name].reshape(-1, each), axis=1)
            widths = np.ones_like(lows)
            if fact.domain.is_ordered:
                widths[:, :-1] = np.maximum(np.diff(lows, axis=1), 1)
            anywhere = np.zeros((len(lows), each // _ANYWHERE), np.int64)
            lows, widths = np.hstack([lows, anywhere]), np.hstack([widths, anywhere + fact.domain.size])
            spreads[fact] = _Spread(lows, widths, np.where(widths > 1, -1, lows).astype(least_type(fact)))
        return spreads
