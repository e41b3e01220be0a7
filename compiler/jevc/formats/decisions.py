"""Decisions as Python values, as JSON lines and as CSV."""

import csv
import io
import json
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from datetime import date, time
from decimal import Decimal
from fractions import Fraction
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from jevc.formats.records.batch import Column, Records
from jevc.ir.kinds import plain

Result = bool | int | Decimal | Fraction | date | time | str | tuple[str, ...] | None
_TEXT = pa.large_string()
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


@dataclass(frozen=True)
class Results:
    """A batch of decided records, by column."""

    records: Records
    answers: dict[str, Column]  # the values of each column are Results
    needs: Column
    values: dict[str, Column]

    def dicts(self) -> Iterator[dict[str, Any]]:
        answers = {key: column.to_list() for key, column in self.answers.items()}
        values = {name: column.to_list() for name, column in self.values.items()}
        for row, needs in enumerate(self.needs.to_list()):
            yield {
                "answers": {key: column[row] for key, column in answers.items()},
                "needs": list(needs),
                "values": {name: column[row] for name, column in values.items()},
            }

    def json_lines(self) -> str:
        def members(columns: Mapping[str, Column]) -> Iterator[str | pa.Array]:
            for number, (name, column) in enumerate(columns.items()):
                yield _spelled(column, f"{', ' * bool(number)}{json.dumps(name)}: ", _as_json)

        answers, values = members(self.answers), members(self.values)
        needs = _spelled(self.needs, '}, "needs": ', _as_json)
        return _joined('{"answers": {', *answers, needs, ', "values": {', *values, "}}\n")

    def csv(self, *, header: bool) -> str:
        names = [self._own(self.records.place_name), *self.answers, self._own("needs"), *self.values]
        columns = [*self.answers.values(), self.needs, *self.values.values()]
        places = pa.array(self.records.places, pa.int64()).cast(_TEXT)
        rows = _joined(places, *(_spelled(column, ",", _as_cell) for column in columns), "\n")
        return ",".join(map(_in_quotes, names)) + "\n" + rows if header else rows

    def _own(self, heading: str) -> str:
        """A heading that no question or let has."""
        return f"({heading})" if heading in self.answers or heading in self.values else heading


def _spelled(column: Column, before: str, spell: Callable[[Result], str]) -> pa.Array:
    return pa.array([before + spell(value) for value in column.values], _TEXT).take(column.indices)


def _joined(*pieces: str | pa.Array) -> str:
    """The pieces of the first row, then those of the second, and so on. A str is the same in every row."""
    nothing = pa.scalar("", _TEXT)
    rows = pc.binary_join_element_wise(
        *(pa.scalar(p, _TEXT) if isinstance(p, str) else p for p in pieces), nothing
    )
    return str(pc.binary_join(pa.ListArray.from_arrays([0, len(rows)], rows), nothing)[0])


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
    if not isinstance(result, str):
        return text
    return _in_quotes(f"'{text}" if text.lstrip(" ").startswith(_FORMULA_STARTS) else text)


def _in_quotes(text: str) -> str:
    """Where CSV needs them."""
    line = io.StringIO()
    csv.writer(line, lineterminator="\n").writerow([text, ""])
    return line.getvalue().removesuffix(",\n")
