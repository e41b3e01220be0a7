"""The values that a fact or a param can take. Each domain numbers its values from 0.

The search draws and changes those numbers, so it needs to know nothing else of a type.
"""

from __future__ import annotations

import math
import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, time
from decimal import Decimal
from fractions import Fraction
from typing import ClassVar

from jevc.ir import word_lists
from jevc.ir.kinds import DAY, Kind, Value, decimal, number_of, plain, spell


class Domain(ABC):
    noun: ClassVar[str]  # for messages; facts with the same noun can hold each other's values
    is_ordered: ClassVar[bool] = False  # neighbouring numbers stand for neighbouring values

    @property
    @abstractmethod
    def kind(self) -> Kind | None:
        """None where no expression can read it."""

    @property
    @abstractmethod
    def size(self) -> int: ...

    @abstractmethod
    def value(self, index: int) -> Value: ...

    @abstractmethod
    def read(self, text: str) -> Value | None:
        """A value of this type from the text that `plain` gives it. It need not be in range."""

    @abstractmethod
    def _index(self, text: str) -> int | None: ...

    @property
    def is_rule(self) -> bool:
        """Whether its values are parts of the policy, which no text can print."""
        return False

    @property
    def allowed(self) -> str:
        """What a user may set a param to."""
        return "it is one of: " + "; ".join(plain(self.value(index)) for index in range(self.size))

    def index_of(self, value: object) -> int | None:
        """The number of a value, given as itself or as text; None if the domain lacks it."""
        return self._index(plain(value) if isinstance(value, Value) else str(value))

    def label(self, index: int) -> str:
        """A value as the language spells it."""
        return spell(self.value(index))

    def wording(self, value: str) -> str:
        """The words that a template prints for a value."""
        return value

    @property
    def ordinary(self) -> int:
        """The number of a value that a person would think of."""
        return 0

    def rounder(self, index: int) -> Iterator[int]:
        """The numbers of the round values on either side of one, the roundest first."""
        return iter(())


@dataclass(frozen=True)
class Flag(Domain):
    noun = "a bool"
    kind = Kind.BOOL
    size = 2
    allowed = "it is true or false"

    def value(self, index: int) -> bool:
        return bool(index)

    def read(self, text: str) -> bool | None:
        return {"false": False, "true": True}.get(text)

    def _index(self, text: str) -> int | None:
        return {"false": 0, "true": 1}.get(text.strip().lower())


