"""`jevc lsp` as an editor meets it."""

import asyncio
import sys
import unicodedata

import pytest
import pytest_lsp
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from tests.lsp.editing import DOCUMENT, RETURNS, at, edited, position, within

WRONG = RETURNS + '\nexpect refund = "full" if größe < 3\n'
# No solver settles this quickly.
HARD = """fact a, b, c: int 2..1000000
noul q "Q?"
    yes if a > b
    no otherwise
""" + "".join(f"expect a * a * a + b * b * b != c * c * c + {n}\n" for n in (0, 33, 42, 114))


class Editor:
    def __init__(self, client, folder):
        self.client, self.folder, self.version = client, folder, 0
        self.file = types.TextDocumentIdentifier((folder / "Rückgabe 📦.jev").as_uri())
        self.published = asyncio.Queue()
        client.protocol.fm.features[types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS] = self.published.put_nowait
        (folder / "Rück gabe.md").write_text(DOCUMENT, encoding="utf-8")

    async def start(self, encoding="utf-16"):
        capabilities, self.encoding = pytest_lsp.client_capabilities("visual-studio-code"), encoding
        capabilities.general = types.GeneralClientCapabilities(position_encodings=[encoding])
        await self.client.initialize_session(types.InitializeParams(capabilities))

    def type(self, text):
        self.text, self.version, uri = text, self.version + 1, self.file.uri
        if self.version == 1:
            item = types.TextDocumentItem(uri, "jev", 1, text)
            self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
        else:
            file = types.VersionedTextDocumentIdentifier(self.version, uri)
            change = types.TextDocumentContentChangeWholeDocument(text)
            self.client.text_document_did_change(types.DidChangeTextDocumentParams(file, [change]))

    async def diagnostics(self):
        """The next ones, each as the words that it marks and the first line of its message."""
        shown = await asyncio.wait_for(self.published.get(), 120)
        assert shown.version == self.version
        return [(self.words(one.range), one.message.partition("\n")[0]) for one in shown.diagnostics]

    def words(self, span):
        return within(self.text, span, self.encoding)

    def at(self, marked):
        before = at(self.text, marked).partition("‸")[0]
        return {"text_document": self.file, "position": position(before, self.encoding)}

    async def hover(self, marked):
        return (await self.client.text_document_hover_async(types.HoverParams(**self.at(marked)))).contents

    async def renamed(self, marked, name):
        edit = await self.client.text_document_rename_async(
            types.RenameParams(new_name=name, **self.at(marked))
        )
        return edited(self.text, edit.changes[self.file.uri], self.encoding)

    async def formatted(self):
        asked = types.DocumentFormattingParams(self.file, types.FormattingOptions(4, True))
        return edited(self.text, await self.client.text_document_formatting_async(asked), self.encoding)


@pytest_lsp.fixture(config=pytest_lsp.ClientServerConfig([sys.executable, "-m", "jevc", "lsp"]))
async def client(lsp_client: pytest_lsp.LanguageClient):
    yield
    await lsp_client.shutdown_session()


@pytest.fixture
def editor(client, tmp_path):
    return Editor(client, tmp_path)


def windows(text):
    return "\ufeff" + text.replace("\n", "\r\n")


def decomposed(text):
    return unicodedata.normalize("NFD", text).replace(" if ", "\u200b\u00a0if ")


