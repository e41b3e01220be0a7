"""How a value becomes text: printed as it is, through `%` or `str.format`, or through `strftime`."""

import json
import re
from collections.abc import Iterable, Mapping
from datetime import date, datetime, time
from decimal import Decimal
from typing import Any, Self

from jinja2 import StrictUndefined, Undefined

from jevc.ir.kinds import plain
from jevc.text.templates.meter import OPERATION, TemplateFault, check_length, exact, spend

_PERCENT = re.compile(r"%(?:\(([^()]*)\))?([-+ #0]*)(\d*)(?:\.(\d*))?(.?)", re.DOTALL)
_DATE_CODE = re.compile(r"%(-?)(.?)", re.DOTALL)
# The other codes depend on the machine's time zone or C library.
_DATE_CODES = frozenset("aAbBdDeFGjmuUVwWyYHIMSp%")


class Worded(str):
    """A `one of` value: it equals its value and prints as its words."""

    words: str

    def __new__(cls, value: str, words: str) -> Self:
        worded = super().__new__(cls, value)
        worded.words = words
        return worded

    def __reduce__(self) -> tuple[type[Self], tuple[str, str]]:
        return type(self), (str.__str__(self), self.words)

    def __str__(self) -> str:
        return self.words


class Absent(StrictUndefined):
    """A fact that is not in the record. It can be tested for, and any other use is a fault."""

    __slots__ = ()

    def __init__(self, name: str) -> None:
        super().__init__(f"{name} is not in every record: put it inside {{% if {name} is defined %}}")

    def __bool__(self) -> bool:  # type: ignore[override]
        return False

    def __eq__(self, other: object) -> bool:  # type: ignore[override]
        return other is None or isinstance(other, Absent)

    def __ne__(self, other: object) -> bool:  # type: ignore[override]
        return not self == other

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(None)


def printed(value: Any) -> str:
    """The text of `{{ value }}`."""
    match value:
        case str() | Undefined():
            return str(value)
        case bool():
            return "true" if value else "false"
        case int():
            return str(value)
        case Decimal() | float():
            return format(exact(value) or abs(exact(value)), "f")
        case date() | time():
            return plain(value)
        case list() | tuple() | range() | Mapping():
            return as_json(value)
        case None:
            raise TemplateFault("the template prints a value that is absent")
    if callable(value):
        raise TemplateFault("the template prints a function: call it, with ()")
    raise TemplateFault(f"the template prints a {type(value).__name__}, which has no text")


def as_json(value: Any, indent: int | None = None) -> str:
    """JSON in which numbers keep their digits and keys keep their order."""
    spend(2 * OPERATION)
    if value is None or isinstance(value, Absent):
        return "null"
    if isinstance(value, str | date | time):
        return json.dumps(value if isinstance(value, str) else printed(value), ensure_ascii=False)
    if isinstance(value, Mapping):
        keys = (as_json(key if isinstance(key, str) else printed(key)) for key in value)
        ends, parts = "{}", (f"{k}: {as_json(v, indent)}" for k, v in zip(keys, value.values(), strict=True))
    elif isinstance(value, list | tuple | range):
        ends, parts = "[]", (as_json(part, indent) for part in value)
    else:
        return printed(value)
    if indent is None or not value:
        return ends[0] + joined(parts, ", ") + ends[1]
    lines = ("\n" + joined(parts, ",\n")).split("\n")
    check_length(indent)
    return ends[0] + joined(lines, "\n" + " " * indent) + "\n" + ends[1]


def joined(parts: Iterable[Any], separator: str = "") -> str:
    """The parts printed in a row, refused as soon as they grow too long."""
    texts, length = [], -len(separator)
    for part in parts:
        texts.append(text := printed(part))
        length += len(text) + len(separator)
        check_length(length)
    return separator.join(texts)


def formatted(value: Any, spec: str) -> str:
    """One field of `str.format`."""
    value = exact(value)
    if not spec:
        return printed(value)
    if isinstance(value, date | time) and "%" in spec:
        return strftime(value, spec)
    for number in re.findall(r"\d+", spec):
        check_length(int(number))
    if isinstance(value, bool) or not isinstance(value, int | Decimal):
        return format(printed(value), spec)
    if spec[-1] in "eEfFgG%":
        return format(Decimal(value), spec)
    if isinstance(value, Decimal) and not spec[-1].isalpha():
        spec += "f"
    return format(value, spec)


def percent_formatted(layout: str, values: Any) -> str:
    """`layout % values`, with no number passing through a float."""
    waiting = list(reversed(values)) if isinstance(values, tuple) else [values]
    length = 0

    def field(found: re.Match[str]) -> str:
        nonlocal length
        key, flags, width, precision, kind = found.groups()
        if kind == "%":
            return "%"
        if not kind or kind not in "sdifFeEgGxXo":
            raise TemplateFault(f'"{found[0]}" is not a format that a template can use')
        if key is None and not waiting:
            raise TemplateFault("a % format has more fields than values")
        value = waiting.pop() if key is None else values[key]
        digits = "" if precision is None else f".{precision or 0}"
        if kind == "s":
            text = formatted(printed(value), f"{'<' if '-' in flags else '>'}{width}{digits}")
        elif not isinstance(value, int | Decimal | float):
            raise TemplateFault(f'"{found[0]}" needs a number, not "{printed(value)[:40]}"')
        elif kind in "dixXo":
            check_length(max(int(width or 0), int(precision or 0)))
            text = f"%{flags}{width}{digits}{kind}" % int(value)
        else:
            sign = "+" if "+" in flags else " " if " " in flags else ""
            padding = f"<{sign}" if "-" in flags else f"{sign}0" if "0" in flags and width else sign
            text = formatted(Decimal(exact(value)), f"{padding}{width}{digits or '.6'}{kind}")
        length += len(text)
        check_length(length)
        spend(5 * OPERATION)
        return text

    text = _PERCENT.sub(field, layout)
    if waiting and not isinstance(values, Mapping):
        raise TemplateFault("a % format has more values than fields")
    return text


def strftime(moment: date | time, layout: str) -> str:
    day = moment if isinstance(moment, date) else datetime.combine(date.min, moment)

    def field(found: re.Match[str]) -> str:
        unpadded, code = found.groups()
        if code not in _DATE_CODES:
            raise TemplateFault(f'"{found[0]}" is not a date format that a template can use')
        if isinstance(moment, time) and code not in "HIMSp%":
            raise TemplateFault(f'"{found[0]}" is a part of a date, which a time lacks')
        spend(5 * OPERATION)
        text = {"Y": f"{day.year:04}", "F": date.isoformat(day)}.get(code) or day.strftime(f"%{code}")
        return text.lstrip("0 ") or "0" if unpadded else text

    return _DATE_CODE.sub(field, layout)
