"""Where a name or a value is declared, and where a quote or an arm stands in the document."""

from collections.abc import Sequence

from lsprotocol.types import Location

from jevc import limits
from jevc.lsp.analysis import Analysis
from jevc.lsp.buffer import Buffer
from jevc.lsp.clauses import clause_at, nodes_at
from jevc.syntax import ast
from jevc.syntax.documents import document_line, document_path, is_block
from jevc.syntax.source import Span, read_text


def definitions(spec: Analysis, uri: str, offset: int) -> list[Location]:
    named, around = spec.mentions.at(offset), list(nodes_at(spec, offset))
    if named and not named.declaration:
        spans = [mention.span for mention in spec.mentions.declaring(named.symbol)]
    else:
        spans = _values(spec, around)
    if spans:
        return [Location(uri, spec.buffer.range(span)) for span in spans]
    match around:
        case [ast.Setting(key="document"), *_]:
            return _in_document(spec, uri, [Span(0, 0)])
    passages = clause_at(spec, offset).passages
    itself = [Location(uri, spec.buffer.range(named.span))] if named and named.declaration else []
    return _in_document(spec, uri, passages) or itself


def _values(spec: Analysis, around: list[ast.Node]) -> list[Span]:
    """Where the string that is compared here is listed, as a value or as an answer."""
    compares = ast.Comparison | ast.InList | ast.Heading
    if not (
        any(isinstance(node, compares) for node in around) and isinstance(used := around[-1], ast.String)
    ):
        return []
    listed: list[ast.Node] = []
    for node in ast.walk(*spec.parsed.declarations):
        if isinstance(node, ast.OneOfType):
            listed += [value for value, _ in node.values]
        elif isinstance(node, ast.AnswerArm):
            listed.append(node.label)
        elif isinstance(node, ast.ValueArm) and isinstance(node.value, ast.String):
            listed.append(node.value)
    return [
        node.span for node in listed if isinstance(node, ast.String | ast.Name) and node.text == used.text
    ]


def _in_document(spec: Analysis, uri: str, passages: Sequence[Span]) -> list[Location]:
    line = document_line(spec.parsed.declarations)
    if not (spec.document and line and passages):
        return []
    if is_block(spec.source, line):
        spans = (Span(_in_block(spec, line, at.start), _in_block(spec, line, at.end)) for at in passages)
        return [Location(uri, spec.buffer.range(span)) for span in spans]
    assert spec.folder is not None
    path = document_path(line, spec.folder)
    buffer = Buffer(read_text(path, "document", limits.DOCUMENT_BYTES), spec.buffer.codec)
    return [Location(path.as_uri(), buffer.range(passage)) for passage in passages]


def _in_block(spec: Analysis, block: ast.String, offset: int) -> int:
    """A block's text has lost its indent, and its blank lines at the top."""
    assert spec.document is not None
    start = block.text.rfind("\n", 0, offset) + 1
    words = block.text[start:].partition("\n")[0]
    typed = max(block.span.start + 3, spec.buffer.start_of(spec.document.line(offset) - 1))
    return spec.source.text.find(words, typed) + offset - start
