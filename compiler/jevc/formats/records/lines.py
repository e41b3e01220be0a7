"""The lines of a CSV file: which of them are plainly records, and their cells as columns."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from jevc.chance import Mask
from jevc.formats.records import batch
from jevc.formats.records.batch import Column, Records

_AHEAD = 20_000  # lines that are looked at together
_WIDEST = 1_000  # columns, as the pattern of a plain line grows with them
# Joined files carry a byte order mark at each seam, and DOS ends a file with Ctrl-Z.
_SEAMS = "\ufeff\x1a"


class Run(list[str]):
    """Lines that are one record each."""


class Lines(Iterator[str]):
    def __init__(self, file: Iterator[str], delimiter: str) -> None:
        self._file, self.delimiter = file, delimiter
        self.row = 0  # the number of the last one that was read; a row may take several lines
        self._ahead: list[str] = []
        self._at = 0
        self._stops: list[int] = []  # the places in `_ahead` of the lines that are not plain, and its end

    def __next__(self) -> str:
        if self._at == len(self._ahead):
            self._ahead, self._at, self._stops = [next(self._file), *islice(self._file, _AHEAD)], 0, []
        self._at += 1
        return self._ahead[self._at - 1].strip(_SEAMS)

    def run(self, header: Sequence[str]) -> Run:
        """Take the plain lines that come next. The last is left, since it may hold the file's totals."""
        if not self._stops:
            self._stops = [*np.flatnonzero(~self._are_plain(header)).tolist(), len(self._ahead)]
        start = self._at
        self._at = max(start, self._stops[bisect_left(self._stops, start)] - 1)
        self.row += self._at - start
        return Run(self._ahead[start : self._at])

    def _are_plain(self, header: Sequence[str]) -> Mask:
        """A plain line has a cell for each column and no stray quote. It is no gap, remark or header."""
        if len(header) > _WIDEST:
            return np.zeros(len(self._ahead), bool)
        mark, lines = rf"\x{ord(self.delimiter):02x}", pa.array(self._ahead, pa.large_string())
        cell = rf'(?:"(?:[^"\n]|"")*"|[^"{mark}\n {_SEAMS}][^"{mark}\n]*|)'
        plain = pc.match_substring_regex(lines, rf"^{cell}{(mark + cell) * (len(header) - 1)}\n$")
        plain = pc.and_not(
            plain, pc.match_substring_regex(lines, rf'^(?:[\pZ\p{{Cc}}"{mark}]*$|"?(?:# |```))')
        )
        for name in header[0], _line(header[:1], "")[:-1]:
            plain = pc.and_not(plain, pc.starts_with(lines, name + (self.delimiter if header[1:] else "\n")))
        return np.asarray(plain)


def line_batches(
    records: Iterable[tuple[int, Sequence[Any]]], positions: Mapping[str, int], width: int, delimiter: str
) -> Iterator[Records]:
    """A row that had to be read alone is written as a plain line, so that Arrow splits them all."""
    lines: list[str] = []
    places: list[int] = []

    def taken() -> Records:
        columns = _columns("".join(lines[: batch.ROWS]), positions, width, delimiter)
        some = Records(places[: batch.ROWS], columns, "row", delimiter)
        del lines[: batch.ROWS], places[: batch.ROWS]
        return some

    for place, record in records:
        more = record if isinstance(record, Run) else [_line(record[:width], delimiter)]
        lines += more
        places += range(place, place + len(more))
        while len(lines) >= batch.ROWS:
            yield taken()
    if lines:
        yield taken()


def _line(cells: Sequence[str | None], delimiter: str) -> str:
    return '"' + f'"{delimiter}"'.join([cell.replace('"', '""') if cell else "" for cell in cells]) + '"\n'


def _columns(text: str, positions: Mapping[str, int], width: int, delimiter: str) -> dict[str, Column]:
    names = list(map(str, range(width)))
    wanted = {names[position]: pa.dictionary(pa.int32(), pa.string()) for position in positions.values()}
    table = pyarrow.csv.read_csv(
        pa.py_buffer(text.encode()),
        pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=1 << 30),
        pyarrow.csv.ParseOptions(delimiter=delimiter, newlines_in_values=True),
        pyarrow.csv.ConvertOptions(column_types=wanted, include_columns=list(wanted), check_utf8=False),
    )
    columns = {fact: table[names[position]].combine_chunks() for fact, position in positions.items()}
    return {
        fact: Column(column.dictionary.to_pylist(), column.indices.to_numpy().astype(np.int64))
        for fact, column in columns.items()
    }
