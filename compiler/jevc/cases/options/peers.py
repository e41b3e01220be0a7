"""The amounts that other records get under each item's own rule. A wrong option must look like these."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from jevc.cases.case import Cases
from jevc.cases.search.sampler import active_facts
from jevc.chance import Ints, Keys, Mask, absorb, below, fork, stream
from jevc.ir.amounts import AmountQuestion
from jevc.ir.policy import Policy
from jevc.ir.traversal import variables_in
from jevc.semantics.amounts import Amounts, Counts, defined
from jevc.semantics.batch import Batch, drawn
from jevc.semantics.evaluate import Evaluator, admissible

_FAR, _NEAR, _FILLINGS = 48, 16, 16
_STRANGERS = 48  # random records, since a batch may hold a single one


@dataclass(frozen=True)
class Peers:
    """Each has a row for each item. The item's gold stands in for a record that the policy rules out."""

    far: Counts  # of other items' records
    near: Counts  # of its own record with one fact changed
    filled: Counts  # of its own record with other values for the facts that its state lacks

    @cached_property
    def are_few(self) -> Mask:
        """Where amounts repeat so much that these are nearly all that the item's rule can give."""
        known = np.sort(self.far, axis=1)
        is_single = (known != np.roll(known, 1, axis=1)) & (known != np.roll(known, -1, axis=1))
        few: Mask = is_single.sum(axis=1) <= 2
        return few


def peers(policy: Policy, question: AmountQuestion, cases: Cases, amounts: Amounts, keys: Keys) -> Peers:
    size, facts = len(keys), active_facts(policy)
    read = [fact for fact in variables_in([question.table]) if fact.is_fact] or facts
    batch, donors = _with_strangers(policy, cases, question.key, keys)

    def amounts_with(count: int, columns: Mapping[str, Ints]) -> Counts:
        others = batch.take(np.repeat(np.arange(size), count)).with_columns(columns)
        counts, fits = defined(Evaluator(policy, others), question.table, amounts.digits)
        fits = fits & (admissible(policy, others) | np.repeat(~admissible(policy, batch), count))
        return np.where(fits.reshape(size, count), counts.reshape(size, count), amounts.gold[:, None])

    def donated(count: int, label: str) -> tuple[Keys, Ints]:
        each = spread(keys, count, label).ravel()
        return each, below(each, size + _STRANGERS)

    _, rows = donated(_FAR, "far")
    far = amounts_with(_FAR, {fact.name: donors[fact.name][rows] for fact in facts})

    each, rows = donated(_NEAR, "near")
    which = below(fork(each, "fact"), max(len(read), 1))
    changed = {
        fact.name: np.where(which == n, donors[fact.name][rows], np.repeat(batch.columns[fact.name], _NEAR))
        for n, fact in enumerate(read)
    }

    rows = size + below(spread(keys, _FILLINGS, "filled"), _STRANGERS)
    rows[:, 0] = size + _STRANGERS + np.arange(size)
    fillings = {
        name: np.where(lacks[:, None], donors[name][rows], batch.columns[name][:, None]).ravel()
        for name, lacks in cases.removed.items()
    }
    filled = amounts_with(_FILLINGS, fillings) if fillings else amounts.gold[:, None]
    return Peers(far, amounts_with(_NEAR, changed), filled)


def spread(keys: Keys, count: int, label: str) -> Keys:
    """So many keys for each key."""
    each = absorb(np.repeat(fork(keys, label), count), np.tile(np.arange(count), len(keys)))
    return each.reshape(len(keys), count)


def _with_strangers(policy: Policy, cases: Cases, key: str, keys: Keys) -> tuple[Batch, dict[str, Ints]]:
    """For each fact: the items' cells, then random ones, then each item's value that changes its answer."""
    batch, lists, donors = cases.batch, dict(cases.batch.lists), {}
    strangers = drawn(policy.facts, stream(_STRANGERS, keys[0]))
    for fact in policy.facts:
        own, others = batch.columns[fact.name], strangers[fact.name]
        if fact.name in lists:
            known = len(lists[fact.name])
            lists[fact.name] = [*lists[fact.name], *map(fact.domain.value, others.tolist())]
            others = known + np.arange(_STRANGERS)
        decisive = own.copy()
        for row, removal in enumerate(cases.removals):
            if removal and removal["fact"] == fact.name and (pair := removal.get("disagree", {}).get(key)):
                decisive[row] = fact.domain.index_of(pair[1]) or 0
        donors[fact.name] = np.concatenate([own, others, decisive])
    return Batch(len(batch), batch.columns, lists), donors


def others_than(gold: Counts, pool: Counts) -> Counts:
    """The pool with its other amounts, over and over, in place of the gold. A row may have no other."""
    is_gold = pool == gold
    ordered = np.take_along_axis(pool, np.argsort(is_gold, axis=1, kind="stable"), axis=1)
    places = np.arange(pool.shape[1]) % np.maximum((~is_gold).sum(axis=1, keepdims=True), 1)
    return np.take_along_axis(ordered, places, axis=1)
