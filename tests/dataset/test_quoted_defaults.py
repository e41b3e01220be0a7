"""A default that quotes the document is the document's to explain, and may be a placeholder."""

import json

import pytest

import jevc

SPEC = '''items 60
state {state}
document """A tenant under 21 with no guarantor is refused, and so is one whose guarantor is under 25."""
fact age: int 18..30
fact guarantor_age: int 0..60 default 0
    {quote}
noul refused "Is the tenant refused?"
    yes if age < 21 and guarantor_age = 0 per "under 21 with no guarantor"
    yes if guarantor_age != 0 and guarantor_age < 25 per "guarantor is under 25"
    no otherwise
'''
QUOTE = 'per "with no guarantor"'


@pytest.fixture
def rows(tmp_path):
    def compiled(quote, state="json", **options):
        (tmp_path / "spec.jev").write_text(SPEC.format(state=state, quote=quote))
        return jevc.compile(tmp_path / "spec.jev", **options).to_pylist()

    return compiled


def shown(rows):
    return {json.loads(row["state"]).get("guarantor_age") for row in rows}


def test_no_item_shows_or_explains_it(rows):
    quoted, plain = rows(QUOTE), rows("")
    assert (None in shown(quoted), 0 in shown(quoted), {None, 0} <= shown(plain)) == (True, False, True)
    assert not any("take it to be" in row["questions"] for row in quoted)
    assert all("take it to be 0" in row["questions"] for row in plain)
    assert [row["targets"] for row in quoted] == [row["targets"] for row in plain]


def test_the_generated_rule_still_does(rows):
    assert all("take it to be 0" in row["questions"] for row in rows(QUOTE, wording="generated"))


def test_a_message_leaves_it_out_too(rows):
    quoted = rows(QUOTE, "prose")
    assert not any(" 0" in row["state"] or "take it to say" in row["questions"] for row in quoted)
    assert any("guarantor" not in row["state"] for row in quoted)


def test_its_items_and_probes_verify(jevc, tmp_path):
    (tmp_path / "spec.jev").write_text(SPEC.format(state="json", quote=QUOTE))
    assert jevc("compile", tmp_path / "spec.jev", "--probes", "all", "-o", tmp_path / "a.jsonl").status == 0
    assert jevc("verify", tmp_path / "a.jsonl").status == 0
    assert 'guarantor_age\\": 0' not in (tmp_path / "a.jsonl").read_text()
