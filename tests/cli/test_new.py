from pathlib import Path

import pytest

from jevc import assets


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("name", "path", "skill"),
    [("refunds", "refunds.jev", "refunds"), ("a/b/Mes retours!.jev", "a/b/Mes retours!.jev", "Mes_retours")],
)
def test_the_new_spec_is_named_and_formatted(jevc, name, path, skill):
    run = jevc("new", name)
    assert run.status == 0 and "jevc compile" in run.out
    assert f"skill custom/{skill}\n" in Path(path).read_text()
    assert jevc("fmt", "--check", path).status == 0


@pytest.mark.parametrize(
    ("wanted", "bundled"),
    [("rental", "rental"), ("maze.jev", "small_games/maze"), ("game_rules/dino", "game_rules/dino")],
)
def test_a_bundled_spec_is_copied(jevc, wanted, bundled):
    assert jevc("new", "mine", "--from", wanted).status == 0
    assert Path("mine.jev").read_bytes() == (assets.SPECS / f"{bundled}.jev").read_bytes()


@pytest.mark.parametrize(
    ("wanted", "hint"),
    [("rentl", 'did you mean "rental"?'), ("dino", "game_rules/dino"), ("../x", "there are")],
)
def test_a_spec_that_is_not_one_of_ours(jevc, wanted, hint):
    run = jevc("new", "mine", "--from", wanted)
    assert run.status == 1 and hint in run.err
    assert not Path("mine.jev").exists()


def test_nothing_is_overwritten(jevc):
    Path("mine.jev").write_text("mine")
    Path("link.jev").symlink_to("elsewhere")
    for name in "mine", "link":
        run = jevc("new", name)
        assert run.status == 1 and "already exists" in run.err
    assert Path("mine.jev").read_text() == "mine" and not Path("elsewhere").exists()


@pytest.mark.parametrize("name", ["", "..", "folder/", ".jev"])
def test_a_name_is_needed(jevc, name):
    assert jevc("new", name).status == 2


def test_the_new_spec_compiles_without_a_warning(jevc):
    jevc("new", "refunds")
    run = jevc("compile", "refunds.jev")
    assert run.status == 0 and "warning" not in run.out + run.err
    assert Path("out/refunds.parquet").exists()
