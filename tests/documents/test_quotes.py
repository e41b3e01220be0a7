import pytest

from jevc.ir.documents.coverage import uncited
from tests.documents.specs import messages, resolved

ABSENT, STRAY = "this quote is not in the document", "the quoted passage does not hold this number"


def arm(quote, condition="n > 0"):
    head = 'fact n: decimal 0.00..2000000.00\nnoul q "?"'
    return f'{head}\n  yes if {condition} per """{quote} """\n  no otherwise'


@pytest.mark.parametrize(
    ("document", "quote"),
    [
        ("Goods are\n   refunded  in full.", "Goods are refunded in full"),
        ("It’s a “final sale” – no returns.", 'It\'s a "final sale" - no returns'),
        ("**Faulty** goods are _always_ `refunded`.", "Faulty goods are always refunded"),
        ("Faulty goods are refunded.", "**Faulty** goods"),
        ("> Goods are\n> refunded.", "Goods are refunded"),
        ("See [the terms](https://example.com/terms) first.", "See the terms first"),
        ("A fee of \\$5 applies.", "fee of $ 5"),
        ("商品は返品できます。", "返品できます"),
    ],
)
def test_layout_and_typography_do_not_count(document, quote):
    assert messages(document, arm(quote)) == []


@pytest.mark.parametrize(
    ("document", "quote"),
    [
        ("within 130 days", "30 days"),
        ("within 1.30 days", "30 days"),
        ("up to 30,000 miles", "up to 30"),
        ("Tickets are nonrefundable", "refundable"),
        ("Goods are not refunded", "Goods are refunded"),
    ],
)
def test_a_quote_is_whole_words(document, quote):
    assert messages(document, arm(quote)) == [ABSENT]


@pytest.mark.parametrize(
    ("passage", "number", "is_held"),
    [
        ("within 30 days", "30", True),
        ("within 90 days", "30", False),
        ("within thirty-one days", "31", True),
        ("within thirty-one days", "30", False),
        ("two hundred and fifty miles", "250", True),
        ("over $1,000", "1000", True),
        ("over $1,500", "500", False),
        ("1,Peru,450,100,0", "450", True),
        ("4,Peru,200,200", "200", True),
        ("2,45,45", "45", True),
        ("$1.5 million", "1500000", True),
        ("15% of it", "0.15", True),
        ("15 percent off", "0.85", True),
        ("15% of it", "0.16", False),
        ("in 24 hrs", "24 * 60", True),
        ("the third night", "3", True),
        ("twice the price", "2", True),
        ("when it is late", "2", False),
        ("in July or August", "8", True),
        ("in July or August", "9", False),
        ("you may be late", "5", False),
        ("the heaviest pet", "1", True),
    ],
)
def test_a_number_must_be_in_its_passage(passage, number, is_held):
    assert messages(passage, arm(passage, f"n > {number}")) == [STRAY] * (not is_held)


def test_a_passage_does_not_hold_the_number_that_a_param_replaces():
    spec = 'param days: pick 14, 30 per "in {30} days"\n' + arm("in 30 days", "n <= 30 or n = days")
    assert messages("Return it in 30 days.", spec) == [STRAY]


RULES = "Members pay nothing. Heavy means over 20 kg. Others pay 5."
FACTS = "fact member: bool\nfact bags: list 0..3 of int 1..40\n"


@pytest.mark.parametrize(
    ("lets", "expected"),
    [
        ('let a = member per "Members pay"', []),
        ('let b = member per "Members pay"\nlet a = not b', []),
        ('let a = first per "Members pay"\n  true if member\n  false otherwise', []),
        ('let a = first\n  true if member\n    per "Members pay"\n  false otherwise', []),
        ('let a = table by member\n  | true | true |\n  | false | false |\n  per "Members pay"', []),
        ("let a = member", ["this arm cites nothing"]),
        ('let heavy(w) = w > 20 per "over 20 kg"\nlet a = any(heavy(w) for w in bags)', []),
        ('let heavy(w) = w > 25 per "over 20 kg"\nlet a = any(heavy(w) for w in bags)', [STRAY]),
        ('let heavy(w) = w > 20\nlet a = any(heavy(w) for w in bags) per "Others pay 5"', [STRAY]),
        (
            'let a = first\n  true if member per "Members"\n  true if count(bags) > 0\n  false otherwise',
            ["this arm cites nothing"],
        ),
    ],
)
def test_an_arm_cites_through_its_lets_and_each_fault_is_told_once(lets, expected):
    assert messages(RULES, f'{FACTS}{lets}\nnoul q "?"\n  yes if a\n  no otherwise') == expected


def test_an_unstated_question_cites_nothing():
    assert messages(RULES, f'{FACTS}noul q "A member?"\n  unstated\n  yes if member\n  no otherwise') == []


def test_coverage_lists_the_sentences_that_look_like_rules():
    text = (
        "## 2. Fees\n\n1. Members pay nothing. Guests must\n   sign in, e.g. At the desk. We like dogs.\n"
        "2. Parking is free.\n- A towel costs $2.50. Lockers are blue\n\n| day | 7 |\n| night | late |"
    )
    document = resolved(text, arm("Members pay nothing")).policy.document
    assert [(document.line(span.start), document.words(span)) for span in uncited(document)] == [
        (3, "Guests must sign in, e.g. At the desk."),
        (6, "A towel costs $2.50."),
        (8, "| day | 7 |"),
    ]


@pytest.mark.parametrize(
    ("passage", "days", "expected"),
    [
        ("the next Monday", 2, []),
        ("the third one, or the 19th", 14, []),
        ("the next Monday", 9, [STRAY]),
        ("3 days after a Saturday", 2, [STRAY]),
    ],
)
def test_sums_on_weekdays_need_no_figure_in_their_passage(passage, days, expected):
    head = 'fact d: date 2026-01-01..2026-03-01\ndate q "?"'
    spec = f'{head}\n  d + {days} days if weekday(d) = "Saturday" per "{passage}"\n  d otherwise'
    assert messages(passage, spec) == expected


@pytest.mark.parametrize(("fee", "expected"), [(5, []), (6, ["the document does not hold this number"])])
def test_a_number_that_cites_nothing_must_be_somewhere_in_the_document(fee, expected):
    spec = f'{FACTS}number q "?"\n  0 if member per "Members pay nothing"\n  {fee} otherwise'
    assert messages(RULES, spec) == expected
