import os
import threading
from datetime import date, datetime
from decimal import Decimal

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from jevc.errors import JevcError
from jevc.formats.records import batch, lines, objects
from jevc.formats.records.read import RecordOptions, read_records
from tests.formats.records.reading import FACTS, read

CSV = "customer,age,amount,is_member\nZoë,21,0.1,true\nBo,,1200.5,false\n"
LINES = (
    '{"customer": "Zoë", "age": 21, "amount": 0.1, "is_member": true}\n'
    '{"is_member": false, "customer": "Bo", "amount": 1200.5}\n'
)
RECORDS = [
    {"customer": "Zoë", "age": 21, "amount": Decimal("0.1"), "is_member": True},
    {"customer": "Bo", "amount": Decimal("1200.5"), "is_member": False},
]
ARRAY = "[\n" + LINES.replace("}\n{", "},\n{").replace(", ", ",\n  ") + "]"


@pytest.fixture
def saved(tmp_path):
    def save(content, name="records"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.mark.parametrize(
    "content",
    [
        CSV,
        CSV.strip(),
        CSV + "\x1a",
        *(CSV.replace("\n", ending) for ending in ("\r\n", "\r", "\r\r\n", "\n\n", "\n \n", ",\n")),
        *(CSV.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "utf-16-le", "utf-32")),
        *(CSV.replace(",", separator) for separator in (";", "\t", "|", ", ", "\u00a0,")),
        "sep=;\n" + CSV.replace(",", ";").replace("0.1", "0,1").replace("1200.5", "1.200,50 €"),
        "Members, by age\n# country,US\n,,,\n" + CSV + ",,,\n,,,\n",
        "Age\n" + CSV,
        "```csv\n" + CSV + "# the end\n```\n",
        CSV.replace("is_member", " Is Member? ").replace("age", "AGE"),
        CSV.replace("Bo", "\ufeffcustomer,age,amount,is_member\nBo"),
        '"' + CSV.strip().replace(",", '" ,"').replace("\n", '"\n"') + '"',
        LINES,
        LINES.replace("\n", "\r\n\r\n").encode("utf-16"),
        "// exported today\n" + LINES.replace('"Bo"', '"Bo", "age": null'),
        LINES.replace('"Bo"', '"Bo", "age": NaN').replace("21", '"21"'),
        LINES.replace(", ", ",\n"),
        ARRAY,
        ARRAY.replace("\n", ""),
    ],
)
def test_a_file_as_people_save_it_gives_the_clean_records_in_silence(saved, content):
    told = []
    assert read(saved(content), told) == RECORDS
    assert told == []


@pytest.mark.parametrize(
    "line",
    [
        *("", " ", ",,", '"", ,\u00a0', "# a remark", "age,customer,note", '"age","customer","note"'),
        *("\ufeffage,customer,note", "age,customer,note\nyears,,\nint,,", "Total,,", "1,Bo", "1,Bo,,"),
        *('1,"Li, Al","5"" nail"', '1, "Li, Al",', '1,Bo,"two\n3,4,5,6\nlines"', '1,"Big" Jim,5" nail'),
        *('1,Bo,"open', "1,Bo,a,b", "x,Bo,", '1,Bo,"a\n2,Al,b"', "\ufeff7,Zoë,\0"),
    ],
)
@pytest.mark.parametrize("after", ["", "9,Al,\n" * 3])
def test_a_line_means_the_same_among_many_plain_ones(saved, monkeypatch, line, after):
    def outcome():
        told = []
        try:
            return read(path, told), told
        except JevcError as error:
            return str(error), told

    path = saved("age,customer,note\n" + "5,Jo,\n" * 105 + line + "\n" + after)
    monkeypatch.setattr(lines, "_AHEAD", 53)
    together = outcome()
    monkeypatch.setattr(lines.Lines, "run", lambda *_: lines.Run())
    assert together == outcome()


