import re
from collections import defaultdict
from functools import cache

import pytest

from jevc.syntax.diagnostics import SpecError
from tests.compiling import compiled
from tests.documents.specs import policy

SPEC = """
    state prose
    items 80
    missing 12
    fact guest.age: int 1..40
        tells "I am {} [year|years] old.", "My age is {}"
    fact cabin: one of "y" as "economy", "j" as "business"
        says "the cabin is {}"
    fact pet: bool default false
        tells "I bring a pet." else "I bring no pet."
    fact pet_weight: decimal 1.0..9.0 when pet
        unit "{} kg"
    fact bags: list 0..2
        tells "I have {} [bag|bags]."
        weight: int 10..30 unit "{} kg"
            tells "It weighs {}."
    noul fee "Is there a fee?"
        yes if pet or (guest.age > 20 and cabin = "y") or any(b.weight > 23 for b in bags)
        no otherwise
"""
READINGS = {
    r"I am (\d+) years? old\.|My age is (\d+)\.": lambda a, b: {"guest": {"age": int(a or b)}},
    r"The cabin is (economy|business)\.": lambda words: {"cabin": {"economy": "y", "business": "j"}[words]},
    r"I bring (a|no) pet\.": lambda word: {"pet": word == "a"},
    r"The pet weight is (\d\.\d) kg\.": lambda weight: {"pet_weight": weight},
}


@cache
def rows():
    return compiled(SPEC).rows


def test_a_message_gives_the_record_and_nothing_else():
    for row in rows():
        rest, bags = re.fullmatch(r"(?s)(.*?)(?:\n\n)?(I have .*)", row.state).groups()
        count, *lines = bags.split("\n")
        assert count == f"I have {len(lines)} bag{'s' * (len(lines) != 1)}."
        weights = [
            re.fullmatch(rf"- Bag {n}: (?:It weighs (\d+) kg|No details)\.", x)[1]
            for n, x in enumerate(lines, 1)
        ]
        record = {"bags": [{"weight": int(weight)} if weight else {} for weight in weights]}
        for pattern, read in READINGS.items():
            if found := re.search(pattern, rest):
                record, rest = record | read(*found.groups()), rest.replace(found[0], "", 1)
        assert (record, rest.strip()) == (row.notes["record"], "")


def test_order_and_sentences_vary_between_blocks_and_never_with_the_answer():
    shapes = defaultdict(set)
    for row in (row for row in rows() if row.variant is None):
        shapes[row.notes["block"]].add(tuple(re.findall("I am|My age|The cabin", row.state)))
    assert {len(each) for each in shapes.values()} == {1}
    assert len(set().union(*shapes.values())) == 4


def test_a_missing_row_is_its_complete_row_less_a_sentence():
    by_id = {row.id: row.state for row in rows()}
    pairs = [
        (by_id[name.replace("-missing", "-complete")], state)
        for name, state in by_id.items()
        if name.endswith("-missing")
    ]
    assert len(pairs) == 12
    for complete, missing in pairs:
        whole, less = (
            [s for s in re.split(r"(?<=[.:])\s+", text) if s != "No details."] for text in (complete, missing)
        )
        assert [sentence for sentence in whole if sentence in less] == less != whole


def test_a_default_is_stated_as_its_sentence():
    assert all('take it to say: "I bring no pet."' in row.instructions for row in rows())
    assert {"pet" in row.notes["record"] for row in rows()} == {True, False}


@pytest.mark.parametrize(
    "facts",
    [
        'fact a: int 0..9 tells "It is {}."\nfact b: int 50..90 tells "it is {}"',
        'fact a: int 0..9 tells "I have {} [cat|cats]."\nfact b: bool tells "I have 1 cat." else "No."',
        'fact a: one of "new", "old" tells "It is {}."\nfact b: bool tells "It is new!" else "No."',
        'fact a: bool tells "Yes.", "Maybe." else "No.", "Maybe."',
        'fact a: bool tells "Broken. Wet." else "Broken."\nfact b: bool tells "Wet." else "Dry."',
        'fact a: list 1..2\n  x, y: int 0..9 tells "It is {} long."',
    ],
)
def test_a_sentence_with_two_readings_is_an_error(facts):
    with pytest.raises(SpecError, match="could tell"):
        policy(f'state prose\n{facts}\nfact c: bool\nnoul q "?"\n  yes if c\n  no otherwise')


def test_names_that_are_no_nouns_are_worded():
    rows = compiled("""
        state prose
        items 4
        fact today, born: date 2026-01-01..2026-12-31
        fact checks: list 1..1 of bool
        noul ok "Is it fine?"
            yes if today > born and all(c for c in checks)
            no otherwise
    """).rows
    for row in rows:
        assert "The current date is 2026" in row.state and "The date of birth is 2026" in row.state
        assert re.search("- Check 1: The check is (true|false).$", row.state)
