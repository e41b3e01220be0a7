"""The README and docs/items.md show what jevc really does."""

import re
from pathlib import Path

from tests.compiling import compiled

ROOT = Path(__file__).parents[1]


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```$", (ROOT / page).read_text(encoding="utf-8"))


def test_the_item_is_one_that_the_spec_gives():
    def shown(row):
        question = re.sub(r"\n+", "\n" + " " * 10, row.instructions)
        gold = "yes" if row.gold == "true" else "no"
        return f"state     {row.state}\nquestion  {question}\ngold      {gold}\n"

    rows = compiled(blocks("README.md", "jev")[0]).rows
    assert len(rows) == 400
    assert blocks("README.md", "text")[0] in map(shown, rows)


def test_ci_runs_the_test_command():
    (command,) = (block.strip() for block in blocks("README.md", "sh") if "pytest" in block)
    assert command in (ROOT / ".ci/run").read_text()


def test_the_summary_is_a_real_one(jevc, tmp_path, monkeypatch):
    (tmp_path / "specs").symlink_to(ROOT / "specs")
    monkeypatch.chdir(tmp_path)
    command, _, output = blocks("docs/items.md", "console")[0].partition("\n")
    assert jevc(*command.split()[2:]).out == output


def test_every_page_is_linked_from_the_readme():
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    assert [page.name for page in (ROOT / "docs").glob("*.md") if f"(docs/{page.name})" not in readme] == []
