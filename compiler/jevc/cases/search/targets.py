"""What a set must show: every answer, every boundary and every misreading."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Literal

import numpy as np

from jevc.cases.search.moves import threshold_of
from jevc.chance import Mask
from jevc.ir.nodes import Compare, Node
from jevc.ir.policy import Policy
from jevc.semantics import goals
from jevc.semantics.batch import Batch
from jevc.semantics.evaluate import Evaluator
from jevc.semantics.mcdc import Edge, conditions, is_threshold
from jevc.semantics.mutants import Mutant, mutants
from jevc.syntax.source import Span

EXPOSURES = 8
_AT_ONCE = 16  # targets whose columns are held in memory together
_NEEDS = {"answer": 0, "arm": 1, "decides": 2, "edge": 2, "misreading": EXPOSURES}


@dataclass(eq=False)
class Target:
    kind: Literal["answer", "arm", "decides", "edge", "misreading"]
    goal: Node
    span: Span
    edge: Edge | None = None
    misreading: Mutant | None = None

    @property
    def need(self) -> int:
        """How many items must show it. The balance sees to the answers."""
        return _NEEDS[self.kind]


class Targets:
    def __init__(self, policy: Policy) -> None:
        self._policy = policy
        self.misreadings = mutants(policy)
        self.all = [
            Target("answer", goals.answers(q, answer), q.spans[answer.symbol])
            for q in policy.questions
            for answer in q.answers
        ]
        for table in policy.tables:
            self.all += [
                Target("arm", fires, arm.span)
                for arm, fires in zip(table.arms, goals.fires(table), strict=True)
            ]
        self.thresholds = []
        self.deciding: list[int] = []  # for each threshold, the first of its two `decides` targets
        for condition in conditions(policy):
            node = condition.node
            if is_threshold(node) and isinstance(node, Compare) and (threshold := threshold_of(node)).facts:
                self.thresholds.append(threshold)
                self.deciding.append(len(self.all))
            self.all += [
                Target("decides", goals.all_of(condition.decides, way), node.span)
                for way in (node, goals.negated(node))
            ]
            self.all += [Target("edge", edge.goal, node.span, edge) for edge in condition.edges]
        self.all += [Target("misreading", m.exposed, m.span, misreading=m) for m in self.misreadings]

    @property
    def gaps(self) -> dict[int, Fraction]:
        """How near to each threshold a record can be, as far as is known."""
        return {number: target.edge.gap for number, target in enumerate(self.all) if target.edge}

    def aim(self, gaps: Mapping[int, Fraction]) -> None:
        for number, gap in gaps.items():
            if (edge := (target := self.all[number]).edge) and edge.gap != gap:
                target.edge = replace(edge, gap=gap)
                target.goal = target.edge.goal

    def hits(self, batch: Batch, numbers: Sequence[int] | None = None) -> Mask:
        """A row for each target, or for each of these, with a cell for each record."""
        chosen = self.all if numbers is None else [self.all[number] for number in numbers]
        evaluator, hits = Evaluator(self._policy, batch), np.zeros((len(chosen), len(batch)), bool)
        for place, target in enumerate(chosen if len(batch) else ()):
            if place % _AT_ONCE == 0:
                scratch = evaluator.scratch()
            hits[place] = scratch.holds(target.goal)
        return hits
