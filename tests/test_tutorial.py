"""Follows docs/tutorial.md: saves its files, makes its edits, and compares what its commands print."""

import re
import shlex
import shutil
import sys
from pathlib import Path

PAGE = (Path(__file__).parents[1] / "docs" / "tutorial.md").read_text(encoding="utf-8")
BLOCK = re.compile(r"([^\n]*)\n\n```(\w+)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def pattern(quoted):
    """In a quoted output, `...` stands for some of a line, and alone on its line for any lines."""
    lines = (
        r"(.*\n)*" if line == "..." else ".*".join(map(re.escape, line.split("..."))) + "\n"
        for line in quoted.splitlines()
    )
    return "".join(lines)


def edit(file, diff):
    before, after = ("".join(line[1:] for line in diff.splitlines(True) if line[0] == sign) for sign in "-+")
    text = file.read_text(encoding="utf-8")
    assert text.count(before) == 1
    file.write_text(text.replace(before, after), encoding="utf-8")


def test_the_tutorial(jevc, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    statuses = []
    for lead, language, text in BLOCK.findall(PAGE):
        if language != "console":
            file = Path(re.search(r"`(\S+)`:$", lead)[1])
            edit(file, text) if language == "diff" else file.write_text(text, encoding="utf-8")
            continue
        line, _, quoted = text.partition("\n")
        _, program, *arguments = shlex.split(line)
        if program == "cp":
            shutil.copy(*arguments)
            continue
        run = jevc(*arguments)
        sys.modules.pop("desk", None)  # a reader's next command is a new process
        printed = run.err + run.out if run.status else run.out
        assert re.fullmatch(pattern(quoted), printed), f"{line}\n{printed}"
        statuses.append((arguments[0], run.status))
    assert len(statuses) == PAGE.count("\n$ jevc ")
    assert [command for command, status in statuses if status] == ["check", "diff"]
    assert "days &gt; 30" in (tmp_path / "report.html").read_text(encoding="utf-8")
