"""What makes two rows the same item, or the same case."""

from collections.abc import Callable, Iterator, Mapping
from decimal import Decimal

import numpy as np

from jevc.chance import Keys, Mask, absorb, below, digest, fingerprints, fork, hashed
from jevc.ir.kinds import number_of
from jevc.ir.policy import Policy
from jevc.ir.traversal import variables_in
from jevc.semantics.batch import Batch
from jevc.semantics.evaluate import Evaluator
from jevc.semantics.solver import Point
from jevc.semantics.usage import Usage

Shown = Mapping[str, Mask]  # for each fact that some rows lack, the rows that have it


def shown_facts(evaluator: Evaluator, removed: Mapping[str, Mask]) -> Shown:
    return {
        fact.name: evaluator.present(fact) & ~removed.get(fact.name, np.False_)
        for fact in evaluator.policy.facts
        if fact.guard or fact.name in removed
    }


def left_out(policy: Policy, batch: Batch, keys: Keys) -> dict[str, Mask]:
    """For each fact with a default, about half of the cases in which it has that value, or all of them."""
    masks = {}
    for fact in policy.facts if not policy.state else ():
        if fact.default is not None:
            listed, cells = batch.lists.get(fact.name), batch.columns[fact.name]
            if listed is None:
                is_default = cells == fact.domain.index_of(fact.default)
            else:
                is_default = np.array([value == fact.default for value in listed])[cells]
            is_drawn = below(fork(keys, "left out", fact.name), 2) == 0
            masks[fact.name] = is_default & (is_drawn | policy.explains_absence(fact))
    return masks


def printed_names(policy: Policy) -> set[str]:
    return {v.name for v in policy.variables if any(template.prints(v) for template in policy.templates)}


def used_params(policy: Policy, batch: Batch) -> Shown:
    """A row uses those that its rule reads, and all that a guard reads or a text prints."""
    usage = Usage(policy.tables, batch)
    always = printed_names(policy) | {variable.name for variable in variables_in(policy.guards)}
    always.update(policy.document.written if policy.document else ())
    return {param.name: usage.of(param) | (param.name in always) for param in policy.params}


class Identity:
    """`text_keys` hashes the questions and the state template, as the caller words them."""

    def __init__(self, policy: Policy, text_keys: Callable[[Batch, Shown], Keys]) -> None:
        self.policy, self._text_keys = policy, text_keys
        self._read = variables_in(policy.tables)

    def cases(self, batch: Batch) -> Keys:
        """A hash of the params and the facts that each row's rule reads."""
        return hashed(len(batch), _columns(batch, self._in_case(batch)))

    def items(self, batch: Batch, removed: Mapping[str, Mask] | None = None) -> Keys:
        """A hash of each row's state and questions. Another phrasing does not make another item."""
        shown = shown_facts(Evaluator(self.policy, batch), removed or {})
        keys = self._text_keys(batch, shown)
        if self.policy.state:
            return keys
        facts = {fact.name: shown.get(fact.name, True) for fact in self.policy.facts}
        return absorb(keys, fingerprints(len(batch), _columns(batch, facts)))

    def case_point(self, batch: Batch, row: int) -> Point:
        """What a record must change to be another case."""
        one = batch.take(np.array([row]))
        return {name: int(one.columns[name][0]) for name, mask in self._in_case(one).items() if mask[0]}

    def item_point(self, batch: Batch, row: int) -> Point:
        """What a record must change to be another item."""
        policy, one = self.policy, batch.take(np.array([row]))
        shown = shown_facts(Evaluator(policy, one), {})
        names = printed_names(policy) | (set() if policy.state else {fact.name for fact in policy.facts})
        seen = {
            name: place
            for name, place in one.point(0).items()
            if name in names and shown.get(name, [True])[0]
        }
        return self.case_point(batch, row) | seen

    def _in_case(self, batch: Batch) -> dict[str, Mask]:
        usage, evaluator = Usage(self.policy.tables, batch), Evaluator(self.policy, batch)
        return {v.name: usage.of(v) & evaluator.present(v) for v in self._read}


def _columns(batch: Batch, shown: Mapping[str, Mask | bool]) -> Iterator[Keys]:
    for name, mask in shown.items():
        yield _cells(batch, name) if np.all(mask) else _cells(batch, name) * mask


def _cells(batch: Batch, name: str) -> Keys:
    """Never 0. A user's own values count by what they are, since each batch lists them anew."""
    if name not in batch.lists:
        column = batch.columns[name]
        return (column + 1).view(f"u{column.itemsize}")  # unsigned, so that a narrow one does not overflow
    values = (number_of(value) if isinstance(value, Decimal) else value for value in batch.lists[name])
    return np.array([digest(value) | 1 for value in values], np.uint64)[batch.columns[name]]
