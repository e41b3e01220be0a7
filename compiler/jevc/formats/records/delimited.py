"""CSV, with commas, semicolons, tabs or bars between its cells."""

import csv
import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain, islice
from typing import Any

from jevc.errors import JevcError
from jevc.formats.records.batch import RECORD_CHARACTERS
from jevc.formats.records.lines import Lines

Row = Sequence[Any]
Count = Callable[[Row], int]  # how many of the expected names a row holds

HEADER_WITHIN = 100  # rows from the top
_DELIMITERS = ",;\t|"
_NO_DELIMITER = "\x1f"  # under a header of one name, 12,5 is one cell
_LONGEST_HEADER = 150_000
_SAMPLE = 4000  # characters, as clevercsv is slow
_END = "\x1e\x04\x1e"  # fed in last: if a quote was left open, it does not come out as a row
_PADDING = re.compile(r'(?<=") +(?=[,;\t|\r\n]|$)')
_reader = partial(csv.reader, skipinitialspace=True)


class EmptyRecord(list[Any]):
    """A row that is a record although it is empty."""


class Quoted(list[Any]):
    """A row in which quotes hold delimiters or line breaks."""

    def __init__(self, cells: Row, lines: list[str], delimiter: str) -> None:
        super().__init__(cells)
        self.unquoted = [line.replace('"', "").split(delimiter) for line in lines]


def filled(row: Row) -> list[Any]:
    return [cell for cell in row if cell is not None and (not isinstance(cell, str) or cell.strip())]


def header_of(top: Sequence[Row], count: Count) -> int:
    """Which row is the header: the one with the most known names, and of those the first of the widest."""
    return max(range(len(top)), key=lambda at: (count(top[at]), len(filled(top[at]))), default=0)


def read_csv(
    file: Iterator[str], source: str, count: Count, strict: bool = False
) -> tuple[Lines, Iterator[Row]]:
    """The lines, and the rows that are read from them. `strict` refuses text after a closing quote."""
    csv.field_size_limit(max(csv.field_size_limit(), RECORD_CHARACTERS))
    top = list(islice(file, HEADER_WITHIN))
    # Titles and decimal commas mislead clevercsv. It gets the file from its header on, and chooses
    # among the delimiters that leave the header's names whole.
    lines = [line[:_LONGEST_HEADER] for line in top]
    start, end = _header_lines(lines, count)
    headers = {mark: next(_reader(lines[start:end], delimiter=mark), []) for mark in _DELIMITERS}
    names = {mark: count(header) for mark, header in headers.items() if len(header) > 1}
    offered = [mark for mark in names if names[mark] == max(names.values())] or [_NO_DELIMITER]
    delimiter = offered[0]
    if len(offered) > 1:
        from clevercsv import Detector  # whose import takes as long as reading 300,000 records

        dialect = Detector().detect("".join(lines[start : end + 20])[:_SAMPLE].replace("\0", ""), offered)
        delimiter = (dialect and dialect.delimiter) or delimiter
    whole = Lines(chain(top, file), delimiter)
    return whole, _rows(whole, source, strict)


def _header_lines(lines: list[str], count: Count) -> tuple[int, int]:
    reader = _reader(re.sub(f"[{_DELIMITERS}]", ",", line) for line in lines)
    rows = [(row, reader.line_num) for row in reader]
    at, ends = header_of([row for row, _ in rows], count), [0, *(end for _, end in rows), 0]
    return ends[at], ends[at + 1]


def _rows(lines: Lines, source: str, strict: bool) -> Iterator[Row]:
    delimiter = lines.delimiter
    taken: list[str] = []  # the lines of the row that is being read

    def watched() -> Iterator[str]:
        for line in chain(lines, [_END]):
            taken.append(line)
            yield line

    try:
        for row in _reader(watched(), delimiter=delimiter, strict=strict):
            if taken == [_END]:
                return
            if taken[-1] == _END:
                raise JevcError(f"{source}, row {lines.row + 1}: a quote is opened and never closed")
            if len(taken) > 1:  # a stray quote runs on to the next one, which then has text after it
                next(_reader([_PADDING.sub("", "".join(taken))], delimiter=delimiter, strict=True))
            lines.row += 1
            if len(taken) > 1 or taken[0].count(delimiter) >= len(row) > 0:
                yield Quoted(row, taken, delimiter)
            else:
                yield EmptyRecord(row) if row == [""] and '"' in taken[0] else row
            taken.clear()
    except csv.Error as error:
        raise JevcError(
            f"{source}, row {lines.row + 1}: a quote is left open, or has text after it"
        ) from error
