"""The built parser is kept in a file, and nothing depends on that file."""

import lark
import pytest

from jevc import assets
from jevc.syntax import grammar
from jevc.syntax.parse import parse
from jevc.syntax.source import Source

GOOD = (assets.SPECS / "rental.jev").read_text(encoding="utf-8")
TEXTS = [GOOD, GOOD.replace(" or ", " or or ").replace("..", " to ").replace('"\n', "\n", 3)]


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    yield tmp_path / "cache"
    grammar.built.cache_clear()


def in_a_new_process():
    grammar.built.cache_clear()
    return [(each.declarations, each.diagnostics) for each in (parse(Source("a.jev", t)) for t in TEXTS)]


def test_a_kept_parser_gives_the_same_trees_and_messages(cache, monkeypatch):
    fresh = in_a_new_process()
    assert not fresh[0][1] and fresh[1][1]
    monkeypatch.setattr(lark.Lark, "__init__", lambda *_, **__: pytest.fail("it was built again"))
    assert in_a_new_process() == fresh


@pytest.mark.parametrize("rest", [lambda _: b"", lambda tail: bytes([tail[0] ^ 1]) + tail[1:]])
def test_a_damaged_file_is_replaced(cache, rest):
    fresh = in_a_new_process()
    (path,) = (cache / "jevc").iterdir()
    data = path.read_bytes()
    path.write_bytes(damaged := data[:5_000] + rest(data[5_000:]))
    assert in_a_new_process() == fresh
    assert path.read_bytes() != damaged


@pytest.mark.parametrize(
    "block", [lambda path: path.write_text("a file"), lambda path: path.symlink_to(path)]
)
def test_a_folder_that_cannot_be_made_does_no_harm(cache, block):
    block(cache)
    assert in_a_new_process()[0][0]


@pytest.mark.usefixtures("cache")
def test_without_a_home_nothing_is_kept_in_the_working_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", "relative")
    monkeypatch.delenv("HOME", raising=False)
    monkeypatch.setattr("pwd.getpwuid", {}.__getitem__)
    assert in_a_new_process()[0][0]
    assert not list(tmp_path.iterdir())


def test_another_grammar_gets_another_file(cache, tmp_path, monkeypatch):
    in_a_new_process()
    (changed := tmp_path / "jev.lark").write_text(assets.GRAMMAR.read_text("utf-8") + "// more\n", "utf-8")
    monkeypatch.setattr(assets, "GRAMMAR", changed)
    in_a_new_process()
    assert len(list((cache / "jevc").iterdir())) == 2
