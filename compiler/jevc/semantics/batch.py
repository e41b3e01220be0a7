"""Many records at once, with their params: a column for each name."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import numpy as np

from jevc.chance import Ints, Keys, Mask, below, forking
from jevc.ir.kinds import Value
from jevc.ir.nodes import Variable


@dataclass(frozen=True)
class Batch:
    size: int
    # Each cell is the place of a value in its variable's domain, or in its list if it has one here.
    # The search keeps columns `narrowed`. Do sums only on what `take` or `widened` gives, or they overflow.
    columns: Mapping[str, Ints]
    # Users' own records need not keep to the domains. None is an unknown value.
    lists: Mapping[str, Sequence[Value | None]] = field(default_factory=dict)

    def __len__(self) -> int:
        return self.size

    def take(self, rows: Ints | Mask) -> Batch:
        return self.take_narrow(rows).widened()

    def take_narrow(self, rows: Ints | Mask) -> Batch:
        """In the columns' own types, which is enough to evaluate, hash and word them."""
        places = np.flatnonzero(rows) if rows.dtype == np.bool_ else rows.astype(np.int64, copy=False)
        if self._is_all(places):
            return Batch(self.size, {name: c.copy() for name, c in self.columns.items()}, self.lists)
        return Batch(len(places), {name: c.take(places) for name, c in self.columns.items()}, self.lists)

    def repeated(self, times: Ints) -> Batch:
        """Each row so often, in the columns' own types."""
        return Batch(
            int(times.sum()), {name: c.repeat(times) for name, c in self.columns.items()}, self.lists
        )

    def narrowed(self, variables: Sequence[Variable]) -> Batch:
        """These variables, in as few bytes as may be."""
        return Batch(self.size, {v.name: self.columns[v.name].astype(least_type(v)) for v in variables})

    def widened(self) -> Batch:
        columns = {name: column.astype(np.int64, copy=False) for name, column in self.columns.items()}
        return Batch(self.size, columns, self.lists)

    def put(self, rows: Ints, other: Batch) -> None:
        """Overwrite some rows, in the columns that the other batch has."""
        where = slice(None) if self._is_all(rows) else rows
        for name, column in other.columns.items():
            self.columns[name][where] = column

    def _is_all(self, rows: Ints) -> bool:
        """Every row in its order, which can be copied in one go."""
        return len(rows) == self.size and np.array_equal(rows, np.arange(self.size))

    def point(self, row: int) -> dict[str, int]:
        return {name: int(column[row]) for name, column in self.columns.items()}

    def with_columns(self, columns: Mapping[str, Ints]) -> Batch:
        return Batch(self.size, {**self.columns, **columns}, self.lists)

    def only(self, variables: Sequence[Variable]) -> Batch:
        return Batch(
            self.size, {variable.name: self.columns[variable.name] for variable in variables}, self.lists
        )

    def value(self, variable: Variable, row: int) -> Value | None:
        listed, index = self.lists.get(variable.name), int(self.columns[variable.name][row])
        return variable.domain.value(index) if listed is None else listed[index]

    def values(self, variable: Variable) -> list[Value | None]:
        listed, cells = self.lists.get(variable.name), self.columns[variable.name].tolist()
        return list(map(cache(variable.domain.value) if listed is None else listed.__getitem__, cells))

    def lengths(self, variable: Variable) -> Ints:
        """Of a list; 0 where it is unknown."""
        domain, listed = variable.domain, self.lists.get(variable.name)
        values = map(domain.value, range(domain.size)) if listed is None else listed
        return np.array([value or 0 for value in values], np.int64)[self.columns[variable.name]]

    def unknown(self, variable: Variable) -> Mask:
        if variable.name not in self.lists:
            return np.zeros(self.size, bool)
        return np.array([value is None for value in self.lists[variable.name]], bool)[
            self.columns[variable.name]
        ]


def least_type(variable: Variable) -> np.dtype[Any]:
    """That holds the variable's places, and -1."""
    return np.min_scalar_type(-variable.domain.size)


def batch_of(rows: Sequence[Mapping[str, int]], variables: Sequence[Variable]) -> Batch:
    return Batch(len(rows), {v.name: np.array([row[v.name] for row in rows], np.int64) for v in variables})


def blank(size: int, variables: Sequence[Variable]) -> Batch:
    return Batch(size, {variable.name: np.zeros(size, least_type(variable)) for variable in variables})


def drawn(variables: Iterable[Variable], keys: Keys) -> dict[str, Ints]:
    """For each variable, a column drawn evenly from its domain."""
    fork_for = forking(keys)
    return {variable.name: below(fork_for(variable.name), variable.domain.size) for variable in variables}


def joined(batches: Sequence[Batch]) -> Batch:
    columns = {
        name: np.concatenate([batch.columns[name] for batch in batches]) for name in batches[0].columns
    }
    return Batch(sum(map(len, batches)), columns, batches[0].lists)
