"""A batch of records, a column at a time: first as the file holds it, then as values."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

ROWS = 50_000
RECORD_CHARACTERS = 16_000_000


@dataclass(frozen=True, eq=False)
class Column:
    """Record `i` has the value `values[indices[i]]`. None is unknown. A value may be listed twice."""

    values: list[Any]  # the file's own cells at first, and then the fact's values
    indices: NDArray[np.int64]

    def to_list(self) -> list[Any]:
        return [self.values[index] for index in self.indices.tolist()]

    def only(self, known: NDArray[np.bool_]) -> "Column":
        return Column([*self.values, None], np.where(known, self.indices, len(self.values)))


@dataclass(frozen=True, eq=False)
class Records:
    places: Sequence[int]
    columns: dict[str, Column]  # by fact; until they are parsed, one that the file lacks may be left out
    place_name: str = "row"  # what `places` count: "row", "line" or "record"
    separator: str = ""  # between the cells of a text file, which hints at its decimal mark

    def __len__(self) -> int:
        return len(self.places)


def encode(cells: Sequence[Any]) -> Column:
    keys: Sequence[Any] = cells
    if set(map(type, cells)) - {str, type(None)} not in (set(), {bool}, {int}):
        # Python holds that True == 1 == 1.0, and cannot hash a list.
        keys = [(type(c), c) if type(c) in (str, int, bool) else (type(c), _identity(c)) for c in cells]
    distinct = dict(zip(keys, cells, strict=True))
    numbers = {key: number for number, key in enumerate(distinct)}
    return Column(list(distinct.values()), np.fromiter(map(numbers.__getitem__, keys), np.int64, len(keys)))


def _identity(cell: object) -> object:
    return id(cell) if isinstance(cell, list | tuple | dict | set) else str(cell)


def batches(
    rows: Iterable[tuple[int, Sequence[Any]]], facts: Sequence[str], place_name: str
) -> Iterator[Records]:
    """Gather rows, each a place and one cell for each of the facts."""
    rows = iter(rows)
    while some := list(islice(rows, ROWS)):
        columns = {fact: encode([cells[at] for _, cells in some]) for at, fact in enumerate(facts)}
        yield Records([place for place, _ in some], columns, place_name)
