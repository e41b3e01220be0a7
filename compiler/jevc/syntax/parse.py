"""Parsing, a declaration at a time, so that one mistake does not hide the next."""

from collections.abc import Container
from dataclasses import dataclass
from itertools import takewhile
from typing import Any

from lark import Token, UnexpectedToken

from jevc import limits
from jevc.syntax import ast, grammar, habits, layout, times
from jevc.syntax.build import Builder
from jevc.syntax.diagnostics import Diagnostic, Mistake, nearest
from jevc.syntax.habits import span_of
from jevc.syntax.source import Source, Span
from jevc.syntax.unexpected import RESERVED, Stumble


@dataclass(frozen=True)
class Parsed:
    source: Source
    declarations: tuple[ast.Declaration, ...]
    comments: tuple[Span, ...]
    diagnostics: tuple[Diagnostic, ...]
    abandoned: bool = False  # past a limit, the rest of the file was not read


@dataclass(frozen=True)
class Lexeme:
    terminal: str  # as the grammar names it
    text: str
    span: Span


def parse(source: Source) -> Parsed:
    tokens = _tokens(source.text)
    comments = tuple(span_of(token) for token in tokens if token.type == "COMMENT")
    groups, diagnostics = layout.declarations(tokens)
    declarations: list[ast.Declaration] = []
    for group in groups:
        if len(declarations) == limits.DECLARATIONS:
            message = f"a spec may have at most {limits.DECLARATIONS:,} declarations"
            diagnostics.append(Diagnostic(message, span_of(group[0])))
            break
        if len(group) > limits.TOKENS:
            message = f"a declaration may have at most {limits.TOKENS:,} words, values and signs"
            diagnostics.append(Diagnostic(message, span_of(group[0])))
            break
        try:
            declarations.append(_declaration(source, group))
            diagnostics += habits.grouped_digits(source, group)
        except Mistake as mistake:
            arms, mistakes = _line_by_line(source, group)
            diagnostics += mistakes or [mistake.diagnostic]
            declarations.append(_unreadable(group, arms))
            if len(diagnostics) >= limits.DIAGNOSTICS:
                break
    abandoned = len(declarations) < len(groups)
    return Parsed(source, tuple(declarations), comments, tuple(diagnostics), abandoned)


def lexemes(text: str) -> list[Lexeme]:
    """The words, values, signs and comments of any text, whether or not it parses."""
    return [Lexeme(t.type, t.value, span_of(t)) for t in _tokens(text) if t.type != "SPACE"]


def _tokens(text: str) -> list[Token]:
    return list(grammar.built().lex(text, dont_ignore=True))


def _declaration(source: Source, tokens: list[Token]) -> ast.Declaration:
    parser: Any = grammar.built().parse_interactive()  # Lark gives its methods no types
    depth = 0
    for place, token in enumerate([*tokens, tokens[-1].update("$END", "")]):
        depth += (token.type == "LPAR") - (token.type == "RPAR")
        if depth > limits.NESTING:
            raise Mistake(f"this nests more than {limits.NESTING} parentheses in one another", span_of(token))
        if token.type == "NUMBER" and sum(map(str.isdigit, token.value)) > limits.NUMBER_DIGITS:
            raise Mistake(f"a number may have at most {limits.NUMBER_DIGITS} digits", span_of(token))
        if _stands_for_a_name(parser.choices(), tokens, place):
            token = token.update("NAME")
        if token.value in times.UNITS and "TIME_UNIT" in parser.choices():  # no name can follow a value
            token = token.update("TIME_UNIT")
        try:
            result = parser.feed_token(token)
        except UnexpectedToken:
            literals = {t.name: t.pattern.value for t in grammar.built().terminals if t.pattern.type == "str"}
            accepted = frozenset(parser.accepts())
            raise Stumble(source, token, tokens[:place], accepted, literals).mistake() from None
    return Builder().transform(result)


def _stands_for_a_name(choices: Container[str], tokens: list[Token], place: int) -> bool:
    """A keyword that is not reserved is a name wherever it cannot be meant as a keyword."""
    if place == len(tokens) or tokens[place].type != tokens[place].value.upper():
        return False
    word = tokens[place].value
    if word in RESERVED or "NAME" not in choices:
        return False
    if tokens[place].type not in choices:
        return True
    if word in ("points", "first"):
        return not any(token.type == "_BREAK" for token in tokens)
    if word not in ("unstated", "levels"):
        return False
    line = [token.type for token in takewhile(lambda token: token.type != "_BREAK", tokens[place + 1 :])]
    if word == "unstated":
        return bool(line) and line[0] != "UNIT"
    return tokens[0].value != "score" or "IF" in line or "OTHERWISE" in line


def _line_by_line(
    source: Source, tokens: list[Token]
) -> tuple[list[ast.ValueArm | ast.AnswerArm], list[Diagnostic]]:
    """Of a table that does not parse: the arms that do, and the mistake in each line that does not."""
    head, *lines = layout.lines_of(tokens)
    arms: list[ast.ValueArm | ast.AnswerArm] = []
    mistakes: list[Diagnostic] = []
    if not lines or head[0].value in ("fact", "param"):
        return arms, mistakes
    sound_head = list(
        grammar.built().lex("let x = first" if head[0].value == "let" else f'{head[0].value} x ""')
    )
    if head[0].type == "AMOUNT_KIND":
        sound_head[0] = head[0]
    line_break = sound_head[-1].update("_BREAK", "")
    if head[0].value == "let":
        head = [*head, line_break, sound_head[1]]  # without an arm, `points` would be a name
    for trial in (head, *([*sound_head, line_break, *line] for line in lines)):
        try:
            match _declaration(source, trial):
                case ast.QuestionDeclaration(lines=[ast.AnswerArm() | ast.ValueArm() as answer]):
                    arms.append(answer)
                case ast.Let(value=ast.ValueTable(arms=[arm])) if trial is not head:
                    arms.append(arm)
        except Mistake as mistake:
            mistakes.append(mistake.diagnostic)
        if len(mistakes) == limits.DIAGNOSTICS:
            break
    return arms, mistakes


def _unreadable(tokens: list[Token], arms: list[ast.ValueArm | ast.AnswerArm]) -> ast.Unreadable:
    first = tokens[0]
    # A guess must not turn a policy into the spec of a world.
    known = [word for word in layout.STARTERS if word not in ("world", "dataset")]
    keyword = first.value if first.value in layout.STARTERS else nearest(first.value, known) or first.value
    head = takewhile(lambda t: t.line == first.line and t.type not in ("COLON", "EQUAL", "STRING"), tokens)
    names = (
        ()
        if keyword in ("assume", "expect")
        else tuple(t.value for t in head if t.type == "NAME" or t.isidentifier())
    )
    if len(names) > 2:
        names += ("_".join(names[1:]),)  # a name with spaces may be spelled rightly where it is used
    return ast.Unreadable(Span(span_of(first).start, span_of(tokens[-1]).end), keyword, names, tuple(arms))