@dataclass(frozen=True)
class Range(Domain):
    """Values that the core holds as evenly spaced numbers."""

    is_ordered = True
    low: Fraction
    step: Fraction
    length: int
    digits: int = 0

    @property
    @abstractmethod
    def kind(self) -> Kind: ...

    @property
    def size(self) -> int:
        return self.length

    @property
    def high(self) -> Fraction:
        return self.number(self.size - 1)

    @property
    def allowed(self) -> str:
        return f"its range is {self}"

    def number(self, index: int) -> Fraction:
        return self.low + self.step * index

    def index_at(self, number: Fraction | int) -> int | None:
        index = (number - self.low) / self.step
        return int(index) if index.denominator == 1 and 0 <= index < self.size else None

    @property
    def ordinary(self) -> int:
        inner = (self.index_at(number) for number in self._round_near(self.number(self.size // 2)))
        return next((index for index in inner if index and index < self.size - 1), self.size // 2)

    @property
    @abstractmethod
    def periods(self) -> Sequence[Fraction]:
        """The distances at which values print alike if a part of them is left out."""

    @abstractmethod
    def _round_near(self, number: Fraction) -> Iterator[Fraction | int]:
        """Round values, the roundest first."""

    def __str__(self) -> str:
        step = "" if self.step * 10**self.digits == 1 else f" step {decimal(self.step, self.digits):f}"
        return f"{self.label(0)}..{self.label(self.size - 1)}{step}"


class Decimals(Range):
    noun = "a number"
    kind = Kind.NUMBER

    def value(self, index: int) -> int | Decimal:
        return decimal(self.number(index), self.digits)

    def read(self, text: str) -> int | Decimal | None:
        return Decimal(text) if re.fullmatch(r"-?[0-9]{1,200}(\.[0-9]{1,200})?", text) else None

    def _index(self, text: str) -> int | None:
        return None if (number := _number(text)) is None else self.index_at(number)

    @property
    def periods(self) -> Sequence[Fraction]:
        return [Fraction(10) ** power for power in range(-self.digits, len(str(int(self.high - self.low))))]

    def _round_near(self, number: Fraction) -> Iterator[Fraction]:
        for power in range(len(str(int(self.high - self.low))) - 1, -2, -1):
            yield round(number / Fraction(10) ** power) * Fraction(10) ** power

    def rounder(self, index: int) -> Iterator[int]:
        number = self.number(index)
        for power in range(len(str(abs(int(number)))) - 1, -self.digits, -1):
            unit = Fraction(10) ** power
            near = (self.index_at(way(number / unit) * unit) for way in (math.floor, math.ceil))
            yield from (index for index in near if index is not None)


class Integers(Decimals):
    def value(self, index: int) -> int:
        return int(self.number(index))

    def read(self, text: str) -> int | None:
        return int(text) if re.fullmatch(r"-?[0-9]{1,200}", text) else None


class Lengths(Integers):
    """How many elements a list has."""

    noun = "a list"

    @property
    def ordinary(self) -> int:
        return self.index_at(1) or 0


class Dates(Range):
    noun = "a date"
    kind = Kind.DATE
    periods = tuple(map(Fraction, (7, 28, 30, 31, 365, 366, 730, 731, 1_461, 36_524, 36_525)))

    def value(self, index: int) -> date:
        return date.fromordinal(int(self.number(index)))

    def read(self, text: str) -> date | None:
        with suppress(ValueError):
            return date.fromisoformat(text)
        return None

    def _index(self, text: str) -> int | None:
        return self.index_at(day.toordinal()) if (day := self.read(text.strip())) else None

    def _round_near(self, number: Fraction) -> Iterator[int]:
        yield date.fromordinal(int(number)).replace(day=1).toordinal()


class Times(Range):
    noun = "a time"
    kind = Kind.TIME
    periods: tuple[Fraction, ...] = (Fraction(60), Fraction(DAY // 2))
    _type: ClassVar[type[time | datetime]] = time

    def value(self, index: int) -> Value:
        value = self.kind.value_of(self.number(index))
        assert value is not None
        return value

    def read(self, text: str) -> Value | None:
        with suppress(ValueError):
            if re.fullmatch(r"([0-9-]{10}T)?[0-9]{2}:[0-9]{2}", text):
                return self._type.fromisoformat(text)
        return None

    def _index(self, text: str) -> int | None:
        value = self.read(text.strip().replace(" ", "T").zfill(len("08:00")))
        return None if value is None else self.index_at(number_of(value))

    def _round_near(self, number: Fraction) -> Iterator[int]:
        return iter((number // DAY * DAY + DAY // 2, number // 60 * 60))


class Datetimes(Times):
    noun = "a datetime"
    kind = Kind.DATETIME
    periods = (*Times.periods, *(DAY * days for days in (Fraction(1), *Dates.periods)))
    _type = datetime


@dataclass(frozen=True)
class OneOf(Domain):
    noun = "a `one of`"
    kind = Kind.SYMBOL
    values: tuple[str, ...]
    wordings: tuple[str, ...]

    @property
    def size(self) -> int:
        return len(self.values)

    def value(self, index: int) -> str:
        return self.values[index]

    def wording(self, value: str) -> str:
        return self.wordings[self.values.index(value)]

    def read(self, text: str) -> str | None:
        return text if text in self.values else None

    def _index(self, text: str) -> int | None:
        return next((self.values.index(v) for v in (text, text.strip()) if v in self.values), None)


@dataclass(frozen=True)
class FreeText(Domain):
    """Fictional text that no rule can read: one choice from each part, joined."""

    noun = "free text"
    kind = None
    allowed = "a made-up name or code cannot be set"
    parts: tuple[tuple[str, ...], ...]

    @property
    def size(self) -> int:
        return math.prod(map(len, self.parts))

    def value(self, index: int) -> str:
        chosen = []
        for part in reversed(self.parts):
            index, place = divmod(index, len(part))
            chosen.append(part[place])
        return "".join(reversed(chosen))

    def read(self, text: str) -> str | None:
        return None if re.search("[\ud800-\udfff]", text) else text

    def _index(self, text: str) -> None:
        return None


@dataclass(frozen=True)
class Options(Domain):
    """The options of a pick. Expressions read the option that was drawn, and not the pick."""

    noun = "a pick"
    kind = None
    labels: tuple[str, ...]  # each as the language spells it
    constants: tuple[Value, ...] | None  # None where an option is more than a plain value

    @property
    def is_rule(self) -> bool:
        return self.constants is None

    @property
    def size(self) -> int:
        return len(self.labels)

    def value(self, index: int) -> Value:
        return (self.constants or self.labels)[index]

    def label(self, index: int) -> str:
        return self.labels[index]

    def read(self, text: str) -> Value | None:
        return None if (index := self._index(text)) is None else self.value(index)

    def _index(self, text: str) -> int | None:
        number = _number(text)
        for index, label in enumerate(self.labels):
            value = self.value(index)
            if text.strip() == plain(value) or "".join(text.split()) == "".join(label.split()):
                return index
            if isinstance(value, int | Decimal) and not isinstance(value, bool) and Fraction(value) == number:
                return index
        return None


RANGES: dict[str, type[Range]] = {
    "int": Integers,
    "decimal": Decimals,
    "date": Dates,
    "time": Times,
    "datetime": Datetimes,
}
NAMED: dict[str, Domain] = {
    "bool": Flag(),
    "city": OneOf(word_lists.CITIES, word_lists.CITIES),
    "country": OneOf(word_lists.COUNTRIES, word_lists.COUNTRIES),
    "person": FreeText((tuple(f"{name} " for name in word_lists.GIVEN_NAMES), word_lists.FAMILY_NAMES)),
    "company": FreeText((tuple(f"{name} " for name in word_lists.COMPANY_NAMES), word_lists.COMPANY_TRADES)),
}


def _number(text: str) -> Fraction | None:
    try:
        number = Decimal(text)
        return Fraction(number) if abs(number.adjusted()) < 100 else None
    except (ValueError, ArithmeticError):
        return None
