"""Text is read as it was saved, and a file is written whole or not at all."""

import io
from itertools import product

import pytest

from jevc import files
from jevc.files import blocks, decode, detect_encoding

WORDS = ["", "é", "€", "ÀÉÎ", "5 €", "½", "—", "“x”", "ß", "東京", "Москва", "😀", "ไทย", "1", "\n", "\x07"]


def test_utf_8_is_never_read_as_anything_else():
    texts = ["".join(words) for words in product(WORDS, repeat=3)]
    texts += ["# coding: cp1252\né", "a\0bc", '{"id": "é"}\n' * 9 + "\0" * 4000]
    for text in texts:
        assert decode(text.encode()) == decode(text.encode("utf-8-sig")) == text


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_wide_text_is_read_with_or_without_a_mark(encoding):
    for words in product(WORDS, repeat=2):
        text = "name,city\n{},{}\n".format(*words)
        assert decode(text.encode(encoding)) == text


def test_a_code_page_is_not_taken_for_unicode():
    for word, end in product(WORDS[1:9], ("", "\n")):
        assert detect_encoding(f"name\n{word}{end}".encode("cp1252")) == "cp1252"
    for end in "", "\n":
        with pytest.raises(UnicodeDecodeError):
            decode(f"name\n東京、大阪{end}".encode("shift_jis"))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_no_block_ends_inside_a_character(encoding, monkeypatch):
    monkeypatch.setattr(files, "_BLOCK", 8)
    text = ", ".join(map("".join, product(WORDS, repeat=2)))
    pieces = list(blocks(io.BytesIO(text.encode(encoding))))
    assert len(pieces) > 20
    assert "".join(piece.decode(encoding) for piece in pieces) == text
