"""No command writes over one of its own inputs."""

from pathlib import Path

import pytest

from jevc import assets
from jevc.cli.app import main

SPEC = 'items 4\nfact n: int 0..999\nnoul q "Large?"\n    yes if n > 500\n    no otherwise\n'
MODEL = "--model python:json:loads"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("inputs")
    spec = folder / "s.jev"
    spec.write_text(SPEC)
    for output in ("test.parquet", "test.jsonl", "out/s.parquet", "set"):
        with pytest.raises(SystemExit):
            main(["compile", str(spec), "-o", str(folder / output)])
    (folder / "new.jev").write_text(SPEC.replace("500", "600"))
    (folder / "records.jsonl").write_text('{"n": 5}\n')
    (folder / "answers.html").write_text('{"id": "s-0000", "answers": {}}\n')
    (folder / "arena.toml").write_text("# a plan\n")
    (folder / "link.parquet").symlink_to("test.parquet")
    (folder / "hard.parquet").hardlink_to(folder / "test.parquet")
    (folder / "spec.jsonl").symlink_to("s.jev")
    (folder / "items.html").symlink_to("test.jsonl")
    (folder / "alias").symlink_to("set")
    (folder / "part.parquet").symlink_to(next(folder.glob("set/data/*.parquet")))
    return folder


@pytest.mark.parametrize(
    "command",
    [
        "compile s.jev --exclude test.parquet -o test.parquet",
        "compile s.jev --exclude test.parquet -o out/../test.parquet",
        "compile s.jev --exclude test.parquet -o link.parquet",
        "compile s.jev --exclude link.parquet -o test.parquet",
        "compile s.jev --exclude test.parquet -o hard.parquet",
        "compile s.jev --exclude out/s.parquet",
        "compile s.jev --exclude out",
        "compile s.jev --exclude set -o alias",
        "compile s.jev --exclude set -o part.parquet",
        "compile s.jev --exclude part.parquet -o set",
        "compile s.jev --records records.jsonl -o records.jsonl",
        "compile s.jev --records out/s.parquet",
        "compile s.jev -o spec.jsonl",
        "diff s.jev new.jev -o spec.jsonl",
        "export test.jsonl --to chat -o test.jsonl",
        f"eval test.jsonl {MODEL} -o test.jsonl",
        f"eval set {MODEL} -o set/README.md",
        f"eval test.jsonl {MODEL} -o fresh.html --report fresh.html",
        "score test.jsonl answers.html --report answers.html",
        "score test.jsonl --baseline oracle --report items.html",
        "arena run arena.toml -o arena.toml",
        "arena rank answers.html --report answers.html",
    ],
)
def test_an_output_that_is_an_input_is_refused(jevc, folder, monkeypatch, command):
    def contents():
        return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}

    monkeypatch.chdir(folder)
    before, run = contents(), jevc(*command.split())
    assert (run.status, contents()) == (1, before)
    assert "which is an input" in run.err


def test_the_local_copy_of_a_public_source_is_an_input(jevc, tmp_path):
    spec = next(path for path in assets.SPECS.rglob("*.jev") if 'dataset "wice"' in path.read_text("utf-8"))
    copy = tmp_path / "wice" / "test.jsonl"
    copy.parent.mkdir()
    copy.write_text("{}\n")
    assert "which is an input" in jevc("compile", spec, "--source-dir", tmp_path, "-o", copy).err


def test_an_output_may_lie_beside_its_inputs_and_replace_an_earlier_one(jevc, tmp_path):
    (tmp_path / "s.jev").write_text(SPEC)
    (tmp_path / "records.csv").write_text("n\n5\n")
    for _ in range(2):
        assert jevc("compile", tmp_path, "--records", tmp_path / "records.csv", "-o", tmp_path).status == 0
