"""Habits from other languages: accepted where they have one meaning, and otherwise corrected."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal

from lark import Token

from jevc.syntax import times
from jevc.syntax.diagnostics import Diagnostic, Mistake, warning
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

ARM = "an arm reads `ANSWER if CONDITION`, or `ANSWER otherwise`"
_ADVICE = {
    "=>": "write `>=` for at least; for A implies B, write `B if A`",
    "=<": "write `<=`",
    "&": "write `and`",
    "|": "write `or`",
    "AND": "write `and`",
    "OR": "write `or`",
    "NOT": "write `not`",
    "IN": "write `in`",
    "IF": "write `if`",
    "is": "write `=`, or `!=` for is not",
    "except": "write `unless`",
    "then": ARM,
    "elif": ARM,
    "return": ARM,
    "?": "write a `first` table: let x = first, with an arm on each line below",
    "when": "write `if`",
    "between": "write `x in 18..25`",
    "to": "a range is written 18..25",
    "else": "write `otherwise`",
    "[": "a list takes parentheses: (a, b)",
    "{": "indent the lines of a declaration; no braces are needed",
    ";": "a declaration ends with its line; leave the semicolon out",
    "\\": "no backslash is needed: an indented line belongs to the one above",
    "^": "write power(x, 2)",
    "%": "write mod(x, 7) for the remainder",
    "mod": "write mod(x, 7)",
    "×": "write `*`",
    "÷": "write `/`",
    "–": "this is a dash; write `-` for minus, or `..` in a range",
    "…": "a range is written 18..25, with two dots",
}
TYPES = {
    "integer": "write `int`",
    "boolean": "write `bool`",
    "float": "write `decimal 0.00..9.99`",
    "money": "write `decimal 0.00..9.99`",
    "number": "write `int 0..100` or `decimal 0.00..9.99`",
    **dict.fromkeys(("string", "str", "text", "enum", "oneof", "one_of"), 'write `one of "a", "b"`'),
    **times.TYPES,
}
# Slips of several tokens.
_PATTERNS = {
    re.compile(r"//|/\*"): "a comment starts with #",
    re.compile(r"\*\*"): _ADVICE["^"],
    re.compile(r"->"): ARM,
    re.compile(r"\.\.[.=<]"): "a range is written 18..25, with two dots; both ends are included",
    re.compile(r"===|:="): "write `=`",
    re.compile(r"!=="): "write `!=`",
    re.compile(r"\b[0-9.]+(?:[eE][0-9]+|[kKM])\b"): "write all the digits, such as 1000000 or 1_000_000",
}

_AMOUNT = r"[0-9]+(?:,[0-9]{3})*(?:\.[0-9]+)?"
_MONEY = re.compile(rf"([$€£¥]) ?({_AMOUNT})|({_AMOUNT}) ?([$€£¥])")
_PERCENT = re.compile(r"([0-9]{1,30}(?:\.[0-9]+)?) ?%(?! ?[0-9])")
_GROUPED = re.compile(r"(?<![0-9,])(?<![0-9]\.)[0-9]{1,3}(?:,[0-9]{3})+(?![0-9])(?:\.[0-9]+)?")
_DECIMAL_COMMA = re.compile(r"(?<![0-9.,])[0-9]+,[0-9]{1,2}(?![0-9,])")
_BARE_POINT = re.compile(r"(?<![0-9.])\.[0-9]+")
_WORDS = r"(\w+(?: +\w+)+) *"
_SPACED_NAME = re.compile(
    rf"(?m)^(?:fact|param) +(?:\w+, *)*{_WORDS}(?:,[\w, ]*)?: *[a-z]"
    rf'|^let +{_WORDS}=|^(?:noul|choice|score) +{_WORDS}"'
)


def correction(source: Source, token: Token) -> tuple[Span, str] | None:
    """What to type in place of the habit that the parser stumbled on."""
    span = span_of(token)
    for pattern, advise in times.VALUES.items():
        if found := _around(pattern, source, span):
            return Span(*found.span()), advise(found)
    if found := _around(_MONEY, source, span):
        amount, sign = (found[2] or found[3]).replace(",", ""), found[1] or found[4]
        return Span(*found.span()), f'write {amount}, and give the fact `unit "{sign}{{}}"`'
    if found := _around(_PERCENT, source, span):
        share = Decimal(found[1]).scaleb(-2)
        advice = f'write {share:f} for a ratio, or {found[1]} for a fact with `unit "{{}}%"`'
        return Span(*found.span()), advice
    if found := _around(_GROUPED, source, span):
        return Span(*found.span()), f"write {found[0].replace(',', '')}"
    if found := _around(_DECIMAL_COMMA, source, span):
        return Span(*found.span()), f"write {found[0].replace(',', '.')}"
    for pattern, advice in _PATTERNS.items():
        if found := _around(pattern, source, span):
            return Span(*found.span()), advice
    if found := _around(_BARE_POINT, source, span):
        return Span(*found.span()), f"write 0{found[0]}"
    return (span, _ADVICE[token.value]) if token.value in _ADVICE else None


def else_arm(span: Span, hint: str = ARM) -> Mistake:
    return Mistake("an arm has no `else`", span, hint)


def spaced_name(source: Source, token: Token) -> tuple[Span, str] | None:
    """Where the token is a word of a name that is declared with spaces: the name, and its right spelling."""
    span = span_of(token)
    for declared in _SPACED_NAME.finditer(source.text):
        name = declared[1] or declared[2] or declared[3]
        start = source.text.find(name, max(0, span.end - len(name)), span.start + len(name))
        if start >= 0:
            return Span(start, start + len(name)), "_".join(name.split())
    return None


def grouped_digits(source: Source, tokens: Sequence[Token]) -> Iterator[Diagnostic]:
    """In a list, `1,000` parses as two numbers, which is seldom what was meant."""
    for token in tokens:
        start = span_of(token).start
        found = _GROUPED.match(source.text, start, start + 40) if token.type == "NUMBER" else None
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
