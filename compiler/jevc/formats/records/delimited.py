"""CSV, with commas, semicolons, tabs or bars between its cells."""

import csv
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import TextIO

from jevc.errors import JevcError
from jevc.formats.records.batch import RECORD_CHARACTERS, Batch
from jevc.formats.records.heading import Heading
from jevc.formats.records.table import HEADER_WITHIN, Row, Unknown, likeness, no_header, table_batches

# The first stands for none: under a header of one name, 12,5 is one cell.
_SEPARATORS = "\x1f,;\t|"
# Fed in after the last line. If a quote was left open, it does not come out as a row.
_END = "\x1e\x04\x1e"


def read_delimited(file: TextIO, heading: Heading) -> Iterator[Batch]:
    csv.field_size_limit(max(csv.field_size_limit(), RECORD_CHARACTERS))
    lines = list(islice(file, HEADER_WITHIN))
    tops = {separator: _sample(lines, separator) for separator in _SEPARATORS}
    fits = {key: max((likeness(row, heading) for row in top), default=(0, 0)) for key, top in tops.items()}
    separator = max(fits, key=lambda key: (fits[key], _ends_header(tops[key], heading)))
    if not fits[separator][0]:
        raise no_header(tops[separator], heading)
    rows = _rows(chain(lines, file), separator, heading.source)
    yield from table_batches(list(islice(rows, HEADER_WITHIN)), rows, heading, separator)


def _sample(lines: list[str], separator: str) -> list[Row]:
    rows: list[Row] = []
    with suppress(csv.Error):
        rows.extend(csv.reader(lines, delimiter=separator, skipinitialspace=True))
    return rows


def _ends_header(top: list[Row], heading: Heading) -> int:
    """The width of the header with its empty cells, which tells "age," from "age"."""
    return len(max(top, key=lambda row: likeness(row, heading), default=[]))


def _rows(lines: Iterable[str], separator: str, source: str) -> Iterator[Row]:
    line = ""

    def watched() -> Iterator[str]:
        nonlocal line
        for line in lines:
            # Joined files carry a byte order mark at each seam, and DOS ends a file with Ctrl-Z.
            yield line.strip("\ufeff\x1a")
        line = _END
        yield _END

    number = 0
    try:
        for number, row in enumerate(csv.reader(watched(), delimiter=separator, skipinitialspace=True), 1):
            if line is not _END:
                yield Unknown(row) if row == [""] and '"' in line else row
            elif row != [_END]:
                raise JevcError(f"{source}, row {number}: a quote is opened and never closed")
    except csv.Error as error:
        raise JevcError(f"{source}, row {number + 1}: {error}; is a quote left open?") from None
