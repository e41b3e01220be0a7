"""Lark's parse tree to ours: one method for each rule of the grammar."""

import re
import textwrap
from typing import Any

from lark import Token, v_args
from lark.tree import Meta
from lark.visitors import Transformer_NonRecursive

from jevc.syntax import tree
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
class Builder(Transformer_NonRecursive[Token, tree.Declaration]):
    def NAME(self, token: Token) -> tree.Name:
        return tree.Name(span_of(token), token.value)

    SKILL_NAME = NAME

    def STRING(self, token: Token) -> tree.String:
        return tree.String(span_of(token), _unquoted(token.value))

    def NUMBER(self, token: Token) -> tree.Number:
        return tree.Number(span_of(token), token.value.replace("_", ""))

    def _only(self, _meta: Meta, child: Any) -> Any:
        return child

    def _keyword(self, _meta: Meta, keyword: Token) -> str:
        return str(keyword)

    def _several(self, _meta: Meta, *children: Any) -> tuple[Any, ...]:
        return children

    name = string = number = _only
    role = range_kind = question_kind = _keyword
    names = value = argument = _several

    def setting(self, meta: Meta, key: Token, value: Any = None) -> tree.Setting:
        return tree.Setting(_span(meta), str(key), value)

    def origin(self, meta: Meta, kind: Token, name: tree.String, *rest: Any) -> tree.Origin:
        return tree.Origin(_span(meta), str(kind), name, rest[1::2])

    def variable(
        self, meta: Meta, role: str, names: Any, type_: Any, guard: Any, *phrases: Any
    ) -> tree.Variable:
        return tree.Variable(_span(meta), role, names, type_, guard, phrases)

    def named_type(self, meta: Meta, kind: Token) -> tree.NamedType:
        return tree.NamedType(_span(meta), str(kind))

    def range_type(self, meta: Meta, *parts: Any) -> tree.RangeType:
        return tree.RangeType(_span(meta), *parts)

    def one_of(self, meta: Meta, *values: Any) -> tree.OneOfType:
        return tree.OneOfType(_span(meta), values)

    def code(self, meta: Meta, pattern: tree.String) -> tree.CodeType:
        return tree.CodeType(_span(meta), pattern)

    def pick(self, meta: Meta, *options: Any) -> tree.PickType:
        return tree.PickType(_span(meta), options)

    def phrase(self, meta: Meta, part: Token, text: tree.String) -> tree.Phrase:
        return tree.Phrase(_span(meta), str(part), text)

    def let(self, meta: Meta, name: tree.Name, value: Any, *phrases: Any) -> tree.Let:
        return tree.Let(_span(meta), name, value, phrases)

    def table_kind(self, _meta: Meta, kind: Token) -> Token:
        return kind

    def table_let(self, meta: Meta, name: tree.Name, kind: Token, *lines: Any) -> tree.Let:
        arms = tuple(line for line in lines if isinstance(line, tree.ValueArm))
        phrases = tuple(line for line in lines if isinstance(line, tree.Phrase))
        return tree.Let(_span(meta), name, tree.ValueTable(span_of(kind), str(kind), arms), phrases)

    def value_arm(self, meta: Meta, *parts: Any) -> tree.ValueArm:
        return tree.ValueArm(_span(meta), *parts)

    def question(self, meta: Meta, *parts: Any) -> tree.Question:
        kind, key, text, *lines = parts
        return tree.Question(_span(meta), kind, key, text, tuple(lines))

    def answer_arm(self, meta: Meta, *parts: Any) -> tree.AnswerArm:
        return tree.AnswerArm(_span(meta), *parts)

    def levels(self, meta: Meta, *labels: Any) -> tree.Levels:
        return tree.Levels(_span(meta), labels)

    def unstated(self, meta: Meta) -> tree.Unstated:
        return tree.Unstated(_span(meta))

    def otherwise(self, meta: Meta) -> tree.Otherwise:
        return tree.Otherwise(_span(meta))

    def assume(self, meta: Meta, condition: Any) -> tree.Assume:
        return tree.Assume(_span(meta), condition)

    def expect(self, meta: Meta, *parts: Any) -> tree.Expect:
        return tree.Expect(_span(meta), *parts)

    def expression(self, meta: Meta, *operands: Any) -> tree.Junction:
        return tree.Junction(_span(meta), "unless", operands)

    def any(self, meta: Meta, *operands: Any) -> tree.Junction:
        return tree.Junction(_span(meta), "or", operands)

    def all(self, meta: Meta, *operands: Any) -> tree.Junction:
        return tree.Junction(_span(meta), "and", operands)

    def negated(self, meta: Meta, operand: Any) -> tree.Unary:
        return tree.Unary(_span(meta), "not", operand)

    def comparison(self, meta: Meta, *parts: Any) -> tree.Comparison:
        return tree.Comparison(_span(meta), tuple(map(str, parts[1::2])), parts[::2])

    def membership(self, _meta: Meta, *words: Token) -> bool:
        return len(words) == 2

    def in_list(self, meta: Meta, subject: Any, negated: bool, *values: Any) -> tree.InList:
        return tree.InList(_span(meta), subject, values, negated)

    def in_range(self, meta: Meta, subject: Any, negated: bool, low: Any, high: Any) -> tree.InRange:
        return tree.InRange(_span(meta), subject, low, high, negated)

    def arithmetic(self, meta: Meta, left: Any, operator: Token, right: Any) -> tree.Arithmetic:
        return tree.Arithmetic(_span(meta), str(operator), left, right)

    def signed(self, meta: Meta, sign: Token, operand: Any) -> tree.Unary:
        return tree.Unary(_span(meta), sign.value, operand)

    def boolean(self, meta: Meta, word: Token) -> tree.Boolean:
        return tree.Boolean(_span(meta), word.value == "true")

    def date(self, meta: Meta, token: Token) -> tree.Date:
        return tree.Date(_span(meta), token.value)

    def call(self, meta: Meta, function: tree.Name, *arguments: Any) -> tree.Call:
        return tree.Call(_span(meta), function, arguments)

    def parenthesised(self, meta: Meta, inner: Any) -> tree.Parenthesised:
        return tree.Parenthesised(_span(meta), inner)
