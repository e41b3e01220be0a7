import json
import re
from pathlib import Path
from threading import Event

import pytest
from jevcompat import mock

from jevc.eval.arena.plan import read_plan
from tests.eval.models.servers import Http, completion, start_jevc

COMMAND = ("arena", "run", "arena.toml", "-o", "arena.json")
KEY = "sk-secret-0123456789"
QUESTIONS = """
[[questions]]
slug = "tides"
prompt = "Why are there two tides a day?"
rubric = "Right and short."
weight = 2

[[questions]]
slug = "größe"
prompt = "Wie groß ist 大?"
rubric = "Polite."
max_tokens = 50
reasoning_effort = "low"
"""


def write_plan(chat_url, judge_url, models=("a/one", "b/three", "c/eleven"), questions=QUESTIONS):
    entries = "".join(f'[[models]]\nid = "{model}"\nmax_tokens = 100\n' for model in models)
    judge = f'[judge]\nmodel = "jev-latest"\nbase_url = "{judge_url}"\n'
    Path("arena.toml").write_text(f'base_url = "{chat_url}"\n{judge}{entries}{questions}', "utf-8")


def answer(body, **more):
    usage = {"prompt_tokens": 7, "cost": 0.0001, "balance": "private"}
    return completion(
        "ö" * len(body["model"]), id="gen-1", model="served", usage=usage, account="private", **more
    )


def prefer_the_longer(body):
    a = 0.8 if len(body["state"]["answer_a"]) > len(body["state"]["answer_b"]) else 0.2
    verdict = {"probabilities": {"A": a, "B": 1 - a}, "confidence": 0.6}
    return {"model": "jev-9", "answers": {"winner": verdict}, "usage": {"input_tokens": 3, "cost": 0.5}}


@pytest.fixture
def stage(servers):
    def set_up(respond=answer, decide=prefer_the_longer, **plan):
        chat, judge = servers.scripted(respond), servers.scripted(decide)
        write_plan(chat.url, judge.url, **plan)
        return chat, judge

    return set_up


@pytest.fixture
def verified(jevc):
    def read():
        assert jevc("arena", "verify", "arena.json").status == 0
        return json.loads(Path("arena.json").read_text("utf-8"))

    return read


