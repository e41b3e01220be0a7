"""The public names of `jevc`, and the two pages that show them."""

import doctest
import re
import shlex
from datetime import date
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import jevc as api

ROOT = Path(__file__).parents[1]
SPEC = """
param limit: int 1..9
fact x: decimal 0.0..9.0
fact day: date 2026-01-01..2026-12-31
let twice = x * 2
let third = x / 3
let next_day = day + 1
noul q "Q?"
    yes if x > limit
    no otherwise
"""


@pytest.fixture
def path(tmp_path):
    (tmp_path / "small.jev").write_text(SPEC)
    return tmp_path / "small.jev"


def test_the_examples_of_the_python_page_run(monkeypatch):
    monkeypatch.chdir(ROOT)
    failed, attempted = doctest.testfile("docs/python.md", module_relative=False, encoding="utf-8")
    assert attempted
    assert not failed


def test_the_python_page_lists_every_public_name():
    cells = re.findall(r"^\| (`.*?) \|", (ROOT / "docs/python.md").read_text("utf-8"), re.MULTILINE)
    assert sorted(re.findall(r"`(\w+)", " ".join(cells))) == sorted(api.__all__)
    assert all(getattr(api, name) for name in api.__all__)


def test_the_examples_of_the_decide_page_run(jevc, tmp_path, monkeypatch):
    blocks = re.findall(r"```(\w+)\n(.*?)```", (ROOT / "docs/decide.md").read_text("utf-8"), re.DOTALL)
    (_, spec), (_, records), *commands = blocks
    monkeypatch.chdir(tmp_path)
    Path("returns.jev").write_text(spec)
    Path("returns.csv").write_text(records)
    assert commands
    for _, block in commands:
        command, _, output = block.partition("\n")
        assert jevc(*shlex.split(command)[2:]).out == output


def test_compile_gives_the_rows_of_the_command(jevc, path, tmp_path):
    jevc("compile", path, "--items", 8, "--seed", 3, "--set", "limit=4", "-o", tmp_path / "small.parquet")
    assert api.compile(path, items=8, seed=3, params={"limit": 4}) == pq.read_table(
        tmp_path / "small.parquet"
    )


def test_decide_takes_mappings_tables_and_paths_and_gives_exact_values(path, tmp_path):
    records = [{"x": 0.1, "day": date(2026, 2, 28)}, {"x": 3.0, "day": None}]
    (tmp_path / "records.csv").write_text("x,day\n0.1,2026-02-28\n3.0,\n")
    values = [
        {"twice": Decimal("0.2"), "third": Fraction(1, 30), "next_day": date(2026, 3, 1)},
        {"twice": 6, "third": 1, "next_day": None},
    ]
    for source in (records, iter(records), pa.Table.from_pylist(records), tmp_path / "records.csv"):
        decided = api.decide(path, source, params={"limit": 2})
        assert [result["values"] for result in decided] == values
        assert [result["answers"] for result in decided] == [{"q": False}, {"q": True}]
    assert api.decide(path, [], params={"limit": 2}) == []


def test_a_warning_points_at_the_caller(path):
    with pytest.warns(UserWarning, match="outside the range of x") as caught:
        api.decide(path, [{"x": 99, "day": None}], params={"limit": 2})
    assert [warning.filename for warning in caught] == [__file__]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (
            lambda path: api.decide(path, [{"x": 1}]),
            r'no value for the param `limit`; give params\["limit"\]',
        ),
        (lambda path: api.decide(path, [], params={"x": 1}), "`x` is not a param; it is a fact"),
        (lambda path: api.decide(path, {"x": 1}, params={"limit": 2}), "put a single record in a list"),
        (lambda path: api.decide(path, [{"x": "abc"}], params={"limit": 2}), '"abc"'),
        (lambda path: api.compile(path, items=0), "the number of items must be from 1"),
        (lambda path: api.compile(path, items=2.5), "`items` must be a whole number"),
        (lambda path: api.compile(path, seed=1.0), "`seed` must be a whole number"),
        (lambda path: api.load_spec(path.with_name("absent.jev")), "absent.jev"),
    ],
)
def test_bad_input_is_a_jevc_error_that_names_the_cause(path, call, message):
    with pytest.raises(api.JevcError, match=message):
        call(path)
