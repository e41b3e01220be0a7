"""The examples in the docs are sound specs, and their links lead somewhere."""

import re
from pathlib import Path
from textwrap import dedent

import pytest

from jevc import limits
from jevc.dataset.check import examine
from jevc.syntax.diagnostics import draw
from jevc.syntax.source import Source

ROOT = Path(__file__).parents[1]
PAGES = {
    page.relative_to(ROOT).as_posix(): page.read_text(encoding="utf-8")
    for page in [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
}
FENCED = re.compile(r"^ *```(\w*)\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)
SPECS = {
    f"{name}:{text.count(chr(10), 0, block.start()) + 1}": dedent(block[2])
    for name, text in PAGES.items()
    for block in FENCED.finditer(text)
    if block[1] == "jev"
}


@pytest.mark.slow
@pytest.mark.parametrize("place", SPECS)
def test_an_example_is_a_spec_without_errors(place):
    source = Source("example.jev", SPECS[place])
    found = examine(source)
    shown = [draw(source, diagnostic) for diagnostic in found.diagnostics]
    assert found.ok, "\n".join(shown)
    assert shown == [] or not place.startswith("docs/language.md")


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", FENCED.sub("", page.read_text(encoding="utf-8")))
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("name", PAGES)
def test_every_link_resolves(name):
    prose = re.sub(r"`[^`\n]*`", "", FENCED.sub("", PAGES[name]))
    broken = []
    for link in re.findall(r"\]\((?!\w+:)([^)\s]+)\)", prose):
        file, _, anchor = link.partition("#")
        target = (ROOT / name).parent / file if file else ROOT / name
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(link)
    assert broken == []


def test_the_page_of_limits_states_each_one():
    stated = dict(re.findall(r"(?m)^\| `([A-Z_]+)` \| ([\d,]+) \|", PAGES["docs/limits.md"]))
    assert stated == {name: f"{value:,}" for name, value in vars(limits).items() if name.isupper()}


def test_the_diagnostic_in_the_manual_is_a_real_one():
    (shown,) = [block[2] for block in FENCED.finditer(PAGES["docs/authoring.md"]) if "error:" in block[2]]
    assert shown in (ROOT / "tests/diagnostics/cases/gap.txt").read_text(encoding="utf-8")
