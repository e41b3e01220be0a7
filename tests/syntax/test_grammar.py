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


def test_a_damaged_file_is_replaced(cache):
    fresh = in_a_new_process()
    (path,) = (cache / "jevc").iterdir()
    path.write_bytes(path.read_bytes()[:1_000])
    assert in_a_new_process() == fresh
    assert path.stat().st_size > 1_000


def test_a_folder_that_cannot_be_made_does_no_harm(cache):
    cache.write_text("a file")
    assert in_a_new_process()[0][0]
    assert cache.read_text() == "a file"


def test_another_grammar_gets_another_file(cache, tmp_path, monkeypatch):
    in_a_new_process()
    (changed := tmp_path / "jev.lark").write_text(assets.GRAMMAR.read_text("utf-8") + "// more\n", "utf-8")
    monkeypatch.setattr(assets, "GRAMMAR", changed)
    in_a_new_process()
    assert len(list((cache / "jevc").iterdir())) == 2
