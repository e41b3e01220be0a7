import csv
from datetime import date, datetime
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from jevc.errors import JevcError
from jevc.formats.records import batch
from jevc.formats.records.parsing import READERS
from jevc.formats.records.read import RecordOptions, from_mappings, read_records
from jevc.ir import domains
from tests.formats.records.reading import FACTS, days, fact, known, read

D = Decimal


@pytest.fixture
def column(tmp_path):
    def values(fact, *cells, separator=",", told=None, **options):
        path = tmp_path / "r.csv"
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file, delimiter=separator).writerows(
                [["customer", fact], *(["Ana", c] for c in cells)]
            )
        return [record.get(fact) for record in read(path, told, **options)]

    return values


@pytest.mark.parametrize(
    ("fact", "expected", "spellings"),
    [
        (
            "income",
            20000,
            "20000| 20000.0 |20,000|20 000|20\u202f000|20'000|2E+4|$20,000.00|20.000,00 €|２００００",
        ),
        ("income", 1234567, "1,234,567|1.234.567|12,34,567|USD 1234567"),
        (
            "amount",
            D("-1234.5"),
            "-1234.5|−1,234.50|(1,234.50)|1234.5-|-$1,234.5|$-1234.5|($1,234.50)|-1.234,5",
        ),
        ("amount", D("0.125"), "0.125|0,125|.125|+0.125|1.25e-1"),
        ("amount", D("0.1000000000000000000000000000000001"), "0.1000000000000000000000000000000001"),
        ("born", date(1919, 3, 14), "14 March 1919"),
        ("weight", 23, "23 kg|23KG"),
        ("ratio", D("0.4"), "40%|40 %|0.4"),
        ("rate", D("0.4"), "0.4%|0.4"),
        ("is_member", True, "true|TRUE|Yes| y |1|1.0|WAHR"),
        ("is_member", False, "false|False|NO|n|0|0.0|FAUX"),
        ("day", date(2026, 3, 14), "2026-03-14|2026/3/14|20260314|14/03/2026|3/14/2026|14.03.2026|3/14/26"),
        ("day", date(2026, 3, 4), "4 March 2026|Mar 4, 2026|04-Mar-26|Wed, 4th of March 2026|2026年3月4日"),
        ("day", date(2026, 3, 4), "2026-03-04 00:00:00|2026-03-04T23:30:00.5-05:00|4 Mar 2026 1:30 PM"),
        ("born", date(1985, 3, 14), "14/03/85"),
        ("payment", "credit_card", "credit_card|Credit Card| CREDIT-CARD |A charge card"),
        ("payment", "none", "none|None"),
        ("region", "NA", "NA|na"),
        ("region", "A", "A| A "),
        ("region", "A-", "a-"),
        ("region", "2", "2|2.0"),
        ("region", None, "|N/A|null|none|-"),
        ("age", None, "| |NA|n/a|NaN|NULL|None|#N/A|-"),
        ("is_member", None, "|none|unknown"),
    ],
)
def test_spellings(column, fact, expected, spellings):
    for spelling in spellings.split("|"):
        [value] = column(fact, spelling)
        assert (value, type(value)) == (expected, type(expected)), spelling


@pytest.mark.parametrize(
    ("fact", "cells", "cause"),
    [
        ("age", "21.5|21,5|1e-1", "is not a whole number"),
        ("income", "17.125", "not a whole number; if it means 17125, say so with --decimal comma"),
        (
            "age",
            "about 21|21 or 22|18-25|2 1|1,2,3|--1|(1|1_000|0x10|inf|true|#DIV/0!|5k|>5|.|$",
            "not a number",
        ),
        ("weight", "23 lb", "is not a number"),
        ("price", "€5|5 GBP", "another currency"),
        ("amount", "1e999|1e-999|" + "9" * 5000, "digits"),
        ("is_member", "2|maybe|-1|x", "neither true nor false"),
        ("day", "2026-02-30|31/31/2026|0000-01-01", "not a day of the calendar"),
        ("day", "March 2026|2026|soon", "is not a date"),
        ("day", "46085", "format the column as dates"),
        ("born", "30/03/24", "1924 or 2024"),
        ("payment", "credit crad", 'did you mean "credit_card"?'),
        ("payment", "bitcoin", 'its values are "credit_card", "cash", "none"'),
        ("region", "Ａ", 'may be any of "A", "a"'),
    ],
    ids=lambda text: text[:20],
)
def test_a_bad_cell_is_named(column, fact, cells, cause):
    for cell in cells.split("|"):
        with pytest.raises(JevcError) as error:
            column(fact, "", cell)
        assert f'r.csv, row 3, column "{fact}": "{cell[:20]}' in str(error.value)
        assert cause in str(error.value)


