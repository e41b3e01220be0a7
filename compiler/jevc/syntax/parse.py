"""Parsing, a declaration at a time, so that one mistake does not hide the next."""

from dataclasses import dataclass
from functools import cache
from itertools import takewhile

from lark import Lark, Token, UnexpectedToken
from lark.parsers.lalr_interactive_parser import InteractiveParser

from jevc import assets, limits
from jevc.syntax import habits, layout, tree
from jevc.syntax.build import Builder
from jevc.syntax.diagnostics import Diagnostic, Mistake, suggest
from jevc.syntax.habits import span_of
from jevc.syntax.source import Source, Span

RESERVED = ("and", "or", "not", "unless", "if", "otherwise", "in", "true", "false")
_KINDS = {
    "NAME": "a name",
    "NUMBER": "a number",
    "STRING": "a string in quotes",
    "SKILL_NAME": "a name such as rules/rental",
    "COMPARE": "a comparison",
    "_BREAK": "the end of the line",
    "$END": "the end of the line",
}
_OPERATORS = {
    "PLUS",
    "MINUS",
    "STAR",
    "SLASH",
    "EQUAL",
    "COMPARE",
    "IN",
    "_NOT",
    "_AND",
    "_OR",
    "UNLESS",
    "LPAR",
}


@dataclass(frozen=True)
class Parsed:
    source: Source
    declarations: tuple[tree.Declaration, ...]
    comments: tuple[Span, ...]
    diagnostics: tuple[Diagnostic, ...]


def parse(source: Source) -> Parsed:
    tokens = list(_lark().lex(source.text, dont_ignore=True))
    declarations: list[tree.Declaration] = []
    diagnostics: list[Diagnostic] = []
    for group in layout.declarations(tokens):
        try:
            declarations.append(_declaration(source, group))
            diagnostics += habits.grouped_digits(source, group)
        except Mistake as mistake:
            diagnostics.append(mistake.diagnostic)
            declarations.append(_unreadable(group))
    comments = tuple(span_of(token) for token in tokens if token.type == "COMMENT")
    return Parsed(source, tuple(declarations), comments, tuple(diagnostics))


@cache
def _lark() -> Lark:
    grammar = assets.GRAMMAR.read_text(encoding="utf-8")
    return Lark(grammar, parser="lalr", lexer="basic", propagate_positions=True)


def _declaration(source: Source, tokens: list[Token]) -> tree.Declaration:
    parser = _lark().parse_interactive()
    for place, token in enumerate([*tokens, tokens[-1].update("$END", "")]):
        if token.type == "NUMBER" and len(token.value) > limits.NUMBER_DIGITS + 1:
            raise Mistake(f"a number may have at most {limits.NUMBER_DIGITS} digits", span_of(token))
        if _stands_for_a_name(parser, tokens, place):
            token = token.update("NAME")
        try:
            result = parser.feed_token(token)
        except UnexpectedToken:
            raise _syntax_error(source, token, tokens[:place], parser.accepts()) from None
    return Builder().transform(result)


def _stands_for_a_name(parser: InteractiveParser, tokens: list[Token], place: int) -> bool:
    """A keyword that is not reserved is a name wherever it cannot be meant as a keyword."""
    if place == len(tokens) or tokens[place].type != tokens[place].value.upper():
        return False
    word, choices = tokens[place].value, parser.choices()
    if word in RESERVED or "NAME" not in choices:
        return False
    if tokens[place].type not in choices:
        return True
    if word in ("points", "first"):
        return not any(token.type == "_BREAK" for token in tokens)
    line = [token.type for token in takewhile(lambda token: token.type != "_BREAK", tokens[place + 1 :])]
    if word == "unstated":
        return bool(line)
    return word == "levels" and (tokens[0].value != "score" or "IF" in line or "OTHERWISE" in line)


def _syntax_error(source: Source, token: Token, before: list[Token], accepted: set[str]) -> Mistake:
    literals = {t.name: t.pattern.value for t in _lark().terminals if t.pattern.type == "str"}
    keywords = [literals[name] for name in sorted(accepted) if literals.get(name, "").isalpha()]
    span, found = span_of(token), f"`{token.value[:40]}`"
    if not before:
        hint = suggest(token.value, keywords) or "indent this line if it belongs to the one above"
        if source.text.startswith("//", span.start):
            hint = "a comment starts with #"
        return Mistake(f"a declaration cannot start with {found}", span, hint)
    expected = _expectation(accepted, literals)
    if token.type in ("_BREAK", "$END"):
        unclosed = sum((t.type == "LPAR") - (t.type == "RPAR") for t in before) > 0
        hint = "a parenthesis is still open" if unclosed else ""
        return Mistake(f"expected {expected}, but the line ends", Span(span.end, span.end), hint)
    span, hint = habits.correction(source, token) or (span, "")
    if not hint and token.value in RESERVED and accepted == {"NAME"}:
        hint = "this word is reserved; choose another name"
    elif not hint and token.value in layout.QUESTION_KINDS + ("fact", "param", "let", "assume", "expect"):
        hint = "a declaration starts in column one"
    elif not hint and token.value.isalpha():
        hint = suggest(token.value, keywords)
    return Mistake(f"expected {expected}, but found `{source.quote(span)[:40] or token.value}`", span, hint)


def _expectation(accepted: set[str], literals: dict[str, str]) -> str:
    if "ISO_DATE" in accepted:
        return "a value or a name"
    if "TRUE" in accepted:
        return "an answer"
    if "BOOL" in accepted:
        return "a type (bool, int, decimal, date, one of, city, country, person, company, code or pick)"
    words = []
    if "STAR" in accepted:
        accepted, words = accepted - _OPERATORS, ["an operator"]
    if "$END" in accepted:
        accepted -= {"SAYS", "ELSE", "CALLED", "UNIT"} if words else set()
    words += sorted({_KINDS.get(name) or f"`{literals[name]}`" for name in accepted})
    return " or ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


def _unreadable(tokens: list[Token]) -> tree.Unreadable:
    named = takewhile(lambda token: token.value.isidentifier() or token.value == ",", tokens)
    names = tuple(token.value for token in named if token.value != ",")
    return tree.Unreadable(Span(span_of(tokens[0]).start, span_of(tokens[-1]).end), tokens[0].value, names)
