"""Draws params and facts evenly from their domains."""

from collections.abc import Mapping, Sequence

import numpy as np

from jevc.chance import Ints, Keys, below, fork
from jevc.logic.batch import Batch
from jevc.logic.evaluate import Evaluator, admissible
from jevc.logic.usage import Usage
from jevc.policy.nodes import Variable, variables_in
from jevc.policy.policy import Policy

_TRIES = 8


class Sampler:
    """`fixed` holds the params that the user set."""

    def __init__(self, policy: Policy, fixed: Mapping[str, int]) -> None:
        self.policy = policy
        self.fixed = fixed
        self._guarding = _guarding(policy.rule_facts)
        self._assumed = set(variables_in(policy.assumptions))
        # The search needs only these. The other facts are drawn once a record is settled.
        self.active = [
            f for f in policy.facts if f in policy.rule_facts or f in self._guarding or f in self._assumed
        ]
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

    def facts(self, facts: Sequence[Variable], keys: Keys) -> dict[str, Ints]:
        return {fact.name: below(fork(keys, fact.name), fact.domain.size) for fact in facts}

    def anywhere(self, keys: Keys) -> Batch:
        """Params and active facts, some of which may break an assumption."""
        return self.params(keys).with_columns(self.facts(self.active, keys))

    def finished(self, batch: Batch, keys: Keys) -> Batch:
        """Draw afresh all that the row's rule does not read, so that it says nothing about the answer."""
        keys = fork(keys, "unread")
        usage = Usage(self.policy.tables, batch)
        free, tied = self.facts([f for f in self.policy.facts if f not in self.active], keys), []
        for fact in self.active:
            if fact not in self._guarding and not usage.of(fact).all():
                if fact in self._assumed:
                    tied.append(fact)
                else:
                    free[fact.name] = np.where(
                        usage.of(fact), batch.columns[fact.name], self.facts([fact], keys)[fact.name]
                    )
        batch = batch.with_columns(free)
        for fact in tied:
            old = batch.columns[fact.name]
            new = np.where(usage.of(fact), old, self.facts([fact], keys)[fact.name])
            allowed = admissible(self.policy, batch.with_columns({fact.name: new}))
            batch = batch.with_columns({fact.name: np.where(allowed, new, old)})
        return batch


def _guarding(facts: Sequence[Variable]) -> set[Variable]:
    """All that decides whether these facts are in the record."""
    found = set(variables_in(fact.guard for fact in facts if fact.guard))
    return found | _guarding(list(found)) if found else found
