"""The cases of other item files, which a compile is to leave out."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from jevc import stages
from jevc.dataset.stored import shown_values
from jevc.formats.items.row import Item
from jevc.ir.policy import Policy
from jevc.ir.traversal import variables_in
from jevc.semantics.batch import Batch, blank
from jevc.semantics.evaluate import Evaluator
from jevc.semantics.usage import Usage

_ABSENT, _FOREIGN = -1, -2


class Exclusion:
    """Cases are matched by names and values, so they hold across seeds, distractors and edits of a spec."""

    def __init__(self, items: Iterable[Item]) -> None:
        stages.begin("the excluded items")
        self.situations: set[str] = set()
        self._values: dict[tuple[str, ...], list[tuple[Any, ...]]] = defaultdict(list)
        for item in items:
            if item.meta and item.meta.case:
                self.situations.add(item.meta.case)
            elif values := {**shown_values(item), **(item.meta.params if item.meta else {})}:
                self._values[tuple(values)].append(tuple(values.values()))

    def of_policy(self, policy: Policy) -> Batch:
        """Those that are cases of this policy."""
        stages.begin("the excluded cases")
        columns = {
            variable.name: [np.zeros(0, np.int64)]
            for variable in variables_in([*policy.tables, *policy.guards])
        }
        domains = {variable.name: variable.domain for variable in policy.variables}
        defaults = {fact.name: str(fact.default) for fact in policy.facts if fact.default is not None}
        for names, rows in self._values.items():
            cells: Mapping[str, tuple[Any, ...]] = dict(zip(names, zip(*rows, strict=True), strict=True))
            for name, parts in columns.items():
                texts = list(map(str, cells[name])) if name in cells else [defaults.get(name)] * len(rows)
                places = {
                    text: _ABSENT if text is None else domains[name].index_of(text) for text in set(texts)
                }
                parts.append(
                    np.array([_FOREIGN if places[text] is None else places[text] for text in texts], np.int64)
                )
        found = {name: np.concatenate(parts) for name, parts in columns.items()}
        batch = blank(sum(map(len, self._values.values())), policy.variables)
        batch = batch.with_columns({name: np.maximum(column, 0) for name, column in found.items()})
        usage, evaluator = Usage(policy.tables, batch), Evaluator(policy, batch)
        whole = np.ones(len(batch), bool)
        for variable in variables_in(policy.tables):
            whole &= (found[variable.name] >= 0) | ~(usage.of(variable) & evaluator.present(variable))
        return batch.take(whole)
