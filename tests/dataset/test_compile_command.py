import json
import subprocess
import sys
from collections import Counter

import pyarrow.parquet as pq
import pytest

from jevc import assets, load_items
from jevc.dataset.pipeline import Run
from jevc.formats.items.schema import SCHEMA
from tests.compiling import bundled_text

LIMIT = """\
param limit: int 10..20
fact amount: decimal 0.00..50.00
noul over "Is it over?"
    yes if amount > limit
    no otherwise
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "limit.jev").write_text(LIMIT)
    return tmp_path


def test_rental_gives_400_rows_with_80_of_each_answer_and_a_summary(jevc):
    run = jevc("compile", assets.SPECS / "rental.jev")
    assert (run.status, run.err) == (0, "")
    assert Counter(item.gold("decision") for item in load_items("out/rental.parquet")) == dict.fromkeys(
        ("decline", "both", "surcharge", "deposit", "approve"), 80
    )
    for words in (
        "items",
        "answers",
        "distinct cases",
        "boundaries reached",
        "misreadings exposed",
        "solver confirmed",
    ):
        assert f"  {words}  " in run.out
    assert run.out.endswith("wrote 400 rows to out/rental.parquet\n")


def test_parquet_has_the_declared_schema_and_json_lines_hold_the_same_rows(jevc, folder):
    for name in ("a.parquet", "a.jsonl"):
        jevc("compile", "limit.jev", "--items", 10, "-o", name)
    assert pq.read_schema("a.parquet") == SCHEMA
    assert load_items("a.parquet") == load_items("a.jsonl")
    row = json.loads((folder / "a.jsonl").read_text().splitlines()[0])
    assert list(row) == SCHEMA.names
    assert (row["id"], row["skill"], row["source"], row["license"]) == (
        "limit-0000",
        "custom/limit",
        "limit",
        "CC0-1.0",
    )
    assert (row["split"], row["pick"], row["variant"]) == ("generated", False, None)
    assert list(row["targets"]["over"]) == ["false", "true"]
    assert list(row["questions"]["over"]) == ["type", "instructions"]


def test_several_specs_get_a_file_each_or_share_the_one_named(jevc, folder):
    (folder / "another.jev").write_text(
        "skill custom/limit\n" + LIMIT.replace("param limit", "param cap").replace("> limit", "> cap")
    )
    assert jevc("compile", "limit.jev", "another.jev", "--items", 4, "--set", "limit=15").status == 0
    assert {item.meta.params["limit"] for item in load_items("out/limit.parquet")} == {15}
    assert len(load_items("out/another.parquet")) == 4
    jevc("compile", ".", "--items", 2, "-o", "both.jsonl")
    assert [item.id for item in load_items("both.jsonl")] == [
        "another-0000",
        "another-0001",
        "limit-0000",
        "limit-0001",
    ]


def test_specs_whose_ids_would_clash_are_refused(jevc, folder):
    (folder / "copy.jev").write_text('source "limit"\n' + LIMIT)
    run = jevc("compile", "limit.jev", "copy.jev", "--items", 2, "-o", "both.jsonl")
    assert run.status == 1
    assert "would both have ids that start with limit" in run.err


@pytest.mark.parametrize("failure", [KeyboardInterrupt, OSError(28, "No space left on device")])
def test_a_failure_in_mid_run_leaves_the_old_file_whole(jevc, folder, monkeypatch, failure):
    jevc("compile", "limit.jev", "--items", 4)
    old, tables = (folder / "out/limit.parquet").read_bytes(), Run.tables

    def failing(run, advance):
        yield from tables(run, advance)
        raise failure

    monkeypatch.setattr(Run, "tables", failing)
    assert jevc("compile", "limit.jev", "--items", 6).status != 0
    assert [path.read_bytes() for path in (folder / "out").iterdir()] == [old]


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        (["--set", "limt=12"], 1, "did you mean `limit`?"),
        (["--set", "limit=25"], 1, "its range is 10..20"),
        (["--set", "limit=$15"], 1, "write 15"),
        (["--set", "amount=1"], 1, "it is a fact"),
        (["--set", "limit"], 2, "NAME=VALUE"),
        (["--items", "0"], 2, "--items"),
        (["-o", "items.csv"], 2, ".parquet"),
        (["-o", "limit.jev/a.parquet"], 1, "cannot write"),
        (["--workers", "2", "--scheduler", "tcp://127.0.0.1:1"], 2, "not both"),
        (["limt.jev"], 1, "did you mean `limit.jev`?"),
    ],
)
def test_bad_arguments_name_their_cause(jevc, folder, arguments, status, words):
    run = jevc("compile", "limit.jev", *arguments)
    assert (run.status, run.out) == (status, "")
    assert words in run.err
    assert not (folder / "out").exists()


def test_a_directory_skips_public_sources_and_the_card_says_so(jevc, folder):
    (folder / "chess.jev").write_text(bundled_text("public/chessbench"))
    run = jevc("compile", ".", "--items", 2, "-o", "dataset")
    assert "give --public" in run.err
    assert "games_spatial/chess" in (folder / "dataset/README.md").read_text()
    run = jevc("compile", ".", "--items", 2, "-o", "dataset", "--public", "--source-dir", "copies")
    assert run.status == 1
    assert "chessbench" in run.err
    assert len(load_items("dataset")) == 2


def test_help_loads_nothing_heavy():
    heavy = ("z3", "numpy", "pyarrow", "pydantic", "jinja2", "lark")
    script = f"import sys, atexit; atexit.register(lambda: print([m for m in {heavy} if m in sys.modules]))"
    command = [sys.executable, "-c", f"{script}; from jevc.cli.app import main; main()", "--help"]
    shown = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert shown.endswith("[]\n")
    assert all(
        f" {name} " in shown for name in ("new", "check", "compile", "eval", "score", "export", "arena")
    )
