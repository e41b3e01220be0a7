"""Missing-fact pairs: a record, and the same record less one fact without which it cannot be decided."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, reduce
from typing import Any

import numpy as np

from jevc.cases.case import Cases
from jevc.cases.identity import Identity, printed_names
from jevc.cases.search import moves
from jevc.cases.shortage import Shortage
from jevc.chance import Ints, Keys, Mask, absorb, below, fork, order, stream
from jevc.ir.kinds import Value, plain
from jevc.ir.nodes import Variable
from jevc.ir.traversal import variables_in
from jevc.seen import Seen
from jevc.semantics.batch import Batch
from jevc.semantics.evaluate import UNDECIDED, Evaluator, admissible
from jevc.semantics.instances import has_long_sum
from jevc.semantics.oracle import Oracle
from jevc.semantics.products import is_linear
from jevc.semantics.three_valued import Certainty
from jevc.semantics.usage import Usage
from jevc.semantics.variations import Variations

_PROBES = 24
_NONE = -1
_AT_ONCE = 4_096


@dataclass(frozen=True)
class Removals:
    facts: Ints  # for each record, a place among the removable facts, or _NONE
    others: Ints  # a row for each question: a value of that fact which changes its answer, or _NONE


class Pairs:
    def __init__(self, identity: Identity, thresholds: list[moves.Threshold], seed: int) -> None:
        self._policy = policy = identity.policy
        self._identity, self._seed = identity, seed
        # To find where each element takes a long sum across a limit would cost a search for each.
        self._thresholds = [threshold for threshold in thresholds if not has_long_sum(threshold.node)]
        kept = {v.name for v in variables_in(policy.guards)} | printed_names(policy)
        self.removable = [fact for fact in policy.facts if fact.name not in kept and fact.default is None]
        self._constrained = [*policy.params, *variables_in(policy.assumptions)]
        self._trusted = is_linear(*policy.tables, in_range=False)

    @cached_property
    def _oracle(self) -> Oracle:
        """Most policies never need it, and a context of Z3's takes 16 MiB."""
        return Oracle(self._policy)

    def twin(self, batch: Batch) -> tuple[Mask, Keys]:
        """Which records have a `missing` twin, and its key."""
        facts = self.removals(batch).facts
        return facts != _NONE, self._identity.items(batch, self._masks(facts))

    def removals(self, batch: Batch) -> Removals:
        """For each record, one fact that is decisive there. The record alone fixes which."""
        found = Removals(
            np.full(len(batch), _NONE), np.full((len(self._policy.questions), len(batch)), _NONE)
        )
        keys, luck = self._keys(batch), np.zeros(len(batch), np.uint64)
        whole, shown = Evaluator(self._policy, batch, pinned=False), Evaluator(self._policy, batch)
        for number, fact in enumerate(self.removable):
            own = fork(keys, fact.name)
            certain = self._certain(whole, fact)
            rows = np.flatnonzero(~certain.all(axis=0) & shown.present(fact) & (own >= luck))
            others = self._probed(shown, rows, fact, own[rows])
            decisive = (others != _NONE).any(axis=0)
            # Each other question must be decidable to a reader who knows no ranges.
            unproved = (others == _NONE) & ~certain[:, rows]
            for place in np.flatnonzero(decisive & unproved.any(axis=0)):
                decisive[place] = self._settled(batch, rows[place], fact)[unproved[:, place]].all()
            rows = rows[decisive]
            found.facts[rows], found.others[:, rows], luck[rows] = number, others[:, decisive], own[rows]
        return found

    def cases(self, complete: Cases, seen: Seen, *, controls: bool) -> Cases:
        """The variants of each complete case, side by side."""
        batch, gold, removals = complete.batch, complete.gold, self.removals(complete.batch)
        variants: dict[str, tuple[Ints, Ints, list[Any]]]
        variants = {"complete": (np.full(len(batch), _NONE), gold, [None] * len(batch))}
        if controls:
            idle = self._idle_facts(batch, seen)
            variants["control"] = idle, gold, [{"fact": self.removable[fact].name} for fact in idle]
        emptied = np.where(removals.others == _NONE, gold, UNDECIDED)
        variants["missing"] = removals.facts, emptied, list(self._disagreements(batch, removals))
        facts, answers, notes = (np.stack(part, axis=-1) for part in zip(*variants.values(), strict=True))
        rows = np.repeat(np.arange(len(batch)), len(variants))
        return Cases(
            batch.take(rows),
            answers.reshape(len(gold), -1),
            complete.keys[rows],
            complete.blocks[rows],
            complete.styles[rows],
            numbers=rows,
            variants=list(variants) * len(batch),
            removed=self._masks(facts.ravel()),
            removals=notes.ravel().tolist(),
        )

    def _keys(self, batch: Batch) -> Keys:
        columns = (batch.columns[variable.name] for variable in self._policy.variables)
        return reduce(absorb, columns, np.repeat(stream(1, self._seed, "removal"), len(batch)))

    def _masks(self, facts: Ints) -> dict[str, Mask]:
        return {fact.name: facts == number for number, fact in enumerate(self.removable)}

    def _certain(self, evaluator: Evaluator, fact: Variable) -> Mask:
        """A row for each question: where three-valued logic needs no value for the fact."""
        certainty = Certainty(evaluator, {fact.name: np.ones(len(evaluator.batch), bool)})
        return np.stack([certainty.of(table) for table in self._policy.tables])

    def _settled(self, batch: Batch, row: int, fact: Variable) -> Mask:
        """For each question, whether the solver proves that the fact cannot matter, in range or out."""
        if not self._trusted:
            return np.zeros(len(self._policy.questions), bool)
        values = {v.name: batch.value(v, row) for v in self._policy.variables if v is not fact}
        return np.array([answer is not None for answer in self._oracle.answers(values, "any")])

    def _probed(self, shown: Evaluator, rows: Ints, fact: Variable, keys: Keys) -> Ints:
        """A row for each question: a value, within the assumptions, that gives another answer."""
        if len(rows) > _AT_ONCE:
            halves = np.array_split(np.arange(len(rows)), 2)
            return np.hstack([self._probed(shown, rows[half], fact, keys[half]) for half in halves])
        size = fact.domain.size
        if size <= _PROBES or not fact.domain.is_ordered:
            places = range(size if fact in self._policy.rule_facts else 1)
            return self._first_change(shown, rows, fact, [np.full(len(rows), place) for place in places])
        values = [below(fork(keys, probe), size) for probe in range(8)]
        values += [np.full(len(rows), end) for end in (0, size - 1)]
        found = self._first_change(shown, rows, fact, values)
        # A crossing costs a search, so only the records that still lack a value get some.
        left = np.flatnonzero((found == _NONE).any(axis=0))
        if len(left) and (crossed := [t.node for t in self._thresholds if fact in t.facts][:_PROBES]):
            tries = shown.batch.only(variables_in(crossed)).take(np.tile(rows[left], 4))
            own = np.concatenate([fork(keys[left], i) for i in range(4)])
            values = [
                v
                for node in crossed
                for v in np.split(moves.crossing(self._policy, tries, node, fact, own), 4)
            ]
            more = self._first_change(shown, rows[left], fact, values)
            found[:, left] = np.where(found[:, left] == _NONE, more, found[:, left])
        return found

    def _first_change(self, shown: Evaluator, rows: Ints, fact: Variable, values: list[Ints]) -> Ints:
        if not len(rows):
            return np.zeros((len(self._policy.questions), 0), np.int64)
        probes = np.stack(values, axis=1)
        policy, copies = self._policy, np.repeat(rows, len(values))
        tried = shown.batch.only(self._constrained).take(copies).with_columns({fact.name: probes.ravel()})
        after = Variations(shown, copies, fact, probes.ravel())
        changes = np.stack([after.differs(shown, copies, question) for question in policy.questions])
        differs = (changes & admissible(policy, tried)).reshape(len(changes), *probes.shape)
        return np.where(differs.any(axis=2), probes[np.arange(len(rows)), differs.argmax(axis=2)], _NONE)

    def _disagreements(self, batch: Batch, removals: Removals) -> Iterator[dict[str, object]]:
        for row, number in enumerate(removals.facts):
            fact = self.removable[number]
            disagree = {
                question.key: [
                    _exact(fact.domain.value(int(place))) for place in (batch.columns[fact.name][row], other)
                ]
                for question, other in zip(self._policy.questions, removals.others[:, row], strict=True)
                if other != _NONE
            }
            yield {"fact": fact.name, "disagree": disagree}

    def _idle_facts(self, batch: Batch, seen: Seen) -> Ints:
        """For each record a fact that cannot matter there, and one that the rule reads if there is one."""
        keys, usage = self._keys(batch), Usage(self._policy.tables, batch)
        ranks, certain, usable, items = [], [], [], []
        whole, shown = Evaluator(self._policy, batch, pinned=False), Evaluator(self._policy, batch)
        for fact in self.removable:
            ranks.append(
                fork(keys, "control", fact.name) >> np.uint64(1)
                | (~usage.of(fact)).astype(np.uint64) << np.uint64(63)
            )
            certain.append(self._certain(whole, fact).all(axis=0))
            items.append(self._identity.items(batch, {fact.name: np.ones(len(batch), bool)}))
            idle = (self._probed(shown, np.arange(len(batch)), fact, keys) == _NONE).all(axis=0)
            usable.append(shown.present(fact) & idle & ~seen.holds(items[-1]))
        chosen, taken = np.zeros(len(batch), np.int64), set()
        for row in range(len(batch)):
            for number in order(np.array([rank[row] for rank in ranks])).tolist():
                is_new = usable[number][row] and items[number][row] not in taken
                if is_new and (
                    certain[number][row] or self._settled(batch, row, self.removable[number]).all()
                ):
                    chosen[row] = number
                    taken.add(items[number][row])
                    break
            else:
                raise Shortage(
                    self._policy.source.name,
                    "some pairs can have no control row, since every fact matters there "
                    "or the row would be a duplicate",
                    "add a distractor, such as `fact customer: person`",
                    "missing",
                )
        return chosen


def _exact(value: Value) -> object:
    return value if isinstance(value, bool | int) else plain(value)
