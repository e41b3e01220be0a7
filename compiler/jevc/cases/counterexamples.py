"""Finds records on which two versions of a policy differ."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from jevc.cases.case import Cases, cases_of
from jevc.cases.identity import Identity
from jevc.cases.search.sampler import Sampler
from jevc.chance import Dice, Mask, stream
from jevc.ir.nodes import Apply, Compare, Constant, Node, Term
from jevc.ir.operators.arithmetic import DIVIDE
from jevc.seen import repeats
from jevc.semantics import goals
from jevc.semantics.batch import Batch, batch_of, drawn, joined
from jevc.semantics.evaluate import Evaluator, admissible
from jevc.semantics.products import is_tractable
from jevc.semantics.solver import Solver
from jevc.semantics.versions.joint import Joint

_SAMPLES = 50_000


class Search:
    def __init__(self, joint: Joint) -> None:
        self.joint, self._policy = joint, joint.policy
        self.solver = Solver(joint.policy, fixed=joint.fixed)
        whole = goals.all_of(joint.differs, joint.guest_allows, *joint.policy.assumptions)
        # What the solver makes of products of facts varies from run to run, and samples do not.
        self.is_trusted = is_tractable(goals.substituted(whole, _multiplied_out))

    @cached_property
    def samples(self) -> Batch:
        """Records from all over the ranges, within the assumptions."""
        sampler, keys = Sampler(self._policy, self.joint.fixed), stream(_SAMPLES, "diff")
        batch = sampler.params(keys).with_columns(drawn(self._policy.facts, keys))
        return batch.take(admissible(self._policy, batch))

    def meets(self, batch: Batch, goal: Node) -> Mask:
        if not len(batch):
            return np.zeros(0, bool)
        return Evaluator(self._policy, batch, pinned=False).holds(goal) & admissible(self._policy, batch)

    def solved(self, goal: Node, turn: int) -> Batch | None:
        """A record with round values, or None if there is none. Turn 0 keeps to the middle of the ranges."""
        point = self.solver.find(goal, Dice("diff", turn)) if turn else self.solver.example(goal)
        return None if point is None else self._plainer(batch_of([point], self._policy.variables), goal, turn)

    def sampled(self, goal: Node, turn: int) -> Batch | None:
        """The same from the samples, so None proves nothing."""
        rows = np.flatnonzero(self.meets(self.samples, goal))
        return self._plainer(self.samples.take(rows[[turn % len(rows)]]), goal, turn) if len(rows) else None

    def cases(self, identity: Identity, examples: Sequence[Batch], count: int) -> Cases:
        """The examples and then others, up to `count`, with the gold of the host version."""
        joint = self.joint
        batch = joined([*examples, self.samples.take(self.meets(self.samples, joint.differs))])
        batch = batch.take(np.flatnonzero(~repeats(identity.cases(batch)))[:count])
        taken = [identity.case_point(batch, row) for row in range(len(batch) if len(batch) < count else 0)]
        while len(batch) < count and self.is_trusted:
            point = self.solver.find(joint.differs, Dice("regression", len(batch)), avoid=taken)
            if point is None:
                break
            batch = joined([batch, batch_of([point], joint.policy.variables)])
            taken.append(identity.case_point(batch, len(batch) - 1))
        batch = batch.take(~repeats(identity.items(batch)))
        evaluator = Evaluator(self._policy, batch, pinned=False)
        cases = cases_of(identity, batch.only(identity.policy.variables), np.arange(len(batch)), 0, "diff")
        return replace(
            cases, defaulted={name: evaluator.holds(claim) for name, claim in joint.left_out.items()}
        )

    def _plainer(self, record: Batch, goal: Node, turn: int) -> Batch:
        """Give each name the roundest value that still meets the goal."""
        for variable in self._policy.variables:
            place = int(record.columns[variable.name][0])
            domain = variable.domain
            places = np.array([*[domain.ordinary] * (not turn), *domain.rounder(place), place])
            if places[0] != place and variable.name not in self.joint.fixed:
                tried = record.take(np.zeros(len(places), np.int64)).with_columns({variable.name: places})
                record = tried.take(np.flatnonzero(self.meets(tried, goal))[:1])
        return record


def _multiplied_out(node: Node) -> Node | None:
    """To the solver, a ratio against a constant is no harder than a comparison of its two parts."""
    if not (isinstance(node, Compare) and isinstance(node.right, Constant)):
        return None
    ratio = node.left.body if isinstance(node.left, Term) else node.left
    if isinstance(ratio, Apply) and ratio.operator is DIVIDE:
        return goals.compared(ratio.operands[0], node.operator, ratio.operands[1])
    return None
