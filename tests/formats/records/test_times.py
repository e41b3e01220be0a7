"""Times and datetimes, as people and programs write them."""

from datetime import UTC, date, datetime, time, timedelta
from fractions import Fraction

import numpy as np
import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from jevc.errors import JevcError
from jevc.formats.records.read import RecordOptions, from_mappings, read_records
from jevc.ir.domains import Datetimes, Times
from jevc.ir.kinds import DAY, number_of
from tests.formats.records.reading import days, fact, known

FACTS = [
    fact("at", Times(Fraction(0), Fraction(1), DAY)),
    fact("when", Datetimes(number_of(datetime(2026, 1, 1)), Fraction(1), 365 * DAY)),
    fact("on", days(date(2026, 1, 1), date(2026, 12, 31))),
]
EVENING = datetime(2026, 3, 14, 20, 5)
RECORD = {"at": EVENING.time(), "when": EVENING, "on": EVENING.date()}


def column(name, *cells):
    records = known(from_mappings([{name: cell} for cell in cells], FACTS, notify=print))
    return [record.get(name) for record in records]


def read(path):
    return known(read_records(path, FACTS, options=RecordOptions(), notify=print))


def test_times():
    spellings = [
        "20:05",
        "20:05:00",
        "20:05:00.000",
        "8:05 PM",
        "08:05pm",
        "8:05\u202fp.m.",
        "8.05 pm",
        "20h05",
    ]
    others = ["20:05 Uhr", "1899-12-30 20:05:00", time(20, 5), timedelta(hours=20, minutes=5), EVENING]
    assert set(column("at", *spellings, *others)) == {time(20, 5)}
    assert column("at", "8:05", "12 am", "12:30 AM", "12 pm", "noon", "n/a", "") == [
        *(time(8, 5), time(0), time(0, 30), time(12), time(12), None, None)
    ]


def test_datetimes():
    spellings = ["2026-03-14T20:05", "2026-03-14 20:05:00", "3/14/26 8:05 PM", "Sat, 14 March 2026 at 8:05pm"]
    others = ["March 14, 2026, 8:05 PM", EVENING, np.datetime64("2026-03-14T20:05:00.000000000")]
    assert set(column("when", *spellings, *others)) == {EVENING}
    assert column("when", "03.04.2026 8:00", "13.04.2026 8:00")[0] == datetime(2026, 4, 3, 8)
    assert column("when", np.datetime64("NaT"), datetime(1999, 1, 1)) == [None, datetime(1999, 1, 1)]


@pytest.mark.parametrize(
    ("name", "cell", "words"),
    [
        ("at", "20:05:30", "has seconds"),
        ("at", time(20, 5, 0, 1), "has seconds"),
        ("at", "20:05 CET", "has a time zone"),
        ("at", "24:00", "00:00 to 23:59"),
        ("at", "13:05 am", "00:00 to 23:59"),
        ("at", 0.84, "spreadsheet's count of days"),
        ("at", "8.05", "write it like 08:05"),
        ("at", "before 8:05", "write it like 08:05"),
        ("at", "8:00 - 9:00", "write it like 08:05"),
        ("at", "8:00-09:00", "write it like 08:05|has a time zone"),
        ("at", "from 8 to 9:00", "write it like 08:05"),
        ("when", "2026-03-14T20:05:00Z", "has a time zone"),
        ("when", "2026-03-14 20:05-05:00", "has a time zone"),
        ("when", EVENING.replace(tzinfo=UTC), "has a time zone"),
        ("when", "2026-03-14", "has no time of day"),
        ("when", "20:05", "has no date"),
        ("when", 46095.84, "spreadsheet's count of days"),
        ("when", "03/04/2026 8:00", "may mean 2026-04-03T08:00 or 2026-03-04T08:00"),
    ],
)
def test_a_bad_cell_says_why(name, cell, words):
    with pytest.raises(JevcError, match=words):
        column(name, cell)


def test_a_workbook(tmp_path):
    book = openpyxl.Workbook()
    for row in (list(RECORD), [EVENING.time(), EVENING, EVENING], [time(0), EVENING.date(), None]):
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    assert read(tmp_path / "a.xlsx") == [RECORD, {"at": time(0), "when": datetime(2026, 3, 14)}]


@pytest.mark.parametrize("unit", ["ms", "ns"])
def test_parquet(tmp_path, unit):
    def saved(moment, zone=None):
        stamps = pa.array([moment], pa.timestamp(unit, zone))
        pq.write_table(pa.table({"at": [EVENING.time()], "when": stamps, "on": stamps}), tmp_path / "a")
        return tmp_path / "a"

    assert read(saved(EVENING)) == [RECORD]
    with pytest.raises(JevcError, match="has seconds"):
        read(saved(EVENING.replace(second=1)))
    with pytest.raises(JevcError, match="has a time zone"):
        read(saved(EVENING, "UTC"))
