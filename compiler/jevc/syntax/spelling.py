"""Each node of a spec in its plain spelling, with the places where its line may break."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import assert_never

from jevc.syntax import ast
from jevc.syntax.aligning import Line, aligned
from jevc.syntax.source import Source
from jevc.syntax.wrapping import INDENT, WIDTH, Break, Group, Part

_ESCAPED = str.maketrans({"\\": "\\\\", '"': '\\"', "\n": "\\n", "\t": "\\t"})
_SHORT_ANSWER = 16  # characters, after which a long condition starts on a line of its own
_SHORT_VALUE = 30

Entry = tuple[ast.Node, Part]


def _group(*parts: Part) -> Group:
    return Group(parts)


def _let(node: ast.Let) -> str:
    parameters = ", ".join(name.text for name in node.parameters)
    return f"let {node.name.text}" + f"({parameters})" * bool(parameters)


def _completes(line: ast.Node, above: ast.Node) -> bool:
    """Such a phrase shares the line of the words that it belongs to, if there is room."""
    parts = [phrase.part if isinstance(phrase, ast.Phrase) else "" for phrase in (above, line)]
    return parts == ["tells", "else"] or (parts[1] == "unit" and parts[0] != "per")


def _listed(opening: str, entries: Sequence[Entry]) -> Group:
    """Short values fill their lines. Anything longer gets a line each, if one line will not do."""
    fill = all(isinstance(part, str) and len(part) <= _SHORT_VALUE for _, part in entries)
    parts: list[Part] = [opening.rstrip()]
    for place, (node, part) in enumerate(entries):
        if place:
            parts += [",", Break(node.span.start)]
        elif opening.endswith(" "):
            parts.append(Break(node.span.start))
        parts.append(part)
    return Group(tuple(parts), fill)


@dataclass(frozen=True)
class Speller:
    source: Source

    def declaration(self, node: ast.Declaration) -> Group:
        match node:
            case ast.Setting():
                return _group(node.key) if node.value is None else _group(node.key, " ", self.of(node.value))
            case ast.Origin():
                settings = [
                    (name, _group(name.text, " = ", self.of(value))) for name, value in node.arguments
                ]
                return _group(
                    node.kind, " ", self.of(node.name), _listed(" with ", settings) if settings else ""
                )
            case ast.Variable():
                opening = "" if node.role == "field" else f"{node.role} "
                head = _group(self._values(opening, node.names), ": ", self._type(node.type))
                if node.default:
                    head = _group(head, " default ", self.of(node.default))
                if node.guard:
                    head = _group(head, Break(node.guard.span.start), "when ", self.of(node.guard))
                return self._with_lines(head, (*node.phrases, *node.fields))
            case ast.Let(value=ast.ValueTable() as table):
                lines = sorted((*table.arms, *node.phrases), key=lambda line: line.span)
                return self._with_lines(f"{_let(node)} = {table.kind}", lines)
            case ast.Let(value=ast.Lookup() as lookup):
                rows = sorted((*aligned(lookup, self.of), *node.phrases), key=lambda line: line.span)
                head = _group(f"{_let(node)} = table by ", self._values("", lookup.keys))
                return self._with_lines(head, rows)
            case ast.Let():
                assert not isinstance(node.value, ast.ValueTable | ast.Lookup)
                return self._with_lines(_group(f"{_let(node)} = ", self.of(node.value)), node.phrases)
            case ast.QuestionDeclaration():
                head, below = _group(f"{node.kind} {node.key.text} ", self.of(node.text)), node.lines
                if below and isinstance(unit := below[0], ast.Phrase):
                    head, below = _group(head, Break(unit.span.start), self._indented(unit)), below[1:]
                return self._with_lines(head, below)
            case ast.Assume():
                return _group("assume ", self.of(node.condition))
            case ast.Expect():
                claim = _group("expect ", self.of(node.claim))
                if node.condition is None:
                    return claim
                return _group(claim, Break(node.condition.span.start), "if ", self.of(node.condition))
            case ast.Unreadable():
                raise ValueError("a declaration with a syntax error has no spelling")
        assert_never(node)

    def _with_lines(self, head: Part, lines: Sequence[ast.Node]) -> Group:
        body: list[Part] = []
        for place, line in enumerate(lines):
            part = self._indented(line)
            above = body[-1] if place and isinstance(lines[place - 1], ast.Phrase) else None
            if isinstance(above, str) and isinstance(part, str) and _completes(line, lines[place - 1]):
                body += [Break(line.span.start, always=len(f"{INDENT}{above} {part}") > WIDTH), part]
            else:
                body += [Break(line.span.start, always=True), part]
        return _group(head, Group(tuple(body), fill=True))

    def _indented(self, line: ast.Node) -> Part:
        match line:
            case ast.Phrase():
                parts: list[Part] = [f"{line.part} {self._string(line.text, depth=2)}"]
                for other in line.others:
                    parts += [",", Break(other.span.start), self._string(other, depth=2)]
                return _group(*parts) if line.others else parts[0]
            case ast.Variable(phrases=[ast.Phrase(part="unit") as unit]):
                field = self.declaration(replace(line, phrases=()))
                return _group(field, Break(unit.span.start), self._indented(unit))
            case ast.Variable():
                return self.declaration(line)
            case ast.ValueArm():
                return self._cited(self._arm(_group(self.of(line.value)), line.condition), line.citations)
            case ast.AnswerArm():
                description = f" {self._string(line.description, depth=2)}" if line.description else ""
                arm = self._arm(_group(self.of(line.label), description), line.condition)
                return self._cited(arm, line.citations)
            case ast.Levels():
                return _group("levels ", self._values("", line.labels))
            case Line():
                return line.text
            case ast.Unstated():
                return "unstated"
        raise ValueError(f"{type(line).__name__} is not a line of a declaration")

    def _cited(self, arm: Part, citations: Sequence[ast.Phrase]) -> Part:
        quotes = [_group(Break(citation.span.start), self._indented(citation)) for citation in citations]
        return _group(arm, *quotes) if quotes else arm

    def _arm(self, answer: Group, condition: ast.Expression | ast.Otherwise | None) -> Part:
        if condition is None:
            return answer
        if isinstance(condition, ast.Otherwise):
            return _group(answer, " otherwise")
        gap = Break(condition.span.start) if answer.width > _SHORT_ANSWER else " "
        return _group(answer, gap, "if ", self.of(condition))

    def _type(self, node: ast.Type | ast.ListType) -> Part:
        match node:
            case ast.ListType():
                of = _group(" of ", self._type(node.of)) if node.of else ""
                return _group("list ", self.of(node.low), "..", self.of(node.high), of)
            case ast.NamedType():
                return node.kind
            case ast.RangeType():
                step = _group(" step ", self.of(node.step)) if node.step else ""
                return _group(node.kind, " ", self.of(node.low), "..", self.of(node.high), step)
            case ast.OneOfType():
                values = [
                    (value, _group(self.of(value), " as ", self.of(words)) if words else self.of(value))
                    for value, words in node.values
                ]
                return _listed("one of ", values)
            case ast.CodeType():
                return f"code {self._string(node.pattern)}"
            case ast.PickType():
                return self._values("pick ", node.options)
        assert_never(node)

    def _values(self, opening: str, nodes: Sequence[ast.Expression]) -> Group:
        return _listed(opening, [(node, self.of(node)) for node in nodes])

    def of(self, node: ast.Expression) -> Part:
        match node:
            case ast.Name() | ast.Date():
                return node.text
            case ast.Number():
                return self.source.text[node.span.start : node.span.end]
            case ast.String():
                return self._string(node)
            case ast.Boolean():
                return str(node.value).lower()
            case ast.Unary():
                sign, rest = "not " if node.operator == "not" else node.operator, self.of(node.operand)
                return sign + rest if isinstance(rest, str) else _group(sign, rest)
            case ast.Arithmetic():
                return self._arithmetic(node)
            case ast.Duration():
                return _group(self.of(node.count), f" {node.unit}")
            case ast.Junction():
                parts = [self.of(node.operands[0])]
                for operand in node.operands[1:]:
                    parts += [Break(operand.span.start), f"{node.operator} ", self.of(operand)]
                return _group(*parts)
            case ast.Comparison():
                parts = [self.of(node.operands[0])]
                for operator, operand in zip(node.operators, node.operands[1:], strict=True):
                    parts += [f" {operator} ", self.of(operand)]
                return _group(*parts)
            case ast.InList():
                membership = " not in " if node.negated else " in "
                return _group(self.of(node.subject), membership, self._values("(", node.values), ")")
            case ast.InRange():
                membership = " not in " if node.negated else " in "
                return _group(self.of(node.subject), membership, self.of(node.low), "..", self.of(node.high))
            case ast.Call():
                return _group(node.function.text, self._values("(", node.arguments), ")")
            case ast.Aggregate():
                return self._aggregate(node)
            case ast.Parenthesised():
                return _group("(", self.of(node.inner), ")")
        assert_never(node)

    def _aggregate(self, node: ast.Aggregate) -> Group:
        names = ", ".join(name.text for name in (node.element, node.place) if name)
        parts = [self.of(node.value), Break(node.element.span.start), f"for {names} in {node.list.text}"]
        if order := node.order:
            parts += [Break(order.span.start), "by ", self.of(order.key), " descending" * order.descending]
        if node.filter:
            parts += [Break(node.filter.span.start), "if ", self.of(node.filter)]
        return _group(f"{node.function.text}(", *parts, ")")

    def _arithmetic(self, last: ast.Arithmetic) -> Group:
        """A line breaks after the operator: in a table, one that starts with + or - is a new arm."""
        level = "+-" if last.operator in "+-" else "*/"
        backwards: list[Part] = []
        node: ast.Expression = last
        while isinstance(node, ast.Arithmetic) and node.operator in level:
            backwards += [self.of(node.right), Break(node.right.span.start), f" {node.operator}"]
            node = node.left
        return Group((self.of(node), *reversed(backwards)), fill=True)

    def _string(self, node: ast.String, depth: int = 1) -> str:
        typed, text = self.source.text[node.span.start : node.span.end], node.text
        if not typed.startswith('"'):
            if '"' in text and '"""' not in text and text.isprintable() and '"' not in (text[0], text[-1]):
                return f'"""{text}"""'
            return f'"{text.translate(_ESCAPED)}"'
        # A block can be indented anew only if reading it takes off exactly that indent.
        if "\n" not in typed or '"""' in text or textwrap.dedent(text) != text or text != text.rstrip():
            return typed
        lines = (INDENT * depth + line if line else "" for line in text.split("\n"))
        return "\n".join(('"""', *lines, INDENT * depth + '"""'))
