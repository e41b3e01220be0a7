"""Finds records of a joint policy that meet a goal."""

import math
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from functools import cached_property

import numpy as np

from jevc.audit.joint import Joint
from jevc.chance import Dice, Mask, stream
from jevc.generate.sampler import Sampler
from jevc.logic.batch import Batch, batch_of
from jevc.logic.evaluate import Evaluator, admissible
from jevc.logic.examples import ordinary
from jevc.logic.solver import Solver
from jevc.policy.domains import Domain, Range
from jevc.policy.extents import is_linear
from jevc.policy.nodes import Node, Variable

_SAMPLES = 50_000


class Search:
    def __init__(self, joint: Joint) -> None:
        self.joint, self._policy = joint, joint.policy
        self.solver = Solver(joint.policy, fixed=joint.fixed)
        # What the solver makes of products of facts varies from run to run, and samples do not.
        self.is_trusted = is_linear(joint.differs, joint.guest_allows, *joint.policy.assumptions)

    @cached_property
    def samples(self) -> Batch:
        """Records from all over the ranges, within the assumptions."""
        sampler, keys = Sampler(self._policy, self.joint.fixed), stream(_SAMPLES, "diff")
        batch = sampler.params(keys).with_columns(sampler.facts(self._policy.facts, keys))
        return batch.take(admissible(self._policy, batch))

    def meets(self, batch: Batch, goal: Node) -> Mask:
        if not len(batch):
            return np.zeros(0, bool)
        return Evaluator(self._policy, batch, pinned=False).holds(goal) & admissible(self._policy, batch)

    def solved(self, goal: Node, turn: int) -> Batch | None:
        """A record with ordinary values, which are others in each turn, or None if there is none."""
        point = self.solver.example(goal, lambda variable: _usual(variable, turn))
        return None if point is None else self._plainer(batch_of([point], self._policy.variables), goal, turn)

    def sampled(self, goal: Node, turn: int) -> Batch | None:
        """The same from the samples, so None proves nothing."""
        rows = np.flatnonzero(self.meets(self.samples, goal))
        return self._plainer(self.samples.take(rows[[turn % len(rows)]]), goal, turn) if len(rows) else None

    def _plainer(self, record: Batch, goal: Node, turn: int) -> Batch:
        """Give each name its usual value, or else the roundest near its own, that still meets the goal."""
        for variable in self._policy.variables:
            place, usual = int(record.columns[variable.name][0]), _usual(variable, turn)
            if place != usual and variable.name not in self.joint.fixed:
                places = np.array([usual, *_rounder(variable.domain, place), place])
                tried = record.take(np.zeros(len(places), np.int64)).with_columns({variable.name: places})
                record = tried.take(np.flatnonzero(self.meets(tried, goal))[:1])
        return record


def _rounder(domain: Domain, place: int) -> Iterator[int]:
    """The places of the round numbers on either side of a value, the roundest first."""
    if not isinstance(domain, Range) or domain.kind == "date":
        return
    number = domain.number(place)
    for power in range(len(str(abs(int(number)))) - 1, -domain.digits, -1):
        unit = Fraction(10) ** power
        for near in math.floor(number / unit) * unit, math.ceil(number / unit) * unit:
            steps = (near - domain.low) / domain.step
            if steps.denominator == 1 and 0 <= steps < domain.size:
                yield int(steps)


def _usual(variable: Variable, turn: int) -> int:
    """The place of a round value: well inside the range at first, and later anywhere in it."""
    domain = variable.domain
    if not turn:
        return ordinary(variable)
    place = Dice("usual", variable.name, turn).integer(0, domain.size - 1)
    if not isinstance(domain, Range):
        return place
    reach = domain.size // 10
    low, high = max(0, place - reach), min(domain.size - 1, place + reach)
    near = Range(domain.kind, domain.number(low), domain.step, high - low + 1, domain.digits)
    return low + ordinary(replace(variable, domain=near))
