"""Models that write their answers, and servers as they really reply."""

import json
import math
import re
from pathlib import Path

import pytest

from tests.eval.models.samples import evaluate, items, row, saved, write
from tests.eval.models.servers import Http, completion

BAR = {"desk": {"probabilities": {"Café": 0, "bar": 1}}}


def thinking(text, reasoning, field="reasoning_content", **more):
    reply = completion(text, **more)
    reply["choices"][0]["message"][field] = reasoning
    return reply


@pytest.mark.parametrize(
    ("first", "reason"),
    [
        (completion(odds=[("<think>", 1), ("A", math.exp(-19)), ("B", math.exp(-22))]), "labels hold 0.0%"),
        (completion(odds=[("<think>", 0.7), ("A", 0.3)]), "'<think>'"),
        (completion(odds=[("**", 0.97), ("A", 0.02)]), "labels hold 2.0%"),
        (completion(odds=[("The", 0.85), ("A", 0.12)]), "labels hold 12.0%"),
        (thinking("", "A", odds=[("A", 0.9)]), "reasons before it answers"),
        (completion("A"), "gives no log-probabilities"),
        (Http(400, {"error": "logprobs are off"}), "logprobs are off"),
    ],
)
def test_a_first_token_that_is_no_answer_switches_to_writing(ask, first, reason):
    items(3, ["desk"])
    run, bodies = ask(lambda body: first if "logprobs" in body else completion("Answer: B"))
    assert ([line["answers"] for line in saved()], len(bodies)) == ([BAR] * 3, 4)
    assert (run.err.count("switching to written answers"), reason in run.err) == (1, True)
    assert ['"Answer: <letter>"' in body["messages"][0]["content"] for body in bodies[:2]] == [False, True]


def test_a_users_prompt_is_sent_as_it_is(ask):
    items(1, ["allow"])
    Path("mine.jinja").write_text("{{ last_line }} {{ state }}")
    _, (body,) = ask([completion("Yes")], "--sample", "--prompt", "mine.jinja")
    assert body["messages"][0]["content"].endswith('"Answer: <word>". case 0')


def test_a_server_that_caps_the_odds_and_has_a_least_budget(ask):
    def respond(body):
        if body["top_logprobs"] > 5:
            return Http(400, {"error": {"message": "Range of top_logprobs should be [0, 5]"}})
        if body["max_tokens"] < 16:
            raw = json.dumps({"error": {"message": "Invalid 'max_output_tokens': Expected a value >= 16"}})
            return Http(400, {"error": {"message": "Provider returned error", "metadata": {"raw": raw}}})
        return completion(odds=[("Yes", 0.6), ("No", 0.2)])

    items(2, ["allow"])
    run, bodies = ask(respond)
    assert [line["answers"]["allow"]["noul"] for line in saved()] == pytest.approx([0.75] * 2)
    assert (len(bodies), "should be [0, 5]" in run.err, "value >= 16" in run.err) == (4, True, True)


@pytest.mark.parametrize("more", [[], ["--sample"]])
def test_a_provider_that_fails_in_mid_answer_is_asked_again(ask, more):
    items(1, ["desk"])
    broken = completion("A", finish="error")
    assert ask([broken], *more)[0].status == 1
    assert "failed in mid-answer" in saved()[0]["error"]
    ask([broken, completion("B", odds=[("B", 1)])], *more)
    assert saved()[0]["answers"] == BAR


def test_a_cut_off_reply_is_asked_again_when_the_budget_has_grown(ask):
    items(1, ["allow", "desk"])
    run, bodies = ask([completion("Yes"), completion("The answer is A", finish="length")], "--sample")
    assert (run.status, bodies[0]["max_tokens"], list(saved()[0]["answers"])) == (0, 4096, ["allow"])
    assert 'A larger --max-tokens asks them again. The first is item-000: "The answer is A"' in run.out
    before = saved()
    for budget in (4096, 100):
        assert ask([completion("B")], "--sample", "--max-tokens", budget)[1] == []
    for failure in (Http(401), Http(400, "too many tokens")):
        ask([failure], "--sample", "--max-tokens", 9000)
        assert saved() == before
    _, bodies = ask([completion("B")], "--sample", "--max-tokens", 9000)
    assert [body["max_tokens"] for body in bodies] == [9000]
    assert saved()[0]["answers"] == {"allow": {"noul": 1}} | BAR
    assert [replies[0]["text"] for replies in saved()[0]["replies"].values()] == ["Yes", "B"]


def test_a_run_that_stops_keeps_the_cut_off_replies_that_it_did_not_reach(ask):
    items(3, ["desk"])
    ask([completion("Hm", finish="length")], "--sample", "--max-tokens", 9)
    ask([completion("B"), Http(401)], "--sample")
    assert [line["replies"]["desk"][0]["text"] for line in saved()] == ["B", "Hm", "Hm"]


