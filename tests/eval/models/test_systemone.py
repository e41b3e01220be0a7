"""Against jevcompat's mock, a System One server that we did not write."""

import json
import signal
from pathlib import Path
from threading import Event

import pytest
from jevcompat import mock

from tests.eval.models.samples import QUESTIONS, evaluate, items, row, saved, write
from tests.eval.models.servers import start_jevc

MODEL = "systemone:jev-latest"


def check_is_what_the_mock_says(lines, count):
    assert [line["id"] for line in lines] == [row(number)["id"] for number in range(count)]
    for number, line in enumerate(lines):
        said = mock.respond(mock.MockConfig(), row(number))["answers"]
        assert line["answers"] == {
            "allow": {"noul": said["allow"]["noul"]},
            "desk": {"probabilities": pytest.approx(said["desk"]["probabilities"])},
            "risk": {"probabilities": pytest.approx(said["risk"]["probabilities"])},
        }


def test_a_busy_server_with_a_key(jevc, servers, monkeypatch):
    monkeypatch.setenv("TYPESAFE_API_KEY", "sk-right-1234")
    config = mock.MockConfig(key="sk-right-1234", busy_every=4)
    items(20)
    run = evaluate(jevc, MODEL, "--base-url", servers.jevcompat(config), "--json", "--report", "r.html")
    assert run.status == 0
    check_is_what_the_mock_says(saved(), 20)
    assert config.requests == 26  # every fourth got 429
    assert json.loads(run.out) == json.loads(jevc("score", "items.jsonl", "answers.jsonl", "--json").out)
    assert "sk-right" not in run.out + run.err + "".join(file.read_text() for file in Path().iterdir())


@pytest.mark.parametrize(("key", "message"), [("sk-wrong-1234", "refused the key"), ("", "needs a key")])
def test_a_bad_key_stops_the_run(jevc, servers, monkeypatch, key, message):
    monkeypatch.setenv("TYPESAFE_API_KEY", key)
    items(20)
    run = evaluate(jevc, MODEL, "--base-url", servers.jevcompat(mock.MockConfig(key="sk-right-1234")))
    assert (run.status, run.out) == (1, "")
    assert message in run.err
    assert "sk-" not in run.err
    assert not Path("answers.jsonl").exists()


STOPS = {"wrong-route": "HTTP 404", "reject-jev-latest": "Model not served"}
REFUSALS = {
    "xssi-200": "not a JSON object",
    "noul-range": "above 1",
    "choice-key-case": '"café" is not one of its options',
    "nfd-keys": "is not one of its options",
    "score-keys-1-based": '"3" is not one of its options',
}
OTHER_ANSWERS = ("id-leaks", "batch-leaks", "order-leaks", "choice-sum")


@pytest.mark.slow
@pytest.mark.parametrize("fault", mock.FAULTS)
def test_every_fault_is_survived_or_named(jevc, servers, fault):
    items(2)
    run = evaluate(jevc, MODEL, "--base-url", servers.jevcompat(mock.MockConfig(faults=frozenset([fault]))))
    assert run.status == (fault in STOPS | REFUSALS or fault == "first-question-only")
    if fault in STOPS:
        assert STOPS[fault] in run.err
    elif fault in REFUSALS:
        assert [REFUSALS[fault] in line["error"] for line in saved()] == [True, True]
    elif fault == "first-question-only":
        assert "Unanswered questions: 4" in run.out
    elif fault in OTHER_ANSWERS:
        assert [sum(line["answers"]["desk"]["probabilities"].values()) for line in saved()] == pytest.approx(
            [1, 1]
        )
    else:
        check_is_what_the_mock_says(saved(), 2)


def test_a_refusal_is_recorded_and_asked_again_next_time(jevc, servers):
    wide = {"type": "choice", "instructions": "Which?", "criteria": {f"o{n}": None for n in range(70)}}
    write([row(0), row(1, questions={"pick": wide}, targets={"pick": {"o3": 1}}), row(2)])
    run = evaluate(
        jevc, MODEL, "--base-url", servers.jevcompat(mock.MockConfig(faults=frozenset(["cap-64"])))
    )
    assert run.status == 0
    assert [bool(line["answers"]) for line in saved()] == [True, False, True]
    assert "at most 64 items" in saved()[1]["error"]

    mended = mock.MockConfig()
    assert evaluate(jevc, MODEL, "--base-url", servers.jevcompat(mended)).status == 0
    assert ([bool(line["answers"]) for line in saved()], mended.requests) == ([True] * 3, 1)


def test_the_model_sees_state_and_questions_alone(jevc, servers):
    write([row(0, meta={"version": 1, "edge": True})])
    server = servers.scripted(lambda body: mock.respond(mock.MockConfig(), body))
    evaluate(jevc, MODEL, "--base-url", server.url)
    assert server.bodies == [{"model": "jev-latest", "state": "case 0", "questions": QUESTIONS}]


@pytest.mark.slow
@pytest.mark.parametrize("kill", [signal.SIGKILL, signal.SIGINT])
def test_a_kill_in_mid_run_loses_nothing(jevc, servers, monkeypatch, kill):
    held, all_held, release, respond = [], Event(), Event(), mock.respond

    def stall_from_the_tenth(config, body):
        if int(body["state"].split()[1]) >= 10 and not release.is_set():
            held.append(body)
            if len(held) == 4:
                all_held.set()
            release.wait(60)
        return respond(config, body)

    monkeypatch.setattr(mock, "respond", stall_from_the_tenth)
    config = mock.MockConfig()
    command = (
        "eval",
        items(30),
        "--model",
        MODEL,
        "--base-url",
        servers.jevcompat(config),
        "-o",
        "answers.jsonl",
    )
    with start_jevc(*command) as process:
        assert all_held.wait(60)
        assert "another run is writing answers.jsonl" in jevc(*command).err
        process.send_signal(kill)
        said = process.communicate(timeout=30)[1]
    release.set()
    if kill == signal.SIGINT:
        assert (process.returncode, "the same command resumes" in said) == (130, True)
    check_is_what_the_mock_says(saved(), 10)

    assert jevc(*command).status == 0
    check_is_what_the_mock_says(saved(), 30)
    assert config.requests == 30 + 4  # only those in flight were asked twice
