"""Saving, resuming and choosing items, mostly with a user's own function as the model."""

import json
import sys
from pathlib import Path

import pytest

from jevc.eval.models.failures import OUTAGE, TRIES
from jevc.eval.models.selection import first_of_each_skill
from jevc.formats.items.row import Item
from tests.eval.models.samples import evaluate, items, row, saved, write
from tests.eval.models.servers import Http

MODEL = "python:mine:decide"
YES = {"answers": {"allow": {"noul": 1}}}
SOURCE = """
asked = []

def decide(state, questions):
    print("thinking")
    asked.append(state)
    return {"allow": {"noul": 0.9}}

async def later(state, questions):
    return {"risk": {"probabilities": {"high": 3, "low": 1}}}

def flaky(state, questions):
    if state == "case 1":
        raise ValueError("bad key sk-secret-1234")
    return {"allow": {"noul": float("nan") if state == "case 2" else 1}}
"""


@pytest.fixture(autouse=True)
def own_module(servers, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    Path("mine.py").write_text(SOURCE)
    yield
    sys.modules.pop("mine", None)


def asked():
    """The states that the function has seen since the last look."""
    states = sys.modules["mine"].asked
    return [states.pop(0) for _ in list(states)]


def test_a_function_is_asked_once_and_scored(jevc):
    items(3, ["allow"])
    for expected in (["case 0", "case 1", "case 2"], []):
        run = jevc("eval", "items.jsonl", "--model", MODEL, "--json")
        assert json.loads(run.out)["pooled_all"] == 1
        assert asked() == expected
    assert [len(saved(file)) for file in Path("answers").iterdir()] == [3]


def test_the_gate(jevc):
    items(2, ["allow", "risk"])
    assert [evaluate(jevc, MODEL, "--min-accuracy", bar).status for bar in (0.5, 0.6)] == [0, 1]


def test_a_coroutine_named_by_its_file(jevc):
    items(1)
    evaluate(jevc, f"python:{Path('mine.py').resolve()}:later")
    assert saved()[0]["answers"] == {"risk": {"probabilities": {"0": 0.25, "1": 0, "2": 0.75}}}


def test_exceptions_and_bad_answers_are_recorded(jevc, monkeypatch):
    monkeypatch.setenv("MY_API_KEY", "sk-secret-1234")
    items(3, ["allow"])
    assert evaluate(jevc, "python:mine:flaky").status == 1
    assert [line.get("error") for line in saved()] == [
        None,
        "ValueError: bad key [key] (mine.py, line 14)",
        'a bad answer to item-002, question "allow": the probability is NaN',
    ]


def test_resuming_from_a_cut_at_any_point_of_a_line(jevc):
    items(2, ["allow"])
    evaluate(jevc, MODEL)
    file = Path("answers.jsonl")
    whole = file.read_bytes()
    first = whole.index(b"\n")
    for cut in (0, 1, 3, 20, first - 1, first, first + 1, first + 2, len(whole) - 2, len(whole) - 1):
        file.write_bytes(whole[:cut])
        asked()
        assert evaluate(jevc, MODEL).status == 0
        assert len(asked()) == 2 - whole[: cut + 1].count(b"\n")
        assert file.read_bytes() == whole


def test_resuming_a_file_that_an_editor_saved(jevc):
    items(2, ["allow"])
    evaluate(jevc, MODEL, "--limit", 1)
    file = Path("answers.jsonl")
    file.write_text(file.read_text() + "\n", encoding="utf-16", newline="\r\n")
    evaluate(jevc, MODEL)
    assert (asked(), len(saved())) == (["case 0", "case 1"], 2)


@pytest.mark.parametrize(
    ("change", "model", "message"),
    [
        (lambda: None, "python:mine:flaky", "holds the answers of python:mine:decide, not of"),
        (lambda: Path("mine.py").write_text(SOURCE.replace("0.9", "0.1")), MODEL, "other code"),
        (lambda: write([row(0, ["allow"], state="new")]), MODEL, '"item-000" has changed'),
        (lambda: write([row(5, ["allow"])]), MODEL, 'no item has the id "item-000"'),
        (lambda: Path("answers.jsonl").write_text("my notes"), MODEL, "line 1"),
        (lambda: write([row(0)], "answers.jsonl"), MODEL, "Is this an item file?"),
        (lambda: write([{"id": "item-000", **YES}], "answers.jsonl"), MODEL, "a model that it does not name"),
        (lambda: write(saved() * 2, "answers.jsonl"), MODEL, "is repeated"),
    ],
)
def test_nothing_else_is_mixed_in_or_overwritten(jevc, change, model, message):
    items(1, ["allow"])
    evaluate(jevc, MODEL)
    change()
    before = Path("answers.jsonl").read_bytes()
    run = evaluate(jevc, model)
    assert (run.status, run.out, Path("answers.jsonl").read_bytes()) == (1, "", before)
    assert message in run.err


def test_parts_of_a_set_share_one_file(jevc):
    write(row(n, ["allow"], skill=f"rules/{'ab'[n // 3]}") for n in range(6))
    for options, new, scored in (
        (["--limit", 3], [0, 1, 3], {"rules/a": 2, "rules/b": 1}),
        (["--skill", "b"], [4, 5], {"rules/b": 3}),
        (["--limit", 1], [], {"rules/a": 1}),
        (["--limit", 99], [2], {"rules/a": 3, "rules/b": 3}),
    ):
        skills = json.loads(evaluate(jevc, MODEL, "--json", *options).out)["skills"]
        assert {name: skill["n"] for name, skill in skills.items()} == scored
        assert asked() == [f"case {n}" for n in new]


def test_a_limit_keeps_the_policy_wherever_it_stood():
    policy = {"file": "door.jev", "text": "..."}
    rows = [row(n, meta={"spec": "s"} | ({"policy": policy} if n == 4 else {})) for n in range(5)]
    chosen = first_of_each_skill(map(Item.model_validate, rows), 2)
    assert [item.meta.policy and item.meta.policy.file for item in chosen] == ["door.jev", None]


def test_an_outage_ends_the_run_and_the_next_one_fills_the_gap(jevc, servers):
    items(20, ["allow"])
    down = servers.scripted([YES, YES, Http(503)])
    run = evaluate(jevc, "systemone:m", "--base-url", down.url, "--concurrency", 1)
    assert (run.status, len(down.bodies)) == (1, 2 + OUTAGE * TRIES)
    assert "in a row failed" in run.err
    up = servers.scripted([YES])
    assert evaluate(jevc, "systemone:m", "--base-url", up.url).status == 0
    assert (len(up.bodies), [line["answers"] for line in saved()]) == (18, [YES["answers"]] * 20)


@pytest.mark.parametrize("concurrency", [1, 8])
def test_items_that_always_fail_are_no_outage(jevc, servers, concurrency):
    items(2 * OUTAGE, ["allow"])
    server = servers.scripted(lambda body: Http(500) if int(body["state"][-1]) % 2 else YES)
    for _ in range(2):
        run = evaluate(jevc, "systemone:m", "--base-url", server.url, "--concurrency", concurrency)
        assert (run.status, f"Refused items: {OUTAGE}" in run.out) == (0, True)


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["gpt"], 2, "is none of"),
        (["hf:"], 2, "is none of"),
        ([MODEL, "--prompt", "p"], 2, "--prompt does not apply"),
        (["python:mine"], 1, "needs a module and a function"),
        (["python:mine:asked"], 1, 'has no function "asked"'),
        (["python:absent:decide"], 1, "No module named 'absent'"),
        (["python:json.py:decide"], 1, "Rename the file"),
    ],
)
def test_wrong_usage(jevc, arguments, status, message):
    items(1)
    Path("json.py").write_text(SOURCE)
    run = evaluate(jevc, *arguments)
    assert (run.status, message in run.err) == (status, True)


