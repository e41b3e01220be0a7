"""The worked example of docs/worlds.md, found through its entry point."""

import re
import sys
import tomllib
from collections import Counter
from itertools import combinations_with_replacement
from pathlib import Path

import pytest

from jevc.cases import worlds
from jevc.errors import JevcError
from tests.cases.situations.compiled import checked, items_of

PAGE = (Path(__file__).parents[3] / "docs" / "worlds.md").read_text(encoding="utf-8")
EXAMPLE = dict(re.findall(r"```(\w+)\n(.*?)```", PAGE.partition("### A worked example")[2], re.DOTALL))


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Leaves on the path what pip would: the module, and a record of its entry points."""

    def run(package, points, code=EXAMPLE["python"]):
        (tmp_path / "coin_world.py").write_text(code)
        record = tmp_path / f"{package}-1.0.dist-info"
        record.mkdir()
        (record / "METADATA").write_text(f"Name: {package}\nVersion: 1.0\n")
        lines = [f"{name} = {target}" for name, target in points.items()]
        (record / "entry_points.txt").write_text("\n".join(["[jevc.worlds]", *lines]))
        monkeypatch.syspath_prepend(tmp_path)

    yield run
    sys.modules.pop("coin_world", None)


def test_the_example_compiles_to_right_and_balanced_items(install):
    install("coin_world", tomllib.loads(EXAMPLE["toml"])["project"]["entry-points"]["jevc.worlds"])
    items = items_of(EXAMPLE["text"])
    assert Counter(item.gold("fewest") for item in items) == {"2": 25, "3": 25, "4": 25, "5": 25}
    for item in items:
        coins = list(map(int, re.findall(r"\d+", item.state)))
        amount = int(re.search(r"\d+", item.questions["fewest"].instructions)[0])
        fewest = next(n for n in range(6) if amount in map(sum, combinations_with_replacement(coins, n)))
        assert item.questions["fewest"].criteria[item.gold("fewest")] == f"{fewest} coins"


def test_a_package_cannot_replace_a_built_in_world(install):
    install("coin_world", {"nim": "coin_world:draw"})
    assert worlds.load("nim").__module__ == "jevc.cases.worlds.nim"


def test_a_name_that_two_packages_register_is_an_error(install):
    install("one", {"coins": "coin_world:draw"})
    install("other", {"coins": "other_world:draw"})
    with pytest.raises(JevcError, match="registered twice: as coin_world:draw and as other_world:draw"):
        checked(EXAMPLE["text"])


@pytest.mark.parametrize(
    ("target", "code", "message"),
    [
        ("coin_world:draw", "import not_installed", "cannot load .* No module named 'not_installed'"),
        ("coin_world:drew", EXAMPLE["python"], "cannot load .* no attribute 'drew'"),
        ("coin_world", EXAMPLE["python"], "must be a function"),
    ],
)
def test_a_world_that_cannot_be_loaded_is_named(install, target, code, message):
    install("coin_world", {"coins": target}, code)
    with pytest.raises(JevcError, match=message):
        checked(EXAMPLE["text"])


@pytest.mark.parametrize("name", worlds.BUILT_IN)
def test_every_built_in_world_loads(name):
    assert worlds.load(name).__name__ == "draw"