def test_a_full_run(jevc, stage, verified, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    chat, judge = stage()
    assert jevc(*COMMAND, "--dry-run").out == "Calls to make: 6 for answers and up to 6 for judgments.\n"
    assert (chat.bodies, [file.name for file in Path().iterdir()]) == ([], ["arena.toml"])

    run = jevc(*COMMAND)
    document = verified()
    assert (run.status, set(chat.keys), set(judge.keys)) == (0, {f"Bearer {KEY}"}, {None})
    assert sorted(file.name for file in Path().iterdir()) == ["arena.json", "arena.toml"]
    assert [(row["model_id"], row["cost_usd"]) for row in document["rankings"]["overall"]] == [
        (3, "0.0002"),
        (2, "0.0002"),
        (1, "0.0002"),
    ]
    assert "$3.001 for 12" in run.out
    assert not re.search("private|sk-secret|127.0.0.1", json.dumps(document))
    assert {(body["max_tokens"], body.get("reasoning_effort")) for body in chat.bodies} == {
        (100, None),
        (50, "low"),
    }

    texts = {answer["id"]: answer["text"] for answer in document["answers"]}
    prompts = {question["id"]: question["prompt"] for question in document["questions"]}
    for judgment in document["judgments"]:
        state = {"question": prompts[judgment["question_id"]]}
        state |= {side: texts[judgment[f"{side}_id"]] for side in ("answer_a", "answer_b")}
        asked = {"model": "jev-latest", "state": state, "questions": {"winner": judgment["judge_question"]}}
        assert asked in judge.bodies
    assert {j["answer_a_id"] == j["left_answer_id"] for j in document["judgments"]} == {True, False}
    assert sum("Polite." in body["questions"]["winner"]["instructions"] for body in judge.bodies) == 3

    assert jevc(*COMMAND).status == 0
    assert (len(chat.bodies), len(judge.bodies), verified()) == (6, 6, document)


def test_every_field_of_the_format_is_written(jevc, stage, verified):
    stage()
    jevc(*COMMAND)
    fields = {
        "models": "id name provider openrouter_id active max_tokens",
        "questions": "id title slug category prompt rubric weight active judge_model generation_max_tokens "
        "reasoning_effort",
        "answers": "id model_id question_id status text error_kind attempt_count parameters provider_model "
        "generation_id finish_reason usage cost_usd duration_ms completed_at",
        "judgments": "id question_id left_answer_id right_answer_id answer_a_id answer_b_id winner_model_id "
        "status probabilities confidence judge_model_requested judge_model_returned judge_question usage "
        "duration_ms completed_at error_kind",
        "attempts": "id answer_id judgment_id number source status error_kind parameters usage cost_usd "
        "generation_id duration_ms started_at finished_at",
    }
    document = verified()
    assert set(document) == {
        *fields,
        *["schema_version", "methodology", "rankings", "coverage", "dataset_sha256", "exported_at"],
    }
    for table, names in fields.items():
        assert {frozenset(row) for row in document[table]} == {frozenset(names.split())}


def test_adding_and_removing_models_asks_only_for_what_is_new(jevc, stage, verified):
    stage()
    jevc(*COMMAND)
    chat, judge = stage(models=("d/newcomer", "c/eleven", "a/one"))
    assert "2 for answers and up to 4" in jevc(*COMMAND, "--dry-run").out
    jevc(*COMMAND)
    assert ([body["model"] for body in chat.bodies], len(judge.bodies)) == (["d/newcomer"] * 2, 4)
    assert [model["active"] for model in verified()["models"]] == [True, False, True, True]
    assert [row["model_id"] for row in verified()["rankings"]["overall"]] == [4, 3, 1]


def test_a_truncated_answer_waits_for_a_larger_budget(jevc, stage, verified):
    def wordy(body):
        return answer(
            body, finish="length" if body["model"] == "a/one" and body["max_tokens"] < 99 else "stop"
        )

    chat, judge = stage(wordy)
    assert "1 truncated" in jevc(*COMMAND).err
    jevc(*COMMAND)
    assert (len(chat.bodies), len(judge.bodies)) == (6, 4)
    assert [row["rating"] for row in verified()["rankings"]["overall"]] == [None] * 3

    jevc(*COMMAND, "--retry", "--max-tokens", 400)
    document = verified()
    (retried,) = (answer for answer in document["answers"] if answer["attempt_count"] == 2)
    assert (retried["parameters"]["max_tokens"], retried["cost_usd"], retried["error_kind"]) == (
        400,
        "0.0001",
        None,
    )
    assert [
        (attempt["number"], attempt["error_kind"], attempt["parameters"]["max_tokens"], attempt["cost_usd"])
        for attempt in document["attempts"]
        if attempt["answer_id"] == retried["id"]
    ] == [(1, "truncated", 50, "0.0001"), (2, None, 400, "0.0001")]
    assert (len(chat.bodies), document["coverage"]["completed_comparisons"]) == (7, 6)


@pytest.mark.parametrize(
    ("reply", "kind", "asked_again"),
    [
        (completion(" "), "empty", 0),
        (completion("<think>and then"), "empty", 0),
        (completion("Well", finish="content_filter"), "filtered", 0),
        (Http(400, {"error": "private"}), "refused", 0),
        ({"choices": []}, "bad_reply", 0),
        (Http(404), "not_served", 2),
        (Http(500), "server_error", 2),
    ],
)
def test_a_failed_answer_is_not_judged(jevc, stage, verified, reply, kind, asked_again):
    _, judge = stage(lambda body: reply if body["model"] == "a/one" else answer(body))
    assert (jevc(*COMMAND).status, len(judge.bodies)) == (0, 2)
    assert [a["error_kind"] for a in verified()["answers"] if a["status"] == "failed"] == [kind] * 2
    assert "private" not in json.dumps(verified())
    assert f"{asked_again} for answers" in jevc(*COMMAND, "--dry-run").out


def test_a_retry_is_an_attempt_and_an_unreported_cost_is_null(jevc, stage, verified):
    stage(
        [Http(429), completion("Half a face: \ud83d")],
        lambda _: {"answers": {"winner": {"choice": "B", "probabilities": {"A": 0.5, "B": 0.5}}}},
    )
    jevc(*COMMAND, "--concurrency", 1)
    document = verified()
    assert [attempt["error_kind"] for attempt in document["attempts"]] == ["rate_limit"] + [None] * 12
    assert {row["cost_usd"] for row in document["answers"] + document["attempts"]} == {None}
    assert "Side A won 0 of 6" in jevc("arena", "rank", "arena.json", "--report", "r.html").out


@pytest.mark.parametrize(
    "verdict", [None, "A", {"probabilities": {"A": 0.5, "B": 0.5}}, {"probabilities": {"C": 1}}]
)
def test_a_judge_that_does_not_choose(jevc, stage, verified, verdict):
    stage(decide=[{"answers": {"winner": verdict}}])
    assert "6 bad_reply" in jevc(*COMMAND).err
    assert verified()["coverage"]["completed_comparisons"] == 0
    stage()
    jevc(*COMMAND, "--retry")
    assert [judgment["status"] for judgment in verified()["judgments"]] == ["complete"] * 6


def test_a_bad_key_for_the_judge_keeps_the_answers(jevc, stage, verified):
    stage(decide=[Http(401)])
    run = jevc(*COMMAND, "--concurrency", 1)
    assert (run.status, "needs a key" in run.err, verified()["coverage"]["completed_answers"]) == (1, True, 6)
    assert "0 for answers and 6 for judgments" in jevc(*COMMAND, "--dry-run").out


@pytest.mark.slow
def test_a_run_that_is_killed(jevc, servers, verified):
    held, release = Event(), Event()

    def stall_once(body):
        if len(chat.bodies) == 4:
            held.set()
            release.wait(60)
        return answer(body)

    chat, judge = servers.scripted(stall_once), mock.MockConfig(busy_every=5)
    write_plan(chat.url, servers.jevcompat(judge))
    with start_jevc(*COMMAND, "--concurrency", 1) as process:
        assert held.wait(60)
        assert "another run is writing" in jevc(*COMMAND).err
        process.kill()
    release.set()
    verified()
    with Path("arena.json.journal").open("a") as journal:
        journal.write('{"id": "torn')
    assert "3 for answers" in jevc(*COMMAND, "--dry-run").out

    assert jevc(*COMMAND).status == 0
    document = verified()
    assert (len(chat.bodies), judge.requests, document["coverage"]["completed_comparisons"]) == (7, 7, 6)
    assert sorted(a["status"] for a in document["attempts"]) == ["complete"] * 12 + ["failed", "interrupted"]


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("arena.toml", "two tides", "three tides", 'answers for "tides" under another prompt'),
        ("arena.toml", "Polite", "Rude", "under another rubric"),
        ("arena.toml", "jev-latest", "jev-other", "under another judge_model"),
        ("arena.json", "ööööö", "edited", "the checksum differs"),
        ("arena.json", "jev-benchmark/v1", "notes", "not an arena file"),
    ],
)
def test_unlike_evidence_is_not_mixed(jevc, stage, file, old, new, message):
    stage()
    jevc(*COMMAND)
    Path(file).write_text(Path(file).read_text("utf-8").replace(old, new), "utf-8")
    before = Path("arena.json").read_bytes()
    run = jevc(*COMMAND)
    assert (run.status, message in run.err, Path("arena.json").read_bytes()) == (1, True, before)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("rubric", "rubrik", 'no setting "questions.0.rubrik"'),
        ("weight = 2", "weight = 0", "questions.0.weight"),
        ("weight = 2", "weight = ", "is not TOML"),
        ("b/three", "a/one", 'two models have the id "a/one"'),
        ("größe", "tides", 'two questions have the slug "tides"'),
        ("max_tokens = 100", "active = false", "needs two active"),
        ("[judge]", f'api_key = "{KEY}"\n[judge]', "the variable that key_env names"),
        ("[judge]", f'key_env = "{KEY}"\n[judge]', "the name of a variable"),
        ("[judge]", '[judge]\nkey_env = "NO_SUCH_KEY"', "NO_SUCH_KEY, which key_env names, is not set"),
    ],
)
def test_a_bad_plan_costs_nothing(jevc, stage, old, new, message):
    chat, _ = stage()
    Path("arena.toml").write_text(Path("arena.toml").read_text("utf-8").replace(old, new), "utf-8")
    run = jevc(*COMMAND)
    assert (run.status, chat.bodies, Path("arena.json").exists()) == (1, [], False)
    assert message in run.err
    assert KEY not in run.err


def test_the_example_in_the_manual_is_a_plan():
    manual = (Path(__file__).parents[3] / "docs" / "arena.md").read_text("utf-8")
    Path("arena.toml").write_text(re.search(r"```toml\n(.*?)```", manual, re.DOTALL)[1], "utf-8")
    assert len(read_plan(Path("arena.toml")).models) == 3
