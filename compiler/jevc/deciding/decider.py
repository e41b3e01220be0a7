"""Decides records, some of whose facts may be unknown."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

import numpy as np

from jevc.chance import Ints, Mask, below, stream
from jevc.errors import JevcError
from jevc.logic.batch import Batch
from jevc.logic.evaluate import Evaluator
from jevc.logic.oracle import Oracle
from jevc.logic.partial import Certainty
from jevc.logic.queries import GaveUp
from jevc.logic.usage import Usage
from jevc.policy.domains import Filler
from jevc.policy.nodes import Apply, Node, Table, Variable, is_otherwise, variables_in, walk
from jevc.policy.policy import Policy
from jevc.records.read import Records
from jevc.render.rows import UNDECIDED

_PROBES = 12


@dataclass(frozen=True)
class Decisions:
    evaluator: Evaluator
    certainty: Certainty
    answers: Ints  # a row for each question: an answer's place, or UNDECIDED
    needs: Mask  # a row for each of the policy's rule facts
    undefined: Mask  # the records for which the policy has no answer at all


def fields(policy: Policy) -> list[Variable]:
    """The facts as records are read for deciding: one that decides nothing may hold any text."""
    read = variables_in([*policy.tables, *policy.lets, *policy.guards])
    return [fact if fact in read else replace(fact, domain=Filler(())) for fact in policy.facts]


def with_params(records: Records, params: Mapping[str, Ints]) -> Batch:
    columns = {name: column.indices for name, column in records.columns.items()}
    return Batch(
        len(records), {**params, **columns}, {name: column.values for name, column in records.columns.items()}
    )


def require_params(policy: Policy, fixed: Mapping[str, int]) -> None:
    """Every param must be set, but those of rules that the picks leave out."""
    in_rules = set(walk(*policy.tables))
    roots = [*policy.tables, *policy.guards, *(let for let in policy.lets if let.body not in in_rules)]
    usage = Usage(
        roots, Batch(1, {param.name: np.array([fixed.get(param.name, 0)]) for param in policy.params})
    )
    unset = [param for param in policy.params if param.name not in fixed and param in variables_in(roots)]
    if any(usage.of(param)[0] for param in unset):
        flags = " ".join(f"--set {param.name}=..." for param in unset)
        names = ", ".join(f"`{param.name}`" for param in unset)
        raise JevcError(
            f"{policy.source.name} has no value for the param{'s' * (len(unset) > 1)} {names}; give {flags}"
        )


class Decider:
    def __init__(self, policy: Policy, notify: Callable[[str], None]) -> None:
        self._policy, self._notify = policy, notify
        self._oracle = Oracle(policy)
        self._has_warned = False

    def decide(self, batch: Batch, records: Records, unset: frozenset[str] = frozenset()) -> Decisions:
        """Three-valued logic settles most records, trying values settles more, and the solver the rest."""
        policy, evaluator = self._policy, Evaluator(self._policy, batch, pinned=False)
        unknown: dict[str | Node, Mask] = {fact.name: batch.unknown(fact) for fact in policy.facts}
        unknown |= {name: np.ones(len(batch), bool) for name in unset}
        holes = _holes(evaluator, Certainty(evaluator, unknown))
        certainty, despite_holes = Certainty(evaluator, unknown | holes), Certainty(evaluator, holes)
        answers = evaluator.gold()
        undefined = ~np.stack([despite_holes.of(table) for table in policy.tables])
        doubtful = ~np.stack([certainty.of(table) for table in policy.tables]) & ~undefined
        answers[undefined] = UNDECIDED
        if undefined.any() and not self._has_warned:
            self._has_warned = True
            place = f"{records.place_name} {records.places[int(np.argmax(undefined.any(axis=0)))]}"
            self._notify(
                f"warning: the policy has no answer for {place}, which is outside its ranges or assumptions: no arm holds, or a divisor is zero"
            )
        usage, needs = Usage(policy.tables, batch), np.zeros((len(policy.rule_facts), len(batch)), bool)
        suspects = np.zeros_like(needs)
        for number, fact in enumerate(policy.rule_facts):
            is_absent = certainty.surely(fact.guard, False) if fact.guard else np.False_
            suspects[number] = unknown[fact.name] & usage.of(fact) & ~is_absent & doubtful.any(axis=0)
        if len(rows := np.flatnonzero(doubtful.any(axis=0))):
            try:
                settled, needs[:, rows] = self._settle(batch.take(rows), doubtful[:, rows], suspects[:, rows])
            except GaveUp:
                raise JevcError(
                    "the solver gave up on whether some records' unknown facts matter; fill them in, or narrow their ranges"
                ) from None
            answers[:, rows] = np.where(doubtful[:, rows], settled, answers[:, rows])
        return Decisions(evaluator, certainty, answers, needs, undefined.any(axis=0))

    def _settle(self, batch: Batch, doubtful: Mask, suspects: Mask) -> tuple[Ints, Mask]:
        policy, facts = self._policy, self._policy.rule_facts
        answers, is_open, needs = self._probe(batch, suspects)
        alone = suspects.sum(axis=0) == 1
        tried_all = alone & suspects[[fact.domain.size <= _PROBES for fact in facts]].any(axis=0)
        unsettled = (doubtful & ~is_open).any(axis=0) | (suspects & ~needs).any(axis=0)
        answers[is_open] = UNDECIDED
        known: dict[tuple[int, ...], tuple[list[int], list[bool]]] = {}
        read = variables_in(policy.tables)
        for row in np.flatnonzero(unsettled & ~tried_all).tolist():
            key = tuple(int(batch.columns[variable.name][row]) for variable in read)
            if key not in known:
                values = {variable.name: batch.value(variable, row) for variable in read}
                found = zip(policy.questions, self._oracle.answers(values), strict=True)
                places = [
                    UNDECIDED if symbol is None else [a.symbol for a in q.answers].index(symbol)
                    for q, symbol in found
                ]
                known[key] = (
                    places,
                    [
                        UNDECIDED in places
                        and suspects[n, row]
                        and (needs[n, row] or alone[row] or self._oracle.matters(fact, values))
                        for n, fact in enumerate(facts)
                    ],
                )
            answers[:, row], needs[:, row] = known[key]
        return answers, needs

    def _probe(self, batch: Batch, suspects: Mask) -> tuple[Ints, Mask, Mask]:
        """Try some values of each unknown fact: an answer, where answers differ, and which facts made them."""
        policy, lists, columns, trials = self._policy, dict(batch.lists), {}, {}
        for fact in policy.rule_facts:
            size, own = fact.domain.size, batch.lists[fact.name]
            count = min(size, _PROBES)
            lists[fact.name] = [
                *own,
                *(fact.domain.value(i * (size - 1) // max(1, count - 1)) for i in range(count)),
            ]
            trials[fact] = len(own) + np.arange(count)
            guess = len(own) + below(stream(len(batch), fact.name), count)
            columns[fact.name] = np.where(batch.unknown(fact), guess, batch.columns[fact.name])
        guessed = Batch(len(batch), {**batch.columns, **columns}, lists)
        answers = Evaluator(policy, guessed, pinned=False).gold()
        is_open, needs = np.zeros(answers.shape, bool), np.zeros_like(suspects)
        for number, (fact, values) in enumerate(trials.items()):
            if len(rows := np.flatnonzero(suspects[number])):
                tried = guessed.take(np.repeat(rows, len(values))).with_columns(
                    {fact.name: np.tile(values, len(rows))}
                )
                evaluator = Evaluator(policy, tried, pinned=False)
                gold = evaluator.gold().reshape(len(answers), len(rows), len(values))
                answered = ~np.logical_or.reduce(
                    [evaluator.reaches(table)[-1] for table in policy.tables]
                ).reshape(gold.shape[1:])
                answers[:, rows] = highest = np.where(answered, gold, UNDECIDED).max(axis=2)
                differs = (answered & (gold != highest[:, :, None])).any(axis=2)
                is_open[:, rows] |= differs
                needs[number, rows] = differs.any(axis=0)
        return answers, is_open, needs


def _holes(evaluator: Evaluator, certainty: Certainty) -> dict[str | Node, Mask]:
    """Where a table has no arm or a divisor is zero. The proofs rule that out only within the assumptions."""
    holes: dict[str | Node, Mask] = {}
    for node in walk(*evaluator.policy.tables, *evaluator.policy.lets):
        if isinstance(node, Table) and not any(map(is_otherwise, node.arms)):
            holes[node] = np.logical_and.reduce([certainty.surely(arm.condition, False) for arm in node.arms])
        elif isinstance(node, Apply) and node.function == "/":
            divisor = node.operands[1]
            holes[node] = certainty.of(divisor) & (evaluator.number(divisor).top.values == 0)
    return holes
