"""All that is known of one version of an open spec without the solver."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from jevc.dataset.spec import checked, has_origin, unproved
from jevc.errors import JevcError
from jevc.ir.documents.document import Document
from jevc.ir.policy import Policy
from jevc.lsp.buffer import Buffer
from jevc.lsp.mentions import Mentions
from jevc.syntax.diagnostics import Diagnostic, SpecError, in_order
from jevc.syntax.documents import with_document
from jevc.syntax.parse import Parsed, parse
from jevc.syntax.source import NotText, Source, Span, refuse_size, source_of


@dataclass(frozen=True)
class Analysis:
    buffer: Buffer
    folder: Path | None  # None for a spec that is in no file, and so may read none
    parsed: Parsed  # without its document
    cited: Parsed  # with it
    policy: Policy | None  # lacks the declarations that have errors
    diagnostics: tuple[Diagnostic, ...]

    @property
    def source(self) -> Source:
        return self.cited.source

    @property
    def document(self) -> Document | None:
        return self.policy.document if self.policy else None

    @cached_property
    def mentions(self) -> Mentions:
        return Mentions(self.parsed)

    def has_old_document(self) -> bool:
        return with_document(self.parsed, self.folder) != self.cited


def analyse(name: str, buffer: Buffer, folder: Path | None) -> Analysis:
    parsed = _parsed(name, buffer)
    cited = with_document(parsed, folder)
    policy, diagnostics = None, parsed.diagnostics
    if has_origin(parsed):  # it has no rule, and so nothing to prove
        try:
            checked(parsed.source)
        except SpecError as error:
            diagnostics = error.diagnostics
    elif not parsed.abandoned:
        resolved = unproved(cited)
        policy, diagnostics = resolved.policy, resolved.diagnostics
    return Analysis(buffer, folder, parsed, cited, policy, in_order(diagnostics))


def _parsed(name: str, buffer: Buffer) -> Parsed:
    try:
        refuse_size(name, len(buffer.typed.encode()))
        return parse(source_of(name, buffer.typed))
    except NotText as error:
        start = buffer.start_of(error.line - 1) + error.column - 1
        fault = Diagnostic(error.reason, Span(start, start + 1))
    except JevcError as error:
        fault = Diagnostic(str(error), Span(0, 0))
    return Parsed(Source(name, ""), (), (), (fault,), abandoned=True)
