import pkgutil
import sys
import time
from itertools import groupby
from pathlib import Path

import pytest
from rich.progress import Progress

from jevc import compile, stages
from jevc.cli import terminal
from jevc.cli.app import COMMANDS, main
from jevc.cli.terminal import aligned, progress
from jevc.formats.items.write import write_items

NAMES = [name for names in COMMANDS.values() for name in names]


@pytest.mark.parametrize("command", ["", *NAMES, "arena run", "arena rank", "arena verify"])
def test_help_shows_no_type_after_a_flag(jevc, command):
    shown = jevc(*command.split(), "--help").out
    assert "--help" in shown
    assert "bool" not in shown.lower()


def test_a_table_keeps_text_whole_and_as_it_is(monkeypatch):
    monkeypatch.setenv("COLUMNS", "20")
    monkeypatch.setenv("FORCE_COLOR", "1")
    long = "word " * 3000 + "end"
    lines = aligned([["[/bold] :smile:", "1"], ["日本\n\x1b[2J", "200"]], right=[1])
    assert lines == ["[/bold] :smile:    1", "日本 \\x1b[2J     200"]
    assert aligned([["a", long], ["", ""]]) == [f"a  {long}", ""]


def on_a_terminal(monkeypatch, *, running_for):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("COLUMNS", "100")
    monkeypatch.setattr(terminal, "_STARTED", time.monotonic() - running_for)


def test_long_work_shows_its_stage_and_keeps_it_out_of_the_results(monkeypatch, capsys):
    on_a_terminal(monkeypatch, running_for=3)
    with progress("checking [a].jev", 2_000) as advance:
        stages.begin("the proofs")
        advance(1_500)
        while "checking" not in capsys.readouterr().err:
            time.sleep(0.01)
        print("a result")
    out, err = capsys.readouterr()
    assert out == "a result\n"
    assert "checking [a].jev: the proofs" in err
    assert "1,500 of 2,000" in err


def test_short_work_shows_no_progress(monkeypatch, capsys):
    on_a_terminal(monkeypatch, running_for=-60)
    with progress("checking"):
        stages.begin("the proofs")
    assert capsys.readouterr().err == ""


def test_a_compile_names_its_stages():
    begun = []
    with stages.reported_to(begun.append):
        compile(Path(__file__).parents[2] / "specs" / "admission.jev", items=10)
    assert begun[:4] == ["the proofs", "the search", "the missing pairs", "the choice of items"]
    assert begun[4:] == ["the rows of rules/admission", "the rows of rules/missing_facts"]


@pytest.mark.parametrize(
    ("command", "last"),
    [
        ("decide a.jev records.csv", ["the records"]),
        ("score items.jsonl answers.jsonl", ["the count of tries", "the answers", "the misreadings"]),
        ("score items.jsonl --baseline oracle", ["the answers", "the misreadings"]),
        ("verify items.jsonl", ["the rows"]),
        ("diff a.jev a.jev", ["the search", "the proofs"]),
        (
            "compile a.jev --items 2 --exclude items.jsonl",
            [
                "the excluded items",
                "the excluded cases",
                "the search",
                "the choice of items",
                "the rows of custom/a",
            ],
        ),
        (
            "eval items.jsonl --model python:sure.py:decide",
            ["the items", "the saved answers", "the answers", "the misreadings"],
        ),
        ("export items.jsonl --to chat -o chat.jsonl", ["the rows"]),
    ],
)
def test_work_on_files_names_its_stages_under_a_bar(stages_shown, command, last):
    assert stages_shown(command)[-len(last) :] == last


@pytest.mark.parametrize(
    ("command", "work"),
    [
        ("fmt a.jev", "syntax.formatter.format_file"),
        ("eval items.jsonl --model python:sure.py:decide", "eval.models.kinds.open_model"),
        ("score items.jsonl --baseline oracle --report r.html", "eval.scoring.report.write_report"),
        ("arena verify arena.json", "eval.arena.verify.verify"),
        ("arena rank arena.json", "eval.arena.leaderboard.boards"),
        ("arena rank arena.json --json", "eval.arena.rankings.replay"),
        ("arena rank arena.json --report r.html", "eval.arena.report.write_report"),
    ],
)
def test_work_of_one_stage_runs_under_a_bar(stages_shown, monkeypatch, command, work):
    stages_shown(command)  # so that no module is first imported with the patch in place
    function = pkgutil.resolve_name(f"jevc.{work}")

    def named(*arguments, **options):
        stages.begin(work)
        return function(*arguments, **options)

    monkeypatch.setattr(f"jevc.{work}", named)
    assert work in stages_shown(command)


@pytest.fixture
def stages_shown(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.jev").write_text(
        'fact age: int 0..90\nnoul adult "Adult?"\n    yes if age >= 18\n    no otherwise\n'
    )
    Path("records.csv").write_text("age\n20\n")
    Path("sure.py").write_text("def decide(state, questions):\n    return {'adult': {'noul': 1}}\n")
    write_items([compile("a.jev", items=2)], Path("items.jsonl"))
    Path("answers.jsonl").write_text('{"id": "a-0000", "answers": {"adult": {"noul": 1}}}\n')
    Path("arena.json").write_bytes((Path(__file__).parents[1] / "released" / "arena.json").read_bytes())
    on_a_terminal(monkeypatch, running_for=-60)
    shown = []
    monkeypatch.setattr(Progress, "update", lambda *_, description="", **fields: shown.append(description))

    def run(command):
        with pytest.raises(SystemExit, match="0"):
            main(command.split())
        return [stage for stage, _ in groupby(text.partition(": ")[2] for text in shown if text)]

    yield run
    sys.modules.pop("sure", None)
