import pytest

from jevc.cli.app import COMMANDS
from jevc.cli.terminal import aligned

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
