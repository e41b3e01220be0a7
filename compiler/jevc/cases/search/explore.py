"""Finds witnesses for every target, or proves that there are none.

The sampler looks first, and a record that it finds is its own proof. The solver gets the rest.
"""

from collections.abc import Mapping
from fractions import Fraction
from functools import partial

import numpy as np

from jevc.cases.search import moves
from jevc.cases.search.aiming import aimed_at
from jevc.cases.search.climbing import Climber
from jevc.cases.search.pool import Pool
from jevc.cases.search.targets import Target
from jevc.chance import Dice, below, fork, stream
from jevc.ir.traversal import variables_in
from jevc.semantics.batch import Batch, batch_of, joined
from jevc.semantics.evaluate import Evaluator, admissible
from jevc.semantics.instances import Presence, has_long_sum
from jevc.semantics.products import is_tractable
from jevc.semantics.proofs import placing_timeouts
from jevc.semantics.queries import GaveUp
from jevc.semantics.solver import Point, Solver
from jevc.semantics.weak_mutation import is_refuted

_CANDIDATES = 4_096
_GENERATIONS = 12
_GENERATION_COST = 150_000
_MANY = 40  # facts in a sum, or arms without a witness
_PATIENCE = 6


class Explorer:
    def __init__(self, pool: Pool, solver: Solver, seed: int) -> None:
        self.pool, self._solver, self._seed = pool, solver, seed
        self._sampler, self._policy, self._targets = pool.sampler, pool.sampler.policy, pool.targets
        self._budget = pool.items // 2  # witnesses from the solver: a set has no room for more
        self._generation = self._timeouts = 0
        # So many witnesses from the solver cost as much as a generation: each bit of one takes a query.
        bits = sum(variable.domain.size.bit_length() for variable in self._policy.variables)
        self._turn = _GENERATION_COST // (bits * len(self._policy.clauses))
        # Whether the solver settles a product of facts varies with its version, so there no row may
        # hang on it, but for those without which an answer would be lacking.
        roots = *self._policy.tables, *self._policy.assumptions, *self._policy.guards
        self._has_long_sum, self._presence = has_long_sum(*roots), Presence(self._policy.clauses)
        self._trusted = is_tractable(*roots)

    def run(self, *, thorough: bool = True) -> None:
        """Unless it is `thorough`, edges and misreadings have only the witnesses that sampling finds."""
        self.pool.offer(self._sampler.anywhere(stream(_CANDIDATES, self._seed, "explore")))
        if self._has_long_sum:
            keys = stream(_CANDIDATES, self._seed, "skewed")
            self.pool.offer(moves.skewed(self._sampler.anywhere(keys), self._sampler.active, keys))
        if self._trusted and self._sampler.active:
            self._climb()
        self._breed()
        # A crowded set has more witnesses than room already, so what it lacks is listed and not settled.
        for kind in ("answer", "arm") if self.pool.crowded else ("answer", "arm", "decides"):
            if self._solve((kind,)):
                self._breed()
        if self.pool.crowded or not thorough:
            return
        if self._trusted:
            self._rule_out()
        if self._aim_edges():
            self._breed()
        if self._solve(("edge", "misreading")):
            self._breed()
        self._solve(("misreading",), in_full=True)
        if not self._trusted:
            self._breed_scarce()

    def _climb(self) -> None:
        """In a large policy, where the solver would be slow: to the limits of long sums, and to late arms."""
        climber = Climber(self._sampler, self._seed)
        for number, target in self._lacking(("edge",)):
            gap = target.edge and target.edge.distance
            if gap and not self.pool.counts[number] and len(variables_in([gap])) > _MANY:
                self.pool.offer(climber.to_limit(gap))
        lacking = {target.span for _, target in self._lacking(("arm",))}
        for table in self._policy.tables:
            arms = [place for place, arm in enumerate(table.arms) if arm.span in lacking]
            if len(arms) > max(self._turn, _MANY):
                self.pool.offer(climber.to_arms(table, arms))

    def _rule_out(self) -> None:
        """Most arms of a long lookup exclude each other, which the solver sees from the arms alone."""
        known, lacking = Evaluator(self._policy, self.pool.batch), self._lacking(("edge", "misreading"))
        doubted = {n: t.premise for n, t in lacking if t.premise and not known.holds(t.premise).any()}
        self.pool.impossible[list(doubted)] = self._solver.refuted(list(doubted.values()))

    def _breed_scarce(self) -> None:
        """In the solver's place: more witnesses, from the few that a target has."""
        needs = np.array([target.need for target in self._targets.all])
        for generation in range(_GENERATIONS):
            scarce = (self.pool.counts > 0) & (self.pool.counts < needs)
            if not scarce.any():
                return
            before, keys = (
                self.pool.counts[scarce].sum(),
                stream(_CANDIDATES, self._seed, "scarce", generation),
            )
            parents = np.flatnonzero(self.pool.hits[scarce].any(axis=0))
            self.pool.offer(self.pool.children(parents[below(keys, len(parents))], keys))
            if self.pool.counts[scarce].sum() == before:
                return

    def _candidates(self) -> Batch:
        self._generation += 1
        size = _CANDIDATES * (1 if self._trusted or self._has_long_sum else 4)
        keys = stream(size, self._seed, "generation", self._generation)
        if not len(self.pool.batch):
            return self._sampler.anywhere(keys)
        return self.pool.children(below(fork(keys, "parent"), len(self.pool.batch)), keys)

    def _breed(self) -> None:
        """Until a generation shows no target that had no witness."""
        needs = np.array([max(1, target.need) for target in self._targets.all])
        for _ in range(2 if self.pool.crowded else _GENERATIONS):
            before = self.pool.counts
            if ((before >= needs) | self.pool.impossible).all():
                return
            self.pool.offer(self._candidates())
            if not ((before == 0) & (self.pool.counts > 0)).any():
                return

    def _lacking(self, kinds: tuple[str, ...], *, in_full: bool = False) -> list[tuple[int, Target]]:
        counts = self.pool.counts
        return [
            (number, target)
            for number, target in enumerate(self._targets.all)
            if target.kind in kinds
            and counts[number] < (target.need if in_full else 1)
            and not self.pool.impossible[number]
        ]

    def _solve(self, kinds: tuple[str, ...], *, in_full: bool = False) -> bool:
        """Whether the solver found a witness."""
        wanted = {n: target.need if in_full else 1 for n, target in self._lacking(kinds, in_full=in_full)}
        if self._trusted and self.pool.shortfall(wanted).sum() > self._turn:
            return self._solve_and_breed(wanted)
        found: list[Point] = []
        for number, count in wanted.items():
            found += self._witnesses(number, found, count)
        if found:
            self.pool.offer(batch_of(found, self._policy.variables))
        return bool(found)

    def _solve_and_breed(self, wanted: dict[int, int]) -> bool:
        """Where many are wanted, the solver takes turns with breeding, which makes many of a few."""
        turn, budget = self._turn, self._budget
        while wanted:
            turn = self._turn if self._breed_towards(wanted, turn) else max(1, 2 * turn)
            aims, found = np.array(list(wanted)), list[Point]()
            while wanted and len(found) <= turn:
                # The last first: a late arm's witness is the best parent, as no earlier arm holds there.
                number, count = wanted.popitem()
                found += self._witnesses(number, found, count)
            self.pool.offer(batch_of(found, self._policy.variables), aims)
            wanted = {number: count for number, count in wanted.items() if self.pool.counts[number] < count}
        self.pool.look_again(list(range(len(self._targets.all))))
        return self._budget < budget

    def _breed_towards(self, wanted: Mapping[int, int], turn: int) -> bool:
        """While it gives a fair share of these witnesses. Whether it gave more than a turn of the solver."""
        numbers, lacking = np.array(list(wanted)), self.pool.shortfall(wanted)
        at_first = lacking.sum()
        while (before := lacking.sum()) > turn and len(self.pool.batch):
            self._generation += 1
            keys, aims = stream(_CANDIDATES, self._seed, "aimed", self._generation), numbers[lacking > 0]
            self.pool.offer(aimed_at(self.pool, aims.tolist(), keys), aims)
            lacking = self.pool.shortfall(wanted)
            if before - lacking.sum() <= max(turn, before // 8):
                break
        return bool(at_first - lacking.sum() > turn)

    def _witnesses(self, number: int, found: list[Point], wanted: int) -> list[Point]:
        target = self._targets.all[number]
        is_needed = target.kind == "answer"
        if self.pool.counts[number] >= wanted:
            return []
        if not is_needed and (not self._trusted or self._budget <= 0):
            if wanted == 1:
                self.pool.impossible[number] = self._is_refuted(target)
            return []
        known = self.pool.batch.take(self.pool.hits[number])
        if found:
            recent = batch_of(found, self._policy.variables)
            known = joined([known, recent.take(Evaluator(self._policy, recent).holds(target.goal))])
        if len(known) >= wanted:
            return []
        avoid = [self.pool.identity.case_point(known, row) for row in range(len(known))]
        new: list[Point] = []
        while len(avoid) < wanted:
            with placing_timeouts(self._policy, target.span):
                dice = Dice(self._seed, "witness", number, len(avoid))
                point = self._solver.find(target.goal, dice, avoid=avoid)
            if point is None:
                self.pool.impossible[number], self.pool.all_cases[number] = not avoid, len(avoid)
                break
            self._budget -= 1
            new.append(point)
            avoid.append(self.pool.identity.case_point(batch_of([point], self._policy.variables), 0))
        return new

    def _is_refuted(self, target: Target) -> bool:
        """This only informs the summary, so the solver may give up."""
        if self._timeouts < _PATIENCE:
            try:
                goal = target.edge.side if target.edge and target.edge.distance else target.goal
                possible = partial(self._solver.possible, brief=True)
                return (self._has_long_sum and is_refuted(goal, self._presence, possible)) or not possible(
                    goal
                )
            except GaveUp:
                self._timeouts += 1
        return False

    def _aim_edges(self) -> bool:
        """Where nothing lies right at a threshold, aim at the nearest value that can be reached."""
        lacking = [
            (number, target)
            for number, target in self._lacking(("edge",))
            if target.edge and target.edge.distance
        ]
        sample = None
        if lacking and not self._trusted:
            candidates = joined([self.pool.batch, self._candidates(), self._candidates()])
            sample = Evaluator(self._policy, candidates.take(admissible(self._policy, candidates)))
        aimed = {}
        for number, target in lacking:
            with placing_timeouts(self._policy, target.span):
                gap = self._sampled_gap(target, sample) if sample else self._least_gap(number, target)
            if target.edge and gap is not None and gap != target.edge.gap:
                aimed[number] = gap
        self._targets.aim(aimed)
        self.pool.look_again(list(aimed))
        if sample:
            self.pool.offer(sample.batch)
        return bool(aimed)

    def _least_gap(self, number: int, target: Target) -> Fraction | None:
        assert target.edge and target.edge.distance
        if self._solver.possible(target.goal):
            return None
        self.pool.impossible[number] = not self._solver.possible(target.edge.side)
        if self.pool.impossible[number]:
            return None
        return self._solver.least(target.edge.distance, target.edge.side)

    def _sampled_gap(self, target: Target, sample: Evaluator) -> Fraction | None:
        assert target.edge and target.edge.distance
        scratch = sample.scratch()
        distances = scratch.number(target.edge.distance)
        return min(map(distances.at, np.flatnonzero(scratch.holds(target.edge.side)).tolist()), default=None)
