"""Hover, go to definition and colours."""

import unicodedata

import pytest
from lsprotocol.types import Position, Range

from jevc import limits
from jevc.lsp.colours import LEGEND, colours
from jevc.lsp.definition import definitions
from jevc.lsp.hover import hover
from tests.lsp.editing import BAGS, DOCUMENT, RETURNS, at, opened, within


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "Rück gabe.md").write_text(DOCUMENT, encoding="utf-8")
    return tmp_path


@pytest.mark.parametrize(
    ("cursor", "shown"),
    [
        (
            "fu‸ll",
            ["If the item is faulty, refund it.", 'Rück gabe.md:3: "Faulty goods** are always refunded"'],
        ),
        (
            "if gr‸öße",
            [
                "fact größe: int 0..90",
                "Otherwise, if the age of the 📦 is at most window days, give a 🎟 voucher.",
                'Rück gabe.md:4: "within 30 days of delivery"',
            ],
        ),
        ("<= win‸dow", ["param window: pick 14, 30, 60", 'Rück gabe.md:4: "within 30 days of delivery"']),
        ("other‸wise", ["Otherwise, refuse it."]),
        ("ite‸ms", [""]),
    ],
)
def test_hover_gives_the_english_and_the_passage(cursor, shown, folder):
    assert hover(*opened(at(RETURNS, cursor), folder)).split("\n\n") == shown


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        (at(BAGS, "and ba‸nd"), "If the guest's age is less than 18, the band is young."),
        (at(BAGS, '"you‸ng"'), "If the guest's age is less than 18, the band is young."),
        (at(BAGS, "‸+5"), "dd 5"),
        (at(BAGS, "= he‸avy(item)"), "the bag's weight is more than limit"),
        (BAGS + "assume guest.age >‸ 3", "It is assumed that the guest's age is more than 3."),
        (
            BAGS + 'fact x: bool wh‸en guest.tier = "gold"',
            "The record has it only if the guest's tier is gold.",
        ),
    ],
)
def test_hover_words_every_kind_of_clause(typed, words):
    assert words in hover(*opened(typed))


@pytest.mark.parametrize(
    ("cursor", "lines"),
    [("item.ki‸nd", [13]), ("sum(b.wei‸ght", [15]), ("{{ gu‸est.age", [9, 10]), ('tier = "go‸ld"', [10])],
)
def test_a_name_or_a_value_leads_to_its_declaration(cursor, lines):
    spec, offset = opened(at(BAGS, cursor))
    assert [found.range.start.line for found in definitions(spec, "u", offset)] == lines


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("cursor", ["pa‸rt", '"within 3‸0', "param win‸dow"])
def test_a_clause_leads_to_its_passage_however_the_document_is_saved(cursor, encoding, folder):
    saved = unicodedata.normalize("NFD", DOCUMENT).replace("\n", "\r\n")
    (file := folder / "Rück gabe.md").write_bytes(saved.encode(encoding))
    spec, offset = opened(at(RETURNS, cursor), folder)
    (found,) = definitions(spec, "u", offset)
    assert (found.uri, within(saved, found.range)) == (file.as_uri(), "within 30 days of delivery")


@pytest.mark.parametrize(
    "block", [DOCUMENT, "\n\n" + DOCUMENT.replace("\n", "  \n    ").replace("#", "    #")]
)
def test_a_quote_leads_into_a_document_in_the_spec(block):
    text = RETURNS.replace('"Rück gabe.md"', f'"""{block}"""')
    spec, offset = opened(at(text, "pa‸rt"))
    (found,) = definitions(spec, "u", offset)
    assert within(text, found.range) == "within 30 days of delivery"
    assert "Café" in text.split("\n")[found.range.start.line]


@pytest.mark.parametrize("name", ["../Rück gabe.md", "link.md", "{folder}/Rück gabe.md"])
def test_a_spec_reads_nothing_outside_its_folder(name, folder):
    (inner := folder / "inner").mkdir()
    (inner / "link.md").symlink_to(folder / "Rück gabe.md")
    text = RETURNS.replace("Rück gabe.md", name.format(folder=folder))
    for cursor in ("fu‸ll", "docu‸ment"):
        spec, offset = opened(at(text, cursor), inner)
        assert [found.message for found in spec.diagnostics] == [
            "a document lies in the spec's folder, or below it"
        ]
        assert definitions(spec, "u", offset) == []
        assert "refunded" not in hover(spec, offset)


def test_a_spec_in_no_file_reads_none(folder, monkeypatch):
    monkeypatch.chdir(folder)
    assert opened(RETURNS)[0].document is None


@pytest.mark.parametrize(
    ("text", "words", "marked"),
    [("# é😀\r\n# 😀\u202e", "U+202E", "\u202e"), ("#" * (limits.SPEC_BYTES + 1), "larger than a spec", "")],
    ids=["control", "large"],
)
def test_a_text_that_check_refuses_is_refused(text, words, marked):
    spec, offset = opened(text)
    (found,) = spec.diagnostics
    assert words in found.message
    assert within(text, spec.buffer.range(found.span)) == marked
    assert hover(spec, offset) == ""


def test_a_name_that_is_spelled_like_a_keyword_is_coloured_as_a_name():
    text = 'fact step, points: int 0..9 step 3\nlet x = points says """😀\n{}""" # c'
    packed, line, column, seen = colours(opened(text)[0]), 0, 0, []
    for down, right, length, kind, _ in zip(*[iter(packed)] * 5, strict=True):
        line, column = line + down, right if down else column + right
        seen.append(
            f"{within(text, Range(Position(line, column), Position(line, column + length)))}:{LEGEND[kind]}"
        )
    assert " ".join(seen) == (
        "fact:keyword step:variable points:variable int:type 0:number 9:number step:keyword 3:number "
        'let:keyword x:variable points:variable says:keyword """😀:string {}""":string # c:comment'
    )
