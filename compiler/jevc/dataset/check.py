"""Finds all that is wrong with a spec, and writes nothing."""

from dataclasses import dataclass, replace
from pathlib import Path

from jevc.cases.search.generator import SMALL
from jevc.cases.shortage import Shortage
from jevc.dataset.pipeline import Options, compile_specs
from jevc.dataset.spec import Spec, checked, header_of, is_public
from jevc.dataset.spec_files import read_spec
from jevc.errors import JevcError
from jevc.ir.documents.coverage import uncited
from jevc.ir.policy import Policy
from jevc.syntax import ast
from jevc.syntax.diagnostics import Diagnostic, SpecError, has_errors, in_order
from jevc.syntax.parse import parse
from jevc.syntax.source import Source, Span


@dataclass(frozen=True)
class Findings:
    source: Source
    diagnostics: tuple[Diagnostic, ...]
    items: int = 0  # made in memory
    untried: str = ""  # what a compile would do beyond that
    policy: Policy | None = None  # of a spec that has no errors

    @property
    def ok(self) -> bool:
        return not has_errors(self.diagnostics)

    def uncited(self) -> list["Uncited"] | None:
        """None where there is no document to go through."""
        if self.policy is None or (document := self.policy.document) is None:
            return None
        spans = uncited(document)
        return [Uncited(document.file, document.line(span.start), document.words(span)) for span in spans]


@dataclass(frozen=True)
class Uncited:
    file: str
    line: int
    text: str


def examine_file(file: Path) -> Findings | JevcError:
    """A file that cannot be read is a finding like any other, so that the rest are still checked."""
    try:
        return examine(read_spec(file), file.parent)
    except JevcError as error:
        return error


def examine(source: Source, folder: Path | None = None) -> Findings:
    """Run the proofs, and then a small compile: some mistakes show only in the items."""
    try:
        spec = checked(source, folder)
    except SpecError as error:
        return Findings(source, error.diagnostics)
    if is_public(spec):
        return Findings(source, spec._diagnostics, untried="its public source was not read")
    header = header_of(spec)
    small = replace(
        header, items=header.items and min(header.items, SMALL), missing=min(header.missing, SMALL)
    )
    try:
        run = compile_specs([Spec(replace(spec._body, header=small))], Options(is_trial=True))
        for _ in run.tables():
            pass
    except JevcError as error:
        found = error.diagnostics if isinstance(error, SpecError) else [_placed(source, error)]
        return Findings(source, in_order([*spec._diagnostics, *found]))
    untried = "" if small == header else "a larger count may still run out"
    policy = spec._body if isinstance(spec._body, Policy) else None
    return Findings(source, spec._diagnostics, run.summaries[0].items, untried, policy)


def _placed(source: Source, error: JevcError) -> Diagnostic:
    """A refusal to make items has no place of its own: it is shown at the line that asked for them."""
    places: dict[str, Span] = {}
    for line in parse(source).declarations:
        if isinstance(line, ast.Setting):
            places[line.key] = line.span
        elif isinstance(line, ast.QuestionDeclaration):
            places.setdefault("question", Span(line.span.start, line.key.span.end))
    if not isinstance(error, Shortage):
        return Diagnostic(str(error), places.get("items", places["question"]))
    span = places.get(error.setting, places["question"])
    return Diagnostic(error.reason, span, notes=(error.advice,) if error.advice else ())
