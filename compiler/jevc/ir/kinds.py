"""The types of expressions, and their values."""

from datetime import date, datetime, time
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from typing import assert_never

Value = bool | int | Decimal | date | time | str  # a datetime is a date too
DAY = 24 * 60  # in minutes


class Kind(Enum):
    BOOL = "a condition"
    NUMBER = "a number"
    DATE = "a date"
    TIME = "a time"
    DATETIME = "a datetime"
    SYMBOL = "a `one of` value"

    @property
    def is_numeric(self) -> bool:
        """Whether the core holds it as an exact number. A date counts days, and the times minutes."""
        match self:
            case Kind.NUMBER | Kind.DATE | Kind.TIME | Kind.DATETIME:
                return True
            case Kind.BOOL | Kind.SYMBOL:
                return False
            case _:
                assert_never(self)

    def value_of(self, number: Fraction, digits: int = 0) -> Value | None:
        """The value that a number of the core stands for. None if its digits never end, or it is no date."""
        match self:
            case Kind.NUMBER:
                if (needed := places(number)) is None:
                    return None
                return decimal(number, max(digits, needed)) if digits or needed else int(number)
            case Kind.DATE:
                return date.fromordinal(int(number)) if 1 <= number <= date.max.toordinal() else None
            case Kind.TIME:
                return time(*divmod(int(number) % DAY, 60))
            case Kind.DATETIME:
                day, clock = Kind.DATE.value_of(Fraction(number // DAY)), time(*divmod(int(number) % DAY, 60))
                return datetime.combine(day, clock) if isinstance(day, date) else None
            case Kind.BOOL | Kind.SYMBOL:
                raise TypeError(f"{self.value} is no number")
            case _:
                assert_never(self)


def moment(kind: Kind, number: Fraction) -> str:
    """A date or a time as the language spells it, also one that lies past the calendar's ends."""
    tick = 1 if kind is Kind.DATE else DAY
    day = number // tick
    beyond = 0 if kind is Kind.TIME else day - min(max(day, 1), date.max.toordinal())
    value = kind.value_of(number - beyond * tick)
    assert value is not None
    return plain(value) + (f" + {beyond}" + " days" * (kind is Kind.DATETIME)) * bool(beyond)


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
    if isinstance(value, datetime | time):
        days = value.toordinal() if isinstance(value, datetime) else 0
        return Fraction(days * DAY + value.hour * 60 + value.minute)
    return Fraction(value.toordinal() if isinstance(value, date) else value)


def scalar(value: Value) -> bool | Fraction | str:
    """A value as the core holds it."""
    return value if isinstance(value, bool | str) else number_of(value)


def plain(value: Value) -> str:
    """A value as text, without quotes."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, datetime | time):
        return value.isoformat(timespec="auto" if value.second or value.microsecond else "minutes")
    return f"{value:f}" if isinstance(value, Decimal) else str(value)


def spell(value: Value) -> str:
    """A value as the language spells it."""
    if isinstance(value, str):
        return '"' + value.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") + '"'
    return plain(value)
