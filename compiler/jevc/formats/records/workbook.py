"""An Excel workbook (.xlsx)."""

import re
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from decimal import Decimal
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any
from xml.parsers import expat

from jevc.errors import JevcError, import_extra
from jevc.formats.records.batch import Records
from jevc.formats.records.cells import Unreadable, listed, quoted
from jevc.formats.records.delimited import HEADER_WITHIN, Row, filled
from jevc.formats.records.heading import Heading
from jevc.formats.records.numbers import Percentage
from jevc.formats.records.table import no_header, table_batches

_UNCALCULATED = Unreadable("holds a formula with no result: open the workbook in a spreadsheet and save it")
_LITERAL = re.compile(r'"[^"]*"|[\\_].')


def read_workbook(path: Path, heading: Heading, sheet: str | None) -> Iterator[Records]:
    openpyxl = import_extra("openpyxl", "xlsx", "Reading a workbook")
    with ExitStack() as stack:

        @cache
        def book(results: bool) -> Any:
            file = stack.enter_context(path.open("rb"))
            with warnings.catch_warnings(action="ignore"):  # of styles that it does not know
                opened = openpyxl.load_workbook(file, read_only=True, data_only=results)
            return stack.enter_context(closing(opened))

        try:
            title = _chosen(book, heading, sheet)
            yield from table_batches(
                _unmerged(_rows(book, title), _merges(book(True)[title]), heading), heading
            )
        except JevcError:
            raise
        except Exception as error:  # openpyxl has no error of its own for a damaged file
            raise JevcError(f"cannot read {heading.source} as an .xlsx workbook: {error}") from error


def _chosen(book: Callable[[bool], Any], heading: Heading, asked: str | None) -> str:
    """The title of the sheet that was asked for, or else of the one that names the most facts."""
    sheets = book(True).worksheets
    if asked is None:
        titles = [sheet.title for sheet in sheets if sheet.sheet_state == "visible"]
    else:
        titles = [sheet.title for sheet in sheets if sheet.title.strip().lower() == asked.strip().lower()]
        if not titles:
            known = listed(quoted(sheet.title) for sheet in sheets)
            raise JevcError(f"{heading.source} has no sheet {quoted(asked)}; it has {known}")
    tops = {title: list(islice(_rows(book, title), HEADER_WITHIN)) for title in titles}
    counts = {title: max(map(heading.count, top), default=0) for title, top in tops.items()}
    most = max(counts.values(), default=0)
    if not most:
        raise no_header((row for top in tops.values() for row in top), heading)
    # A sheet of notes may name a fact in passing; one with half as many may well hold records.
    rivals = [title for title, count in counts.items() if 2 * count > most]
    if len(rivals) > 1:
        names = listed(map(quoted, rivals))
        raise JevcError(f"{heading.source} has records on the sheets {names}: say which with --sheet")
    return str(rivals[0])


def _rows(book: Callable[[bool], Any], title: str) -> Iterator[Row]:
    def cells_of(results: bool) -> Iterator[Any]:
        sheet = book(results)[title]
        sheet.reset_dimensions()  # some programs write the wrong ones
        rows = sheet.iter_rows()
        while True:
            with warnings.catch_warnings(action="ignore"):  # of features that it does not know
                some = list(islice(rows, HEADER_WITHIN))
            if not some:
                return
            yield from some

    # Only a second reading tells an empty cell from a formula that was never worked out.
    formulas = enumerate(cells_of(False))
    for number, cells in enumerate(cells_of(True)):
        row = [_value(cell) for cell in cells]
        if any(cell.value is None and hasattr(cell, "row") and cell.data_type == "n" for cell in cells):
            written = next(found for at, found in formulas if at == number)
            for at, cell in enumerate(written):
                if cell.data_type == "f" and row[at] is None and cells[at].data_type == "n":
                    row[at] = _UNCALCULATED
        yield row


def _merges(sheet: Any) -> dict[int, list[Any]]:
    """The sheet's merged ranges, by their first rows. openpyxl leaves them out when it streams a sheet."""
    from openpyxl.worksheet.cell_range import CellRange

    merges = defaultdict(list)

    def note(tag: str, attributes: dict[str, str]) -> None:
        if tag.endswith("mergeCell"):
            cells = CellRange(attributes["ref"])
            merges[cells.min_row].append(cells)

    parser = expat.ParserCreate()
    parser.StartElementHandler = note
    with sheet._get_source() as xml:
        parser.ParseFile(xml)
    return merges


def _unmerged(rows: Iterator[Row], merges: dict[int, list[Any]], heading: Heading) -> Iterator[Row]:
    """The rows, with a merged cell's value in every cell that it spans."""
    spanning: list[tuple[int, range, Any]] = []  # a last row, columns and their value
    above: Row = []
    for number, own in enumerate(rows, 1):
        spanning = [span for span in spanning if span[0] >= number]
        for cells in merges.get(number, ()):
            value = own[cells.min_col - 1] if cells.min_col <= len(own) else None
            # A title or a column's name stands once, however wide it is.
            once = len(filled(own)) == 1 or heading.fact_of(value)
            columns = range(cells.min_col - 1, cells.min_col if once else cells.max_col)
            spanning.append((cells.max_row, columns, value))
        row = list(own)
        for _, columns, value in spanning:
            row += [None] * (columns.stop - len(row))
            row[columns.start : columns.stop] = [value] * len(columns)
        # A record that is two rows high in every column is still one record.
        yield own if spanning and not filled(own) and filled(row) == filled(above) else row
        above = row


def _value(cell: Any) -> Any:
    value = cell.value
    if isinstance(value, bool) or not isinstance(value, int | float):
        return value
    # A spreadsheet works to 15 digits: what it shows as 0.3 may be stored as 0.30000000000000004.
    number = Decimal(f"{value:.15g}" if isinstance(value, float) else value)
    return Percentage(number.scaleb(2)) if "%" in _LITERAL.sub("", cell.number_format or "") else number