@pytest.mark.parametrize(
    ("fact", "cell", "separator", "flag", "meanings"),
    [
        ("day", "03/04/2026", ",", "dates", {"dmy": date(2026, 4, 3), "mdy": date(2026, 3, 4)}),
        ("day", "26/03/27", ",", "dates", {"dmy": date(2027, 3, 26), "ymd": date(2026, 3, 27)}),
        ("amount", "1.234", ";", "decimal", {"point": D("1.234"), "comma": 1234}),
        ("amount", "1,234", ";", "decimal", {"point": 1234, "comma": D("1.234")}),
        ("amount", "1,234", "\t", "decimal", {"point": 1234, "comma": D("1.234")}),
        ("income", "20.000", ";", "decimal", {"point": 20, "comma": 20000}),
        ("income", "20.000", "\t", "decimal", {"point": 20, "comma": 20000}),
    ],
)
def test_an_ambiguous_cell_names_the_flag_that_settles_it(column, fact, cell, separator, flag, meanings):
    with pytest.raises(JevcError) as error:
        column(fact, cell, separator=separator)
    assert f'row 2, column "{fact}": "{cell}" may mean' in str(error.value)
    for choice, meaning in meanings.items():
        assert f"--{flag} {choice}" in str(error.value)
        assert column(fact, cell, separator=separator, **{flag: choice}) == [meaning]


@pytest.mark.parametrize(
    ("fact", "cell", "later", "separator", "expected"),
    [
        ("day", "03/04/2026", "13/04/2026", ",", date(2026, 4, 3)),
        ("day", "03/04/2026", "4/13/2026", ",", date(2026, 3, 4)),
        ("amount", "1.234", "2,5", ";", 1234),
        ("amount", "1.234", "2.5", ";", D("1.234")),
        ("amount", "1,234", "2,5", ",", D("1.234")),
        ("amount", "1,234", "2", ",", 1234),
        ("amount", "1.234", "2", "\t", D("1.234")),
        ("income", "20.000", "71.766", ";", 20000),
        ("income", "20,000", "71,766", "\t", 20000),
    ],
)
def test_a_later_batch_settles_the_column(column, monkeypatch, fact, cell, later, separator, expected):
    monkeypatch.setattr(batch, "ROWS", 2)
    assert column(fact, cell, "", "", "", later, separator=separator)[0] == expected


def test_every_type_of_fact_has_a_reader():
    types = {
        cls for cls in vars(domains).values() if isinstance(cls, type) and issubclass(cls, domains.Domain)
    }
    assert types - READERS.keys() == {domains.Domain, domains.Range, domains.Options, domains.Lengths}


def test_a_column_with_both_orders_settles_nothing(column):
    with pytest.raises(JevcError, match=r"row 3.*both spellings"):
        column("day", "13/04/2026", "03/04/2026", "04/13/2026")


def test_a_cell_that_contradicts_the_flag_is_bad(column):
    with pytest.raises(JevcError, match="cannot be read with --dates dmy"):
        column("day", "04/13/2026", dates="dmy")


@pytest.mark.parametrize(
    ("fact", "cells", "expected", "warning"),
    [
        ("age", ["0", "120", "121", "-1"], [0, 120, 121, -1], 'row 4, column "age": 121 is outside'),
        ("limit", ["750", "800", "801"], [750, 800, 801], "800 is between the steps"),
        ("price", ["0.01", "0.015"], [D("0.01"), D("0.015")], "0.015 is between the steps"),
        ("day", ["2027-01-01"], [date(2027, 1, 1)], "2027-01-01 is outside"),
    ],
)
def test_a_value_off_its_range_is_kept_with_one_warning(column, monkeypatch, fact, cells, expected, warning):
    monkeypatch.setattr(batch, "ROWS", 1)
    told = []
    assert column(fact, *cells, told=told) == expected
    assert len(told) == 1 and told[0].startswith("warning: ") and warning in told[0]


