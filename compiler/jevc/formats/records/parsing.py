"""Batches of cells to batches of values: settles each column's convention, and names what is wrong."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property, partial
from typing import Any

import numpy as np

from jevc.errors import JevcError, Notify
from jevc.formats.records.batch import Column, Records
from jevc.formats.records.cells import (
    Ambiguous,
    AnyText,
    AnyTextReader,
    BadCell,
    BoolReader,
    OneOfReader,
    Reader,
    TextReader,
    Unread,
    Unreadable,
    quoted,
)
from jevc.formats.records.dates import DateReader
from jevc.formats.records.heading import Heading
from jevc.formats.records.lists import ListReader
from jevc.formats.records.numbers import NumberReader
from jevc.formats.records.times import DatetimeReader, TimeReader
from jevc.ir import domains
from jevc.ir.kinds import Value, number_of, plain
from jevc.ir.nodes import Slot, Variable

# By the exact class of a domain, so that a new type never gets another's reader by default.
READERS: dict[type[domains.Domain], Callable[[Variable, Any], Reader]] = {
    domains.Flag: BoolReader,
    domains.Integers: partial(NumberReader, whole=True),
    domains.Decimals: NumberReader,
    domains.Dates: DateReader,
    domains.Times: TimeReader,
    domains.Datetimes: DatetimeReader,
    domains.OneOf: OneOfReader,
    domains.FreeText: TextReader,
    Unread: TextReader,
    AnyText: AnyTextReader,
}


@dataclass(frozen=True)
class RecordOptions:
    """What the user says about a file of records, where the file itself leaves it open."""

    dates: str | None = None  # "dmy", "mdy" or "ymd"
    decimal: str | None = None  # "point" or "comma"
    sheet: str | None = None
    encoding: str | None = None


class Parser:
    """`read` starts from the top each time that it is called. Python callers have no `options`."""

    def __init__(
        self,
        read: Callable[[Heading], Iterator[Records]],
        source: str,
        facts: Sequence[Variable],
        options: RecordOptions | None,
        notify: Notify,
    ) -> None:
        self.read, self.options = read, options
        self.heading = Heading(source, (_reader(fact, facts) for fact in facts if not fact.slot), notify)
        self._lists = {n: r for n, r in self.heading.readers.items() if isinstance(r, ListReader)}
        # All the elements of a list share one column of cells for each field, named as its first slot is.
        self._slots = {Slot(n, 0, f).name: Slot(n, 0, f) for n, r in self._lists.items() for f in r.fields}
        fields = {name: self._lists[slot.list].fields[slot.field] for name, slot in self._slots.items()}
        self._readers = self.heading.readers | fields
        self._warned: set[str] = set()  # of a value out of range
        self._warned_of_point: set[str] = set()

    def records(self) -> Iterator[Records]:
        count = 0
        for batch in self.read(self.heading):
            count += len(batch)
            unknown = Column([None], np.zeros(len(batch.places), np.int64))
            cells = {fact: batch.columns.get(fact) or unknown for fact in self.heading.readers}
            columns = self._parsed(cells, batch)
            for name, field in self._parsed(self._fields(cells), batch).items():
                for index, indices in enumerate(field.indices.T):
                    columns[replace(self._slots[name], index=index).name] = Column(field.values, indices)
            yield Records(batch.places, columns, batch.place_name)
        if self.options and not count:
            self.heading.note("the file holds no records")
        for name, reader in self._lists.items():
            if reader.ignored:
                self.heading.note(f"ignored keys that are no fields of {name}: {reader.ignored}")

    def _fields(self, cells: Mapping[str, Column]) -> dict[str, Column]:
        return {
            Slot(name, 0, field).name: column
            for name in self._lists.keys() & cells.keys()
            for field, column in self._lists[name].columns(cells[name])
        }

    def _parsed(self, cells: Mapping[str, Column], batch: Records) -> dict[str, Column]:
        faults: list[tuple[int, str]] = []
        batch = replace(batch, columns=dict(cells))
        columns = {
            fact: Column(self._values(fact, own, batch, faults), own.indices) for fact, own in cells.items()
        }
        if faults:
            raise JevcError("\nerror: ".join(message for _, message in sorted(faults)))
        for fact, column in columns.items():
            self._warn_of_range(fact, column, batch)
        return columns

    def _values(
        self, fact: str, cells: Column, batch: Records, faults: list[tuple[int, str]]
    ) -> list[Value | None]:
        """The value of each distinct cell. The first bad one is added to `faults`."""
        reader = self._readers[fact]
        values = reader.read_plain(cells.values, getattr(self.options, reader.flag, None))
        for index in [index for index, value in enumerate(values) if value is None]:
            cell = cells.values[index]
            try:
                value = reader.read(cell)
                if isinstance(value, Ambiguous):
                    value = self._settled(fact, value, batch, index)
                values[index] = reader.fact.default if value is None else value
            except BadCell as bad:
                place, where = self._where(fact, index, batch)
                shown = "the cell" if isinstance(cell, Unreadable | list | tuple | Mapping) else quoted(cell)
                faults.append((place, f"{where}: {shown} {bad}"))
                break
        return values

    def _where(self, fact: str, index: int, batch: Records) -> tuple[int, str]:
        """The place of the first record that has this cell, and the words for it."""
        row, *element = np.argwhere(batch.columns[fact].indices == index)[0].tolist()
        place, slot = batch.places[row], self._slots.get(fact)
        column = quoted(self.heading.found[slot.list if slot else fact])
        column += f", {replace(slot, index=element[0]).name}" if slot else ""
        return place, f"{self.heading.source}, {batch.place_name} {place}, column {column}"

    def _settled(self, fact: str, cell: Ambiguous, batch: Records, index: int) -> Value:
        values, reader = cell.by_convention, self._readers[fact]
        if len(values) == 1 and not getattr(self.options, reader.flag, None):
            return next(iter(values.values()))
        chosen, assumed = self._chosen(fact, values, reader.flag, batch)
        try:
            chosen = reader.checked(chosen)
        except BadCell as bad:
            if not (self.options and cell.likely):
                raise
            whole = plain(values[cell.likely])
            raise BadCell(f"{bad}; if it means {whole}, say so with --decimal {cell.likely}") from None
        if assumed and fact not in self._warned_of_point:
            self._warn_of_point(fact, values, batch, index)
        return chosen

    def _chosen(self, fact: str, values: dict[str, Value], flag: str, batch: Records) -> tuple[Value, bool]:
        """The cell's meaning, and whether only the kind of file speaks for it."""
        if chosen := getattr(self.options, flag, None):
            if chosen not in values:
                raise BadCell(f"cannot be read with --{flag} {chosen}")
            return values[chosen], False
        if len(set(values.values())) == 1:
            return next(iter(values.values())), False
        fitting = {name: value for name, value in values.items() if name in self._fitting[fact]}
        if len(set(fitting.values())) == 1:
            return next(iter(fitting.values())), False
        if flag == "decimal" and fitting and _point_is_usual(values, batch.separator):
            return values["point"], True
        choices = fitting or values
        meanings = " or ".join(plain(value) for value in choices.values())
        mixed = "" if fitting else ", and the column has both spellings"
        flags = " or ".join(f"--{flag} {convention}" for convention in choices)
        advice = f"say which with {flags}" if self.options else "write it in one of those ways"
        raise BadCell(f"may mean {meanings}{mixed}: {advice}")

    @cached_property
    def _fitting(self) -> dict[str, set[str]]:
        """For each column, the conventions that can read all of it. This takes a pass of its own."""
        readers, top = self._readers, self.heading.readers.values()
        fitting = {name: set(reader.conventions) for name, reader in readers.items() if reader.conventions}
        for batch in self.read(Heading(self.heading.source, top, lambda _notice: None)):
            columns = dict(batch.columns)
            with suppress(BadCell):
                columns |= self._fields(batch.columns)
            for name in fitting.keys() & columns.keys():
                for cell in columns[name].values:
                    with suppress(BadCell):
                        if isinstance(value := readers[name].read(cell), Ambiguous):
                            fitting[name] &= _conventions(value, batch.separator)
        # A file has one order of day and month, unless its columns show otherwise.
        orders = [order for name, order in fitting.items() if readers[name].flag == "dates"]
        if any(len(order) == 1 for order in orders) and (shared := set.intersection(*orders)):
            for order in orders:
                order &= shared
        return fitting

    def _warn_of_point(self, fact: str, values: dict[str, Value], batch: Records, index: int) -> None:
        if self._readers[fact].out_of_range(values["comma"]) != "outside":
            cell, (_, where) = quoted(batch.columns[fact].values[index]), self._where(fact, index, batch)
            advice = "say so with --decimal comma" if self.options else "pass it as a number"
            self.heading.warn(
                f"{where}: {cell} is read as {plain(values['point'])}, "
                f"and any other such cell in the same way. If it means {plain(values['comma'])}, {advice}"
            )
            self._warned_of_point.add(fact)

    def _warn_of_range(self, fact: str, column: Column, batch: Records) -> None:
        reader = self._readers[fact]
        if fact in self._warned or reader.surely_in_range(column.values):
            return
        for index, value in enumerate(column.values):
            if value is not None and (fault := reader.out_of_range(value)):
                _, where = self._where(fact, index, batch)
                shown = f"a length of {value}" if fact in self._lists else plain(value)
                fate = "It is used as it is, like any other such value in the column"
                if fact in self._lists and number_of(value) > number_of(
                    reader.domain.value(reader.domain.size - 1)
                ):
                    fate = "Such a record is decided, but gives no item unless you widen that range"
                self.heading.warn(
                    f"{where}: {shown} is {fault} the range of {reader.fact.name or 'its values'}, "
                    f"{reader.domain}. {fate}"
                )
                self._warned.add(fact)
                return


def _reader(fact: Variable, facts: Sequence[Variable]) -> Reader:
    if not isinstance(fact.domain, domains.Lengths):
        return READERS[type(fact.domain)](fact, fact.domain)
    first = [(f, f.slot) for f in facts if f.slot and (f.slot.list, f.slot.index) == (fact.name, 0)]
    return ListReader(fact, fact.domain, [_reader(replace(f, name=slot.field), ()) for f, slot in first])


def _conventions(cell: Ambiguous, separator: str) -> set[str]:
    # 71.766 for an int is taken for thousands only beside semicolons. Elsewhere it may well be a mistake.
    if cell.likely == "point" or (cell.likely and separator == ";"):
        return {cell.likely}
    return set(cell.by_convention)


def _point_is_usual(values: Mapping[str, Value], separator: str) -> bool:
    """Whether 1.234 or 1,234 has a decimal point, when nothing else in its column says."""
    if separator in (",", ";"):
        return separator == ","
    # Programs write 1.234 for a fraction. Only people write 1,234 or a whole 20.000, and they mean either.
    point, comma = values["point"], values["comma"]
    return isinstance(point, Decimal) and abs(number_of(point)) < abs(number_of(comma))
