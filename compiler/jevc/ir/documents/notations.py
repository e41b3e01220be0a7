"""Reads a param's value where the document writes it, and writes any other value in the same way."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import date, datetime, time
from decimal import Decimal
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from jevc.ir.documents.numerals import Numeral, as_ordinal, in_words, numerals
from jevc.ir.documents.quotes import tokens
from jevc.ir.domains import Domain
from jevc.ir.kinds import Value, decimal, number_of, places
from jevc.syntax.source import Span

Write = Callable[[Value], str]

_MONEY = re.compile(r"[$€£¥₹] ?$|^ ?[$€£¥₹]|\b(USD|EUR|GBP|dollars?|euros?|pounds?)\b")
_PERCENT = re.compile(r"[*_]*\s*(%|per\s?cent)")
_SUFFIX = re.compile(r"(st|nd|rd|th)\b")
MONTHS = (
    *("January", "February", "March", "April", "May", "June", "July"),
    *("August", "September", "October", "November", "December"),
)
_FIELDS = {
    "year": "[0-9]{4}",
    "mm": "[0-9]{2}",
    "dd": "[0-9]{2}",
    "day": "[0-9]{1,2}",
    "nth": "[0-9]{1,2}(?:st|nd|rd|th)",
    "month": "|".join(MONTHS),
    "mon": "|".join(month[:3] for month in MONTHS),
    "hh": "[0-9]{2}",
    "hour": "[0-9]{1,2}",
    "twelve": "[0-9]{1,2}",
    "minute": "[0-9]{2}",
    "past": "(?::[0-9]{2})?",  # left out on the hour
    "half": "[apAP]",
}
# None has digits alone but the first: a reader could not tell 03/04/2026 from 04/03/2026.
_DATES = (
    "{year}-{mm}-{dd}",
    *(
        form.replace("M", month).replace("D", day)
        for month in ("{month}", "{mon}")
        for day in ("{day}", "{nth}")
        for form in ("D M {year}", "M D, {year}", "M D {year}", "D of M {year}")
    ),
)
_TIMES = (
    *("{hh}:{minute}", "{hh}:{minute}:00", "{hour}:{minute}"),
    *(
        f"{{twelve}}{minutes}{gap}{{half}}{ending}"
        for minutes in (":{minute}", "{past}")
        for gap in (" ", "")
        for ending in ("m", ".m.", "M", ".M.")
    ),
)


class Written(NamedTuple):
    span: Span  # of the value itself, without a sign or a unit
    place: int  # in the param's domain
    write: Write


def written(text: str, marked: Span, domain: Domain) -> Written | None:
    """None if the marked stretch of the text holds none of the domain's values."""
    sample = domain.value(0)
    if isinstance(sample, str):
        return next(_symbols(text, marked, domain), None)
    if isinstance(sample, date | time):
        return next(_moments(" ".join(text[marked.start : marked.end].split()), marked, domain), None)
    return next(_numbers(text, marked, domain), None)


def _numbers(text: str, marked: Span, domain: Domain) -> Iterator[Written]:
    found = list(numerals(text[marked.start : marked.end]))
    for numeral in found if len({numeral.span for numeral in found}) == 1 else ():
        start, end = marked.start + numeral.span.start, marked.start + numeral.span.end
        typed, after = text[start:end], text[end : end + 12]
        is_negative = start > marked.start and text[start - 1] in "-−"
        suffix = _SUFFIX.match(after) if numeral.point else None
        is_money = bool(_MONEY.search(text[max(0, start - 4) : start]) or _MONEY.search(after))
        for scale in (1, 100) if _PERCENT.match(after) else (1,):
            number = numeral.value / scale * (-1 if is_negative else 1)
            if (place := domain.index_of(decimal(number, places(number) or 0))) is not None:
                write = partial(_number, numeral, typed, scale, is_money, bool(suffix))
                yield Written(Span(start - is_negative, end + 2 * bool(suffix)), place, write)


