"""Draws params and facts evenly from their domains."""

from collections.abc import Mapping, Sequence

import numpy as np

from jevc.chance import Ints, Keys, below, fork
from jevc.ir.nodes import Variable
from jevc.ir.policy import Policy
from jevc.ir.traversal import variables_in
from jevc.semantics.batch import Batch, drawn
from jevc.semantics.evaluate import Evaluator, admissible
from jevc.semantics.usage import Usage

_TRIES = 8


class Sampler:
    """`fixed` holds the params that the user set."""

    def __init__(self, policy: Policy, fixed: Mapping[str, int]) -> None:
        self.policy = policy
        self.fixed = fixed
        self.tied = _tied(policy)
        self.active = active_facts(policy)
        self._of_params = [a for a in policy.assumptions if not any(v.is_fact for v in variables_in([a]))]

    @property
    def varies(self) -> bool:
        return any(param.name not in self.fixed and param.domain.size > 1 for param in self.policy.params)

    def params(self, keys: Keys) -> Batch:
        batch = self._any_params(keys)
        for attempt in range(_TRIES * bool(self._of_params)):
            evaluator = Evaluator(self.policy, batch)
            failed = np.flatnonzero(~np.logical_and.reduce([evaluator.holds(a) for a in self._of_params]))
            if not len(failed):
                break
            batch.put(failed, self._any_params(fork(keys[failed], attempt)))
        return batch

    def _any_params(self, keys: Keys) -> Batch:
        columns = {name: np.full(len(keys), place) for name, place in self.fixed.items()}
        for param in self.policy.params:
            if param.name not in columns:
                rivals = [
                    p.name for p in self.policy.params if p.name in param.rivals or param.name in p.rivals
                ]
                taken = [columns[name] for name in rivals if name in columns]
                place = below(fork(keys, param.name), param.domain.size - len(taken))
                for other in np.sort(taken, axis=0) if taken else ():
                    place += place >= other
                columns[param.name] = place
        return Batch(len(keys), {param.name: columns[param.name] for param in self.policy.params})

    def anywhere(self, keys: Keys) -> Batch:
        """Params and active facts, some of which may break an assumption."""
        return self.params(keys).with_columns(drawn(self.active, keys))

    def finished(self, batch: Batch, keys: Keys, donors: Batch) -> Batch:
        """Draw afresh all that the row's rule does not read, so that it says nothing about the answer.

        Facts that an assumption ties may never fit by chance, so they first take a donor's values together.
        """
        keys = fork(keys, "unread")
        usage = Usage(self.policy.tables, batch)
        batch = batch.with_columns(drawn([f for f in self.policy.facts if f not in self.active], keys))
        unread = {f: rows for f in self.active if len(rows := np.flatnonzero(~usage.of(f)))}

        def changed(new: Mapping[Variable, Ints]) -> Batch:
            """`new` has values for the rows that do not read the fact."""
            columns = {fact.name: batch.columns[fact.name].copy() for fact in new}
            for fact, values in new.items():
                columns[fact.name][unread[fact]] = values
            if any(fact in group for fact in new for group in self.tied):
                allowed = admissible(self.policy, batch.with_columns(columns))
                columns = {name: np.where(allowed, c, batch.columns[name]) for name, c in columns.items()}
            return batch.with_columns(columns)

        for group in self.tied:
            if facts := [fact for fact in group if fact in unread]:
                donor = donated(donors, facts, keys)
                batch = changed({fact: donor[fact.name].take(unread[fact]) for fact in facts})
        for fact, rows in unread.items():
            batch = changed({fact: drawn([fact], keys.take(rows))[fact.name]})
        return batch


def active_facts(policy: Policy) -> list[Variable]:
    """The search needs only these. The other facts are drawn once a record is settled."""
    needed = {*policy.rule_facts, *_guarding(policy.rule_facts), *variables_in(policy.assumptions)}
    return [fact for fact in policy.facts if fact in needed]


def donated(donors: Batch, facts: Sequence[Variable], keys: Keys) -> Mapping[str, Ints]:
    """For each key, these facts as one of the donors has them."""
    return donors.only(facts).take(below(fork(keys, "donor", facts[0].name), len(donors))).columns


def _tied(policy: Policy) -> list[list[Variable]]:
    """The facts that assumptions read, in groups that no assumption spans."""
    groups: list[set[Variable]] = []
    for assumption in policy.assumptions:
        facts = {variable for variable in variables_in([assumption]) if variable.is_fact}
        groups = [*(g for g in groups if not g & facts), facts.union(*(g for g in groups if g & facts))]
    return [[fact for fact in policy.facts if fact in group] for group in groups if group]


def _guarding(facts: Sequence[Variable]) -> set[Variable]:
    """All that decides whether these facts are in the record."""
    found = set(variables_in(fact.guard for fact in facts if fact.guard))
    return found | _guarding(list(found)) if found else found
