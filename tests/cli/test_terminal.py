import sys
import time
from pathlib import Path

import pytest

from jevc import compile, stages
from jevc.cli import terminal
from jevc.cli.app import COMMANDS
from jevc.cli.terminal import aligned, progress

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