@pytest.mark.parametrize("chunk", [1, 2, 7])
@pytest.mark.parametrize("content", [ARRAY, "// one\n// two\n" + LINES + "```"])
def test_json_may_be_cut_anywhere(saved, monkeypatch, content, chunk):
    monkeypatch.setattr(objects, "_CHUNK", chunk)
    assert read(saved(content)) == RECORDS


@pytest.mark.parametrize(
    ("content", "places", "name"),
    [
        ("Title\n\n" + CSV, [4, 5], "row"),
        ("\n" + LINES.replace("\n", "\n\n"), [2, 4], "line"),
        (ARRAY, [1, 2], "record"),
    ],
)
def test_batches_know_their_places(saved, monkeypatch, content, places, name):
    monkeypatch.setattr(batch, "ROWS", 1)
    batches = list(read_records(saved(content), FACTS, options=RecordOptions(), notify=print))
    assert [(list(each.places), each.place_name) for each in batches] == [([place], name) for place in places]
    assert all(list(each.columns) == [fact.name for fact in FACTS] for each in batches)


@pytest.mark.parametrize(
    ("content", "records", "message"),
    [
        ("{}\n{}\n", [{}, {}], None),
        ("[]", [], "note: holds no records"),
        ("age\n", [], "note: holds no records"),
        ("age,day\n,\n", [], "note: holds no records"),
        ('age\n1\n""\n2\n\n', [{"age": 1}, {}, {"age": 2}], None),
        ("age\n1\n\n2\n", [{"age": 1}, {"age": 2}], "note: skipped empty rows, first row 3"),
        ("age,day\n1,\n,\nn/a,\n", [{"age": 1}, {}], "note: skipped empty rows, first row 3"),
        ("amount\n12,5\n", [{"amount": Decimal("12.5")}], None),
        ("age;amount\n1;2,5\n", [{"age": 1, "amount": Decimal("2.5")}], None),
        ('"Yearly\nincome"|age\n1|2\n', [{"income": 1, "age": 2}], None),
        ("Cost, net, EUR;age\n1,5;2\n", [{"age": 2}], 'note: "Cost, net, EUR"'),
        ("Yearly income,Weight (kg)\n1,2\n", [{"income": 1, "weight": 2}], None),
        ("id,age\n7,\n", [{}], 'note: ignored a column that is no fact: "id"'),
        ('{"id": 1}\n{"age": 1, "incom": 2}', [{}, {"age": 1}], 'note: "id", "incom" (did you mean income?)'),
        ("age,income\n1\n2\n", [{"age": 1}, {"age": 2}], "warning: row 2 has only 1 of 2 cells"),
        ("customer,age\nBo,1\nTotal,1\n", [{"customer": "Bo", "age": 1}], "note: skipped row 3"),
        (
            "customer,is_member\nBo,\nTotal,1\n",
            [{"customer": "Bo"}, {"customer": "Total", "is_member": 1}],
            None,
        ),
        (CSV.encode("cp1252"), RECORDS, "warning: --encoding"),
    ],
)
def test_what_is_a_record_and_what_is_said(saved, monkeypatch, content, records, message):
    monkeypatch.setattr(batch, "ROWS", 1)
    told = []
    assert read(saved(content), told) == records
    assert len(told) == bool(message)
    if message:
        level, words = message.split(" ", 1)
        assert told[0].startswith(level) and words in told[0]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        ("name,agee\nBo,1\n", 'no column is named after a fact. It has "name", "agee" (did you mean age?)'),
        ('{"name": "Bo"}\n{"name": "Al"}', "no column is named after a fact"),
        ("Age,AGE\n1,2\n", '"Age" and "AGE" both give the fact age'),
        ('{"age": 1, "age": 2}', "both give the fact age"),
        ("income,age\n1,000,21\n", "row 2 has 3 cells and the header has 2"),
        ('age,customer\n1,"Bo\n2,Al\n', "row 2: a quote is opened and never closed"),
        ('{}\n{"age": 1\n{"age": 2}\n', "line 2: the record is not valid JSON"),
        ("{}\n[1]\n", "line 2: expected a record"),
        ('[{"age": 1},', "before its array is closed"),
        ('{"age": [1]}', 'line 1, column "age": the cell is more than one value'),
        ('{"age": 1e99999999999999999999}', "too long"),
        (b"PAR1\x15 cut short", "as Parquet"),
        (b"PK\x03\x04 cut short", "as an .xlsx workbook"),
        (b"\xd0\xcf\x11\xe0", "save it as plain .xlsx"),
    ],
)
def test_a_bad_file_is_refused_before_any_record(saved, content, cause):
    with pytest.raises(JevcError) as error:
        next(read_records(saved(content), FACTS, options=RecordOptions(), notify=print))
    assert cause in str(error.value)


