"""Lists, groups and defaults in every kind of records file."""

import csv
import json

import numpy as np
import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import jevc as api
from tests.ir.authoring import asking, spec_of

SPEC = """
fact bags: list 0..3
    weight: decimal 0.0..50.0
    packed: date 2026-01-01..2026-12-31
fact tips: list 0..3 of int 0..9
fact owner.age: int 16..90
fact owner.smoker: bool default false
let total = sum(b.weight for b in bags if b.packed < 2026-06-01) + sum(t for t in tips)
let smokes = owner.smoker
""" + asking("total > owner.age")
RECORDS = [
    {
        "bags": [{"weight": 20.1, "packed": "2026-03-01"}, {"weight": 9.0, "packed": "2026-07-01"}],
        "tips": [1, 2],
        "owner": {"age": 23, "smoker": True},
    },
    {"bags": [], "tips": [], "owner": {"age": 40, "smoker": None}},
    {"bags": [{"weight": None, "packed": "2026-03-01"}], "tips": [3], "owner": {"age": 30, "smoker": False}},
]
EXPECTED = [(True, [], "23.1", True), (False, [], "0", False), (None, ["bags[1].weight"], "None", False)]


def decided(records):
    rows = api.decide(spec_of(SPEC), records)
    return [(r["answers"]["ok"], r["needs"], str(r["values"]["total"]), r["values"]["smokes"]) for r in rows]


def table(spell=json.dumps):
    rows = ([spell(r["bags"]), spell(r["tips"]), *r["owner"].values()] for r in RECORDS)
    return [["Bags", "tips", "owner.age", "Owner Smoker"], *rows]


def test_python_values_and_json(tmp_path):
    assert decided(RECORDS) == EXPECTED
    assert decided([record | {"tips": np.array(record["tips"])} for record in RECORDS]) == EXPECTED
    (path := tmp_path / "records.json").write_text(json.dumps(RECORDS, indent=2))
    assert decided(path) == EXPECTED


@pytest.mark.parametrize(
    ("separator", "spell"), [(",", json.dumps), (";", json.dumps), ("\t", json.dumps), (",", repr)]
)
def test_an_array_in_a_cell(tmp_path, separator, spell):
    with (path := tmp_path / "records.csv").open("w", newline="") as file:
        csv.writer(file, delimiter=separator).writerows(table(spell))
    assert decided(path) == EXPECTED


def test_a_workbook(tmp_path):
    book = openpyxl.Workbook()
    for row in table():
        book.active.append(row)
    book.save(path := tmp_path / "records.xlsx")
    assert decided(path) == EXPECTED


def test_parquet_lists_and_structs(tmp_path):
    records = pa.Table.from_pylist(RECORDS)
    narrow = pa.list_(pa.struct([("weight", pa.float32()), ("packed", pa.string())]))
    pq.write_table(
        records.set_column(0, "bags", records["bags"].cast(narrow)), path := tmp_path / "r.parquet"
    )
    assert decided(path) == EXPECTED


def test_keys_that_are_no_fields_are_ignored_with_a_note():
    with pytest.warns(UserWarning, match='"wieght" \\(did you mean weight'):
        assert decided([RECORDS[0] | {"bags": [{"wieght": 3, "packed": "2026-03-01"}]}])[0][1] == [
            "bags[1].weight"
        ]


@pytest.mark.parametrize(
    ("bags", "cause"),
    [
        ([{"weight": 1}, {"weight": "heavy"}], r'column "bags", bags\[2\].weight: "heavy" is not a number'),
        ([{"packed": "03/04/2026"}], "may mean"),
        ({"weight": 1}, "is one element, and no list"),
        ("2", "is not a list"),
        ("[{", "is not a valid JSON array"),
        ([5], "where an element has weight, packed"),
        ([{}] * 51, "has 51 elements, and a list may have at most 50"),
    ],
)
def test_a_bad_list_is_refused_with_its_cause(bags, cause):
    with pytest.raises(api.JevcError, match=cause):
        decided([RECORDS[0] | {"bags": bags}])


def test_a_list_that_is_unknown_is_needed_as_a_whole():
    assert decided([RECORDS[2] | {"bags": None}])[0][1] == ["bags"]


def test_records_become_items_that_verify(jevc, tmp_path):
    (spec := tmp_path / "bags.jev").write_text(SPEC)
    records = [*RECORDS, RECORDS[0] | {"tips": [1] * 4}, RECORDS[0] | {"tips": None}]
    (path := tmp_path / "records.json").write_text(json.dumps(records))
    run = jevc("compile", spec, "--records", path, "-o", items := tmp_path / "items.jsonl")
    assert "in which `tips` is longer than its range" in run.out and "that lack `tips`" in run.out
    assert "gives no item unless you widen that range" in run.err and "used as it is" not in run.err
    assert len(items.read_text().splitlines()) == 3
    assert jevc("verify", items).status == 0
