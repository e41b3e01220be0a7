"""The records among the rows of a sheet or a CSV file: under the header, and without what is not data."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from jevc.errors import JevcError
from jevc.formats.records.batch import Records, batches
from jevc.formats.records.cells import Unread, listed, quoted
from jevc.formats.records.delimited import HEADER_WITHIN, EmptyRecord, Quoted, Row, filled, header_of
from jevc.formats.records.heading import Heading
from jevc.formats.records.lines import Lines, Run, line_batches
from jevc.formats.records.units import is_units

_REMARK = re.compile(r"# |```")
_TOTAL = re.compile(r"\s*(grand )?(totals?|sum|summe|gesamt):?\s*", re.IGNORECASE)


def no_header(top: Iterable[Row], heading: Heading) -> JevcError:
    widest = max((filled(row) for row in top), key=len, default=[])
    return heading.no_facts(map(str, widest)) if widest else JevcError(f"{heading.source} is empty")


def table_batches(rest: Iterator[Row], heading: Heading, lines: Lines | None = None) -> Iterator[Records]:
    """The header is among the first rows. A CSV file has `lines`, and must have even rows."""
    top = list(islice(rest, HEADER_WITHIN))
    if not any(map(heading.count, top)):
        raise no_header(top, heading)
    at = header_of(top, heading.count)
    header = top[at]
    positions = heading.match(header, f"row {at + 1}")
    heading.close()
    records = _records(chain(top[at:], rest), at, header, positions, heading, lines)
    records = _without_total(records, positions, heading)
    if lines:
        read = {f: at for f, at in positions.items() if not isinstance(heading.readers[f].domain, Unread)}
        return line_batches(records, read, len(header), lines.delimiter)
    wanted = list(positions.values())
    picked = ((place, [row[position] for position in wanted]) for place, row in records)
    return batches(picked, list(positions), "row")


def _records(
    rows: Iterable[Row],
    place: int,
    header: Row,
    positions: dict[str, int],
    heading: Heading,
    lines: Lines | None,
) -> Iterator[tuple[int, Row | Run]]:
    """`place` is that of the row before the first."""
    width = len(header)
    named = max(position for position, name in enumerate(header) if filled([name])) + 1
    empty = None  # the first empty row that may have been meant as a record
    told_of_empty = told_of_short = under_header = False
    for row in rows:
        place += 1
        if isinstance(row, Quoted) and _hides_facts(row, named, positions, heading):
            raise JevcError(
                f"{heading.source}, row {place}: a quote takes in cells that seem to belong to other "
                "columns or records. Remove it or, if they are one cell, save the file as .xlsx or JSON"
            )
        starts_filled = row and isinstance(row[0], str) and row[0].strip()
        if not (starts_filled or filled(row) or isinstance(row, EmptyRecord)):
            if empty is None and (len(row) > 1 or width == 1):
                empty = place
            continue
        if row == header or (len(row) == 1 and _REMARK.match(str(row[0]))):
            under_header |= row == header
            continue
        if under_header and is_units(row, place, header, positions, heading):
            heading.note(f"skipped row {place}, which holds units: {listed(map(quoted, filled(row)))}")
            continue
        under_header = False
        if empty and not told_of_empty:
            told_of_empty = True
            advice = "For a record of which nothing is known, write n/a in a cell"
            heading.note(f"skipped empty rows, first row {empty}. {advice}")
        if len(row) != width:
            if lines and filled(row[width:]):
                raise JevcError(
                    f"{heading.source}, row {place} has {len(row)} cells and the header has {width}: "
                    "put quotes around a cell that holds the separator"
                )
            if lines and len(row) < named and not told_of_short:
                told_of_short = True
                heading.warn(
                    f"{heading.source}, row {place} has only {len(row)} of {named} cells. "
                    "The last ones are taken as unknown, here and in any other short row"
                )
            row = [*row, *[None] * (width - len(row))]
        yield place, row
        # After a record, none of the above applies to a plain line. The top rows were read ahead.
        if lines and lines.row == place and (run := lines.run(header)):
            yield place + 1, run
            place += len(run)


def _hides_facts(row: Quoted, width: int, positions: dict[str, int], heading: Heading) -> bool:
    """Whether the row's lines would give more facts if their quotes were plain text."""

    def facts(cells: Row) -> int:
        return sum(heading.readers[f].recognises(cells[at]) for f, at in positions.items() if at < len(cells))

    def is_record(cells: Row) -> bool:
        """A line of a note may start with a number too, but most of its other parts fit no fact."""
        if len(cells) < width:
            return facts(cells) == len(positions) > 1
        bad = sum(heading.readers[f].refuses(cells[at]) for f, at in positions.items())
        return cells is row.unquoted[0] or facts(cells) >= bad

    records = list(filter(is_record, row.unquoted))
    return len(records) > (len(row) >= width) and sum(map(facts, records)) > facts(row)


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
            if reader.recognises(cell):
                return False
        elif filled([cell]) and reader.flag != "decimal":
            return False
    return True
