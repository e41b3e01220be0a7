"""Decisions as Python values, as JSON lines and as CSV."""

import csv
import io
import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, time
from decimal import Decimal
from fractions import Fraction
from typing import Any

from jevc.formats.records.read import Records
from jevc.ir.kinds import plain

Result = bool | int | Decimal | Fraction | date | time | str | tuple[str, ...] | None
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


@dataclass(frozen=True)
class Results:
    """A batch of decided records, by column."""

    records: Records
    answers: dict[str, list[Result]]
    needs: list[Result]
    values: dict[str, list[Result]]

    def dicts(self) -> Iterator[dict[str, Any]]:
        for row, needs in enumerate(self.needs):
            yield {
                "answers": {key: column[row] for key, column in self.answers.items()},
                "needs": list(needs) if isinstance(needs, tuple) else [],
                "values": {name: column[row] for name, column in self.values.items()},
            }

    def json_lines(self) -> str:
        def members(columns: Mapping[str, list[Result]]) -> str:
            return ", ".join(f"{json.dumps(name).replace('%', '%%')}: %s" for name in columns)

        line = (
            f'{{"answers": {{{members(self.answers)}}}, "needs": %s, "values": {{{members(self.values)}}}}}\n'
        )
        return "".join(line % cells for cells in self._cells(_as_json))

    def csv(self, *, header: bool) -> str:
        text = io.StringIO()
        writer = csv.writer(text, lineterminator="\n")
        if header:
            writer.writerow(
                [self._own(self.records.place_name), *self.answers, self._own("needs"), *self.values]
            )
        writer.writerows(
            (place, *cells) for place, cells in zip(self.records.places, self._cells(_as_cell), strict=True)
        )
        return text.getvalue()

    def _own(self, heading: str) -> str:
        """A heading that no question or let has."""
        return f"({heading})" if heading in self.answers or heading in self.values else heading

    def _cells(self, spell: Callable[[Result], str]) -> Iterator[tuple[str, ...]]:
        columns = [*self.answers.values(), self.needs, *self.values.values()]
        return zip(*(mapped(spell, column) for column in columns), strict=True)


def mapped(change: Callable[[Any], Any], column: Sequence[Any]) -> list[Any]:
    """`change` is called once for each different cell."""
    changed = {cell: change(cell) for cell in set(column)}
    return [changed[cell] for cell in column]


def as_text(result: Result) -> str:
    if isinstance(result, Fraction):
        return f"{Decimal(result.numerator) / result.denominator:.17g}"
    return "" if result is None else " ".join(result) if isinstance(result, tuple) else plain(result)


def _as_json(result: Result) -> str:
    if result is None or isinstance(result, tuple | str):
        return json.dumps(result)
    return json.dumps(as_text(result)) if isinstance(result, date | time) else as_text(result)


def _as_cell(result: Result) -> str:
    """A spreadsheet would run text that starts like a formula."""
    text = as_text(result)
    return f"'{text}" if isinstance(result, str) and text.lstrip(" ").startswith(_FORMULA_STARTS) else text
