"""A param's quote: braces mark its value, and `[day|days]` marks a word that agrees with it."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from jevc.ir.documents.document import Blank
from jevc.ir.documents.notations import Write, Written, is_number, written
from jevc.ir.documents.numerals import in_words
from jevc.ir.documents.quotes import Token, span_of
from jevc.ir.kinds import Value, number_of
from jevc.ir.nodes import Variable
from jevc.syntax.diagnostics import Diagnostic, Mistake, shortened, warning
from jevc.syntax.source import Span

_MARK = re.compile(r"\{(?P<value>[^{}]*)\}|\[(?P<one>[^\[\]|]*)\|(?P<many>[^\[\]|]*)\]")
_UNITS = "second|minute|hour|day|night|week|month|year|dollar|euro|pound|cent|mile|point|time"
_UNIT = re.compile(rf"[*_)]*\s+(?:(?:business|working|calendar|full|whole)\s+)?(({_UNITS})s?)(?![\w-])")
_ARTICLE = re.compile(r"\b([Aa]n?)\s+[*_]*[$€£¥₹]?\Z")
_NOUN_TO_COME = {
    True: re.compile(r"\s+(?!(or|and|to|of|per)\b)[a-z]{3}"),
    False: re.compile(r"\s+\w+[^\Wsiu]s\b"),
}


class Mark(NamedTuple):
    span: Span  # in the quote's plain text
    forms: tuple[str, str] | None  # singular and plural; None for a value


class Marked(NamedTuple):
    text: str  # as the document has it
    marks: list[Mark]


def readings(quote: str) -> Iterator[Marked]:
    """With its words in the plural, and then in the singular."""
    for form in ("many", "one"):
        text, marks, done = "", [], 0
        for found in _MARK.finditer(quote):
            text += quote[done : found.start()]
            words, done = found[form] or found["value"] or "", found.end()
            forms = (found["one"], found["many"]) if found["value"] is None else None
            marks.append(Mark(Span(len(text), len(text) + len(words)), forms))
            text += words
        yield Marked(text + quote[done:], marks)


class Filled(NamedTuple):
    blanks: list[Blank]
    places: list[tuple[Variable, int]]  # the values that stand there
    warnings: list[Diagnostic]


def blanks_of(
    text: str, marks: Sequence[Mark], pairs: Sequence[tuple[Token, Token]], params: list[Variable], at: Span
) -> Filled:
    """`pairs` has each token of the quote with the document's. Several names take the braces in order."""
    count = sum(not mark.forms for mark in marks)
    if not count or (params[1:] and count != len(params)):
        wanted = f"the {len(params)} values stand, in their order" if params[1:] else "the value stands"
        raise Mistake(f"this quote does not mark where {wanted}", at, 'such as: per "within {30} days"')
    filled, values = Filled([], [], []), list[tuple[Variable, Written]]()
    agreeing: list[tuple[Span, tuple[str, str], int]] = []  # each with the number of the value before it
    for mark in marks:
        inside = [
            theirs for own, theirs in pairs if mark.span.start <= own.start and own.end <= mark.span.end
        ]
        if not inside:
            raise Mistake("this quote marks no whole word or number", at, "write the value itself: {30}")
        if mark.forms:
            agreeing.append((span_of(inside), mark.forms, max(0, len(values) - 1)))
        else:
            param = params[len(values) % len(params)]
            values.append((param, _value(text, span_of(inside), param, at)))
    for number, (param, (span, place, write)) in enumerate(values):
        own = param.domain.value(place)
        filled.places.append((param, place))
        filled.blanks.append(
            Blank(span, param, partial(_unless_own, own, text[span.start : span.end], write))
        )
        if not is_number(own):
            continue
        words = [(where, forms) for where, forms, owner in agreeing if owner == number]
        unit = _UNIT.match(text, span.end)
        if unit and not words and unit[1].endswith("s") != (own == 1):
            words = [(Span(*unit.span(1)), (unit[2], f"{unit[2]}s"))]
        filled.blanks.extend(Blank(where, param, partial(_agreeing, forms, write)) for where, forms in words)
        if article := _ARTICLE.search(text, max(0, span.start - 12), span.start):
            choose = partial(_unless_own, own, article[1], partial(_article, article[1][0]))
            filled.blanks.append(Blank(Span(*article.span(1)), param, choose))
        can_change = param.domain.size > 1 and param.domain.index_of(1) is not None
        if can_change and not (words or unit or article) and _NOUN_TO_COME[own == 1].match(text, span.end):
            message = f"the words after `{param.name}` will not agree with each of its values"
            filled.warnings.append(warning(message, at, "quote them in both forms, such as: {3} [bag|bags]"))
    return filled


def _value(text: str, span: Span, param: Variable, at: Span) -> Written:
    domain = param.domain
    if domain.is_rule or isinstance(domain.value(0), bool):
        hint = "a document can show a number, a date, a time or a `one of` value"
        raise Mistake(f"`{param.name}` chooses a rule, and has no value to write", at, hint)
    if found := written(text, span, domain):
        return found
    typed = shortened(" ".join(text[span.start : span.end].split()))
    raise Mistake(f'"{typed}" is no value that `{param.name}` can have', at, shortened(domain.allowed, 200))


def _unless_own(own: Value, typed: str, write: Write, value: Value) -> str:
    """The document's own value stays exactly as it was written."""
    return typed if value == own else write(value)


def _agreeing(forms: tuple[str, str], write: Write, value: Value) -> str:
    return forms[write(value).lower() not in ("1", "one")]


def _article(letter: str, value: Value) -> str:
    return letter + "n" * in_words(int(number_of(value))).startswith("e")
