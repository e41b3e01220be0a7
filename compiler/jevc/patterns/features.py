"""What can be said of each case, as columns: the terms in which a region is described."""

import math
import re
from collections import Counter
from collections.abc import Container, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from jevc.chance import Ints, Mask
from jevc.ir.kinds import Kind, Value, moment, number_of, spell
from jevc.patterns.answers import Floats

FEWEST = 5  # cases that must share a value before a condition can name it
_MOST_VALUES = 40
_LONGEST = 60
_HUGE = Fraction(10**30)


class Condition(NamedTuple):
    words: str
    holds: Mask


@dataclass(frozen=True, eq=False)
class Category:
    names: tuple[str, ...]
    conditions: list[Condition]
    is_suspect: bool = False  # a known source of errors, which needs less evidence than any other


@dataclass(frozen=True, eq=False)
class Quantity:
    names: tuple[str, ...]
    words: str
    kind: Kind
    values: Floats  # NaN where a case has none
    surcharge: float = 0  # on its cost, so that a fact wins over a near copy that is worked out from it

    def each_of(self, values: Floats) -> Category:
        words = (f"{self.words} is {spelled(Fraction(f'{value:.15g}'), self.kind)}" for value in values)
        return Category(self.names, list(map(Condition, words, self.values == values[:, None])))

    def split(self, low: float, high: float, *, below: bool) -> Condition:
        """One side of the roundest value that parts two neighbouring ones."""
        cut = _roundest(Fraction(f"{low:.15g}"), Fraction(f"{high:.15g}"), self.kind)
        is_low = bool(float(cut) <= low)
        if self.kind is Kind.NUMBER:
            relation = (("at least", "above"), ("below", "at most"))[below][is_low]
        else:
            relation = (("not before", "after"), ("before", "not after"))[below][is_low]
        is_under = self.values <= low if is_low else self.values < min(float(cut), high)
        holds = is_under if below else ~is_under & ~np.isnan(self.values)
        return Condition(f"{self.words} is {relation} {spelled(cut, self.kind)}", holds)


Feature = Category | Quantity


def taken(feature: Feature, rows: Ints) -> Feature:
    if isinstance(feature, Quantity):
        return replace(feature, values=feature.values[rows])
    return replace(feature, conditions=[Condition(words, holds[rows]) for words, holds in feature.conditions])


def as_float(number: Fraction) -> float:
    """Held to what even 32 bits can store."""
    return float(min(max(number, -_HUGE), _HUGE))


def spelled(number: Fraction, kind: Kind) -> str:
    if kind is not Kind.NUMBER:
        return moment(kind, number)
    value = kind.value_of(number)
    return f"{float(number):.6g}" if value is None else spell(value)


def either(names: tuple[str, ...], holds: Mask, known: Mask, yes: str, no: str) -> Category:
    return Category(names, [Condition(yes, holds & known), Condition(no, ~holds & known)])


def category(names: tuple[str, ...], words: str, cells: Sequence[str | None]) -> Category:
    """Each common value, and its absence. The cells are spelled already."""
    counts, column = Counter(cell for cell in cells if cell is not None), np.array(cells, object)
    known = np.array([cell is not None for cell in cells], bool)
    common = [v for v, count in counts.most_common(_MOST_VALUES) if count >= FEWEST and len(v) <= _LONGEST]
    conditions = [Condition(f"{words} is {value}", column == value) for value in common]
    if len(counts) > 2:
        conditions += [Condition(f"{words} is not {value}", known & (column != value)) for value in common]
    return Category(names, conditions)


def of_records(records: Sequence[Mapping[str, Any]], lists: Container[str] = ()) -> Iterator[Feature]:
    """One for each field that is common enough. The cells are values, or what JSON makes of them."""
    counts = Counter(name for record in records for name in record)
    for name in (name for name, count in counts.items() if count >= FEWEST):
        cells = [typed(record.get(name)) for record in records]
        kinds = {_kind(cell) for cell in cells if cell is not None}
        if len(kinds) == 1 and (kind := kinds.pop()).is_numeric:
            values = [math.nan if cell is None else float(number_of(cell)) for cell in cells]
            yield Quantity(
                (name,), f"`count({name})`" if name in lists else f"`{name}`", kind, np.array(values)
            )
        else:
            yield category((name,), f"`{name}`", [None if cell is None else spell(cell) for cell in cells])


def typed(cell: Any) -> Value | None:
    """A cell as a value. Text that spells a number or a date is one; what no float can hold is none."""
    if isinstance(cell, float) or (isinstance(cell, str) and re.fullmatch(r"-?[0-9]+(\.[0-9]+)?", cell)):
        cell = Decimal(str(cell))
    if isinstance(cell, int | Decimal):
        return cell if Decimal(cell).is_finite() and abs(Decimal(cell).adjusted()) < 100 else None
    if isinstance(cell, str) and re.fullmatch(r"[0-9]{4}-[0-9]{2}-[0-9]{2}", cell):
        with suppress(ValueError):
            return date.fromisoformat(cell)
    return cell if isinstance(cell, Value) else None


def _kind(value: Value) -> Kind:
    names = {"bool": Kind.BOOL, "int": Kind.NUMBER, "Decimal": Kind.NUMBER, "str": Kind.SYMBOL}
    return names.get(type(value).__name__) or Kind[type(value).__name__.upper()]


def _roundest(low: Fraction, high: Fraction, kind: Kind) -> Fraction:
    if kind is not Kind.NUMBER:
        return high
    power = len(str(int(max(abs(low), abs(high)))))
    units = (Fraction(10) ** (power - n) / part for n in range(power + 16) for part in (1, 2, 4))
    whole = low.denominator == high.denominator == 1
    cuts = (high // unit * unit for unit in units if unit.denominator == 1 or not whole)
    return next((cut for cut in cuts if cut >= low), high)
