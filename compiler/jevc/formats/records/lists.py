"""A cell that holds a list: as JSON has it, as text, or as Python and Parquet do."""

from ast import literal_eval
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from jevc import limits
from jevc.errors import JevcError
from jevc.formats.records.batch import Column, encode
from jevc.formats.records.cells import BadCell, RangeReader, Reader, listed, quoted
from jevc.formats.records.heading import Heading
from jevc.formats.records.objects import DECODER, Pairs, flattened, pairs_of
from jevc.ir.domains import Range
from jevc.ir.kinds import Value
from jevc.ir.nodes import Variable


class ListReader(RangeReader):
    """Reads a list's length. `columns` gives the cells of its elements."""

    def __init__(self, fact: Variable, domain: Range, fields: Sequence[Reader]) -> None:
        super().__init__(fact, domain)
        self.fields = {reader.fact.name: reader for reader in fields}
        self._keys = Heading(fact.name, fields, lambda _notice: None)
        self._layouts: dict[tuple[Any, ...], list[int]] = {}

    def read(self, raw: Any) -> int | None:
        elements = self._elements(raw)
        return None if elements is None else len(list(map(self._cells, elements)))

    def of_text(self, text: str) -> Value:
        raise BadCell(f"is not a list: write a JSON array, such as {self._example}")

    def columns(self, cells: Column) -> Iterator[tuple[str, Column]]:
        """For each field, its cells, with a column of indices for each element. The lists must be sound."""
        lists = [list(map(self._cells, self._elements(cell) or ())) for cell in cells.values]
        width = max(int(self.domain.high), *map(len, lists))
        for number, name in enumerate(self.fields):
            field = encode(
                [each[i][number] if i < len(each) else None for each in lists for i in range(width)]
            )
            yield name, replace(field, indices=field.indices.reshape(-1, width)[cells.indices])

    @property
    def ignored(self) -> str:
        return self._keys.described(self._keys.ignored)

    @property
    def _example(self) -> str:
        keys = ", ".join(f'"{name}": ...' for name in list(self.fields)[:2])
        return "[..., ...]" if "" in self.fields else f"[{{{keys}}}]"

    def _elements(self, raw: Any) -> Sequence[Any] | None:
        cell = _decoded(raw) if isinstance(raw, str) and raw.lstrip().startswith("[") else raw
        if isinstance(cell, Pairs | Mapping):
            raise BadCell("is one element, and no list: put [ and ] around it")
        if not isinstance(cell, list | tuple | np.ndarray):
            super().read(cell)  # which refuses all but the words for an unknown value
            return None
        if len(cell) > limits.ELEMENTS:
            raise BadCell(f"has {len(cell):,} elements, and a list may have at most {limits.ELEMENTS}")
        return list(cell)

    def _cells(self, element: Any) -> list[Any]:
        if "" in self.fields or element is None:
            return [element] * len(self.fields)
        if (pairs := pairs_of(element)) is None:
            raise BadCell(
                f"holds {quoted(element)}, where an element has {listed(self.fields)}: write {self._example}"
            )
        names, cells = flattened(*pairs, self._keys)
        if names not in self._layouts:
            try:
                positions = self._keys.match(names, "an element")
            except JevcError:
                raise BadCell("has an element that gives one field twice") from None
            self._layouts[names] = [positions.get(name, -1) for name in self.fields]
        return [(*cells, None)[position] for position in self._layouts[names]]


def _decoded(text: str) -> Any:
    for decode in (DECODER.decode, literal_eval):  # pandas saves a list as Python spells it
        with suppress(ValueError, SyntaxError, TypeError, ArithmeticError, RecursionError, MemoryError):
            return decode(text.strip())
    raise BadCell("is not a valid JSON array")
