"""Finds all that is wrong with a spec, and writes nothing."""

from dataclasses import dataclass, replace

from jevc.cases.search.generator import SMALL
from jevc.dataset.pipeline import Options, Run
from jevc.dataset.spec import Spec, checked, header_of, is_public
from jevc.errors import JevcError
from jevc.syntax import ast
from jevc.syntax.diagnostics import Diagnostic, SpecError, has_errors, in_order
from jevc.syntax.parse import parse
from jevc.syntax.source import Source, Span


@dataclass(frozen=True)
class Findings:
    diagnostics: tuple[Diagnostic, ...]
    items: int = 0  # made in memory
    untried: str = ""  # what a compile would do beyond that

    @property
    def ok(self) -> bool:
        return not has_errors(self.diagnostics)


def examine(source: Source) -> Findings:
    """Run the proofs, and then a small compile: some mistakes show only in the items."""
    try:
        spec = checked(source)
    except SpecError as error:
        return Findings(error.diagnostics)
    if is_public(spec):
        return Findings(spec._diagnostics, untried="its public source was not read")
    header = header_of(spec)
    small = replace(
        header, items=header.items and min(header.items, SMALL), missing=min(header.missing, SMALL)
    )
    try:
        run = Run([Spec(replace(spec._body, header=small))], Options())
        for _ in run.tables():
            pass
    except JevcError as error:
        found = error.diagnostics if isinstance(error, SpecError) else [_placed(source, error)]
        return Findings(in_order([*spec._diagnostics, *found]))
    untried = "" if small == header else "a larger count may still run out"
    return Findings(spec._diagnostics, run.summaries[0].items, untried)


def _placed(source: Source, error: JevcError) -> Diagnostic:
    """A refusal to make items has no place of its own: it is shown at the line that asked for them."""
    message = str(error).removeprefix(f"{source.name}: ")
    places: dict[str, Span] = {}
    for line in parse(source).declarations:
        if isinstance(line, ast.Setting):
            places[line.key] = line.span
        elif isinstance(line, ast.QuestionDeclaration):
            places.setdefault("question", Span(line.span.start, line.key.span.end))
    span = places.get("missing" if "missing-fact" in message else "items") or places["question"]
    message, _, advice = message.partition("; ")
    return Diagnostic(message, span, notes=(advice,) if advice else ())