@pytest.mark.parametrize(("fact", "cell"), [("limit", "800"), ("price", "1.0001"), ("price", "10000")])
def test_one_value_off_its_range_is_found_among_many(column, fact, cell):
    told = []
    column(fact, "500", cell, "", "1500", told=told)
    assert len(told) == 1 and f'row 3, column "{fact}": {cell} is' in told[0]


def mapped(*rows):
    return known(from_mappings(iter(rows), FACTS, notify=lambda _message: None))


@pytest.mark.parametrize(
    ("fact", "cell", "expected"),
    [
        ("amount", 0.1, D("0.1")),
        ("amount", 1.234, D("1.234")),
        ("amount", np.float32(0.1), D("0.1")),
        ("amount", Fraction(1, 8), D("0.125")),
        ("amount", 3, D(3)),
        ("amount", float("nan"), None),
        ("age", 21.0, 21),
        ("age", np.int8(21), 21),
        ("is_member", np.True_, True),
        ("is_member", 0, False),
        ("day", datetime(2026, 3, 4, 23), date(2026, 3, 4)),
        ("day", np.datetime64("2026-03-04T10:00:00.000000000"), date(2026, 3, 4)),
        ("day", np.datetime64("NaT", "D"), None),
        ("region", 2, "2"),
        ("customer", " Zoe\u0308\u00a0Ruiz", "Zoë Ruiz"),
    ],
)
def test_python_values(fact, cell, expected):
    value = mapped({fact: cell})[0].get(fact)
    assert (value, type(value)) == (expected, type(expected))


@pytest.mark.parametrize(
    "cell", [True, [1], {"a": 1}, float("inf"), Fraction(1, 3), date(2026, 1, 1), object()]
)
def test_a_python_value_of_another_kind_is_bad(cell):
    with pytest.raises(JevcError, match='record 2, column "age"'):
        mapped({"age": 1}, {"age": cell})


@given(
    st.sampled_from([fact.name for fact in FACTS]),
    st.text("0123456789.,-+/ eE%$()':Tmar²٣", max_size=12) | st.text() | st.decimals() | st.integers(),
)
def test_any_cell_gives_a_value_or_a_message(fact, cell):
    try:
        assert set(mapped({fact: cell})[0]) <= {fact}
    except JevcError as error:
        assert f'record 1, column "{fact}"' in str(error)


def test_an_iso_date_is_plain_however_wide_the_range(tmp_path):
    (tmp_path / "days.csv").write_text("day\n2026-01-01\n")
    facts = [fact("day", days(date(1, 1, 1), date(9999, 12, 31)))]
    batches = read_records(tmp_path / "days.csv", facts, options=RecordOptions(), notify=print)
    assert known(batches) == [{"day": date(2026, 1, 1)}]


def test_a_dash_beside_a_currency_is_zero(column):
    assert column("price", "$-", " $ -   ", "$–", "-", "$5-") == [0, 0, 0, None, -5]
    assert column("income", "- €", "£-") == [0, 0]
    for cell, fault in ("€-", "another currency"), ("x-", "not a number"), ("$--", "not a number"):
        with pytest.raises(JevcError, match=fault):
            column("price", cell)


def test_one_column_settles_the_order_of_dates_unless_another_contradicts_it():
    facts = [fact(name, days(date(2025, 1, 1), date(2026, 12, 31))) for name in "abc"]

    def record(**cells):
        return known(from_mappings([cells], facts, notify=print))[0]

    assert record(a="14.03.2026", b="01.04.2026")["b"] == date(2026, 4, 1)
    assert record(a="03/14/2026", b="01/04/2026")["b"] == date(2026, 1, 4)
    assert record(a="14/03/2026", c="03/14/2026") == dict.fromkeys("ac", date(2026, 3, 14))
    for others in {"a": "14/03/2026", "c": "03/14/2026"}, {"a": "2026-03-14"}, {"a": "14 March 2026"}:
        with pytest.raises(JevcError, match="may mean"):
            record(b="01/04/2026", **others)


def test_a_heading_with_a_strange_unit_is_not_read_but_gets_a_hint():
    told = []
    assert known(from_mappings([{"age": 3, "Weight (pounds)": 9}], FACTS, notify=told.append)) == [{"age": 3}]
    assert '"Weight (pounds)" (did you mean weight?)' in str(told[0])
    list(from_mappings([{"weight": 3, "Age (whole months)": 9}], FACTS, notify=told.append))
    assert "(did you mean age?)" in str(told[1])
