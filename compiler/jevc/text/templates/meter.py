"""Counts what one rendering uses. It reads no clock, so a template that passes here passes anywhere."""

from collections.abc import Mapping
from contextvars import ContextVar
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from jevc import limits
from jevc.errors import JevcError

# Work is counted in characters handled. An operation, or an entry of a list, counts as this many.
OPERATION = 10
_WORK = 20 * limits.TEMPLATE_OUTPUT
_LARGEST = 10**limits.RESULT_DIGITS


class TemplateFault(JevcError):
    """A template that cannot be compiled or rendered. The message is one plain line."""


@dataclass(slots=True)
class Meter:
    turns: int = 0
    work: int = 0


METER: ContextVar[Meter] = ContextVar("meter")


def spend(work: int) -> None:
    meter = METER.get(None)
    if meter is None:  # our own code prints a value
        return
    meter.work += work
    if meter.work > _WORK:
        raise TemplateFault("the template does too much work in one rendering")


def turn(operations: int) -> bool:
    """Count one turn of a loop, or one call of a macro, whose body holds so many operations."""
    meter = METER.get()
    meter.turns += 1
    check_turns(meter.turns)
    spend(operations * OPERATION // 2)
    return True


def check_turns(turns: int) -> None:
    if turns > limits.TEMPLATE_STEPS:
        raise TemplateFault(f"the template's loops and macros take more than {limits.TEMPLATE_STEPS:,} turns")


def check_length(length: int) -> None:
    if length > limits.TEMPLATE_OUTPUT:
        raise TemplateFault(f"the template makes more than {limits.TEMPLATE_OUTPUT:,} characters")


def check_digits(digits: float) -> None:
    if digits > limits.RESULT_DIGITS:
        raise TemplateFault(f"the template makes a number of more than {limits.RESULT_DIGITS} digits")


def exact(value: Any) -> Any:
    """The value, with a float turned into the decimal that it prints as."""
    if not isinstance(value, float):
        return value
    number = Decimal(float.__repr__(value))
    if not number.is_finite():
        raise TemplateFault(f"{value} is not a number that a template can use")
    return number


def size(value: Any) -> int:
    """About how many characters the value holds. A part that it holds twice counts twice."""
    if isinstance(value, str):
        total = len(value)
    elif isinstance(value, int):
        if not -_LARGEST < value < _LARGEST:
            check_digits(limits.RESULT_DIGITS + 1)
        return 1
    elif isinstance(value, Decimal):
        check_digits(abs(value.adjusted()))
        return 1
    elif isinstance(value, list | tuple | range | Mapping):
        total = 0
        for part in value.items() if isinstance(value, Mapping) else value:
            total += OPERATION - 1 + size(part)
            check_length(total)
    else:
        return 1
    check_length(total)
    return total


def weighed(value: Any) -> Any:
    """The value, once it is paid for and known to be within the limits."""
    spend(size(value))
    return exact(value)