def test_the_first_bad_cell_of_each_column_is_named(saved):
    with pytest.raises(
        JevcError, match=r'row 2, column "is_member".*\nerror: .*row 3, column "age": "x"[^\n]*$'
    ):
        read(saved("age,is_member\n1,x\nx,x\nz,x\n"))


def test_a_missing_file(tmp_path):
    with pytest.raises(JevcError, match=r"cannot read .*No such file"):
        read(tmp_path / "none.csv")


def test_a_named_encoding(saved):
    assert read(saved("customer\nŁucja\n".encode("cp1250")), encoding="cp1250") == [{"customer": "Łucja"}]


def test_a_pipe_is_settled_like_a_file(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    threading.Thread(target=pipe.write_text, args=("day\n03/04/2026\n13/04/2026\n",), daemon=True).start()
    assert read(pipe)[0] == {"day": date(2026, 4, 3)}


@given(st.binary(max_size=40) | st.lists(st.sampled_from([*'{}[]",;:\n\r\0 1', '"age"', "age"])).map("".join))
def test_any_bytes_give_records_or_a_message(tmp_path, content):
    path = tmp_path / "any"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    try:
        assert all(set(record) <= {"age"} for record in read(path))
    except JevcError as error:
        assert str(path) in str(error)


def test_parquet(tmp_path):
    columns = {
        "Customer": pa.array(["Zoë", "Bo"]).dictionary_encode(),
        "age": [21.0, float("nan")],
        "amount": pa.array([0.1, 1200.5], pa.float32()),
        "is_member": [True, False],
        "income": pa.nulls(2),
        "price": [Decimal("1.10"), None],
        "day": pa.array([datetime(2026, 3, 4, 20), None], pa.timestamp("ns", "+09:00")),
        "tags": [["a"], []],
    }
    pq.write_table(pa.table(columns), path := tmp_path / "r.parquet")
    told = []
    assert read(path, told) == [RECORDS[0] | {"price": Decimal("1.1"), "day": date(2026, 3, 5)}, RECORDS[1]]
    assert len(told) == 1 and '"tags"' in told[0]


@pytest.fixture
def workbook(tmp_path):
    def save(formats=(), **sheets):
        book = openpyxl.Workbook()
        for title, rows in sheets.items():
            sheet = book.create_sheet(title)
            for row in rows:
                sheet.append(row)
        for cell, layout in formats:
            sheet[cell].number_format = layout
        book.save(tmp_path / "r.xlsx")
        return tmp_path / "r.xlsx"

    return save


def test_workbook(workbook):
    rows = [["Report"], [], [None, "Amount", "day", "is_member", "rate", "ratio", "age"]]
    rows += [[None, 0.1 + 0.2, datetime(2026, 3, 4), True, 0.025, 0.4], [], [None, "1.234,5"]]
    path = workbook([("E4", "0.0%"), ("F4", "0%"), ("G4", "0")], Notes=[["age"]], Data=rows)
    first = {"day": date(2026, 3, 4), "is_member": True, "rate": Decimal("2.5"), "ratio": Decimal("0.4")}
    assert read(path) == [{"amount": Decimal("0.3"), **first}, {"amount": Decimal("1234.5")}]


def test_the_user_chooses_between_sheets(workbook):
    path = workbook(May=[["age"], [1]], June=[["age"], [2]])
    with pytest.raises(JevcError, match='"May", "June": say which with --sheet'):
        read(path)
    with pytest.raises(JevcError, match='no sheet "July"'):
        read(path, sheet="July")
    assert read(path, sheet="june") == [{"age": 2}]


@pytest.mark.parametrize(("cell", "cause"), [("=1+1", "a formula with no result"), ("#REF!", "not a number")])
def test_a_cell_without_a_result_is_not_unknown(workbook, cell, cause):
    with pytest.raises(JevcError, match=f'row 3, column "age": .*{cause}'):
        read(workbook(Data=[["age"], [1], [cell]]))


@pytest.mark.parametrize("separator", [",", "\t", ";"])
@pytest.mark.parametrize(
    ("rows", "place"),
    [
        ('45,no,"as new\n5,no,plain\n45,yes,"cracked"\n5,no,last', 2),
        ('1,no,fine\n45,no,"as new\n5,no,12"\n5,no,last', 3),
        ('45,no,"\n5,no,"\n', 2),
        ('45,"no\n5\n6,"yes",x', 2),
        ('45,no,"two\nlines"\n"7,no,12"', 3),
    ],
)
def test_a_stray_quote_swallows_nothing(saved, rows, place, separator):
    with pytest.raises(JevcError, match=f"row {place}: a quote"):
        read(saved(f"age,is_member,note\n{rows}".replace(",", separator)))


@pytest.mark.parametrize(
    "content",
    ['age,"note\n1,12"\n2,x\n', 'customer\tage\n"Bo\t1\nAl"\t2\n', 'age\tid\tx\tincome\n1\t"\t"\t2\n'],
)
def test_a_stray_quote_moves_no_fact(saved, content):
    with pytest.raises(JevcError, match="a quote takes in"):
        read(saved(content))


@pytest.mark.parametrize(
    "text", ["a\nb", "a, b, c\nd, e, f", 'say ""hi"" \n\n1\n2', "1, no", "5 High St, Leeds\nUK"]
)
def test_a_quoted_cell_may_hold_lines_and_commas(saved, text):
    content = f'id,age,note,is_member,more\n"{text}",1,"{text}" ,no,"{text}"\n"Big" Jim,2,5" nail,yes,\n'
    assert read(saved(content)) == [{"age": 1, "is_member": False}, {"age": 2, "is_member": True}]


@pytest.mark.parametrize(
    ("content", "taken", "other"),
    [
        ("income,age\n20.000,1\n30.000,2\n", 20, "20000"),
        ('income,age\n"20,000",1\n', 20000, "20"),
        ("amount\tage\n1.234\t1\n", Decimal("1.234"), "1234"),
        ('{"amount": "1.234"}', Decimal("1.234"), "1234"),
    ],
)
def test_a_decimal_mark_that_is_assumed_is_named(saved, content, taken, other):
    told = []
    assert taken in read(saved(content), told)[0].values()
    (warning,) = told
    assert f"is read as {taken}," in warning and f"means {other}, say so with --decimal comma" in warning
    read(saved(content), told, decimal="point")
    assert told == [warning]


@pytest.mark.parametrize(
    "content", ["age,income\n20.000,1\n", "amount,age\n1.234,1\n2.5,1\n", '{"amount": 1.234}']
)
def test_a_decimal_mark_that_the_range_or_the_file_settles_needs_no_word(saved, content):
    told = []
    assert read(saved(content), told) and told == []


@pytest.mark.parametrize(
    "units",
    [
        ",years,kg,USD,yes/no",
        "name,(full years),[kg],in $,",
        "-,-,-,-,y/n",
        ",,kg,,",
        "text,int,number,$,bool",
    ],
)
def test_a_row_of_units_is_no_record(saved, units):
    told = []
    part = f"customer,age,weight,price,is_member\n{units}\nBo,1,2,3,no\n"
    assert (
        read(saved(part * 2), told)
        == [{"customer": "Bo", "age": 1, "weight": 2, "price": 3, "is_member": False}] * 2
    )
    assert "skipped row 2, which holds units" in told[0]


def test_units_under_other_columns_alone_are_no_record(saved):
    assert read(saved("age,height\n,cm\n1,80\n")) == [{"age": 1}]
    assert read(saved("age,size\nn/a,m\n1,s\n")) == [{}, {"age": 1}]


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("years,lb,$", 'the unit is "lb", and the fact\'s is "kg"'),
        ("years,kg,EUR", 'the unit is "EUR"'),
        ("five,kg,", '"five" is not a number'),
        ("(pending),,", "is not a number"),
        ("5,kg,", '"kg" is not a number'),
        ("1,2,3\nyears,kg,$", '"years" is not a number'),
    ],
)
def test_a_wrong_unit_or_a_bad_record_is_not_skipped(saved, rows, cause):
    with pytest.raises(JevcError, match=cause):
        read(saved(f"age,weight,price\n{rows}\n1,2,3\n"))


