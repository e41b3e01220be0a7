"""A model's text as a checked spec. It is a stranger's, so it may read its document and nothing else."""

from dataclasses import dataclass, replace

from jevc.dataset.check import Findings, examine
from jevc.drafting.place import Place
from jevc.errors import JevcError
from jevc.ir.kinds import spell
from jevc.syntax import ast
from jevc.syntax.diagnostics import draw
from jevc.syntax.formatter import formatted
from jevc.syntax.parse import parse
from jevc.syntax.source import Source, refuse_size, source_of

_DRAFTED = "# Drafted by a model"
_UNREVIEWED = "# It passes jevc check, which cannot tell whether it says what the document means. Review it."
_FAILS = "# THIS DRAFT FAILS jevc check. Mend it, and then review it."
_NOT_THE_MODELS = ("document", "world", "dataset")


@dataclass(frozen=True)
class Draft:
    text: str  # as it is saved
    findings: Findings | None  # None where the reply held no spec that could be read
    fault: str = ""  # why not

    @property
    def ok(self) -> bool:
        return self.findings is not None and self.findings.ok

    def faults(self, file: str) -> list[str]:
        if self.findings is None:
            return [self.fault]
        source = replace(self.findings.source, name=file)
        return [draw(source, diagnostic) for diagnostic in self.findings.diagnostics]


def draft_of(spec: str, model: str, place: Place) -> Draft:
    # The model is shown the diagnostics, which should not tell it the user's folders.
    name = place.spec.name
    try:
        refuse_size(name, len(spec.encode(errors="replace")))
        body = _own_part(source_of(name, spec))
    except JevcError as error:
        return no_draft(spec, str(error), model, place)
    parsed = parse(Source(name, _headed(body, _UNREVIEWED, model, place)))
    try:
        text = formatted(parsed)
    except JevcError:
        text = parsed.source.text
    findings = examine(Source(name, text, place.text))
    if findings.ok:
        return Draft(text, findings)
    # Both marks take one line, so the diagnostics' line numbers hold in the saved file.
    return Draft(text.replace(_UNREVIEWED, _FAILS, 1), findings)


def no_draft(reply: str, fault: str, model: str, place: Place) -> Draft:
    """Keeps the reply as comments, since it was paid for."""
    lines = ("".join(filter(str.isprintable, line.expandtabs())) for line in reply.splitlines())
    return Draft(
        _headed("\n".join(f"# {line}".rstrip() for line in lines), _FAILS, model, place), None, fault
    )


def _headed(body: str, mark: str, model: str, place: Place) -> str:
    author = "".join(filter(str.isprintable, model))
    return f"{_DRAFTED}, {author}.\n{mark}\ndocument {spell(place.name)}\n\n{body}\n"


def _own_part(source: Source) -> str:
    """Without the lines that name something to read, and without our heading, which a model may repeat.

    `unstated` goes too: it would excuse a question from its quotes, and keep the document from its items.
    """
    text, declarations = source.text, parse(source).declarations
    dropped = [line.span for line in declarations if _keyword(line) in _NOT_THE_MODELS]
    dropped += [node.span for node in ast.walk(*declarations) if isinstance(node, ast.Unstated)]
    for span in sorted(dropped, reverse=True):
        text = text[: span.start] + text[span.end :]
    kept = (line for line in text.split("\n") if not line.startswith((_DRAFTED, _UNREVIEWED, _FAILS)))
    return "\n".join(kept).strip("\n")


def _keyword(line: ast.Declaration) -> str | None:
    match line:
        case ast.Setting(key=word) | ast.Origin(kind=word) | ast.Unreadable(keyword=word):
            return word
    return None
