import re
from pathlib import Path

import pytest

from tests.eval.models.samples import items, row, saved, write
from tests.eval.models.servers import Http, completion


def prompt_in(body):
    return body["messages"][0]["content"]


def test_every_spelling_of_a_label_adds_up(ask):
    items(1)
    run, bodies = ask(
        [
            completion(odds=[("Yes", 0.2), (" yes", 0.05), ("Yes", 0.05), ("NO", 0.1), ("Not", 0.5)]),
            completion(odds=[("B", 0.3), (" a", 0.1), ("C", 0.5)]),
            completion(odds=[("ĠC", 0.4)]),
        ]
    )
    assert saved()[0]["answers"] == {
        "allow": {"noul": pytest.approx(0.75)},
        "desk": {"probabilities": pytest.approx({"Café": 0.25, "bar": 0.75})},
        "risk": {"probabilities": {"0": 0, "1": 0, "2": 1}},
    }
    assert "mean nothing" not in run.out
    assert bodies[1] == {
        "model": "m",
        "messages": [
            {
                "role": "user",
                "content": "Read the state, then answer the question.\n\nState:\ncase 0\n\n"
                "Question:\nWhich desk?\n\nA. Café: Coffee\nB. bar: Wine\n\n"
                "Answer with one letter, from A to B.",
            }
        ],
        "max_tokens": 1,
        "logprobs": True,
        "top_logprobs": 20,
    }


def test_no_label_is_no_answer(ask):
    items(1, ["allow"])
    run, _ = ask([completion("The", odds=[("The", 0.9)])])
    assert saved()[0]["answers"] == {}
    assert "Unanswered questions: 1" in run.out


def ignores_logprobs(_body):
    return completion("Yes.")


def rejects_logprobs(body):
    return Http(400, {"error": "Logprobs is not enabled"}) if "logprobs" in body else completion("Yes")


def reasons(body):
    if "max_tokens" in body:
        return Http(400, {"error": "'max_tokens' is not supported. Use 'max_completion_tokens' instead."})
    if "logprobs" in body:
        return Http(403, {"error": "You are not allowed to request logprobs from this model"})
    if "temperature" in body:
        return Http(400, {"error": "Unsupported value: 'temperature'"})
    return completion("<think>\nNo, wait.\n</think>\n\n**Yes**")


@pytest.mark.parametrize(("server", "probes"), [(ignores_logprobs, 1), (rejects_logprobs, 1), (reasons, 3)])
def test_without_odds_the_answer_is_sampled(ask, server, probes):
    items(3, ["allow"])
    run, bodies = ask(server, "--report", "r.html")
    assert [(line["answers"], line["sampled"]) for line in saved()] == [({"allow": {"noul": 1}}, True)] * 3
    assert len(bodies) == 3 + probes
    assert "Brier and ECE mean nothing" in run.out
    assert "Brier and ECE mean nothing" in Path("r.html").read_text()


def test_one_odd_reply_does_not_end_the_use_of_odds(ask):
    items(4, ["allow"])
    odds = completion(odds=[("No", 0.5)])
    ask([completion(finish="content_filter"), odds, completion("Y"), completion("Yes"), odds])
    assert [("error" in line, "sampled" in line) for line in saved()] == [
        (True, False),
        (False, False),
        (False, True),
        (False, False),
    ]


def test_sample_asks_for_no_odds(ask):
    items(1, ["desk"])
    _, bodies = ask([completion("B")], "--sample")
    assert ["logprobs" in body for body in bodies] == [False]
    assert saved()[0]["answers"] == {"desk": {"probabilities": {"Café": 0, "bar": 1}}}


@pytest.mark.parametrize(("count", "calls"), [(26, 1), (27, 3), (255, 11)])
def test_more_options_than_letters(ask, count, calls):
    """A model whose odds between two options do not depend on the others gets its own odds back."""
    liking = {f"o{n}": 1 + n * 37 % count for n in range(count)}
    question = {"type": "choice", "instructions": "Which?", "criteria": dict.fromkeys(liking)}
    write([row(0, questions={"pick": question}, targets={"pick": {"o1": 1}})])

    def respond(body):
        offered = re.findall(r"^([A-Z])\. (o\d+)$", prompt_in(body), re.MULTILINE)
        total = sum(liking[option] for _, option in offered)
        return completion(odds=[(label, liking[option] / total) for label, option in offered])

    assert len(ask(respond)[1]) == calls
    expected = {option: weight / sum(liking.values()) for option, weight in liking.items()}
    assert saved()[0]["answers"]["pick"]["probabilities"] == pytest.approx(expected)


def test_a_users_prompt_and_the_text_in_it(ask):
    write([row(0, ["allow"], state="{{ 1 + 1 }} <b>")])
    template = "{{ state }}\r\n{{ instructions }} {{ options | join('/', 'label') }}\r\n"
    Path("mine.jinja").write_text(template, encoding="utf-16")
    _, bodies = ask([completion(odds=[("No", 1)])], "--prompt", "mine.jinja")
    assert prompt_in(bodies[0]) == "{{ 1 + 1 }} <b>\nIs it allowed? Yes/No"
    run, bodies = ask([completion()])
    assert (run.status, bodies) == (1, [])
    assert "another prompt" in run.err


@pytest.mark.parametrize(
    ("template", "message"),
    [
        ("\n{% if %}", "mine.jinja, line 2"),
        ("{{ targets }}", "'targets' is undefined"),
        ("Hello", "{{ state }}"),
    ],
)
def test_a_bad_prompt(ask, template, message):
    items(1)
    Path("mine.jinja").write_text(template)
    run, bodies = ask([completion()], "--prompt", "mine.jinja")
    assert (run.status, bodies) == (1, [])
    assert message in run.err
