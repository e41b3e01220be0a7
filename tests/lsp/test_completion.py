import pytest

from jevc.lsp.completion import completions
from tests.lsp.editing import BAGS, at, opened

TIERS = ['"gold"', '"plain"']


def offered(text):
    spec, offset = opened(text)
    span, offers = completions(spec, offset)
    return spec.source.text[span.start : span.end], [offer.text for offer in offers]


@pytest.mark.parametrize(
    ("typed", "replaced", "first"),
    [
        ("let x = guest.tier = ‸", "", TIERS),
        ('let x = guest.tier != "g‸', '"g', TIERS),
        ('let x = guest.tier = "‸" and', '""', TIERS),
        ('let x = guest.tier not in ("gold", ‸', "", TIERS),
        ('let x = any(b.kind = "‸', '"', ['"case"', '"sack"']),
        ('let x = band = "‸', '"', ['"young"', '"old"']),
        ('expect desk = "‸', '"', ['"fee"', '"board"']),
        ('let x = weekday(d) in ("‸', '"', ['"Monday"', '"Tuesday"']),
        ("let x = table by guest.tier\n    | ‸", "", TIERS),
        ('fact x: one of "a", "b" as "bee" default ‸', "", ['"a"', '"b"']),
        ("let x = sum(p.‸ for p in pets)", "p.", ["p", "p.weight", "limit"]),
        ("let x = sum(p.w‸", "p.w", ["p", "p.weight", "p.kind"]),
        ("let f(größe) = 1 + gr‸", "gr", ["größe", "limit", "guest.age"]),
        ("let x = 3 in 1..li‸", "li", ["limit"]),
        ('noul q "😀 {{ guest.‸', "guest.", ["limit", "guest.age", "guest.tier", "bags", "pets"]),
        ("fact x: ‸", "", ["bool"]),
        ("fa‸", "fa", ["fact", "param"]),
    ],
)
def test_a_line_that_does_not_parse_is_completed(typed, replaced, first):
    for text in (f"{BAGS}\n{typed}", f"{typed}\n{BAGS}"):
        word, offers = offered(text)
        assert (word, offers[: len(first)]) == (replaced, first)


@pytest.mark.parametrize(
    "typed",
    [
        "let x = 1 # li‸",
        'let x = 1 says "li‸"',
        'noul q "{{ limit }} li‸"',
        "fact li‸",
        'let x = 1 says "a"‸',
    ],
)
def test_nothing_is_offered_in_prose_or_for_a_new_name(typed):
    assert offered(BAGS + typed)[1] == []


def test_a_name_with_a_broken_declaration_is_offered():
    assert "size" in offered(f"fact size: int 1..\n{BAGS}let x = ‸")[1]


def test_only_an_expectation_is_offered_a_question():
    assert "desk" in offered(BAGS + "expect ‸")[1]
    assert "desk" not in offered(at(BAGS, "if f‸ee > 3"))[1]