def merged(path, *ranges):
    book = openpyxl.load_workbook(path)
    for cells in ranges:
        book["Data"].merge_cells(cells)
    book.save(path)
    return path


def test_a_merged_cell_holds_wherever_it_spans(workbook):
    rows = [
        ["Age"],
        ["age", "income", "payment", "day", None],
        [1, 10, "cash"],
        [2],
        [3],
        [4, None],
        [5, 6],
        [],
    ]
    rows += [["Total", None, None]]
    path = merged(workbook(Data=rows), "A1:D1", "D2:E2", "C3:C6", "B3:B4", "A7:A8", "B7:B8")
    cash = {"payment": "cash"}
    assert read(path) == [
        {"age": 1, "income": 10} | cash,
        {"age": 2, "income": 10} | cash,
        {"age": 3} | cash,
        {"age": 4} | cash,
        {"age": 5, "income": 6},
    ]
    path = merged(workbook(Data=[["id", "age", "income"], ["a", 7], ["b"]]), "B2:C3")
    assert read(path) == [{"age": 7, "income": 7}] * 2


@pytest.mark.parametrize(("above", "below"), [("weight", "kg"), ("Parcel", "weight")])
def test_a_header_may_be_two_rows_high(workbook, above, below):
    path = merged(workbook(Data=[["age", above], [None, below], [1, 2]]), "A1:A2")
    assert read(path) == [{"age": 1, "weight": 2}]


