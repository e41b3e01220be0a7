"""What a set must show: every answer, every boundary and every misreading."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Literal

import numpy as np

from jevc import effort
from jevc.cases.search.moves import Threshold, threshold_of
from jevc.chance import Mask
from jevc.ir.core import Expression
from jevc.ir.nodes import Compare, Node
from jevc.ir.policy import Policy
from jevc.ir.traversal import variables_in
from jevc.semantics import goals
from jevc.semantics.batch import Batch
from jevc.semantics.evaluate import Evaluator
from jevc.semantics.list_coverage import list_goals
from jevc.semantics.lowering import fires
from jevc.semantics.mcdc import Edge, conditions, is_threshold, operator_edges
from jevc.semantics.mutants import Mutant, mutants
from jevc.syntax.source import Span

EXPOSURES = 8
_AT_ONCE = 16  # targets whose columns are held in memory together
_NUDGED = 4  # instances of one threshold; each costs a search of its own in every round of sampling
# Each gets twice its need if there is room. A paired test takes five items to see a limit that is one off.
_NEEDS = {"answer": 0, "arm": 1, "decides": 2, "edge": 4, "misreading": EXPOSURES}


@dataclass(eq=False)
class Target:
    kind: Literal["answer", "arm", "decides", "edge", "misreading"]
    goal: Node | Expression
    span: Span
    edge: Edge | None = None
    misreading: Mutant | None = None
    lack: str = "is decided one of the two ways by"  # what no item does, if none shows it
    is_common: bool = False  # an edge that nearly every item is on, so that `meta.edge` does not count it

    @property
    def need(self) -> int:
        """How many items must show it. The balance sees to the answers."""
        return _NEEDS[self.kind]

    @property
    def premise(self) -> Expression | None:
        return origin.premise if (origin := self.edge or self.misreading) else None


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
                Target("arm", goal, arm.span) for arm, goal in zip(table.arms, fires(table), strict=True)
            ]
        self.thresholds: list[Threshold] = []
        self.deciding: list[int] = []  # for each threshold, the first of its two `decides` targets
        for condition in conditions(policy):
            span = condition.instances[0].span
            for threshold in _thresholds(condition.instances):
                self.thresholds.append(threshold)
                self.deciding.append(len(self.all))
            self.all += [Target("decides", way, span) for way in condition.ways]
            self.all += [
                Target(
                    "edge",
                    edge.goal,
                    span,
                    edge,
                    lack="lies at one side of",
                    is_common=condition.tests_a_place,
                )
                for edge in condition.edges
            ]
        self.all += [Target("decides", goal, span, lack=words) for goal, span, words in list_goals(policy)]
        inner = list(operator_edges(policy))
        self.on_calendar = [fact for fact in variables_in(node for node, _ in inner) if fact.is_fact]
        self.all += [
            Target("edge", edge.goal, node.span, edge, lack="lies on one of the calendar's boundaries in")
            for node, edge in inner
        ]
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

    def within(self, number: int) -> list[Node]:
        """The clauses in the target's span. Of those that start together, the larger stand first."""
        span, (starts, clauses) = self.all[number].span, self._by_start
        starting = clauses[bisect_left(starts, span.start) : bisect_left(starts, span.end)]
        return [node for node in starting if node.span.end <= span.end]

    @cached_property
    def _by_start(self) -> tuple[list[int], list[Node]]:
        clauses = sorted(self._policy.clauses, key=lambda node: node.span.start, reverse=True)[::-1]
        return [node.span.start for node in clauses], clauses

    def hits(self, batch: Batch, numbers: Sequence[int] | None = None) -> Mask:
        """A row for each target, or for each of these, with a cell for each record."""
        chosen = self.all if numbers is None else [self.all[number] for number in numbers]
        evaluator, hits = Evaluator(self._policy, batch), np.zeros((len(chosen), len(batch)), bool)
        for place, target in enumerate(chosen if len(batch) else ()):
            if place % _AT_ONCE == 0:
                scratch = evaluator.scratch()
            effort.turn_to(target.span)
            hits[place] = scratch.holds(target.goal)
        effort.turn_to(None)
        return hits


def _thresholds(instances: Sequence[Node]) -> list[Threshold]:
    found = [threshold_of(node) for node in instances if isinstance(node, Compare) and is_threshold(node)]
    distinct: dict[object, Threshold] = {}
    for threshold in filter(lambda threshold: threshold.facts, found):
        distinct.setdefault(threshold.facts, threshold)
    return list(distinct.values())[:_NUDGED]
