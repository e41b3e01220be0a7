import os

import pytest

from jevc.errors import JevcError
from jevc.syntax.source import read_source

TEXT = 'fact größe: int 0..9\nnoul ok "Fine?"\n    yes otherwise\n'


@pytest.mark.parametrize(
    "saved",
    [
        *(TEXT.encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")),
        *(TEXT.replace("\n", ending).encode() for ending in ("\r\n", "\r", "\r\r\n")),
        TEXT.replace(" ", "\u00a0").encode(),
        TEXT.replace("ö", "o\u0308").encode(),
        TEXT.replace("noul", "\ufeff\u200bnoul").encode() + b"\x1a",
    ],
)
def test_a_spec_reads_the_same_however_it_was_saved(tmp_path, saved):
    (tmp_path / "a.jev").write_bytes(saved)
    assert read_source(tmp_path / "a.jev").text == TEXT


@pytest.mark.parametrize(
    ("saved", "message"),
    [
        (("\n" + TEXT).encode("cp1252"), "a.jev:2:8: this is not UTF-8 or UTF-16 text"),
        (b"items 4\nab\x1b[2J", "a.jev:2:3: .* control character U\\+001B"),
        ("# \u202e".encode(), "a.jev:1:3: .* U\\+202E"),
    ],
)
def test_what_is_no_text_is_refused_at_its_place(tmp_path, saved, message):
    (tmp_path / "a.jev").write_bytes(saved)
    with pytest.raises(JevcError, match=message):
        read_source(tmp_path / "a.jev")


def test_a_name_that_is_no_unicode_is_mended(tmp_path):
    path = tmp_path / os.fsdecode(b"caf\xe9.jev")
    try:
        path.write_text(TEXT, encoding="utf-8")
    except OSError:
        pytest.skip("this file system refuses such a name")
    assert read_source(path).name.endswith("caf?.jev")
