"""Rows and lines that are read many at a time give what they give one by one."""

import json
import random
import re
from functools import cache

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import jevc
from jevc.assets import SPECS
from jevc.chance import digests
from jevc.errors import JevcError
from jevc.eval.scoring.answers_file import AnswersFile
from jevc.eval.scoring.figures import figures
from jevc.eval.scoring.scores import score
from jevc.formats.items.answer_blocks import AnswerLines, answer_blocks
from jevc.formats.items.batch import in_batches
from jevc.formats.items.read import as_items, read_batches, read_items

SIZE = 100


@cache
def table():
    """Only its first row carries the policy, as in a large set. Every other has a second question."""
    rows = jevc.compile(SPECS / "rental.jev", items=SIZE).to_pylist()
    for row in rows[1:]:
        row["meta"] = row["meta"].partition(', "policy": ')[0] + "}"
    for row in rows[::2]:
        row["questions"] = row["questions"][:-1] + ', "also": {"type": "noul", "instructions": "Is it?"}}'
        row["targets"] = row["targets"][:-1] + ', "also": {"true": 1.0}}'
    return pa.Table.from_pylist(rows)


@cache
def lines():
    """Of a model with one slip, as `jevc eval` writes them."""
    dice, written = random.Random(0), []
    for item in as_items(table()):
        top = item.meta.misread["decision"].get(2, item.gold("decision"))
        odds = {id: dice.random() + (id == top) for id in item.questions["decision"].kind.ids}
        answers = {"decision": {"probabilities": odds}, "also": {"noul": dice.choice([0, 0.5, 0.8, 1e-7])}}
        line = {
            "id": item.id,
            "answers": {key: answers[key] for key in item.questions},
            "replies": {"decision": [{"text": dice.choice(["A", 'Say "B",\n\\ é😀'])}]},
            "model": "m",
            "item": item.digest(),
            "usage": {"seconds": dice.random(), "input_tokens": dice.randrange(99), "output_tokens": 3},
        }
        written.append(json.dumps(line))
    return written


def scored(batches, answers):
    try:
        (scores,) = score(batches, [AnswersFile(answers)])
    except JevcError as error:
        return str(error)
    kept = [(list(s.tally.failures.values()), s.tally.successes) for s in scores.skills.values()]
    return figures(scores) | {"kept": kept}


@pytest.fixture
def files(tmp_path):
    def write(rows, written):
        pq.write_table(rows, tmp_path / "items.parquet")
        (tmp_path / "answers.jsonl").write_text("\n".join(written))
        return tmp_path / "items.parquet", tmp_path / "answers.jsonl"

    return write


@pytest.fixture
def both_ways(files, monkeypatch):
    def result(rows, written):
        items, answers = files(rows, written)
        together = scored(read_batches(items), answers)
        monkeypatch.setattr("jevc.formats.items.answer_blocks.FEWEST", 10**9)
        assert together == scored(in_batches(read_items(items)), answers)
        return together

    return result


def test_plain_rows_and_lines_are_read_together(files):
    items, answers = files(table(), lines())
    (batch,), (block,) = read_batches(items), answer_blocks(answers, [answers.read_text()])
    assert len(batch) == SIZE > len(batch.likes)
    assert len(block.shapes) == 2
    assert (block.shape >= 0).all()


@pytest.mark.parametrize("is_small", [False, True])
def test_tries_in_any_order_and_with_gaps_score_alike(both_ways, monkeypatch, is_small):
    if is_small:
        monkeypatch.setattr("jevc.formats.items.lines._BLOCK", 40_000)
        monkeypatch.setattr("jevc.formats.items.read.MOST_LIKES", 40)
    written = [*lines()[3:], *(line[:-1] + ', "repetition": 2}' for line in lines()[1:-5])]
    random.Random(0).shuffle(written)
    found = both_ways(table(), written)
    assert found["skills"]["rules/rental"]["unanswered"] == 2
    assert found["repeats"]["rules/rental"]["n"] == SIZE - 8
    assert found["usage"]["output_tokens"] == 3 * len(written)


@pytest.mark.parametrize(
    ("pattern", "replacement", "message"),
    [
        (r'(?<="decline": )[\d.]+', "-1", "negative"),
        (r'(?<="decline": )[\d.]+', "01", "not one whole JSON object"),
        (r"(?<=: )\d\.\d+(?=[,}])", "0", "add up to 0"),
        (r'(?<="noul": )[^}]+', "1.5", "above 1"),
        ('"both"', '"decline"', 'the key "decline" is repeated'),
        ('"item": "', '"item": "0', "had another text"),
        ("rental-0070", "rental-0007", "is repeated"),
    ],
)
def test_a_bad_line_among_its_like_is_named(both_ways, pattern, replacement, message):
    written = [re.sub(pattern, replacement, line) if n == 70 else line for n, line in enumerate(lines())]
    assert re.search(f"line 71: .*{message}", both_ways(table(), written))


@pytest.mark.parametrize(
    ("column", "edit", "message"),
    [
        ("id", lambda cell: "", 'row 71: "id"'),
        ("state", lambda cell: None, '"state" is missing'),
        ("questions", lambda cell: cell.replace("risky", r"\q"), "not JSON"),
        ("meta", lambda cell: cell.replace('"version":1', '"version":2'), "upgrade jevc"),
    ],
)
def test_a_bad_row_among_its_like_is_named(both_ways, column, edit, message):
    rows = table().to_pylist()
    rows[70][column] = edit(rows[70][column])
    assert message in both_ways(pa.Table.from_pylist(rows), lines())


def test_lines_too_long_for_a_pattern_are_read_alone(both_ways):
    written = [json.dumps(json.loads(lines()[0]) | {"error": "no " * 400_000}), *lines()[1:]]
    assert both_ways(table(), written)["notes"][0].startswith("Refused items: 1.")


def test_half_a_surrogate_pair_in_meta_is_no_fault(files):
    rows = [row | {"meta": {"spec": "\ud800", "block": 0}} for row in table().to_pylist()]
    assert (
        scored(in_batches(as_items(rows)), files(table(), lines())[1])["skills"]["rules/rental"]["n"] == 150
    )


def test_an_item_without_a_line_does_not_make_the_file_wait(files, monkeypatch):
    monkeypatch.setattr("jevc.formats.items.lines._BLOCK", 2_000)
    _, answers = files(table(), lines()[1:])
    numbers, blocks = AnswerLines(answers).take(digests(table()["id"].to_pylist()[:3]))
    assert numbers.tolist() == [[0, 1, 2]]
    assert len(blocks) == 2


def test_a_diagnosis_that_ran_out_of_room_says_what_it_counts(files, monkeypatch):
    monkeypatch.setattr("jevc.formats.items.read.MOST_LIKES", 40)
    monkeypatch.setattr("jevc.eval.scoring.tally.MOST_OUTCOMES", 10)
    items, answers = files(table(), [re.sub(r'"noul": [^}]+', '"noul": 1', line) for line in lines()])
    found = scored(read_batches(items), answers)
    assert found["skills"]["rules/rental"]["n"] == 150
    assert "The misreadings of rules/rental count the first 60 answers on rental.jev." in found["notes"]
