"""A row under the header that gives each column's unit or format."""

import re
from collections.abc import Mapping

from jevc.errors import JevcError
from jevc.formats.records.cells import RangeReader, Reader, quoted
from jevc.formats.records.delimited import Row
from jevc.formats.records.heading import Heading
from jevc.formats.records.numbers import CURRENCY, NumberReader, units_of

_UNIT = re.compile(
    r"%|°[cf]?|per ?cent|pct|[kmµ]?[glms][23²³]?|cm|km/h|mph|kwh?|[kmgt]b|[dhty]|in|ft|oz"
    r"|(sec(ond)?|min(ute)?|hour|hr|day|week|month|year|yr|mile|lb|pound|ton(ne)?|kilo|point|pt|piece|pc|unit"
    r"|item|night|dollar|euro|cent|thousand|(kilo|centi|milli)?(gram|met(er|re)|lit(er|re)))s?",
    re.IGNORECASE,
)
_FORMAT = re.compile(
    r"#|[dmy]{1,4}([-/.][dmy]{1,4}){2}|(y(es)?|t(rue)?|[01]) ?/ ?(no?|f(alse)?|[01])"
    r"|int(eger)?|number|count|decimal|date|bool(ean)?|text",
    re.IGNORECASE,
)
_SPANS = {
    "seconds": "s|sec(ond)?s?",
    "minutes": "m|min(ute)?s?",
    "hours": "h|hrs?|hours?",
    "days": "d|days?",
    "weeks": "weeks?",
    "months": "m|months?",
    "years": "y|yrs?|years?",
}
_BRACKETED = re.compile(r"[(\[]\D+[)\]]")


def is_units(row: Row, place: int, header: Row, positions: Mapping[str, int], heading: Heading) -> bool:
    """Whether the row gives units and no fact. A unit other than the fact's own is an error."""
    readers = {position: heading.readers[fact] for fact, position in positions.items()}
    cells = {at: str(cell) for at, cell in enumerate(row) if cell is not None and str(cell).strip("-–— ")}
    if any(reader.recognises(row[at]) for at, reader in readers.items() if at in cells):
        return False
    names = {at for at in cells if at < len(header) and row[at] == header[at]}  # merged with the cell above
    units = {at: cells[at].strip("()[] ").removeprefix("in ") for at in cells.keys() - names}
    known = names | {at for at, unit in units.items() if _is_unit(unit, readers.get(at))}
    if known:  # beside a unit, anything in brackets is another
        known |= {at for at in cells if _BRACKETED.fullmatch(cells[at].strip())}
    measured = {at for at in cells if isinstance(readers.get(at), RangeReader)}
    if not known or not (measured or cells.keys()) <= known:
        return False
    for at in sorted(measured - names):
        own, unit = units_of(readers[at].fact), units[at]
        same = unit.casefold() in " ".join(own).casefold().split() or readers[at].recognises(f"1 {unit}")
        if not own and (named := _other_span(readers[at].fact.name, unit)):
            own, same = [named], False
        if own and not (same or _FORMAT.fullmatch(unit)):
            raise JevcError(
                f"{heading.source}, row {place}, column {quoted(header[at])}: "
                f"the unit is {quoted(unit)}, and the fact's is {quoted(own[-1])}. "
                "Convert the column or, if they are the same, delete the row"
            )
    return True


def _other_span(name: str, unit: str) -> str | None:
    """The span of time that a fact's name counts, as in `days_late`, if the unit is another."""
    named = [word for word in re.split("[_.]", name) if word in _SPANS]
    given = {span for span, spellings in _SPANS.items() if re.fullmatch(spellings, unit, re.IGNORECASE)}
    return named[0] if named and given and given.isdisjoint(named) else None


def _is_unit(text: str, reader: Reader | None) -> bool:
    first = re.split("/| per ", text)[0].strip()  # of "EUR per month"
    common = _UNIT.fullmatch(first) or CURRENCY.fullmatch(first.removeprefix("k")) or _FORMAT.fullmatch(text)
    return bool(common) or (isinstance(reader, NumberReader) and text.casefold() in reader.units - {""})
