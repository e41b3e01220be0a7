"""Lark's parse tree to ours: one method for each rule of the grammar."""

import re
import textwrap
from typing import Any

from lark import Token, v_args
from lark.tree import Meta
from lark.visitors import Transformer_NonRecursive

from jevc.syntax import ast
from jevc.syntax.habits import span_of
from jevc.syntax.source import Span

_ESCAPES = {"n": "\n", "t": "\t", '"': '"', "'": "'", "\\": "\\"}


def _span(meta: Meta) -> Span:
    return Span(meta.start_pos, meta.end_pos)


def _unquoted(literal: str) -> str:
    if not literal.startswith('"""'):
        return re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[0]), literal[1:-1])
    first, _, rest = re.sub(r"(?<![ \t])[ \t]+(?=\n)", "", literal[3:-3]).partition("\n")
    return f"{first}\n{textwrap.dedent(rest)}".strip("\n")


@v_args(meta=True, inline=True)
class Builder(Transformer_NonRecursive[Token, ast.Declaration]):
    def NAME(self, token: Token) -> ast.Name:
        return ast.Name(span_of(token), token.value)

    SKILL_NAME = NAME

    def STRING(self, token: Token) -> ast.String:
        return ast.String(span_of(token), _unquoted(token.value))

    def NUMBER(self, token: Token) -> ast.Number:
        return ast.Number(span_of(token), token.value.replace("_", ""))

    def _only(self, _meta: Meta, child: Any) -> Any:
        return child

    def _keyword(self, _meta: Meta, keyword: Token) -> str:
        return str(keyword)

    def _several(self, _meta: Meta, *children: Any) -> tuple[Any, ...]:
        return children

    name = string = number = _only
    role = range_kind = question_kind = _keyword
    names = value = argument = _several

    def setting(self, meta: Meta, key: Token, value: Any = None) -> ast.Setting:
        return ast.Setting(_span(meta), str(key), value)

    def origin(self, meta: Meta, kind: Token, name: ast.String, *rest: Any) -> ast.Origin:
        return ast.Origin(_span(meta), str(kind), name, rest[1::2])

    def variable(
        self, meta: Meta, role: str, names: Any, type_: Any, guard: Any, *phrases: Any
    ) -> ast.Variable:
        return ast.Variable(_span(meta), role, names, type_, guard, phrases)

    def named_type(self, meta: Meta, kind: Token) -> ast.NamedType:
        return ast.NamedType(_span(meta), str(kind))

    def range_type(self, meta: Meta, *parts: Any) -> ast.RangeType:
        return ast.RangeType(_span(meta), *parts)

    def one_of(self, meta: Meta, *values: Any) -> ast.OneOfType:
        return ast.OneOfType(_span(meta), values)

    def code(self, meta: Meta, pattern: ast.String) -> ast.CodeType:
        return ast.CodeType(_span(meta), pattern)

    def pick(self, meta: Meta, *options: Any) -> ast.PickType:
        return ast.PickType(_span(meta), options)

    def phrase(self, meta: Meta, part: Token, text: ast.String) -> ast.Phrase:
        return ast.Phrase(_span(meta), str(part), text)

    def let(self, meta: Meta, name: ast.Name, value: Any, *phrases: Any) -> ast.Let:
        return ast.Let(_span(meta), name, value, phrases)

    def table_kind(self, _meta: Meta, kind: Token) -> Token:
        return kind

    def table_let(self, meta: Meta, name: ast.Name, kind: Token, *lines: Any) -> ast.Let:
        arms = tuple(line for line in lines if isinstance(line, ast.ValueArm))
        phrases = tuple(line for line in lines if isinstance(line, ast.Phrase))
        return ast.Let(_span(meta), name, ast.ValueTable(span_of(kind), str(kind), arms), phrases)

    def value_arm(self, meta: Meta, *parts: Any) -> ast.ValueArm:
        return ast.ValueArm(_span(meta), *parts)

    def question(self, meta: Meta, *parts: Any) -> ast.QuestionDeclaration:
        kind, key, text, *lines = parts
        return ast.QuestionDeclaration(_span(meta), kind, key, text, tuple(lines))

    def answer_arm(self, meta: Meta, *parts: Any) -> ast.AnswerArm:
        return ast.AnswerArm(_span(meta), *parts)

    def levels(self, meta: Meta, *labels: Any) -> ast.Levels:
        return ast.Levels(_span(meta), labels)

    def unstated(self, meta: Meta) -> ast.Unstated:
        return ast.Unstated(_span(meta))

    def otherwise(self, meta: Meta) -> ast.Otherwise:
        return ast.Otherwise(_span(meta))

    def assume(self, meta: Meta, condition: Any) -> ast.Assume:
        return ast.Assume(_span(meta), condition)

    def expect(self, meta: Meta, *parts: Any) -> ast.Expect:
        return ast.Expect(_span(meta), *parts)

    def expression(self, meta: Meta, *operands: Any) -> ast.Junction:
        return ast.Junction(_span(meta), "unless", operands)

    def any(self, meta: Meta, *operands: Any) -> ast.Junction:
        return ast.Junction(_span(meta), "or", operands)

    def all(self, meta: Meta, *operands: Any) -> ast.Junction:
        return ast.Junction(_span(meta), "and", operands)

    def negated(self, meta: Meta, operand: Any) -> ast.Unary:
        return ast.Unary(_span(meta), "not", operand)

    def comparison(self, meta: Meta, *parts: Any) -> ast.Comparison:
        return ast.Comparison(_span(meta), tuple(map(str, parts[1::2])), parts[::2])

    def membership(self, _meta: Meta, *words: Token) -> bool:
        return len(words) == 2

    def in_list(self, meta: Meta, subject: Any, negated: bool, *values: Any) -> ast.InList:
        return ast.InList(_span(meta), subject, values, negated)

    def in_range(self, meta: Meta, subject: Any, negated: bool, low: Any, high: Any) -> ast.InRange:
        return ast.InRange(_span(meta), subject, low, high, negated)

    def arithmetic(self, meta: Meta, left: Any, operator: Token, right: Any) -> ast.Arithmetic:
        return ast.Arithmetic(_span(meta), str(operator), left, right)

    def signed(self, meta: Meta, sign: Token, operand: Any) -> ast.Unary:
        return ast.Unary(_span(meta), sign.value, operand)

    def boolean(self, meta: Meta, word: Token) -> ast.Boolean:
        return ast.Boolean(_span(meta), word.value == "true")

    def date(self, meta: Meta, token: Token) -> ast.Date:
        return ast.Date(_span(meta), token.value)

    def call(self, meta: Meta, function: ast.Name, *arguments: Any) -> ast.Call:
        return ast.Call(_span(meta), function, arguments)

    def parenthesised(self, meta: Meta, inner: Any) -> ast.Parenthesised:
        return ast.Parenthesised(_span(meta), inner)
