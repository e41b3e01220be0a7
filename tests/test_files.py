"""Text is read as it was saved, and a file is written whole or not at all."""

import subprocess
import sys
from itertools import product

import pytest

from jevc.errors import JevcError
from jevc.files import decode, encoding_of, replacing, uncache

WORDS = ["", "é", "€", "ÀÉÎ", "5 €", "½", "—", "“x”", "ß", "東京", "Москва", "😀", "ไทย", "1", "\n", "\x07"]


def test_utf_8_is_never_read_as_anything_else():
    texts = ["".join(words) for words in product(WORDS, repeat=2)]
    texts += ["# coding: cp1252\né", "a\0bc", '{"id": "é"}\n' * 9 + "\0" * 4000]
    for text in texts:
        assert decode(text.encode()) == decode(text.encode("utf-8-sig")) == text


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_wide_text_is_read_with_or_without_a_mark(encoding):
    for words in product(WORDS[:-1], repeat=2):
        text = "name,city\n{},{}\n".format(*words)
        assert decode(text.encode(encoding)) == text


def test_a_code_page_is_not_taken_for_unicode():
    for word, end in product(WORDS[1:9], ("", "\n", "\n\x1a")):
        assert encoding_of(f"name\n{word}{end}".encode("cp1252"), "cp1252") == "cp1252"
    for end in "", "\n":
        with pytest.raises(UnicodeDecodeError):
            decode(f"name\n東京、大阪{end}".encode("shift_jis"))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-16-le", "utf-16-be"])
def test_the_start_of_a_text_may_end_inside_a_character(encoding):
    for padding in range(4):
        text = "a" * padding + "a, b and 😀\n" * 400
        assert decode(text.encode(encoding)) == text
        assert {encoding_of(text.encode(encoding)[:end]) for end in range(100, 130)} == {encoding}


KILLED = """
import os, pathlib, sys
from jevc.files import replacing
with replacing(pathlib.Path(sys.argv[1])) as scratch:
    scratch.write_text("half")
    os._exit(9)
"""


def test_a_later_run_clears_what_a_killed_one_left_and_nothing_else(tmp_path):
    (tmp_path / ".jevc-mine.lock").touch()
    with replacing(tmp_path / "running") as running:
        running.write_text("whole")
        before = set(tmp_path.iterdir())
        subprocess.run([sys.executable, "-c", KILLED, tmp_path / "killed"], check=False)
        assert set(tmp_path.iterdir()) > before
        with replacing(tmp_path / "later") as scratch:
            scratch.touch()
    assert {path.name for path in tmp_path.iterdir()} == {".jevc-mine.lock", "running", "later"}
    assert (tmp_path / "running").read_text() == "whole"


def test_a_large_file_stays_whole_when_it_leaves_the_cache(tmp_path):
    data = bytes(range(256)) * 70_000
    with (path := tmp_path / "large").open("wb") as file:
        for _ in range(2):
            file.write(data)
            uncache(path)
    assert path.read_bytes() == 2 * data


def test_a_loop_of_links_is_a_clear_error(tmp_path):
    (loop := tmp_path / "loop").symlink_to(loop)
    with pytest.raises(JevcError, match="cannot write"), replacing(loop / "items.parquet"):
        pass
