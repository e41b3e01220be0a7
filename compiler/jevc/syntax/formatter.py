"""The one layout of a spec. It keeps every comment, parenthesis and digit, and changes no meaning."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from jevc import limits
from jevc.errors import JevcError
from jevc.files import replacing
from jevc.syntax import ast
from jevc.syntax.diagnostics import draw, refuse_errors
from jevc.syntax.parse import Parsed, parse
from jevc.syntax.source import Source, Span, read_source
from jevc.syntax.spelling import Speller
from jevc.syntax.wrapping import INDENT, Comment, Page

_NOUL = {"yes": "yes", "true": "yes", "no": "no", "false": "no"}


def format_file(spec: Path, warn: Callable[[str], None], *, write: bool) -> bool:
    """Whether the file differs from its layout."""
    if spec.exists() and not spec.is_file():
        raise JevcError(f"cannot format {spec}: it is not an ordinary file")
    parsed = parse(read_source(spec))
    content = formatted(parsed).encode()
    for warning in parsed.diagnostics:
        warn(draw(parsed.source, warning))
    if content == spec.read_bytes():
        return False
    if write:
        with replacing(spec) as scratch:
            scratch.write_bytes(content)
    return True


def formatted(parsed: Parsed) -> str:
    """The text of a spec, laid out. Raises SpecError if it has syntax errors."""
    source = parsed.source
    refuse_errors(source, parsed.diagnostics)
    try:
        declarations = _plain(parsed.declarations)
        text = _laid_out(source, declarations, parsed.comments)
        unchanged = shape(parse(Source(source.name, text)).declarations) == shape(declarations)
    except RecursionError:
        raise JevcError(f"{source.name} nests more than {limits.NESTING} operations in one another") from None
    if not unchanged:
        raise JevcError(f"{source.name} is left alone: its new layout would change what it means")
    if len(text.encode()) > limits.SPEC_BYTES:
        raise JevcError(f"{source.name} is left alone: it would grow past {limits.SPEC_BYTES:,} bytes")
    return text


def shape(declarations: Sequence[ast.Declaration]) -> Any:
    """The declarations without their spans: equal for two layouts of one spec."""
    return _rebuilt(tuple(declarations), lambda node: replace(node, span=Span(0, 0)))


def _rebuilt(value: Any, change: Callable[[Any], Any]) -> Any:
    if isinstance(value, tuple):
        return tuple(_rebuilt(part, change) for part in value)
    if not isinstance(value, ast.Node):
        return value
    return change(type(value)(*(_rebuilt(getattr(value, field.name), change) for field in fields(value))))


def _plain(declarations: tuple[ast.Declaration, ...]) -> tuple[ast.Declaration, ...]:
    """`True` becomes `true`, unless the spec gives the word a meaning of its own."""
    taken = set(_own_words(declarations))

    def change(node: ast.Node) -> ast.Node:
        match node:
            case ast.Name(text=text) if text.lower() in ("true", "false") and text not in taken:
                return ast.Boolean(node.span, text.lower() == "true")
            case ast.QuestionDeclaration(kind="noul"):
                return replace(node, lines=tuple(map(_yes_or_no, node.lines)))
        return node

    plain: tuple[ast.Declaration, ...] = _rebuilt(declarations, change)
    return plain


def _yes_or_no(line: Any) -> Any:
    match line:
        case ast.AnswerArm(label=ast.Name(text=word) | ast.Boolean(value=word)) if str(word).lower() in _NOUL:
            return replace(line, label=ast.Name(line.label.span, _NOUL[str(word).lower()]))
    return line


def _own_words(value: Any) -> Iterator[str]:
    """What the spec declares, and every word that stands where only a name or a value can."""
    words: Sequence[object] = ()
    match value:
        case ast.String():
            words = [value]
        case ast.Variable():
            words = value.names
        case ast.Let():
            words = [value.name, *value.parameters]
        case ast.Aggregate():
            words = [value.function, value.element, value.place, value.list]
        case ast.Setting(value=word) | ast.Call(function=word):
            words = [word]
        case ast.Origin():
            words = [name for name, _ in value.arguments]
        case ast.Levels():
            words = value.labels
        case ast.QuestionDeclaration():
            arms = [line for line in value.lines if isinstance(line, ast.AnswerArm) and value.kind != "noul"]
            words = [value.key, *(arm.label for arm in arms)]
    yield from (word.text for word in words if isinstance(word, ast.Name | ast.String))
    if isinstance(value, tuple | ast.Node):
        for part in value if isinstance(value, tuple) else vars(value).values():
            yield from _own_words(part)


def _laid_out(source: Source, declarations: Sequence[ast.Declaration], comments: Sequence[Span]) -> str:
    text = source.text
    page = Page(
        Comment(at.start, text[at.start : at.end].rstrip(), bool(_lead(text, at.start).strip()))
        for at in comments
    )
    speller = Speller(source)
    above = None
    for declaration in (*declarations, None):
        start = declaration.span.start if declaration else len(text)
        due = page.comments_before(start)
        while above and due and _belongs_to(above, due[0], text):
            page.lines.append(INDENT + due.pop(0).text)
        blanks = [_follows_blank(text, place) for place in (*(comment.start for comment in due), start)]
        if above and declaration and not any(blanks):
            blanks[0] = _stand_apart(above, declaration)
        for line, blank in zip((*(comment.text for comment in due), ""), blanks, strict=True):
            page.lines += ["", line] if blank and page.lines else [line]
        if declaration:
            page.set(speller.declaration(declaration))
        above = declaration
    return re.sub(r"(?<=.)\Z", "\n", "\n".join(page.lines).rstrip("\n"))


def _lead(text: str, place: int) -> str:
    return text[text.rfind("\n", 0, place) + 1 : place]


def _follows_blank(text: str, place: int) -> bool:
    end = text.rfind("\n", 0, place)
    return end >= 0 and not _lead(text, end).strip()


def _belongs_to(declaration: ast.Declaration, comment: Comment, text: str) -> bool:
    """A comment inside a declaration, or indented right under it, stays a part of it."""
    indented = bool(_lead(text, comment.start)) and not _follows_blank(text, comment.start)
    return comment.start < declaration.span.end or indented


def _stand_apart(above: ast.Declaration, below: ast.Declaration) -> bool:
    """A blank line goes between declarations of different kinds, and around every table."""
    kinds = [_kind(above), _kind(below)]
    return kinds[0] != kinds[1] or "table" in kinds


def _kind(declaration: ast.Declaration) -> str:
    match declaration:
        case ast.QuestionDeclaration() | ast.Let(value=ast.ValueTable() | ast.Lookup()):
            return "table"
        case ast.Setting() | ast.Origin():
            return "header"
        case ast.Variable():
            return declaration.role
    return type(declaration).__name__