@pytest.mark.parametrize(("unclear", "status"), [(2, 0), (3, 1)])
def test_unanswered_questions_are_explained_and_most_of_them_fail_the_run(ask, unclear, status):
    items(4, ["desk"])
    run, _ = ask([completion("Either\nwill do.")] * unclear + [completion("B")], "--sample", "--json")
    note = f'Replies that state no clear answer: {unclear}. The first is item-000: "Either will do."'
    assert (run.status, note in json.loads(run.out)["notes"]) == (status, True)
    assert ("3 of 4 questions are unanswered" in run.err) == bool(status)


@pytest.mark.parametrize(
    "reply",
    [
        thinking("B", "Answer: A"),
        thinking("B", "Answer: A", "reasoning"),
        thinking("B", [{"type": "reasoning.text", "text": "Answer: A"}], "reasoning_details"),
        completion(
            [{"type": "thinking", "thinking": [{"text": "Answer: A"}]}, {"type": "text", "text": "B"}]
        ),
        completion([{"type": "text", "text": "B"}, {"type": "reasoning", "text": "Answer: A"}]),
    ],
)
def test_text_and_reasoning_are_saved(ask, reply):
    items(1, ["desk"])
    ask([reply], "--sample")
    assert saved()[0]["replies"] == {"desk": [{"text": "B", "reasoning": "Answer: A", "max_tokens": 4096}]}


def test_the_report_shows_replies_as_text(ask):
    items(2, ["desk"])
    script = [thinking("<think><i>one</think><script>two\ud83d\nA", "<img>three"), thinking("B", "<u>four")]
    ask(script, "--sample", "--report", "r.html")
    page = Path("r.html").read_text()
    assert all(text in page for text in ("&lt;i&gt;one", "&lt;script&gt;two", "&lt;img&gt;three", ";four"))
    assert not re.search("<(i|script|img|u)>", page)


def test_a_paid_run_is_read_again(ask, jevc):
    items(3, ["desk"])
    ask([completion("Answer: B"), completion("B", finish="length"), completion("Therefore, B.")], "--sample")
    write([line | {"answers": {}} for line in saved()], "answers.jsonl")
    before = saved()
    old, new = (jevc("score", "items.jsonl", "answers.jsonl", "--json", *more) for more in ([], ["--reread"]))
    assert [json.loads(run.out)["pooled_all"] for run in (old, new)] == pytest.approx([0, 2 / 3])
    assert ("Answers changed: 2" in new.out, saved()) == (True, before)


def test_reread_says_when_there_is_nothing_to_read(jevc):
    items(1, ["desk"])
    write([{"id": "item-000", "answers": BAR, "replies": "another tool's"}], "answers.jsonl")
    assert "holds no written replies" in jevc("score", "items.jsonl", "answers.jsonl", "--reread").out


@pytest.mark.parametrize(("finish", "accuracy"), [("stop", 1), ("length", 0)])
def test_written_answers_with_more_options_than_letters(ask, jevc, finish, accuracy):
    question = {"type": "choice", "criteria": {f"o{n}": None for n in range(30)}}
    write([row(0, questions={"pick": question}, targets={"pick": {"o17": 1}})])
    run, _ = ask([completion("A", finish=finish), completion("C"), completion("B")], "--sample", "--json")
    again = jevc("score", "items.jsonl", "answers.jsonl", "--reread", "--json")
    assert [json.loads(each.out)["pooled_all"] for each in (run, again)] == [accuracy] * 2


def test_fresh_drops_nothing_until_the_model_answers(ask):
    items(2, ["desk"])
    ask([completion("B")], "--sample")
    before = saved()
    for failure in (Http(401), Http(400)):
        assert (ask([failure], "--sample", "--fresh")[0].status, saved()) == (1, before)
    ask([completion("A")], "--sample", "--fresh", "--limit", 1)
    assert [line["replies"]["desk"][0]["text"] for line in saved()] == ["A", "B"]
    ask([completion(odds=[("A", 1)])], "--fresh")
    assert ["replies" in line for line in saved()] == [False, False]


def test_fresh_leaves_another_models_file_alone(ask, jevc, servers):
    items(1, ["desk"])
    ask([completion("B")], "--sample")
    run = evaluate(jevc, "openai:other", "--fresh", "--base-url", servers.scripted([completion("A")]).url)
    assert (run.status, saved()[0]["answers"]) == (1, BAR)


def test_a_reply_that_spends_its_budget_and_gives_no_reason_is_cut_off(ask):
    items(1, ["desk"])
    reply = completion("Answer: A\nLet me check the da", finish=None, usage={"completion_tokens": 9})
    run, _ = ask([reply], "--sample", "--max-tokens", 9)
    assert run.status == 1
    assert "Replies cut off" in run.out + run.err


@pytest.mark.parametrize("finish", ["SAFETY", "content_filter: RECITATION", "sensitive"])
def test_a_reply_that_a_filter_stopped_is_no_answer(ask, finish):
    items(1, ["desk"])
    run, _ = ask([completion("Answer: A\nLet me", finish=finish)], "--sample")
    assert run.status == 1
    assert "content filter" in run.err


def test_a_server_that_gives_one_token_alone_is_named(ask):
    items(1, ["desk"])
    run, _ = ask([completion("A", odds=[("A", 0.55)])])
    assert "the probability of one token alone" in run.err
