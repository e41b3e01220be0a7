import numpy as np
import pytest

from jevc.errors import JevcError
from jevc.formats.items.answer_blocks import AnswerLines, answer_blocks
from jevc.formats.items.answers import distributions
from jevc.formats.items.row import ItemQuestion
from tests.eval.scoring.rows import NOUL, choice, item, score, write_lines


@pytest.mark.parametrize(
    ("question", "answer", "expected"),
    [
        (NOUL, {"type": "noul", "noul": 0.25}, [0.75, 0.25]),
        (NOUL, {"noul": np.float32(0.5)}, [0.5, 0.5]),
        (NOUL, {"noul": True}, [0, 1]),
        (NOUL, {"probabilities": {"true": 3, "false": 1}}, [0.25, 0.75]),
        (NOUL, {"probabilities": {True: 0.75, False: 0.25}}, [0.25, 0.75]),
        (choice("a", "b", "c"), {"probabilities": {"c": 0.33, "b": 0.33, "a": 0.33}}, [1 / 3] * 3),
        (choice("a", "b", "c"), {"choice": "a", "probabilities": {"b": 1}}, [0, 1, 0]),
        (score("low", "high"), {"probabilities": {"high": 0.8, "low": 0.2}}, [0.2, 0.8]),
        (score("low", "high"), {"probabilities": {1: 0.8, 0: 0.2}}, [0.2, 0.8]),
        # Levels that look like indices: the whole key set says which they are.
        (score("1", "2", "3"), {"probabilities": {"1": 1, "2": 0, "3": 0}}, [1, 0, 0]),
        (score("1", "2", "3"), {"probabilities": {"0": 0, "1": 1, "2": 0}}, [0, 1, 0]),
    ],
)
def test_an_answer_becomes_probabilities(question, answer, expected):
    assert ItemQuestion(**question).kind.read(answer) == pytest.approx(expected)


@pytest.mark.parametrize("answers", [{}, {"q": None}, {"q": {}}, {"q": {"noul": None}}])
def test_a_question_may_go_unanswered(answers):
    assert distributions(item("a"), answers) == {"q": None}


@pytest.mark.parametrize(
    ("question", "answer", "message"),
    [
        (NOUL, {"noul": float("nan")}, "is NaN"),
        (NOUL, {"noul": -0.1}, "-0.1 is negative"),
        (NOUL, {"noul": 75}, "75.0 is above 1"),
        (NOUL, {"noul": "0.5"}, "not a number"),
        (NOUL, 0.5, 'expected {"noul": p_yes}'),
        (choice("a", "b"), {"noul": 0.5}, 'expected {"probabilities"'),
        (choice("a", "b"), {"probabilities": {"a": 0.5, "z": 0.5}}, '"z" is not one of its options: a, b'),
        (choice("a", "b"), {"probabilities": {"a": float("inf")}}, "infinite"),
        (choice("a", "b"), {"probabilities": {"a": 0, "b": 0}}, "add up to 0"),
        (score("low", "high"), {"probabilities": {"0": 0.5, "high": 0.5}}, '"high" is not one'),
        (score("1", "2", "3"), {"probabilities": {"1": 0.5, "2": 0.5}}, "levels or indices"),
    ],
)
def test_a_bad_answer_names_its_row(question, answer, message):
    with pytest.raises(JevcError, match=f'row-7, question "q": .*{message}'):
        distributions(item("row-7", None, question), {"q": answer})


def test_an_unknown_question_is_an_error():
    with pytest.raises(JevcError, match=r'a has no question "Q"\. It has: q'):
        distributions(item("a"), {"Q": {"noul": 1}})


def test_a_file_keeps_the_optional_keys_and_ignores_others(tmp_path):
    lines = [{"id": "a", "answers": {}, "model": "hf:x", "error": "too long", "sampled": True, "ms": 3}]
    path = write_lines(tmp_path / "answers.jsonl", lines)
    (block,) = answer_blocks(path, [path.read_text()])
    line = block.line(0)
    assert (line.model, line.error, line.sampled, line.item) == ("hf:x", "too long", True, None)


@pytest.mark.parametrize(
    ("second", "message"),
    [
        ('{"id": "a", "answers": {}}', 'the id "a" is repeated'),
        ('{"id": "b"}', '"answers" is missing'),
        ('{"id": "b", "answers": {"q": {"no', "not one whole JSON object"),
        ('{"id": "b", "answers": {"q": {"noul": 0, "noul": 1}}}', 'the key "noul" is repeated'),
    ],
)
def test_a_bad_line_is_named(tmp_path, second, message):
    (tmp_path / "answers.jsonl").write_text('{"id": "a", "answers": {}}\n' + second)
    with pytest.raises(JevcError, match=f"line 2: {message}"):
        AnswerLines(tmp_path / "answers.jsonl").count_rest()
