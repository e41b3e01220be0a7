"""Lists the records of a stratum that has few, so that its last ones are found and "ran out" is true."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from jevc.cases.identity import printed_names
from jevc.cases.search.balance import Strata
from jevc.cases.search.sampler import Sampler
from jevc.chance import Ints, order, stream
from jevc.ir.domains import Range
from jevc.ir.kinds import Kind
from jevc.ir.nodes import NOWHERE, Node, Read, Variable
from jevc.ir.traversal import variables_in
from jevc.semantics import goals
from jevc.semantics.batch import Batch, blank, drawn, joined
from jevc.semantics.evaluate import Evaluator, admissible
from jevc.semantics.products import is_tractable
from jevc.semantics.solver import Solver

_LISTABLE = 1 << 20
_SMALL_BOX = 1 << 14
_MOST_BOXES = 400
_AT_ONCE = 4_096

Box = Mapping[Variable, range]  # for each variable, a stretch of its domain


@dataclass(frozen=True)
class Listing:
    """Records made of `cores`, which hold the params and the active facts, and of any other facts."""

    sampler: Sampler
    cores: Batch

    @property
    def is_complete(self) -> bool:
        return len(self.cores) * _volume(self._others) <= _LISTABLE

    def batches(self, *labels: object) -> Iterator[Batch]:
        """In shuffled order. Where they are too many to list, a sample."""
        numbers = order(stream(min(len(self.cores) * _volume(self._others), _LISTABLE), *labels))
        unread = [fact for fact in self.sampler.policy.facts if fact not in self.sampler.active]
        for start in range(0, len(numbers), _AT_ONCE):
            others, rows = np.divmod(numbers[start : start + _AT_ONCE], len(self.cores))
            batch = self.cores.take(rows)
            batch = batch.with_columns(drawn(unread, stream(len(rows), *labels, start)))
            yield batch.with_columns(_points(self._others, others)) if self.is_complete else batch

    @property
    def _others(self) -> Box:
        """The distractors that can tell two rows apart."""
        policy = self.sampler.policy
        printed = printed_names(policy)
        shown = [fact for fact in policy.facts if not policy.state or fact.name in printed]
        return {fact: range(fact.domain.size) for fact in shown if fact not in self.sampler.active}


def cores_of(stratum: int, strata: Strata, sampler: Sampler, solver: Solver) -> Batch | None:
    """All of them, or None if they are too many. The solver rules out halves until the rest can be tried."""
    policy, fixed = sampler.policy, sampler.fixed
    goal, variables = strata.goal(policy, stratum), [*policy.params, *sampler.active]
    whole = {v: range(v.domain.size) for v in variables}
    waiting = [whole | {v: range(fixed[v.name], fixed[v.name] + 1) for v in variables if v.name in fixed}]
    # The solver sees an absent fact at one value. That loses no row, unless an assumption needs another.
    assumed = variables_in(policy.assumptions)
    ranges = [v for v in variables if v.domain.is_ordered and not (v.guard and v in assumed)]
    trusted = is_tractable(*policy.tables, *policy.assumptions, *policy.guards)  # or the solver may give up
    found = [blank(0, variables)]
    for _ in range(_MOST_BOXES):
        box = waiting.pop()
        divisible = [v for v in ranges if len(box[v]) > 1]
        if divisible and _volume(box) > _SMALL_BOX:
            widest, stretch = max(((v, box[v]) for v in divisible), key=lambda pair: len(pair[1]))
            middle = len(stretch) // 2
            halves = [box | {widest: stretch[:middle]}, box | {widest: stretch[middle:]}]
            waiting += [h for h in halves if not trusted or solver.possible(goals.all_of(goal, *_bounds(h)))]
        elif _volume(box) <= _LISTABLE // 4:
            batch = Batch(_volume(box), _points(box, np.arange(_volume(box))))
            batch = batch.take(admissible(policy, batch))
            found.append(batch.take(strata.met(Evaluator(policy, batch), np.array([stratum]))))
        else:
            break
        if sum(map(len, found)) > _LISTABLE:
            break
        if not waiting:
            return joined(found)
    return None


def _volume(box: Box) -> int:
    return math.prod(map(len, box.values()))


def _points(box: Box, numbers: Ints) -> dict[str, Ints]:
    columns = {}
    for variable, stretch in box.items():
        numbers, place = np.divmod(numbers, len(stretch))
        columns[variable.name] = place + stretch.start
    return columns


def _bounds(box: Box) -> Iterator[Node]:
    for variable, stretch in box.items():
        if isinstance(variable.domain, Range) and len(stretch) < variable.domain.size:
            value = Read(NOWHERE, Kind.NUMBER, variable)
            yield goals.compared(value, ">=", variable.domain.number(stretch[0]))
            yield goals.compared(value, "<=", variable.domain.number(stretch[-1]))