@pytest.fixture
def decide(jevc, saved):
    facts = 'fact days: int 0..90\nfact faulty: bool\nfact tier: one of "basic", "gold"\n'
    rule = 'noul q "Due?"\n    yes if faulty or (days < 9 and tier = "gold")\n    no otherwise\n'
    return lambda content: jevc("decide", saved(facts + rule, "due.jev"), saved(content))


@pytest.mark.parametrize("more", ["", ",extra"])
def test_a_stray_quote_swallows_no_short_row(decide, more):
    run = decide(f'days,faulty,tier,note{more}\n45,no,basic,"as new\n5,yes,basic"\n5,no,gold,last\n')
    assert run.status == 1
    assert "row 2: a quote takes in" in run.err


def test_a_line_of_numbers_in_a_note_is_no_record(decide):
    run = decide('days,faulty,tier,note\n45,no,basic,"Sizes:\n8, 10, 12, 14"\n5,no,gold,last\n')
    assert run.out.split()[1:] == ["2,false,", "3,true,"]


def test_a_unit_may_not_contradict_the_name_of_its_fact(decide):
    assert 'the unit is "weeks", and the fact\'s is "days"' in decide("days,faulty\nweeks,\n4,no\n").err
    assert decide("days,faulty\nd,\n4,yes\n").out.split()[1:] == ["3,true,"]
