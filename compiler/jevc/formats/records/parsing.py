"""Batches of cells to batches of values: settles each column's convention, and names what is wrong."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from functools import cached_property

import numpy as np

from jevc.errors import JevcError, Notice
from jevc.formats.records import dates, numbers
from jevc.formats.records.batch import Batch, Cells, Column, Records
from jevc.formats.records.cells import CellParser, Unreadable
from jevc.formats.records.heading import Heading, quoted
from jevc.formats.records.options import RecordOptions
from jevc.formats.records.readings import BadCell, Readings
from jevc.ir.domains import Dates, Range
from jevc.ir.kinds import Value, number_of, plain

Reader = Callable[[Heading], Iterator[Batch]]


@dataclass
class Parsing:
    """One reading of one source. `read` starts from the top each time that it is called."""

    read: Reader
    heading: Heading
    options: RecordOptions | None  # None where the caller has no flags to offer
    _warned: set[str] = field(default_factory=set)

    def records(self) -> Iterator[Records]:
        for batch in self.read(self.heading):
            columns: dict[str, Column] = {}
            faults: list[tuple[int, str]] = []
            for fact in self.heading.facts:
                cells = batch.columns.get(fact) or Cells([None], np.zeros(len(batch.places), np.int64))
                columns[fact] = Column(self._values(fact, cells, batch, faults), cells.indices)
            if faults:
                raise JevcError("\nerror: ".join(message for _, message in sorted(faults)))
            for fact, column in columns.items():
                self._warn_of_range(fact, column, batch)
            yield Records(batch.places, columns, batch.place_name)

    @cached_property
    def _parsers(self) -> dict[str, CellParser]:
        return {name: CellParser(fact) for name, fact in self.heading.facts.items()}

    def _values(
        self, fact: str, cells: Cells, batch: Batch, faults: list[tuple[int, str]]
    ) -> list[Value | None]:
        """The value of each distinct cell. The first bad one is added to `faults`."""
        parse = self._parsers[fact].parse
        values: list[Value | None] = []
        for cell in cells.distinct:
            try:
                value = parse(cell)
                values.append(self._settled(fact, value, batch) if isinstance(value, Readings) else value)
            except BadCell as bad:
                place = batch.places[int(np.argmax(cells.indices == len(values)))]
                shown = "the cell" if isinstance(cell, Unreadable | list | tuple | Mapping) else quoted(cell)
                faults.append((place, f"{self._where(fact, place, batch)}: {shown} {bad}"))
                break
        return values

    def _where(self, fact: str, place: int, batch: Batch) -> str:
        column = quoted(self.heading.found[fact])
        return f"{self.heading.source}, {batch.place_name} {place}, column {column}"

    def _settled(self, fact: str, readings: Readings, batch: Batch) -> Value:
        values = readings.by_convention
        flag = "decimal" if "point" in values or "comma" in values else "dates"
        if len(values) == 1 and not getattr(self.options, flag, None):
            return next(iter(values.values()))
        chosen = self._chosen(fact, values, flag, batch)
        try:
            return self._parsers[fact].checked(chosen)
        except BadCell as bad:
            if not (self.options and readings.likely):
                raise
            whole = plain(values[readings.likely])
            raise BadCell(f"{bad}; if it means {whole}, say so with --decimal {readings.likely}") from None

    def _chosen(self, fact: str, values: dict[str, Value], flag: str, batch: Batch) -> Value:
        if chosen := getattr(self.options, flag, None):
            if chosen not in values:
                raise BadCell(f"cannot be read with --{flag} {chosen}")
            return values[chosen]
        if len(set(values.values())) == 1:
            return next(iter(values.values()))
        fitting = {
            convention: values[convention] for convention in values if convention in self._fitting[fact]
        }
        if len(set(fitting.values())) == 1:
            return next(iter(fitting.values()))
        if flag == "decimal" and fitting and _point_is_usual(values, batch.separator):
            return values["point"]
        choices = fitting or values
        meanings = " or ".join(plain(value) for value in choices.values())
        mixed = "" if fitting else ", and the column has both spellings"
        flags = " or ".join(f"--{flag} {convention}" for convention in choices)
        advice = f"say which with {flags}" if self.options else "write it in one of those ways"
        raise BadCell(f"may mean {meanings}{mixed}: {advice}")

    @cached_property
    def _fitting(self) -> dict[str, set[str]]:
        """For each column, the conventions that can read all of it. This takes a pass of its own."""
        facts = self.heading.facts
        ranges = [name for name, fact in facts.items() if isinstance(fact.domain, Range)]
        fitting = {name: {*numbers.CONVENTIONS, *dates.CONVENTIONS} for name in ranges}
        for batch in self.read(Heading(self.heading.source, list(facts.values()), lambda _message: None)):
            for name in fitting.keys() & batch.columns.keys():
                for cell in batch.columns[name].distinct:
                    with suppress(BadCell):
                        if isinstance(value := self._parsers[name].parse(cell), Readings):
                            fitting[name] &= _conventions(value, batch.separator)
        # A file has one order of day and month, unless its columns show otherwise.
        orders = [fitting[name] for name, fact in facts.items() if isinstance(fact.domain, Dates)]
        if any(len(order) == 1 for order in orders) and (shared := set.intersection(*orders)):
            for order in orders:
                order &= shared
        return fitting

    def _warn_of_range(self, fact: str, column: Column, batch: Batch) -> None:
        domain = self.heading.facts[fact].domain
        if fact in self._warned or not isinstance(domain, Range):
            return
        scale = 10**domain.digits
        low, high, step = (int(number * scale) for number in (domain.low, domain.high, domain.step))
        for index, value in enumerate(column.values):
            if value is None or isinstance(value, str):
                continue
            top, bottom = (value.toordinal() if isinstance(value, date) else value).as_integer_ratio()
            inside = low * bottom <= top * scale <= high * bottom
            if not inside or (top * scale - low * bottom) % (step * bottom):
                place = batch.places[int(np.argmax(column.indices == index))]
                self.heading.notify(
                    Notice(
                        "warning",
                        f"{self._where(fact, place, batch)}: {plain(value)} is "
                        f"{'between the steps of' if inside else 'outside'} the range of {fact}, {domain}. "
                        "It is used as it is, like any other such value in the column",
                    )
                )
                self._warned.add(fact)
                return


def _conventions(readings: Readings, separator: str) -> set[str]:
    # 71.766 for an int is taken for thousands only beside semicolons. Elsewhere it may well be a mistake.
    if readings.likely == "point" or (readings.likely and separator == ";"):
        return {readings.likely}
    return set(readings.by_convention)


def _point_is_usual(values: Mapping[str, Value], separator: str) -> bool:
    """Whether 1.234 or 1,234 has a decimal point, when nothing else in its column says."""
    if separator in (",", ";"):
        return separator == ","
    # Programs write 1.234 for a fraction. Only people write 1,234 or a whole 20.000, and they mean either.
    point, comma = values["point"], values["comma"]
    return isinstance(point, Decimal) and abs(number_of(point)) < abs(number_of(comma))
