import errno
import re
import subprocess
import sys
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import yaml

from jevc.errors import JevcError
from jevc.formats.hub.benchmark import SIZES
from jevc.formats.items.schema import SCHEMA
from tests.formats.hub.made import CHOICE, NOUL, items, row, table, write_dataset


def contents(folder):
    return {path.relative_to(folder): path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def card(folder):
    return (folder / "README.md").read_text()


def header(folder):
    return yaml.safe_load(card(folder).split("---\n")[1])


def hashes(folder):
    return {config["config_name"]: config["description"] for config in header(folder)["configs"]}


@pytest.fixture
def load(tmp_path, monkeypatch):
    import datasets
    import huggingface_hub

    monkeypatch.setattr(datasets.config, "HF_HUB_OFFLINE", True)
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", True)
    cache = str(tmp_path / "cache")
    return lambda folder, *name: datasets.load_dataset(str(folder), *name, split="test", cache_dir=cache)


@pytest.mark.slow
def test_datasets_opens_every_config_and_sees_a_rebuild(tmp_path, load):
    folder = tmp_path / "set"
    skills = {"default": 23, "agents": 3, "custom": 1, "games_spatial": 7, "judging": 2, "rules": 8}
    skills |= {"safety": 2, "rules7": 8, "spatial": 5}
    write_dataset([items(*SIZES, "custom/größe")], folder, seed=0)
    assert list(hashes(folder)) == list(skills)
    for name, count in skills.items():
        assert len(load(folder, name)) == 2 * count
    assert load(folder).to_list() == items(*SIZES, "custom/größe").to_pylist()
    assert not {"games_spatial/chess", "games_spatial/small_games"} & set(load(folder, "spatial")["skill"])

    write_dataset([items(*SIZES, state="new")], folder, seed=1)
    assert set(load(folder, "rules7")["state"]) == {"new"}
    assert pq.read_table(folder / "data").num_rows == 44


def test_only_configs_with_rows_and_usable_names_are_listed(tmp_path):
    write_dataset([items("a:b/c", "default/x", "rules/rental", "spatial/x")], tmp_path, seed=0)
    assert list(hashes(tmp_path)) == ["default", "rules", "rules7"]


def test_the_content_hash_follows_the_rows_and_not_their_packing(tmp_path):
    whole = items("agents/tools", "rules/rental", each=5)
    encoded = pa.table([c.dictionary_encode() if c.type == pa.string() else c for c in whole], SCHEMA.names)
    write_dataset([whole], tmp_path / "a", seed=0)
    write_dataset([encoded[:3], encoded[:0], encoded[3:7], whole[7:]], tmp_path / "b", seed=0)
    assert hashes(tmp_path / "a") == hashes(tmp_path / "b")
    assert pq.read_table(tmp_path / "b" / "data") == whole

    write_dataset([whole[:5], items("rules/rental", each=5, variant="")], tmp_path / "b", seed=0)
    same = {name for name, old in hashes(tmp_path / "a").items() if hashes(tmp_path / "b")[name] == old}
    assert same == {"agents"}


def test_the_card_gives_counts_chance_seed_and_what_is_absent(tmp_path):
    both = {"ok": NOUL, "next": CHOICE}
    rows = [
        row("rules/rental", 0),
        row("rules/rental", 1, questions=both, targets={"ok": {}, "next": {"stop": 1, "go": 0, "wait": 0}}),
        row("rules/rental", 2, targets={}),
    ]
    write_dataset([table(rows)], tmp_path, seed=77, left_out=["rules/sharc", "agents/tools", "rules/sharc"])
    text = card(tmp_path)
    assert "| rules/rental | 3 | 400 | 2 | 0.417 |" in text
    assert "| 3 | 1 | 77 |" in text
    assert "not the whole benchmark" in text
    assert "without `--public`: agents/tools, rules/sharc.\n" in text
    assert "compiled: agents/agent_action, agents/browser, games_spatial/chess" in text
    assert "fewer items than in Jev Skills: rules/rental.\n" in text
    assert "Share-alike" not in text


def test_a_skill_that_lacks_some_of_its_sources_is_left_out_in_part(tmp_path):
    write_dataset([items("judging/grounding")], tmp_path, seed=0, left_out=["judging/grounding"])
    assert "without `--public`: judging/grounding (in part).\n" in card(tmp_path)


def test_only_a_build_of_full_size_is_called_whole(tmp_path):
    assert (len(SIZES), sum(SIZES.values())) == (22, 10_168)
    full = [items(skill, each=size) for skill, size in SIZES.items()]
    write_dataset(full, tmp_path, seed=0)
    assert "It holds all 22 skills" in card(tmp_path)
    write_dataset([full[0][1:], *full[1:]], tmp_path, seed=0)
    assert "fewer items than in Jev Skills: agents/agent_action.\n" in card(tmp_path)


def test_the_card_credits_the_public_sources_that_it_holds(tmp_path):
    judging = items("judging/response_judging", source="rewardbench:chat", license="ODC-BY-1.0")
    write_dataset([judging, items("rules/sharc", source="sharc", license="CC-BY-SA-3.0")], tmp_path, seed=0)
    text = card(tmp_path)
    assert header(tmp_path)["license"] == ["cc-by-sa-3.0", "odc-by"]
    assert "| rewardbench | ODC-BY-1.0 | 2 |" in text
    for said in ("Saeidi", "non-commercial parts, AlpacaEval", "rows under CC-BY-SA-3.0", "unsafe prompts"):
        assert said in text
    assert "Gorilla" not in text


def test_a_specs_text_stays_text(tmp_path):
    odd = "<script>|[a](b)\n---\n# _x_"
    write_dataset([items(f"../{odd}", source=odd, license=odd)], tmp_path / "set", seed=0)
    assert not re.search(r"<script|\[a\]|^# _x|_x_ ", card(tmp_path / "set"), re.MULTILINE)
    assert [path.parent for path in tmp_path.rglob("*.parquet")] == [tmp_path / "set" / "data"]


def test_a_rebuild_removes_our_files_and_no_others(tmp_path):
    write_dataset([items("agents/tools", "rules/admission", "rules/rental")], tmp_path, seed=0)
    tools, admission, rental = sorted((tmp_path / "data").iterdir())
    theirs = {
        tmp_path / "notes.txt": b"mine",
        tmp_path / "data" / "copy.parquet": rental.read_bytes(),
        tmp_path / "data" / "test-701d16158af87368.parquet": b"mine",
        admission: b"edited",
    }
    for path, content in theirs.items():
        path.write_bytes(content)
    write_dataset([items("rules/rental", each=3)], tmp_path, seed=0)
    assert not tools.exists() and not rental.exists()
    assert {path: path.read_bytes() for path in theirs} == theirs


@pytest.mark.parametrize("edit", [lambda ours: "# Mine\n", lambda ours: "", lambda ours: ours + "A note.\n"])
def test_a_readme_that_is_not_ours_is_kept(tmp_path, edit):
    write_dataset([items("rules/rental")], tmp_path, seed=0)
    (tmp_path / "README.md").write_text(edit(card(tmp_path)))
    before = contents(tmp_path)
    with pytest.raises(JevcError, match=r"README\.md was not written by jevc"):
        write_dataset([items("rules/rental", each=3)], tmp_path, seed=0)
    assert contents(tmp_path) == before


def test_a_card_checked_out_with_windows_line_ends_is_still_ours(tmp_path):
    write_dataset([items("rules/rental")], tmp_path, seed=0)
    (tmp_path / "README.md").write_text(card(tmp_path), newline="\r\n")
    write_dataset([items("rules/rental", each=3)], tmp_path, seed=0)
    assert pq.read_table(tmp_path / "data").num_rows == 3


def test_a_changed_data_file_is_neither_overwritten_nor_listed(tmp_path):
    write_dataset([items("rules/rental")], tmp_path, seed=0)
    next((tmp_path / "data").iterdir()).write_bytes(b"edited")
    before = contents(tmp_path)
    with pytest.raises(JevcError, match="has changed since jevc wrote it"):
        write_dataset([items("rules/rental")], tmp_path, seed=0)
    assert contents(tmp_path) == before


@pytest.mark.parametrize("fault", [JevcError("no source"), KeyboardInterrupt()])
def test_a_failed_build_changes_nothing(tmp_path, fault):
    def tables():
        yield items("agents/tools", "rules/rental", each=3)
        raise fault

    write_dataset([items("rules/rental")], tmp_path / "old", seed=0)
    before = contents(tmp_path)
    for folder in (tmp_path / "old", tmp_path / "new" / "deep"):
        with pytest.raises(type(fault)):
            write_dataset(tables(), folder, seed=0)
    assert contents(tmp_path) == before


def test_a_disk_that_fills_at_the_last_step_changes_nothing(tmp_path, monkeypatch):
    def full(*_, **__):
        raise OSError(errno.ENOSPC, "full")

    write_dataset([items("rules/rental")], tmp_path, seed=0)
    before = contents(tmp_path)
    monkeypatch.setattr(Path, "write_text", full)
    with pytest.raises(JevcError, match="No space left"):
        write_dataset([items("agents/tools", "rules/rental")], tmp_path, seed=0)
    assert contents(tmp_path) == before


def test_what_cannot_be_a_dataset_is_refused(tmp_path):
    (tmp_path / "data").write_text("mine")
    for folder in (tmp_path, tmp_path / "data"):
        with pytest.raises(JevcError, match="is not a folder"):
            write_dataset([items("rules/rental")], folder, seed=0)
    with pytest.raises(JevcError, match="no items"):
        write_dataset([], tmp_path / "empty", seed=0)
    assert contents(tmp_path) == {Path("data"): b"mine"}


KILLED = """
import os, pathlib, sys
from jevc.formats.hub.dataset import write_dataset
write_dataset(iter(lambda: os._exit(9), None), pathlib.Path(sys.argv[1]), seed=0)
"""


@pytest.mark.slow
def test_a_build_clears_what_a_killed_one_left(tmp_path):
    subprocess.run([sys.executable, "-c", KILLED, tmp_path], check=False)
    assert list(tmp_path.rglob(".*"))
    write_dataset([items("rules/rental")], tmp_path, seed=0)
    assert not list(tmp_path.rglob(".*"))
