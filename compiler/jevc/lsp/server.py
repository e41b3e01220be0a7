"""The protocol's messages. Each is one call, with positions turned to offsets and back."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

from jevc.errors import JevcError
from jevc.lsp.analysis import Analysis
from jevc.lsp.checking import OpenSpecs
from jevc.lsp.colours import LEGEND, colours
from jevc.lsp.completion import completions
from jevc.lsp.definition import definitions
from jevc.lsp.hover import hover
from jevc.lsp.rename import renamable, rename
from jevc.syntax.diagnostics import has_errors
from jevc.syntax.formatter import formatted

# Whole texts, since pygls applies a partial change by Python's line breaks, which are more than an editor's.
server = LanguageServer("jevc", version("jevc"), types.TextDocumentSyncKind.Full)
specs = OpenSpecs(server)


def serve() -> None:
    replies, sys.stdout = sys.stdout.buffer, sys.stderr  # a world of the user's own may print
    server.start_io(stdout=replies)


@contextmanager
def _spec(document: types.TextDocumentIdentifier) -> Iterator[Analysis]:
    """A refusal reaches the user as its message alone."""
    try:
        yield specs[document.uri]
    except JevcError as error:
        raise JsonRpcException(str(error), types.LSPErrorCodes.RequestFailed.value) from None


@server.feature(types.TEXT_DOCUMENT_DID_OPEN)
def _opened(params: types.DidOpenTextDocumentParams) -> None:
    specs.changed(params.text_document.uri)


@server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
def _changed(params: types.DidChangeTextDocumentParams) -> None:
    specs.changed(params.text_document.uri)


@server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
def _closed(params: types.DidCloseTextDocumentParams) -> None:
    specs.closed(params.text_document.uri)


@server.feature(types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions(trigger_characters=[".", '"']))
def _completion(params: types.CompletionParams) -> list[types.CompletionItem]:
    with _spec(params.text_document) as spec:
        span, offers = completions(spec, spec.buffer.offset(params.position))
        place = spec.buffer.range(span)
        return [
            types.CompletionItem(
                label=offer.text,
                kind=offer.kind,
                detail=offer.detail or None,
                sort_text=f"{number:05}",
                text_edit=types.TextEdit(place, offer.text),
            )
            for number, offer in enumerate(offers)
        ]


@server.feature(types.TEXT_DOCUMENT_HOVER)
def _hover(params: types.HoverParams) -> types.Hover | None:
    with _spec(params.text_document) as spec:
        text = hover(spec, spec.buffer.offset(params.position))
        return types.Hover(types.MarkupContent(types.MarkupKind.PlainText, text)) if text else None


@server.feature(types.TEXT_DOCUMENT_DEFINITION)
def _definition(params: types.DefinitionParams) -> list[types.Location]:
    with _spec(params.text_document) as spec:
        return definitions(spec, params.text_document.uri, spec.buffer.offset(params.position))


@server.feature(types.TEXT_DOCUMENT_REFERENCES)
def _references(params: types.ReferenceParams) -> list[types.Location]:
    with _spec(params.text_document) as spec:
        named = spec.mentions.at(spec.buffer.offset(params.position))
        return [
            types.Location(params.text_document.uri, spec.buffer.range(mention.span))
            for mention in (spec.mentions.of(named.symbol) if named else ())
            if params.context.include_declaration or not mention.declaration
        ]


@server.feature(types.TEXT_DOCUMENT_PREPARE_RENAME)
def _prepare_rename(params: types.PrepareRenameParams) -> types.Range:
    with _spec(params.text_document) as spec:
        return spec.buffer.range(renamable(spec, spec.buffer.offset(params.position)).span)


@server.feature(types.TEXT_DOCUMENT_RENAME)
def _rename(params: types.RenameParams) -> types.WorkspaceEdit:
    with _spec(params.text_document) as spec:
        spans, name = rename(spec, spec.buffer.offset(params.position), params.new_name)
        edits = [types.TextEdit(spec.buffer.range(span), name) for span in spans]
        return types.WorkspaceEdit(changes={params.text_document.uri: edits})


@server.feature(types.TEXT_DOCUMENT_FORMATTING)
def _formatting(params: types.DocumentFormattingParams) -> list[types.TextEdit]:
    with _spec(params.text_document) as spec:
        if has_errors(spec.parsed.diagnostics):
            return []  # they are on show already, and an editor may format at each save
        text = formatted(spec.parsed).replace("\n", spec.buffer.line_end)
        return [] if text == spec.buffer.typed else [types.TextEdit(spec.buffer.whole, text)]


@server.feature(types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL, types.SemanticTokensLegend(LEGEND, []))
def _semantic_tokens(params: types.SemanticTokensParams) -> types.SemanticTokens:
    with _spec(params.text_document) as spec:
        return types.SemanticTokens(colours(spec))
