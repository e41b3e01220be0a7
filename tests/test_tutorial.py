"""Follows docs/tutorial.md: saves its files, makes its edits, and compares what its commands print."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from tests.eval.models.servers import completion, servers  # noqa: F401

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


@pytest.mark.slow
def test_the_tutorial(jevc, tmp_path, monkeypatch, servers):  # noqa: F811
    reply = completion()
    reply["choices"][0]["message"]["tool_calls"] = [{"function": {"name": "refund", "arguments": "{}"}}]
    server = servers.scripted([reply])
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    statuses = []
    for lead, language, text in BLOCK.findall(PAGE):
        if language != "console":
            file = Path(re.search(r"`(\S+)`:$", lead)[1])
            edit(file, text) if language == "diff" else file.write_text(text, encoding="utf-8")
            continue
        line, _, quoted = text.partition("\n")
        _, program, *arguments = shlex.split(line.replace("http://localhost:8080", server.url))
        if program != "jevc":
            subprocess.run(text.replace("$ ", ""), shell=True, check=True)
            continue
        run = jevc(*arguments)
        sys.modules.pop("desk", None)  # a reader's next command is a new process
        printed = run.err + run.out if run.status else run.out
        assert re.fullmatch(pattern(quoted), printed), f"{line}\n{printed}"
        statuses.append((arguments[0], run.status))
    assert len(statuses) == PAGE.count("\n$ jevc ")
    assert [command for command, status in statuses if status] == ["check", "check", "eval", "diff"]
    assert len((tmp_path / "returns.md").read_text(encoding="utf-8").split()) >= 400
    report = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert re.search("<mark[^>]*>We decline any\\s+request that comes later", report)
    assert "## Faulty items" in server.bodies[0]["messages"][0]["content"]
