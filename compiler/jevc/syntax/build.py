"""Lark's parse tree to ours: one entry for each rule of the grammar."""

import re
import textwrap
from collections.abc import Callable
from functools import partial
from typing import Any

from lark import Token
from lark.tree import Meta
from lark.visitors import Transformer_NonRecursive

from jevc.syntax import ast
from jevc.syntax.habits import span_of
from jevc.syntax.source import Span

_ESCAPES = {"n": "\n", "t": "\t", '"': '"', "'": "'", "\\": "\\"}


def _unquoted(literal: str) -> str:
    if not literal.startswith('"""'):
        return re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[0]), literal[1:-1])
    first, _, rest = re.sub(r"(?<![ \t])[ \t]+(?=\n)", "", literal[3:-3]).partition("\n")
    return f"{first}\n{textwrap.dedent(rest)}".strip("\n")


def _variable(
    span: Span, role: str, names: Any, type_: Any, default: Any, guard: Any, *lines: Any
) -> ast.Variable:
    phrases = tuple(line for line in lines if isinstance(line, ast.Phrase))
    return ast.Variable(span, role, names, type_, default, guard, phrases, lines[len(phrases) :])


def _table_let(span: Span, name: ast.Name, parameters: Any, kind: ast.Name, *lines: Any) -> ast.Let:
    arms = tuple(line for line in lines if isinstance(line, ast.ValueArm))
    phrases = tuple(line for line in lines if isinstance(line, ast.Phrase))
    return ast.Let(span, name, parameters or (), ast.ValueTable(kind.span, kind.text, arms), phrases)


def _lookup_let(span: Span, name: ast.Name, parameters: Any, head: tuple[Span, Any], *parts: Any) -> ast.Let:
    lines = tuple(part for part in parts if isinstance(part, ast.TableLine))
    phrases = tuple(part for part in parts if isinstance(part, ast.Phrase))
    return ast.Let(span, name, parameters or (), ast.Lookup(*head, lines), phrases)


def _arm(kind: Callable[..., ast.Node], span: Span, *parts: Any) -> ast.Node:
    own = [part for part in parts if not isinstance(part, ast.Phrase)]
    if citations := parts[len(own) :]:
        span = Span(span.start, max(part.span.end for part in own if part))
    return kind(span, *own, citations)


def _titles(line: str) -> tuple[str, ...]:
    return tuple(title.strip() for title in line[1:].strip().removesuffix("|").split("|"))


# Each takes the rule's span, and then its children, with keywords and signs as plain text.
_RULES: dict[str, Callable[..., Any]] = {
    **dict.fromkeys(("name", "string", "number", "role", "range_kind", "question_kind"), lambda _, one: one),
    **dict.fromkeys(("names", "value", "argument", "parameters"), lambda _, *several: several),
    "setting": lambda span, key, value=None: ast.Setting(span, key, value),
    "origin": lambda span, kind, name, *rest: ast.Origin(span, kind, name, rest[1::2]),
    "variable": _variable,
    "field": lambda span, names, type_, default, *rest: _variable(
        span, "field", names, type_, default, None, *rest
    ),
    "list_type": ast.ListType,
    "named_type": ast.NamedType,
    "range_type": ast.RangeType,
    "one_of": lambda span, *values: ast.OneOfType(span, values),
    "code": ast.CodeType,
    "pick": lambda span, *options: ast.PickType(span, options),
    **dict.fromkeys(
        ("wording", "citation"), lambda span, part, text, *rest: ast.Phrase(span, part, text, rest[1::2])
    ),
    "let": lambda span, name, parameters, value, *rest: ast.Let(span, name, parameters or (), value, rest),
    "amount_kind": lambda _, word: word,
    "table_kind": ast.Name,
    "table_let": _table_let,
    "value_arm": partial(_arm, ast.ValueArm),
    "lookup_let": _lookup_let,
    "keys": lambda span, _opening, *keys: (span, keys),
    "row": lambda span, _bar, heading, *rest: ast.Row(span, heading, rest[:-1], rest[-1]),
    "columns": lambda span, corner, *headings: ast.Columns(span, _titles(corner), headings),
    "titles": lambda span, line: ast.Titles(span, _titles(line)),
    "rule": lambda span, _line: ast.Rule(span),
    "heading": lambda span, *tests: ast.Heading(span, tests),
    "interval": ast.Interval,
    "limits": lambda span, *parts: ast.Limits(span, parts[::2], parts[1::2]),
    "question": lambda span, kind, key, text, *lines: ast.QuestionDeclaration(span, kind, key, text, lines),
    "answer_arm": partial(_arm, ast.AnswerArm),
    "levels": lambda span, *labels: ast.Levels(span, labels),
    "unstated": ast.Unstated,
    "otherwise": ast.Otherwise,
    "assume": ast.Assume,
    "expect": ast.Expect,
    "expression": lambda span, *operands: ast.Junction(span, "unless", operands),
    "any": lambda span, *operands: ast.Junction(span, "or", operands),
    "all": lambda span, *operands: ast.Junction(span, "and", operands),
    "negated": lambda span, operand: ast.Unary(span, "not", operand),
    "comparison": lambda span, *parts: ast.Comparison(span, parts[1::2], parts[::2]),
    "membership": lambda _, *words: len(words) == 2,  # whether it is `not in`
    "in_list": lambda span, subject, negated, *values: ast.InList(span, subject, values, negated),
    "in_range": lambda span, subject, negated, low, high: ast.InRange(span, subject, low, high, negated),
    "arithmetic": lambda span, left, operator, right: ast.Arithmetic(span, operator, left, right),
    "signed": ast.Unary,
    "boolean": lambda span, word: ast.Boolean(span, word == "true"),
    "date": lambda span, text: ast.Date(span, text.zfill(len("08:00"))),
    "duration": ast.Duration,
    "call": lambda span, function, *arguments: ast.Call(span, function, arguments),
    "aggregate": ast.Aggregate,
    "order": lambda span, _by, key, descending: ast.Order(span, key, descending is not None),
    "parenthesised": ast.Parenthesised,
}


class Builder(Transformer_NonRecursive[Token, ast.Declaration]):
    def NAME(self, token: Token) -> ast.Name:
        return ast.Name(span_of(token), token.value)

    SKILL_NAME = NAME

    def STRING(self, token: Token) -> ast.String:
        return ast.String(span_of(token), _unquoted(token.value))

    def NUMBER(self, token: Token) -> ast.Number:
        return ast.Number(span_of(token), token.value.replace("_", ""))

    def __default__(self, data: str, children: list[Any], meta: Meta) -> Any:
        parts = (child.value if isinstance(child, Token) else child for child in children)
        return _RULES[data](Span(meta.start_pos, meta.end_pos), *parts)