def _number(model: Numeral, typed: str, scale: int, is_money: bool, has_suffix: bool, value: Value) -> str:
    number = number_of(value) * scale
    if not model.point and number.denominator == 1:
        words = as_ordinal(in_words(int(number))) if model.is_ordinal else in_words(int(number))
        return _cased_as(typed, words)
    point = model.point or "."
    comma, least, needed = "," if point == "." else ".", len(typed.partition(point)[2]), places(number) or 0
    digits = max(least, needed, 2 * (is_money and needed > 0))
    is_grouped = comma in typed or (is_money and model.value < 1_000)
    figures = format(decimal(number, digits), ",f" if is_grouped else "f")
    return figures.translate({ord("."): point, ord(","): comma}) + _suffix(number) * has_suffix


def _suffix(number: Fraction | int) -> str:
    return as_ordinal(in_words(abs(int(number)) % 100))[-2:]


def _cased_as(model: str, words: str) -> str:
    if model.isupper() and len(model) > 1:
        return words.upper()
    return words[:1].upper() + words[1:] if model[:1].isupper() else words


def _symbols(text: str, marked: Span, domain: Domain) -> Iterator[Written]:
    typed = text[marked.start : marked.end]
    wanted = [token.text.casefold() for token in tokens(typed)]
    for words in (lambda value: domain.wording(str(value)), str):
        for place in range(domain.size):
            own = words(domain.value(place))
            if [token.text.casefold() for token in tokens(own)] == wanted:
                yield Written(marked, place, partial(_symbol, words, "" if own[0] == typed[0] else typed))


def _symbol(words: Write, model: str, value: Value) -> str:
    return words(value).lower() if model.islower() else _cased_as(model, words(value))


def _moments(typed: str, marked: Span, domain: Domain) -> Iterator[Written]:
    sample = domain.value(0)
    forms: tuple[str, ...] = _DATES if isinstance(sample, date) else _TIMES
    if isinstance(sample, datetime):
        days = (form for form in _DATES if re.match(_pattern(form), typed))
        forms = tuple(
            day + gap + clock for day in days for gap in ("T", " ", ", ", " at ") for clock in _TIMES
        )
    for form in forms:
        if found := re.fullmatch(_pattern(form), typed):
            with suppress(ValueError):
                moment = _moment(found.groupdict())
                parts = {date: moment.date(), time: moment.time(), datetime: moment}
                if (place := domain.index_of(parts[type(sample)])) is not None:
                    yield Written(marked, place, partial(_dated, form))


def _pattern(form: str) -> str:
    return form.replace(".", r"\.").format(**{name: f"(?P<{name}>{text})" for name, text in _FIELDS.items()})


def _moment(fields: dict[str, str]) -> datetime:
    def number(*names: str, otherwise: int = 1) -> int:
        return next((int(re.sub(r"\D", "", fields[name])) for name in names if fields.get(name)), otherwise)

    name = fields.get("month") or fields.get("mon")
    month = [month[:3] for month in MONTHS].index(name[:3]) + 1 if name else number("mm")
    hour = number("hh", "hour", otherwise=number("twelve", otherwise=0) % 12)
    hour += 12 * (fields.get("half", "").lower() == "p")
    minute = number("minute", "past", otherwise=0)
    return datetime(number("year"), month, number("dd", "day", "nth"), hour, minute)


def _dated(form: str, value: Value) -> str:
    fields: dict[str, object] = {}
    if isinstance(value, date):
        month, day = MONTHS[value.month - 1], value.day
        fields |= {"year": f"{value.year:04}", "mm": f"{value.month:02}", "month": month, "mon": month[:3]}
        fields |= {"dd": f"{day:02}", "day": day, "nth": f"{day}{_suffix(day)}"}
    if isinstance(value, datetime | time):
        hour, minute, halves = (
            value.hour,
            f"{value.minute:02}",
            "AP" if form.rstrip(".").endswith("M") else "ap",
        )
        fields |= {"hh": f"{hour:02}", "hour": hour, "twelve": hour % 12 or 12, "half": halves[hour // 12]}
        fields |= {"minute": minute, "past": f":{minute}" * bool(value.minute)}
    return form.format(**fields)


def is_number(value: Value) -> bool:
    return isinstance(value, int | Decimal) and not isinstance(value, bool)
