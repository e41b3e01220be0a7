"""The adapters on real rows, which lie beside the checkout."""

import json
from collections import Counter
from shutil import copyfile

import pytest

from jevc.formats.catalog import SOURCES
from tests.cases.sources.copies import read, save


@pytest.fixture
def samples(shared):
    return shared / "sources" / "samples"


@pytest.fixture
def pool(samples, tmp_path):
    def of(name, *files):
        for file, place in zip(files, SOURCES[name].files, strict=True):
            (tmp_path / name / place).parent.mkdir(parents=True, exist_ok=True)
            copyfile(samples / file, tmp_path / name / place)
        return read(name, tmp_path)

    return of


def answers(situations):
    return Counter(situation.golds[0].answer for situation in situations)


def test_bfcl(samples):
    situations = read("bfcl", samples)
    counts = {"multiple": 10, "live_multiple": 10, "irrelevance": 10, "live_irrelevance": 5}
    assert Counter(situation.subtask for situation in situations) == counts
    assert all(situation.golds[0].answer in situation.golds[0].options for situation in situations)
    assert [message["role"] for message in situations[11].facts["messages"]] == ["system", "user"]
    assert "'With You'" in situations[19].facts["messages"][0]["content"]  # its two ids differ
    assert situations[19].golds[0].answer == "set_volume"


def test_bfcl_with_an_answer_that_lacks_its_prefix(pool):
    files = [f"bfcl/{file.replace('v3_multiple', 'v3_simple')}" for file in SOURCES["bfcl"].files]
    assert answers(pool("bfcl", *files))["restaurant_search.find_closest"] == 1


def test_when2call(pool):
    situations = pool("when2call", "when2call/when2call_test_llm_judge.jsonl")
    assert answers(situations) == {"call_tool": 6, "decline": 6, "ask": 5}
    assert not any("Baby Shark" in situation.facts["request"] for situation in situations)


def test_sharc_agrees_with_the_original_answers(samples, tmp_path):
    with (samples / "sharc" / "test.derived.jsonl").open(encoding="utf-8") as lines:
        save(tmp_path / "sharc" / SOURCES["sharc"].files[0], [json.loads(line) for line in lines])
    original = json.loads((samples / "sharc" / "mod_dev.json").read_bytes())
    expected = [row["answer"] == "Yes" for row in original if row["answer"] in ("Yes", "No")]
    assert [situation.golds[0].answer for situation in read("sharc", tmp_path)] == expected
    assert len(expected) == 18


def test_patent_phrases(samples, tmp_path):
    (tmp_path / "patent_phrases").mkdir()
    copyfile(samples / "patent_phrases" / "train.csv", tmp_path / "patent_phrases" / "test.csv")
    assert answers(read("patent_phrases", tmp_path)) == {0: 5, 1: 2, 2: 7, 3: 4, 4: 2}


def test_chessbench(samples):
    (puzzle,) = read("chessbench", samples)
    assert (puzzle.facts["side"], puzzle.golds[0].answer, puzzle.subtask) == ("white", "f1f2", "under_1000")


def test_lichess_puzzles(pool):
    golds = [situation.golds[0] for situation in pool("chessbench", "lichess_puzzles/puzzles.csv")]
    moves = [gold.options[gold.answer] for gold in golds]
    assert (len(golds), golds[0].answer) == (15, "e5e3")
    assert any(move["promotion"] for move in moves) and any(move["en_passant"] for move in moves)


def test_wice(samples):
    assert answers(read("wice", samples)) == {"supported": 5, "partially_supported": 5, "not_supported": 5}
