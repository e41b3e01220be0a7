"""What each word is, as semantic tokens. The parser tells a keyword from a name that is spelled like one."""

from collections.abc import Iterator

from jevc.lsp.analysis import Analysis
from jevc.syntax import ast
from jevc.syntax.parse import lexemes
from jevc.syntax.source import Span

LEGEND = ("keyword", "type", "variable", "function", "enumMember", "number", "string", "comment")
_TERMINALS = {
    "COMMENT": "comment",
    "STRING": "string",
    **dict.fromkeys(("NUMBER", "ISO_DATE", "CLOCK"), "number"),
}


def colours(spec: Analysis) -> list[int]:
    """Five numbers for each token, as the protocol packs them. No token runs over a line's end."""
    packed, line, column = [], 0, 0
    for span, kind in _kinds(spec):
        start = span.start
        for part in spec.source.text[span.start : span.end].split("\n"):
            place, start = spec.buffer.range(Span(start, start + len(part))), start + len(part) + 1
            if length := place.end.character - place.start.character:
                step = place.start.character - column * (place.start.line == line)
                packed += [place.start.line - line, step, length, LEGEND.index(kind), 0]
                line, column = place.start.line, place.start.character
    return packed


def _kinds(spec: Analysis) -> Iterator[tuple[Span, str]]:
    words: dict[int, str | None] = {}  # by where they start; a word that is not here is a keyword
    for node in ast.walk(*spec.parsed.declarations):
        match node:
            case ast.Unreadable() | ast.Titles() | ast.Setting(key="skill"):
                words |= dict.fromkeys(range(node.span.start + 1, node.span.end))
            case ast.Columns(headings=[first, *_]):
                words |= dict.fromkeys(range(node.span.start, first.span.start))
            case ast.NamedType() | ast.RangeType() | ast.OneOfType() | ast.CodeType() | ast.ListType():
                words[node.span.start] = "type"
            case ast.Setting(key="state", value=ast.Name() as name):
                words[name.span.start] = "keyword"
            case ast.Call(function=name) | ast.Aggregate(function=name):
                words[name.span.start] = "function"
            case ast.AnswerArm(label=label):
                words[label.span.start] = "enumMember"
            case ast.Name():
                words.setdefault(node.span.start, "variable")
    for lexeme in lexemes(spec.source.text):
        is_word = lexeme.terminal == "NAME" or lexeme.text.isidentifier()
        if kind := words.get(lexeme.span.start, "keyword") if is_word else _TERMINALS.get(lexeme.terminal):
            yield lexeme.span, kind
