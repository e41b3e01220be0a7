"""Habits from other languages: accepted where they have one meaning, and otherwise corrected."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal

from lark import Token

from jevc.syntax.diagnostics import Diagnostic, warning
from jevc.syntax.source import Source, Span

# Spelling -> the terminal and the text that it stands for.
SPELLINGS = {
    "&&": ("_AND", "and"),
    "||": ("_OR", "or"),
    "!": ("_NOT", "not"),
    "==": ("EQUAL", "="),
    "<>": ("COMPARE", "!="),
    "≠": ("COMPARE", "!="),
    "≤": ("COMPARE", "<="),
    "≥": ("COMPARE", ">="),
    "−": ("MINUS", "-"),
}

_QUOTE = "close it with the same quote, on the same line"
_ADVICE = {
    "=>": "write `>=` for at least; an arm reads `ANSWER if CONDITION`",
    "=<": "write `<=`",
    "&": "write `and`",
    "|": "write `or`",
    "AND": "write `and`",
    "OR": "write `or`",
    "IF": "write `if`",
    "is": "write `=`",
    "then": "an arm reads `ANSWER if CONDITION`",
    "when": "write `if`",
    "between": "write `x in 18..25`",
    "else": "write `otherwise`",
    "[": "a list takes parentheses: (a, b)",
    "{": "indent the lines of a declaration; no braces are needed",
    ";": "a declaration ends with its line; leave the semicolon out",
    "^": "there is no power: write x * x",
    "%": "there is no remainder: write x - n * floor(x / n)",
    '"': f"this string is not closed; {_QUOTE}",
    "'": f"this string is not closed; {_QUOTE}",
    "“": f"this string is not closed; {_QUOTE}",
    "integer": "write `int`",
    "boolean": "write `bool`",
    "float": "write `decimal 0.00..9.99`",
    "number": "write `int 0..100` or `decimal 0.00..9.99`",
    "string": 'write `one of "a", "b"`',
    "str": 'write `one of "a", "b"`',
    "enum": 'write `one of "a", "b"`',
}

_AMOUNT = r"[0-9]+(?:,[0-9]{3})*(?:\.[0-9]+)?"
_MONEY = re.compile(rf"([$€£¥]) ?({_AMOUNT})|({_AMOUNT}) ?([$€£¥])")
_PERCENT = re.compile(r"([0-9]{1,30}(?:\.[0-9]+)?) ?%(?! ?[0-9])")
_GROUPED = re.compile(r"(?<![0-9,])(?<![0-9]\.)[0-9]{1,3}(?:,[0-9]{3})+(?![0-9])(?:\.[0-9]+)?")
_BARE_POINT = re.compile(r"(?<![0-9.])\.[0-9]+")


def correction(source: Source, token: Token) -> tuple[Span, str] | None:
    """What to type in place of the habit that the parser stumbled on."""
    span = span_of(token)
    if found := _around(_MONEY, source, span):
        amount, sign = (found[2] or found[3]).replace(",", ""), found[1] or found[4]
        return Span(*found.span()), f'write {amount}, and give the fact `unit "{sign}{{}}"`'
    if found := _around(_PERCENT, source, span):
        share = Decimal(found[1]).scaleb(-2)
        return Span(
            *found.span()
        ), f'write {share:f} for a ratio, or {found[1]} for a fact with `unit "{{}}%"`'
    if found := _around(_GROUPED, source, span):
        return Span(*found.span()), f"write {found[0].replace(',', '')}"
    if found := _around(_BARE_POINT, source, span):
        return Span(*found.span()), f"write 0{found[0]}"
    if source.text.startswith("//", span.start):
        return span, "a comment starts with #"
    advice = _ADVICE.get(token.value)
    return (span, advice) if advice else None


def grouped_digits(source: Source, tokens: Sequence[Token]) -> Iterator[Diagnostic]:
    """In a list, `1,000` parses as two numbers, which is seldom what was meant."""
    for token in tokens:
        found = _GROUPED.match(source.text, span_of(token).start) if token.type == "NUMBER" else None
        if found:
            message = f"{found[0]} is a list of several numbers here"
            hint = f"write {found[0].replace(',', '')} for one number, or put a space after each comma"
            if ",0" in found[0]:
                yield Diagnostic(message, Span(*found.span()), hint)
            else:
                yield warning(message, Span(*found.span()), hint)


def span_of(token: Token) -> Span:
    return Span(token.start_pos or 0, token.end_pos or 0)


def _around(pattern: re.Pattern[str], source: Source, span: Span) -> re.Match[str] | None:
    nearby = pattern.finditer(source.text, max(0, span.start - 40), span.end + 40)
    return next((found for found in nearby if found.start() <= span.start < found.end()), None)
