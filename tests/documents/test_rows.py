"""A row of a table may quote its own passage."""

from jevc.dataset.render.note import note_of
from jevc.semantics.mutants import mutants
from jevc.syntax.formatter import formatted
from jevc.syntax.parse import parse
from jevc.syntax.source import Source
from tests.documents.specs import messages, resolved

DOCUMENT = """Our rates:

| Weight | Low season | High season |
|---|---|---|
| up to 10 kg | $20 | $28 |
| heavier | $26 | $35 |
"""
SPEC = """\
fact weight: int 1..40
fact high: bool

let rate = table by weight, high
    per "Our rates"
    |           | false | true |
    | <= 10     | 20    | 28   | per "up to 10 kg | $20 | $28"
    | otherwise | 26    | 35   | per "heavier", "$26 | $35"

number fee "What is the fee?"
    rate otherwise
"""


def test_a_row_is_checked_against_its_own_passage():
    assert messages(DOCUMENT, SPEC) == []
    assert messages(DOCUMENT, SPEC.replace("| 28  ", "| 35  ")) == [
        "the quoted passage does not hold this number"
    ]
    assert messages(DOCUMENT.replace("$28", "$29"), SPEC) == ["this quote is not in the document"]


def test_a_finding_about_a_row_quotes_that_row():
    policy = resolved(DOCUMENT, SPEC).policy
    note = note_of(policy, mutants(policy))
    assert {(misreading.kind, *note.quotes(misreading)) for misreading in note.misreadings} == {
        ("neighbouring_row", "up to 10 kg | $20 | $28"),
        ("end_excluded", "up to 10 kg | $20 | $28"),
        ("neighbouring_row", "heavier", "$26 | $35"),
        ("neighbouring_column", "Our rates"),
    }


def test_fmt_keeps_a_quote_on_its_row():
    typed = SPEC.replace("28   | per", "28 per").replace('"heavier", ', '"heavier",\n        ')
    assert formatted(parse(Source("rates.jev", typed))) == SPEC
