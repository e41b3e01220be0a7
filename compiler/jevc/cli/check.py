"""`jevc check`."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from jevc.cli.spec_options import EffortOption, SpecsArgument
from jevc.cli.terminal import counted, progress, say, tell
from jevc.errors import JevcError

if TYPE_CHECKING:
    from jevc.dataset.check import Findings, Uncited
    from jevc.syntax.diagnostics import Diagnostic
    from jevc.syntax.source import Source


@dataclass(frozen=True)
class _Entry:
    """A diagnostic as --json gives it. One about a whole file has no place."""

    severity: str
    message: str
    line: int | None = None
    column: int | None = None
    end_line: int | None = None
    end_column: int | None = None
    hint: str | None = None
    notes: Sequence[str] = ()
    expect: str | None = None


@dataclass(frozen=True)
class _Report:
    file: str
    ok: bool = False
    items: int = 0
    untried: str | None = None
    diagnostics: list[_Entry] = field(default_factory=list)


def command(
    paths: SpecsArgument,
    as_json: Annotated[bool, typer.Option("--json", help="Print one line of JSON for each spec.")] = False,
    coverage: Annotated[
        bool,
        typer.Option(
            "--coverage", help="List the document's passages that look like rules and are not cited."
        ),
    ] = False,
    _effort: EffortOption = 1,
) -> None:
    """Find every mistake in specs, and write nothing."""
    from jevc.dataset.check import examine_file
    from jevc.dataset.spec_files import spec_files

    failed = False
    for path in spec_files(paths):
        with progress(f"checking {path}"):
            found = examine_file(path)
        report, drawn = _report(path, found)
        failed |= not report.ok
        uncited = found.uncited() if coverage and not isinstance(found, JevcError) else None
        if as_json:
            say(json.dumps(asdict(report) | ({"uncited": uncited} if coverage else {}), default=asdict))
            continue
        for text in drawn:
            tell(f"{text}\n")
        say(_verdict(report))
        if coverage and report.ok:
            say(_coverage(uncited))
    if failed:
        raise typer.Exit(1)


def _report(path: Path, found: "Findings | JevcError") -> tuple[_Report, list[str]]:
    from jevc.syntax.diagnostics import draw
    from jevc.syntax.source import NotText

    if isinstance(found, JevcError):
        entry = _Entry("error", str(found))
        if isinstance(found, NotText):
            entry = _Entry("error", found.reason, found.line, found.column, found.line, found.column)
        return _Report(str(path), diagnostics=[entry]), [found.shown]
    source = found.source
    entries = [_entry(source, diagnostic) for diagnostic in found.diagnostics]
    report = _Report(source.name, found.ok, found.items, found.untried or None, entries)
    return report, [draw(source, diagnostic) for diagnostic in found.diagnostics]


def _entry(source: "Source", found: "Diagnostic") -> _Entry:
    start, end = found.span.start, found.span.end
    place = source.line(start), source.column(start), source.line(end), source.column(end)
    return _Entry(
        found.severity, found.message, *place, found.hint or None, found.notes, found.expectation or None
    )


def _coverage(uncited: "Sequence[Uncited] | None") -> str:
    if uncited is None:
        return "It has no `document`, so there is no coverage to list."
    if not uncited:
        return "Every passage with a number or a word of obligation is cited."
    heading = f"Nothing cites {counted(len(uncited), 'passage')} with a number or a word of obligation:"
    return "\n".join([heading, *(f"  {passage.file}:{passage.line}: {passage.text}" for passage in uncited)])


def _verdict(report: _Report) -> str:
    from jevc import limits

    severities = [entry.severity for entry in report.diagnostics]
    parts = ["ok"] * report.ok + [counted(severities.count(kind), kind) for kind in sorted(set(severities))]
    if len(severities) == limits.DIAGNOSTICS:
        parts.append("and there may be more")
    remarks = [f"tried on {counted(report.items, 'item')}" if report.items else None, report.untried]
    remark = "; ".join(filter(None, remarks))
    return f"{report.file}: {', '.join(parts)}" + (f" ({remark})" if remark else "")
