"""What is shown under the pointer. It is plain text, so a stranger's words cannot load an image."""

from pathlib import PurePath

from jevc.lsp.analysis import Analysis
from jevc.lsp.clauses import clause_at
from jevc.syntax import ast
from jevc.syntax.diagnostics import shortened
from jevc.syntax.source import Source, Span

_LONGEST = 4_000


def hover(spec: Analysis, offset: int) -> str:
    named, clause = spec.mentions.at(offset), clause_at(spec, offset)
    declared = spec.mentions.declaring(named.symbol) if named else []
    headings = (heading(spec.source, mention.declaration) for mention in declared if mention.declaration)
    parts = ["\n".join(dict.fromkeys(headings)), clause.english]
    if document := spec.document:
        file = PurePath(document.file).name
        parts += [f'{file}:{document.line(span.start)}: "{document.words(span)}"' for span in clause.passages]
    return "\n\n".join(shortened(part, _LONGEST) for part in parts if part)


def heading(source: Source, node: ast.Node) -> str:
    """The declaration on one line, without its arms and its wording."""
    span = node.span
    match node:
        case ast.Variable():
            span = Span(span.start, (node.guard or node.default or node.type).span.end)
        case ast.Let(value=ast.Lookup(keys=keys)):
            span = Span(span.start, keys[-1].span.end)
        case ast.Let(value=last) | ast.QuestionDeclaration(text=last):
            span = Span(span.start, last.span.end)
    return shortened(source.quote(span), 300)
