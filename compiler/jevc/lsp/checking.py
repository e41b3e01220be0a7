"""Keeps the diagnostics of each open spec up to date."""

import asyncio
from collections.abc import Iterable
from pathlib import Path

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from jevc.errors import JevcError
from jevc.lsp.analysis import Analysis, analyse
from jevc.lsp.buffer import Buffer
from jevc.lsp.prover import Prover
from jevc.syntax.diagnostics import Diagnostic, warning
from jevc.syntax.source import Span

# In seconds.
_KEYSTROKE = 0.05  # so that changes which queued up are read once
_PAUSE = 0.5  # before the proofs
_LOOK = 1.0  # between two looks at the document; many editors tell a server of no change to other files

_SEVERITIES = {"error": types.DiagnosticSeverity.Error, "warning": types.DiagnosticSeverity.Warning}


class OpenSpecs:
    """Each has one task, which a change cancels. So nothing is shown of a text that is no longer there."""

    def __init__(self, server: LanguageServer) -> None:
        self._server, self._prover = server, Prover()
        self._analyses: dict[str, Analysis] = {}
        self._tasks: dict[str, asyncio.Task[None]] = {}

    def __getitem__(self, uri: str) -> Analysis:
        if uri not in self._tasks:
            raise JevcError(f"{uri} is not open")
        if uri in self._analyses and self._analyses[uri].has_old_document():
            self.changed(uri)
        if uri not in self._analyses:
            workspace, file = self._server.workspace, to_fs_path(uri)
            buffer = Buffer(workspace.get_text_document(uri).source, workspace.position_codec)
            self._analyses[uri] = analyse(file or "untitled", buffer, Path(file).parent if file else None)
        return self._analyses[uri]

    def changed(self, uri: str) -> None:
        self._forget(uri)
        self._tasks[uri] = asyncio.create_task(self._follow(uri))

    def closed(self, uri: str) -> None:
        self._forget(uri)
        self._server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, []))

    def _forget(self, uri: str) -> None:
        self._analyses.pop(uri, None)
        if task := self._tasks.pop(uri, None):
            task.cancel()

    async def _follow(self, uri: str) -> None:
        await asyncio.sleep(_KEYSTROKE)
        spec = self[uri]
        self._publish(uri, spec, spec.diagnostics)
        proofs = asyncio.create_task(self._prove(uri, spec))
        try:
            while not spec.has_old_document():
                await asyncio.sleep(_LOOK)
        finally:
            proofs.cancel()
        self.changed(uri)

    async def _prove(self, uri: str, spec: Analysis) -> None:
        if spec.parsed.abandoned:
            return
        await asyncio.sleep(_PAUSE)
        try:
            found = await self._prover.examine(spec.source, spec.folder)
        except JevcError as error:
            found = (warning(str(error), Span(0, 0)), *spec.diagnostics)
        if self._analyses.get(uri) is spec and not spec.has_old_document():
            self._publish(uri, spec, found)

    def _publish(self, uri: str, spec: Analysis, found: Iterable[Diagnostic]) -> None:
        shown = [
            types.Diagnostic(
                range=spec.buffer.range(one.span),
                message="\n".join(filter(None, [one.message, one.hint, *one.notes, one.expectation])),
                severity=_SEVERITIES[one.severity],
                source="jevc",
            )
            for one in found
        ]
        version = self._server.workspace.get_text_document(uri).version
        self._server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, shown, version))