@pytest.mark.slow
@pytest.mark.asyncio
@pytest.mark.parametrize(
    ("encoding", "saved"),
    [
        ("utf-16", windows),
        pytest.param("utf-16", decomposed, marks=pytest.mark.slow),
        pytest.param("utf-8", str, marks=pytest.mark.slow),
        pytest.param("utf-32", windows, marks=pytest.mark.slow),
    ],
)
async def test_every_feature_finds_its_place_in_text_that_is_not_ascii(editor, client, encoding, saved):
    def typed(words):
        return saved(words).removeprefix("\ufeff")

    await editor.start(encoding)
    editor.type(saved(RETURNS.replace("items 8", "items 0").replace("if größe", "if grüße")))
    assert await editor.diagnostics() == [
        ("0", "`items` is a whole number from 1 to 1,000,000,000"),
        (typed("grüße"), "`grüße` is not declared"),
    ]

    editor.type(saved(RETURNS.replace("<= window", "<= (win")))
    offers = await client.text_document_completion_async(types.CompletionParams(**editor.at("(win‸")))
    assert [offer.label for offer in offers[:3]] == ["window", "größe", "faulty"]
    assert editor.words(offers[0].text_edit.range) == "win"
    assert await editor.formatted() == editor.text

    editor.type(saved(RETURNS))
    shown = await editor.hover(typed("‸größe <="))
    assert shown.kind == types.MarkupKind.PlainText
    assert "the age of the 📦 is at most window days" in shown.value
    (found,) = await client.text_document_definition_async(types.DefinitionParams(**editor.at('"within 3‸0')))
    assert found.uri == (editor.folder / "Rück gabe.md").as_uri()
    assert within(DOCUMENT, found.range, encoding) == "within 30 days of delivery"
    place = editor.at(typed("{{ ‸größe"))
    assert editor.words(
        await client.text_document_prepare_rename_async(types.PrepareRenameParams(**place))
    ) == typed("größe")
    uses = await client.text_document_references_async(
        types.ReferenceParams(types.ReferenceContext(False), **place)
    )
    assert [editor.words(use.range) for use in uses] == [typed("größe")] * 2
    assert await editor.renamed(typed("‸größe <="), "𠮷") == saved(RETURNS.replace("größe", "𠮷"))
    with pytest.raises(JsonRpcException, match="`faulty` is taken"):
        await editor.renamed(typed("‸größe <="), "faulty")

    editor.type(saved(RETURNS.replace(": bool", "  :bool").rstrip() + " # 😀"))
    expected = RETURNS.rstrip() + "  # 😀\n"
    assert await editor.formatted() == (expected.replace("\n", "\r\n") if saved is windows else expected)


@pytest.mark.slow
@pytest.mark.asyncio
async def test_the_proofs_come_after_a_pause_and_go_with_the_next_edit(editor, client):
    await editor.start()
    editor.type(WRONG)
    assert await editor.diagnostics() == []
    ((words, _),) = await editor.diagnostics()
    assert 'refund = "full"' in words
    editor.type(RETURNS)
    assert [await editor.diagnostics(), await editor.diagnostics()] == [[], []]
    client.text_document_did_close(types.DidCloseTextDocumentParams(editor.file))
    assert list((await editor.published.get()).diagnostics) == []


@pytest.mark.slow
@pytest.mark.asyncio
async def test_a_long_proof_blocks_nothing_and_is_never_shown_late(editor):
    await editor.start()
    editor.type(RETURNS)
    assert [await editor.diagnostics(), await editor.diagnostics()] == [[], []]  # so the prover is running
    editor.type(HARD)
    assert await editor.diagnostics() == []
    await asyncio.sleep(1.5)
    assert "a is more than b" in (await editor.hover("y‸es")).value
    assert editor.published.empty()
    editor.type(WRONG)
    assert await editor.diagnostics() == []
    ((words, _),) = await editor.diagnostics()
    assert 'refund = "full"' in words


@pytest.mark.slow
@pytest.mark.asyncio
async def test_a_change_to_the_document_checks_the_spec_again(editor):
    await editor.start()
    editor.type(RETURNS)
    assert [await editor.diagnostics(), await editor.diagnostics()] == [[], []]
    document = editor.folder / "Rück gabe.md"
    document.write_text(DOCUMENT.replace("always", "never"), encoding="utf-8")
    lost = [('"Faulty goods are always refunded"', "this quote is not in the document")]
    assert [await editor.diagnostics(), await editor.diagnostics()] == [lost, lost]
    document.unlink()
    for _ in range(2):
        assert await editor.diagnostics() == [('"Rück gabe.md"', f"there is no file {document}")]
    document.write_text(DOCUMENT, encoding="utf-8")
    assert await editor.diagnostics() == []


def test_without_the_extra_the_command_says_how_to_install_it(jevc, monkeypatch):
    monkeypatch.setitem(sys.modules, "pygls", None)
    run = jevc("lsp")
    assert (run.status, 'pip install ".[lsp]"' in run.err) == (1, True)
