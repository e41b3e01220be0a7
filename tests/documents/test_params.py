import re
from fractions import Fraction

import pytest

from jevc.ir.documents.numerals import as_ordinal, in_words, numerals
from tests.documents.specs import messages, resolved


def spec(type_, quote, names="p"):
    asked = " ".join(f"{{{{ {name} }}}}" for name in names.split(", "))
    question = f'noul q "{asked}"\n  unstated\n  yes if b\n  no otherwise'
    return f'param {names}: {type_} per "{quote}"\nfact b: bool\n{question}'


def filled(document, values):
    text = document.text
    for blank in reversed(document.blanks):
        domain = blank.param.domain
        words = blank.write(domain.value(domain.index_of(values[blank.param.name])))
        text = text[: blank.span.start] + words + text[blank.span.end :]
    return text


@pytest.mark.parametrize(
    ("type_", "quote", "value", "expected"),
    [
        ("int 0..99999", "over {$1,000}.", "12500", "over $12,500."),
        ("int 0..99999", "over ${500}.", "12500", "over $12,500."),
        ("int 0..99999", "over {1000}.", "12500", "over 12500."),
        ("decimal 0.0..9.9", "a fee of ${2}.", "2.5", "a fee of $2.50."),
        ("decimal 0.00..9.99", "{2.50} euros", "1", "1.00 euros"),
        ("decimal 0.00..9999.99", "{1.000,50} €", "2500.25", "2.500,25 €"),
        ("int 1..999", "{Thirty} days", "245", "Two hundred forty-five days"),
        ("int 1..99", "{thirty} ({30}) days", "1", "one (1) day"),
        ("int 1..99", "within **{30}** business days", "1", "within **1** business day"),
        ("int 1..99", "within {one} week", "2", "within two weeks"),
        ("int 1..99", "A {30}-day trial", "18", "An 18-day trial"),
        ("int 1..99", "an {$80} fee", "1", "a $1 fee"),
        ("int 1..9", "{2} free [bag|bags] [is|are] fine", "1", "1 free bag is fine"),
        ("int 1..31", "by the {15th}.", "22", "by the 22nd."),
        ("int 1..31", "the {third} night", "12", "the twelfth night"),
        ("int -20..5", "below {-5} C", "2", "below 2 C"),
        ("pick 0.15, 0.075", "{15%} off", "0.075", "7.5% off"),
        ("pick 15, 20", "{15} percent off", "20", "20 percent off"),
        ("date 2026-01-01..2026-12-31", "from {March 1st, 2026}", "2026-11-23", "from November 23rd, 2026"),
        ("date 2026-01-01..2026-12-31", "from {1 Mar 2026}", "2026-11-23", "from 23 Nov 2026"),
        ("time 00:00..23:59", "by {2 pm}", "00:30", "by 12:30 am"),
        ("time 00:00..23:59", "by {14:00}", "09:05", "by 09:05"),
        (
            "datetime 2024-05-01T00:00..2024-06-01T00:00",
            "{2024-05-15 15:00:00}",
            "2024-05-02T09:30",
            "2024-05-02 09:30:00",
        ),
        ('one of "gold", "silver"', "{Gold} members", "silver", "Silver members"),
    ],
)
def test_a_value_is_written_as_the_document_writes_it(type_, quote, value, expected):
    text = re.sub(r"\[\w+\|(\w+)\]", r"\1", re.sub("[{}]", "", quote))
    found = resolved(text, spec(type_, quote))
    document, (param,) = found.policy.document, found.policy.params
    assert found.diagnostics == ()
    assert filled(document, {"p": value}) == expected
    assert filled(document, {"p": param.domain.value(document.written["p"])}) == text


def test_the_names_of_one_pick_take_the_braces_in_order():
    document = resolved("from 10 to 20", spec("pick 10, 20, 30", "from {10} to {20}", "a, c")).policy.document
    assert filled(document, {"a": 30, "c": 10}) == "from 30 to 10"


@pytest.mark.parametrize(
    ("rest", "warns"),
    [
        ("You have thirty days.", True),
        ("That is 30.", True),
        ("You have 130 days, or 30.5.", False),
        ("\n30. Since 2026-01-30, at 10:30.", False),
    ],
)
def test_a_value_that_is_left_standing_gets_a_warning(rest, warns):
    found = messages(f"Return it within 30 days. {rest}", spec("pick 14, 30", "within {30} days"))
    assert found == ["the document's value of `p` also stands outside its quotes"] * warns


def test_numbers_in_words_read_back():
    for number in [*range(130), 999, 1_000, 1_001, 21_340, 5_000_017, 2_300_400_500]:
        for words in (in_words(number), as_ordinal(in_words(number))):
            assert [numeral.value for numeral in numerals(words)] == [Fraction(number)], words
