import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from jevc.errors import JevcError
from jevc.formats.items.read import items_from_table, load_items, read_items
from jevc.formats.items.schema import JSON_COLUMNS, SCHEMA
from jevc.formats.items.write import write_items
from tests.eval.scoring.rows import NOUL, choice, item, row, score, write_lines


def as_strings(line):
    return {name: json.dumps(cell) if name in JSON_COLUMNS else cell for name, cell in line.items()}


def table(rows):
    return pa.Table.from_pylist([as_strings(line) for line in rows], SCHEMA)


ROWS = [
    row("a", meta={"version": 1, "spec": "s", "misread": {"q": {"3": "false"}}}),
    row("b", "y", choice("x", "y"), skill="games/other", state="Zoë \u2028 名"),
    row("c", None, score("low", "high"), variant="missing"),
]


def ids(items):
    return "".join(each.id for each in items)


@pytest.mark.parametrize("name", ["items.parquet", "items.jsonl"])
def test_what_was_written_is_read(tmp_path, name):
    write_items([table(ROWS)], tmp_path / name)
    a, b, _ = items = load_items(tmp_path / name)
    assert items == list(items_from_table(table(ROWS)))
    assert a.meta.misread == {"q": {3: "false"}}
    assert (b.category, b.state, b.pick, b.variant, b.meta) == ("games", "Zoë \u2028 名", False, None, None)
    assert [each.gold("q") for each in items] == ["true", "y", None]
    assert [each.questions["q"].kind.ids for each in items] == [("false", "true"), ("x", "y"), ("0", "1")]
    assert [each.plain_questions() for each in items] == [line["questions"] for line in ROWS]


def test_other_tools_files_load(tmp_path):
    lines = [as_strings(row("a", extra=[1])), row(7, targets={}) | {"id": 7, "state": {"age": 3}}]
    first, second = load_items(write_lines(tmp_path / "items.jsonl", lines))
    assert first.gold("q") == "true"
    assert (second.id, second.state, second.gold("q")) == ("7", '{"age": 3}', None)
    pq.write_table(table(ROWS).drop_columns(["meta", "pick", "variant"]), tmp_path / "download")
    assert ids(load_items(tmp_path / "download")) == "abc"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-32"])
def test_files_saved_on_windows_load(tmp_path, encoding):
    text = "\r\n\r\n".join(json.dumps(line, ensure_ascii=False) for line in ROWS)
    (tmp_path / "items.jsonl").write_bytes(text.encode(encoding))
    assert [each.state for each in load_items(tmp_path / "items.jsonl")] == [line["state"] for line in ROWS]


