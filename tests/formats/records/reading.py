"""Facts to read records against, and the records as plain dicts."""

from datetime import date
from fractions import Fraction

from jevc.formats.records.read import RecordOptions, read_records
from jevc.ir.domains import NAMED, Dates, Decimals, Flag, Integers, OneOf
from jevc.ir.nodes import Variable, Wording
from jevc.syntax.source import Span


def fact(name, domain, **wording):
    return Variable(name, Span(0, 0), True, domain, Wording(**wording))


def days(first, last):
    return Dates(Fraction(first.toordinal()), Fraction(1), (last - first).days + 1)


FACTS = [
    fact("age", Integers(Fraction(0), Fraction(1), 121)),
    fact("income", Integers(Fraction(0), Fraction(1), 10**7), called="the yearly income"),
    fact("limit", Integers(Fraction(500), Fraction(250), 5)),
    fact("amount", Decimals(Fraction(-(10**7)), Fraction(1, 1000), 2 * 10**10, 3)),
    fact("price", Decimals(Fraction(0), Fraction(1, 100), 10**6, 2), unit="${}"),
    fact("weight", Integers(Fraction(0), Fraction(1), 100), unit="{} kg"),
    fact("ratio", Decimals(Fraction(0), Fraction(1, 100), 101, 2)),
    fact("rate", Decimals(Fraction(0), Fraction(1, 100), 501, 2), unit="{}%"),
    fact("is_member", Flag()),
    fact("day", days(date(2025, 1, 1), date(2026, 12, 31))),
    fact("born", days(date(1920, 1, 1), date(2026, 12, 31))),
    fact("payment", OneOf(("credit_card", "cash", "none"), ("a charge card", "cash", "none"))),
    fact("region", OneOf(("NA", "EU", "a", "A", "A-", "2"), ("NA", "EU", "a", "A", "A-", "2"))),
    fact("customer", NAMED["person"]),
]


def known(batches):
    """Each record's known facts."""
    return [
        {
            name: value
            for name, column in batch.columns.items()
            if (value := column.values[column.indices[at]]) is not None
        }
        for batch in batches
        for at in range(len(batch))
    ]


def read(path, told=None, **options):
    told = [] if told is None else told

    def notify(notice):
        told.append(str(notice))

    return known(read_records(path, FACTS, options=RecordOptions(**options), notify=notify))
