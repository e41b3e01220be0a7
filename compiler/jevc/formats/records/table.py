"""The records among the rows of a sheet or a CSV file: under the header, and without what is not data."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from jevc.errors import JevcError
from jevc.formats.records.batch import Records, batches
from jevc.formats.records.cells import OneOfReader
from jevc.formats.records.delimited import HEADER_WITHIN, EmptyRecord, Row, filled, header_of
from jevc.formats.records.heading import Heading

_REMARK = re.compile(r"# |```")
_TOTAL = re.compile(r"\s*(grand )?(totals?|sum|summe|gesamt):?\s*", re.IGNORECASE)


def no_header(top: Iterable[Row], heading: Heading) -> JevcError:
    widest = max((filled(row) for row in top), key=len, default=[])
    return heading.no_facts(map(str, widest)) if widest else JevcError(f"{heading.source} is empty")


def table_batches(rest: Iterator[Row], heading: Heading, separator: str = "") -> Iterator[Records]:
    """The header is among the first rows. A file with a separator must have even rows."""
    top = list(islice(rest, HEADER_WITHIN))
    if not any(map(heading.count, top)):
        raise no_header(top, heading)
    at = header_of(top, heading.count)
    header = top[at]
    positions = heading.match(header, f"row {at + 1}")
    heading.close()
    rows = enumerate(chain(top[at + 1 :], rest), at + 2)
    records = _without_total(_records(rows, header, heading, ragged=not separator), positions, heading)
    wanted = list(positions.values())
    picked = ((place, [row[position] for position in wanted]) for place, row in records)
    return batches(picked, list(positions), "row", separator)


def _records(
    rows: Iterable[tuple[int, Row]], header: Row, heading: Heading, *, ragged: bool
) -> Iterator[tuple[int, Row]]:
    width = len(header)
    named = max(position for position, name in enumerate(header) if filled([name])) + 1
    empty = None  # the first empty row that may have been meant as a record
    told_of_empty = told_of_short = False
    for place, row in rows:
        starts_filled = row and isinstance(row[0], str) and row[0].strip()
        if not (starts_filled or filled(row) or isinstance(row, EmptyRecord)):
            if empty is None and (len(row) > 1 or width == 1):
                empty = place
            continue
        if row == header or (len(row) == 1 and _REMARK.match(str(row[0]))):
            continue
        if empty and not told_of_empty:
            told_of_empty = True
            advice = "For a record of which nothing is known, write n/a in a cell"
            heading.note(f"skipped empty rows, first row {empty}. {advice}")
        if len(row) != width:
            if not ragged and filled(row[width:]):
                raise JevcError(
                    f"{heading.source}, row {place} has {len(row)} cells and the header has {width}: "
                    "put quotes around a cell that holds the separator"
                )
            if not ragged and len(row) < named and not told_of_short:
                told_of_short = True
                heading.warn(
                    f"{heading.source}, row {place} has only {len(row)} of {named} cells. "
                    "The last ones are taken as unknown, here and in any other short row"
                )
            row = [*row, *[None] * (width - len(row))]
        yield place, row


def _without_total(
    rows: Iterator[tuple[int, Row]], positions: dict[str, int], heading: Heading
) -> Iterator[tuple[int, Row]]:
    last = next(rows, None)
    if last is None:
        return
    alone = True
    for following in rows:
        yield last
        last, alone = following, False
    if not alone and _is_total(last[1], positions, heading):
        heading.note(f"skipped row {last[0]}, which holds totals")
    else:
        yield last


def _is_total(row: Row, positions: dict[str, int], heading: Heading) -> bool:
    """Whether the row starts with a word such as "Total" and gives no fact but numbers."""
    label = next(iter(filled(row)), None)
    if not isinstance(label, str) or not _TOTAL.fullmatch(label):
        return False
    for fact, position in positions.items():
        reader, cell = heading.readers[fact], row[position]
        if cell is label:
            if isinstance(reader, OneOfReader) and reader.accepts(cell):
                return False
        elif filled([cell]) and reader.flag != "decimal":
            return False
    return True