@pytest.mark.parametrize(
    "meta", ["free text", "[1]", {"author": "x"}, {"version": 9, "author": "x"}, {"block": "north"}, 3]
)
def test_a_foreign_meta_is_passed_over(meta):
    assert item("a", meta=meta).meta is None


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"meta": {"version": 2}}, "version 2.*upgrade jevc"),
        ({"meta": {"version": 2, "spec": "s", "novelty": 1}}, "version 2.*upgrade jevc"),
        ({"state": None}, '"state" is missing'),
        ({"questions": "{"}, '"questions": not JSON'),
        ({"questions": '{"q": {"type": "essay"}}'}, '"questions.q.type"'),
        ({"questions": {"q": {"type": "choice"}}}, 'a choice needs "criteria"'),
        ({"targets": {"other": {}}}, 'target for "other", but no such question'),
        ({"targets": {"q": {"maybe": 1}}}, '"maybe", not one of false, true'),
        ({"targets": {"q": {"true": float("nan")}}}, "finite"),
        ({"targets": {"q": {"true": 0}}}, "all zeros"),
    ],
)
def test_a_bad_row_is_named(tmp_path, change, message):
    path = write_lines(tmp_path / "items.jsonl", [row("a"), row("b") | change])
    with pytest.raises(JevcError, match=rf"items.jsonl, line 2 \(b\): .*{message}"):
        load_items(path)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("items.jsonl", b"", "holds no items"),
        ("items.jsonl", b'{"id": "a",\n', "line 1: not one whole JSON object"),
        ("items.jsonl", b"[1]\n", "one JSON object a line"),
        ("items.jsonl", b'{"id": "\xe9"}', "not UTF-8"),
        ("items.jsonl", b'{"id": "a", "answers": {}}', "Is this an answers file"),
        ("items.parquet", b"not parquet", "cannot read .* as Parquet"),
        ("items.parquet", b"version https://git-lfs.github.com/spec/v1", "git lfs pull"),
        ("rental.jev", b"items 4", "jevc compile"),
    ],
)
def test_a_bad_file_is_named(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(JevcError, match=message):
        load_items(tmp_path / name)


def test_a_repeated_id_is_an_error(tmp_path):
    with pytest.raises(JevcError, match='two items have the id "a"'):
        load_items(write_lines(tmp_path / "items.jsonl", [row("a"), row("a")]))


def test_reading_streams(tmp_path):
    items = read_items(write_lines(tmp_path / "items.jsonl", [row("a"), {}]))
    assert next(items).id == "a"
    with pytest.raises(JevcError, match="line 2"):
        next(items)


def test_one_skill_is_kept(tmp_path):
    path = write_lines(tmp_path / "items.jsonl", ROWS)
    assert ids(load_items(path, skill="rules/test")) == ids(load_items(path, skill="test")) == "ac"
    with pytest.raises(JevcError, match=r'no skill "tset"\. It has: games/other, rules/test'):
        load_items(path, skill="tset")


CARD = """---
license: other
configs:
- config_name: all
  default: true
  data_files:
  - {split: train, path: absent.parquet}
  - {split: test, path: data/*.parquet}
- config_name: two
  data_files: [{split: test, path: [data/c.parquet, "data/[ac].parquet"]}]
- {config_name: short, data_dir: data, data_files: b.parquet}
- {config_name: lost, data_files: data/lost.parquet}
---
# A card

---
"""


def test_a_dataset_folder_loads_by_config(tmp_path):
    for line in ROWS:
        write_items([table([line])], tmp_path / "data" / f"{line['id']}.parquet")
    assert ids(load_items(tmp_path)) == "abc"
    (tmp_path / "README.md").write_text(CARD, newline="\r\n")
    assert [ids(load_items(tmp_path, config=name)) for name in (None, "two", "short")] == ["abc", "ca", "b"]
    with pytest.raises(JevcError, match="one of: all, two, short, lost"):
        load_items(tmp_path, config="three")
    with pytest.raises(JevcError, match=r"matches .*lost\.parquet"):
        load_items(tmp_path, config="lost")
    with pytest.raises(JevcError, match="is one file"):
        load_items(tmp_path / "data" / "a.parquet", config="two")


def test_the_digest_is_of_what_a_model_sees_and_never_changes():
    question = {"q": score("l", "h") | {"instructions": "?"}}
    assert item("a", "0", state="x", questions=question).digest() == "959ce590c3573427"
    assert item("b", "1", state="x", questions=question).digest() == "959ce590c3573427"
    assert item("a", state="x", questions={"q": NOUL}).digest() != "959ce590c3573427"


@pytest.fixture
def beside_private(tmp_path):
    for name in "private", "set/data":
        write_items([table(ROWS)], tmp_path / name / "a.jsonl")
    return tmp_path / "set"


@pytest.mark.parametrize(
    "entry",
    [
        'data_files: "../private/*.jsonl"',
        'data_files: ["data/a.jsonl", "*/../../private/a.jsonl"]',
        'data_files: [{split: test, path: "ROOT/private/a.jsonl"}]',
        "data_dir: ../private",
        "data_dir: ROOT/private",
    ],
)
def test_a_card_cannot_name_files_outside_its_folder(beside_private, entry):
    card = f"---\nconfigs:\n- config_name: default\n  {entry}\n---\n"
    (beside_private / "README.md").write_text(card.replace("ROOT", str(beside_private.parent)))
    with pytest.raises(JevcError, match="leads outside the dataset's folder"):
        load_items(beside_private)


@pytest.mark.parametrize(
    ("link", "target"), [("b.jsonl", "../../private/a.jsonl"), ("more", "../../private")]
)
def test_a_link_cannot_lead_outside_the_folder(beside_private, link, target):
    (beside_private / "data" / link).symlink_to(target)
    with pytest.raises(JevcError, match="leads outside the dataset's folder"):
        load_items(beside_private)


def test_a_snapshot_in_the_hubs_cache_loads_through_its_links(tmp_path):
    cache = tmp_path / "datasets--a--b"
    write_items([table(ROWS)], cache / "blobs" / "0.jsonl")
    (snapshot := cache / "snapshots" / "abc").mkdir(parents=True)
    (snapshot / "a.jsonl").symlink_to("../../blobs/0.jsonl")
    (tmp_path / "short").symlink_to(snapshot)
    assert ids(load_items(snapshot)) == ids(load_items(tmp_path / "short")) == "abc"
