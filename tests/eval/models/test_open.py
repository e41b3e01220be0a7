"""Questions without options: asked, saved, scored, reported and exported."""

import json
from datetime import date
from decimal import Decimal
from pathlib import Path

import pytest

import jevc as package
from tests.eval.models.samples import QUESTIONS, TARGETS, evaluate, row, saved, write
from tests.eval.models.servers import completion

OPEN = {"fee": {"type": "number", "instructions": "Fee?"}, "due": {"type": "date", "instructions": "When?"}}
GOLDS = {"fee": {"1245.50": 1}, "due": {"2026-03-02": 1}}


@pytest.fixture(autouse=True)
def _items(servers):
    asked = {
        "questions": OPEN | {"allow": QUESTIONS["allow"]},
        "targets": GOLDS | {"allow": TARGETS["allow"]},
    }
    write(row(number, **asked) for number in range(2))


def test_a_language_model_writes_its_amounts_and_still_gives_odds_for_options(ask, jevc):
    def respond(body):
        if "logprobs" in body:
            return completion(odds=[("Yes", 0.75), ("No", 0.25)])
        prompt = body["messages"][0]["content"]
        return completion("Answer: $1,245.5" if '"Answer: <number>"' in prompt else "Answer: March 3, 2026")

    run, bodies = ask(respond, "--json", "--report", "report.html")
    answers = {"fee": {"value": "1245.5"}, "due": {"value": "2026-03-03"}, "allow": {"noul": 0.75}}
    assert ([line["answers"] for line in saved()], len(bodies)) == ([answers] * 2, 6)
    assert json.loads(run.out)["skills"]["rules/door"]["accuracy"] == pytest.approx(2 / 3)
    assert "answered 2026-03-03, not 2026-03-02" in Path("report.html").read_text(encoding="utf-8")
    assert "Answers changed: 0" in jevc("score", "items.jsonl", "answers.jsonl", "--reread").out


@pytest.mark.parametrize("fee", ["1245.5", "1245.500", 1245.5, Decimal("1245.50")])
def test_amounts_compare_by_value(fee):
    answers = {"fee": {"value": fee}, "due": {"value": date(2026, 3, 2)}}
    scores = package.evaluate(lambda *_: answers, package.load_items("items.jsonl"))["skills"]["rules/door"]
    assert (scores["accuracy"], scores["unanswered"], scores["sampled"]) == (pytest.approx(2 / 3), 2, 4)


@pytest.mark.parametrize(
    ("answers", "complaint"),
    [
        ({"fee": {"value": "$1,245"}}, "with no unit or separator"),
        ({"fee": {"value": True}}, "is not a number"),
        ({"fee": {"value": "1e999999"}}, "is not a number"),
        ({"fee": {"probabilities": {"1245": 1}}}, 'expected {"value": amount}'),
        ({"due": {"value": "03/02/2026"}}, "is not a date such as"),
    ],
)
def test_a_bad_amount_is_named(jevc, answers, complaint):
    run = jevc("score", "items.jsonl", write([{"id": "item-000", "answers": answers}], "answers.jsonl"))
    assert (run.status, complaint in run.err) == (1, True)


def test_the_oracle_is_right_and_chance_is_that_of_the_options_alone(jevc):
    out = jevc("score", "items.jsonl", "--baseline", "oracle").out
    assert ("100.0%" in out, "16.7%" in out) == (True, True)


def test_what_needs_options_names_the_flag(jevc, servers):
    server = servers.scripted([])
    runs = [evaluate(jevc, "systemone:m", "--base-url", server.url)]
    runs += [jevc("score", "items.jsonl", "--baseline", "uniform")]
    runs += [jevc("export", "items.jsonl", "--to", to, "-o", "out.jsonl") for to in ("kev", "laya")]
    runs += [jevc("export", "items.jsonl", "--to", to, "-o", "task") for to in ("lm-eval", "inspect")]
    assert [(run.status, "without --open" in run.err) for run in runs] == [(1, True)] * 6
    assert (server.bodies, [file.name for file in Path().rglob("*") if file.is_file()]) == (
        [],
        ["items.jsonl"],
    )


def test_a_chat_export_holds_the_amount_itself(jevc):
    assert jevc("export", "items.jsonl", "--to", "chat", "-o", "chat.jsonl").status == 0
    chats = [json.loads(line)["messages"] for line in Path("chat.jsonl").read_text().splitlines()]
    assert [reply["content"] for _, reply in chats[:3]] == ["1245.5", "2026-03-02", "Yes"]
    assert chats[1][0]["content"].endswith("When?\n\nAnswer with one date, as YYYY-MM-DD.")
