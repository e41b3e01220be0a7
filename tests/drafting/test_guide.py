"""The guide cannot drift from the language."""

import json
import re

import pytest

from jevc import assets
from jevc.dataset.check import examine
from jevc.ir.operators import OPERATORS
from jevc.syntax.formatter import formatted
from jevc.syntax.parse import parse
from jevc.syntax.source import Source

GUIDE = assets.GUIDE.read_text(encoding="utf-8")
EXAMPLES = {
    name: (document, spec)
    for name, document, spec in re.findall(
        r"(?s)`(\w+)\.md`:\n\n```markdown\n(.*?)```\n\n```jev\n(.*?)```", GUIDE
    )
}


def between(start, end):
    return GUIDE[GUIDE.index(start) :].partition(end)[0]


def assert_sound(spec, document=None):
    assert examine(Source("guide.jev", f"items 4\n{spec}", document)).diagnostics == ()


def test_the_command_prints_it(jevc):
    assert jevc("guide").out == GUIDE


@pytest.mark.parametrize("name", ["returns", "freight"])
def test_an_example_has_no_fault_and_is_laid_out(name):
    assert len(EXAMPLES) == GUIDE.count("```jev") == 2
    document, spec = EXAMPLES[name]
    assert_sound(spec, document)
    assert formatted(parse(Source(name, spec))) == spec


def test_an_example_gives_what_its_document_says(jevc, tmp_path):
    for suffix, text in zip(("md", "jev"), EXAMPLES["freight"], strict=True):
        (tmp_path / f"freight.{suffix}").write_text(text)
    parcels = [{"weight_kg": weight, "fragile": weight == 20} for weight in (20, 31, 30)]
    (tmp_path / "one.jsonl").write_text(
        json.dumps({"zone": "europe", "shipped": "2026-01-31", "parcels": parcels})
    )
    answers = json.loads(jevc("decide", tmp_path / "freight.jev", tmp_path / "one.jsonl", "--json").out)[
        "answers"
    ]
    assert answers == {"cost": 25 + 20 + 25 + 8 + 15, "insured": True, "due": "2026-02-28"}


def test_each_type_in_the_table_can_be_declared():
    cells = re.findall(r"(?m)^\| (`.*?) \|", between("## Facts", "There is no null"))
    types = [typed for cell in cells for typed in re.findall("`(.*?)`", cell) if typed != "list 0..5"]
    assert len(types) >= 9
    facts = "".join(f"fact f{number}: {typed}\n" for number, typed in enumerate(types))
    assert_sound(f'{facts}noul ok "Ok?"\n    yes if f0\n    no otherwise\n')


def test_the_functions_are_those_of_the_language():
    table = between("| functions", "## Lets")
    functions = {entry.name for entry in OPERATORS if entry.name.isidentifier()}
    assert set(re.findall(r"`(\w+)\(", table)) == functions | {"count"}


def test_the_parts_for_messages_and_params_work_as_shown():
    param, quote, state, amount, flag = re.findall("`(.*?)`", between("## Only if you are asked", "\0"))
    assert_sound(
        f'{state}\ndocument "d.md"\n{param}\n    {quote}\n'
        f"fact paid: int 1..90\n    {amount}\nfact broken: bool\n    {flag}\n"
        'noul ok "Ok?"\n    yes if broken or paid <= window per "Refund"\n    no otherwise\n',
        "Refund within 30 days.",
    )
