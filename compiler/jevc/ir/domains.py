"""The values that a fact or a param can take. Each domain numbers its values from 0."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from fractions import Fraction
from typing import Literal

from jevc.ir import word_lists

Value = bool | int | Decimal | date | str


@dataclass(frozen=True)
class Flag:
    size = 2

    def value(self, index: int) -> bool:
        return bool(index)


@dataclass(frozen=True)
class Range:
    """Evenly spaced numbers. A date is the number of its day."""

    kind: Literal["int", "decimal", "date"]
    low: Fraction
    step: Fraction
    size: int
    digits: int = 0

    @property
    def high(self) -> Fraction:
        return self.number(self.size - 1)

    def number(self, index: int) -> Fraction:
        return self.low + self.step * index

    def value(self, index: int) -> int | Decimal | date:
        number = self.number(index)
        if self.kind == "date":
            return date.fromordinal(int(number))
        return int(number) if self.kind == "int" else decimal(number, self.digits)

    def __str__(self) -> str:
        step = "" if self.step * 10**self.digits == 1 else f" step {decimal(self.step, self.digits):f}"
        return f"{spell(self.value(0))}..{spell(self.value(self.size - 1))}{step}"


@dataclass(frozen=True)
class OneOf:
    values: tuple[str, ...]
    wordings: tuple[str, ...]

    @property
    def size(self) -> int:
        return len(self.values)

    def value(self, index: int) -> str:
        return self.values[index]


@dataclass(frozen=True)
class FreeText:
    """Fictional text that no rule can read: one choice from each part, joined."""

    parts: tuple[tuple[str, ...], ...]

    @property
    def size(self) -> int:
        size = 1
        for part in self.parts:
            size *= len(part)
        return size

    def value(self, index: int) -> str:
        chosen = []
        for part in reversed(self.parts):
            index, place = divmod(index, len(part))
            chosen.append(part[place])
        return "".join(reversed(chosen))


@dataclass(frozen=True)
class Options:
    """The options of a pick."""

    labels: tuple[str, ...]  # each as the language spells it
    constants: tuple[Value, ...] | None  # None where an option is more than a plain value

    @property
    def size(self) -> int:
        return len(self.labels)

    def value(self, index: int) -> Value:
        return (self.constants or self.labels)[index]


Domain = Flag | Range | OneOf | FreeText | Options

NAMED: dict[str, Flag | OneOf | FreeText] = {
    "bool": Flag(),
    "city": OneOf(word_lists.CITIES, word_lists.CITIES),
    "country": OneOf(word_lists.COUNTRIES, word_lists.COUNTRIES),
    "person": FreeText((tuple(f"{name} " for name in word_lists.GIVEN_NAMES), word_lists.FAMILY_NAMES)),
    "company": FreeText((tuple(f"{name} " for name in word_lists.COMPANY_NAMES), word_lists.COMPANY_TRADES)),
}


def decimal(number: Fraction, digits: int) -> Decimal:
    """A number that ends within `digits` places, exactly and with that many."""
    return Decimal(f"{int(number * 10**digits)}E-{digits}")


def places(number: Fraction) -> int | None:
    """How many decimal places a number has; None if they never end."""
    rest, counts = number.denominator, []
    for prime in (2, 5):
        count = 0
        while rest % prime == 0:
            rest, count = rest // prime, count + 1
        counts.append(count)
    return max(counts) if rest == 1 else None


def number_of(value: Value) -> Fraction:
    return Fraction(value.toordinal() if isinstance(value, date) else value)


def plain(value: Value) -> str:
    """A value as text, without quotes."""
    if isinstance(value, bool):
        return str(value).lower()
    return f"{value:f}" if isinstance(value, Decimal) else str(value)


def spell(value: Value) -> str:
    """A value as the language spells it."""
    if isinstance(value, str):
        return '"' + value.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") + '"'
    return plain(value)


def index_of(domain: Domain, value: object) -> int | None:
    """The place of a value, given as itself or as text; None if the domain lacks it."""
    text = (plain(value) if isinstance(value, Value) else str(value)).strip()
    match domain:
        case Flag():
            return {"false": 0, "true": 1}.get(text.lower())
        case Range():
            number = _number(text, dated=domain.kind == "date")
            index = None if number is None else (number - domain.low) / domain.step
            return (
                int(index)
                if index is not None and index.denominator == 1 and 0 <= index < domain.size
                else None
            )
        case OneOf():
            return next((domain.values.index(v) for v in (value, text) if v in domain.values), None)
        case Options():
            return _option(domain, text)
        case FreeText():
            return None


def _option(options: Options, text: str) -> int | None:
    number = _number(text, dated=False)
    for index, label in enumerate(options.labels):
        value = options.value(index)
        if text == plain(value) or "".join(text.split()) == "".join(label.split()):
            return index
        if isinstance(value, int | Decimal) and not isinstance(value, bool) and Fraction(value) == number:
            return index
    return None


def _number(text: str, *, dated: bool) -> Fraction | None:
    try:
        if dated:
            return Fraction(date.fromisoformat(text).toordinal())
        number = Decimal(text)
        return Fraction(number) if abs(number.adjusted()) < 100 else None
    except (ValueError, ArithmeticError):
        return None