def test_hf_without_its_extra(jevc, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    items(1)
    assert 'pip install ".[hf]"' in evaluate(jevc, "hf:any").err


def test_a_gate_says_when_it_rests_on_saved_answers(jevc):
    Path("mine.py").write_text("def decide(*_):\n    return {'allow': {'noul': len(open('p').read())}}")
    items(2, ["allow"])
    runs = []
    for prompt, more in (("x", []), ("", []), ("", ["--fresh"])):
        Path("p").write_text(prompt)
        runs.append(evaluate(jevc, MODEL, "--min-accuracy", 1, *more))
    said = [(run.status, "saved answers for 2 of 2 items" in run.err) for run in runs]
    assert said == [(0, False), (0, True), (1, False)]


def test_a_question_that_a_function_leaves_out_is_named(jevc):
    items(1, ["allow", "risk"])
    assert 'left out of its answer: 1. The first is item-000, question "risk"' in evaluate(jevc, MODEL).out


def test_a_full_disk_names_the_file_and_the_run_resumes(jevc, monkeypatch):
    monkeypatch.setattr(sys, "dont_write_bytecode", True)  # the limit would cut those files short too
    resource = pytest.importorskip("resource")
    items(9, ["allow"])
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (600, limits[1]))
    try:
        run = evaluate(jevc, MODEL)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert (run.status, len(asked()), len(saved())) == (1, 4, 3)
    assert "cannot write answers.jsonl: " in run.err and "the same command resumes" in run.err
    assert (evaluate(jevc, MODEL).status, len(asked()), len(saved())) == (0, 6, 9)


def test_the_example_in_the_docs_keys_a_score_by_index(jevc):
    page = (Path(__file__).parents[3] / "docs" / "models.md").read_text()
    example = page.partition("```python\n")[2].partition("```")[0]
    namespace = {}
    exec(example, namespace)
    answer = namespace["decide"]("", {"risk": {"type": "score", "criteria": ["2", "1", "0"]}})
    assert list(answer["risk"]["probabilities"]) == ["0", "1", "2"]


@pytest.mark.parametrize(("levels", "warned"), [("210", True), ("10", True), ("012", False), ("321", False)])
def test_levels_that_look_like_other_indices(jevc, levels, warned):
    arms = [f"{level} if n < {3 * place}" for place, level in enumerate(levels[:-1], 1)]
    lines = ['items 6\nfact n: int 0..999\nscore risk "How risky?"', *arms, f"{levels[-1]} otherwise"]
    Path("risk.jev").write_text("\n    ".join(lines) + "\n")
    check = jevc("check", "risk.jev")
    assert (check.status, "look like indices" in check.err) == (0, warned)
    question = {"type": "score", "criteria": list(levels)}
    write([row(0, questions={"risk": question}, targets={"risk": {"0": 1}})])
    by_index = {"probabilities": {str(index): float(index == 0) for index in range(len(levels))}}
    write([{"id": "item-000", "answers": {"risk": by_index}}], "answers.jsonl")
    scores = json.loads(jevc("score", "items.jsonl", "answers.jsonl", "--json").out)
    assert (scores["pooled_all"], "read as indices" in str(scores["notes"])) == (1, warned)
