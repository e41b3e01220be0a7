"""A model asked as it is in production: a system message, tools, a schema, options and repeats."""

import json
from pathlib import Path

import pytest

from tests.eval.models.samples import evaluate, items, row, saved, write
from tests.eval.models.servers import Http, completion

SPEC = """
fact days: int 0..90
noul refund "Is a refund due?"
    yes if days <= 30
    no otherwise
noul call "Should we call?"
    yes if days > 77
    no otherwise
"""
YES = completion("Yes", odds=[("Yes", 0.9)])


def calling(*names, finish="tool_calls"):
    reply = completion(None, finish=finish)
    calls = [{"id": "c", "type": "function", "function": {"name": name, "arguments": "{}"}} for name in names]
    reply["choices"][0]["message"]["tool_calls"] = calls
    return reply


def said(body):
    return {message["role"]: message["content"] for message in body["messages"]}


@pytest.fixture
def compiled(jevc):
    Path("shop.jev").write_text(SPEC)
    assert jevc("compile", "shop.jev", "--items", 3, "-o", "items.jsonl").status == 0
    return [json.loads(line) for line in Path("items.jsonl").read_text().splitlines()]


def test_each_questions_policy_moves_to_the_system_message(ask, compiled):
    Path("system.txt").write_bytes("You work for a café.\r\n{{ policy }}\r\n".encode("utf-8-sig"))
    run, bodies = ask([YES], "--system", "system.txt")
    assert run.status == 0
    for body, (key, question) in zip(bodies, [("refund", "Is a refund due?"), ("call", "Should we call?")]):  # noqa: B905
        policy = compiled[0]["questions"][key]["instructions"].removesuffix(question).strip()
        assert list(said(body)) == ["system", "user"]
        assert said(body)["system"] == f"You work for a café.\n{policy}"
        assert f"{compiled[0]['state']}\n\nQuestion:\n{question}\n" in said(body)["user"]


def test_a_system_message_without_the_policy_leaves_the_question_whole(ask):
    items(1, ["allow"])
    Path("system.txt").write_text("Be brief.")
    _, (body,) = ask([YES], "--system", "system.txt")
    assert (said(body)["system"], "Is it allowed?" in said(body)["user"]) == ("Be brief.", True)


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("{{ policy }}", "item-000 does not say which part"),
        ("{{ polcy }}", "'polcy' is undefined"),
        ("{% if not policy %}{{ policy }}{% endif %}Hello", "does not print it"),
        ("{{ policy.__class__ }}", "unsafe"),
        ("{{ policy", "line 1"),
        (" \n", "is empty"),
    ],
)
def test_a_faulty_system_message_costs_no_request(ask, text, complaint):
    items(1)
    Path("system.txt").write_text(text)
    run, bodies = ask([YES], "--system", "system.txt")
    assert (run.status, complaint in run.err, bodies) == (1, True, [])


def test_a_model_that_makes_the_right_call_is_always_right(ask, jevc):
    items(2)
    run, bodies = ask([calling(name) for name in ["yes", "bar", "high"] * 2], "--tools", "--min-accuracy", 1)
    assert run.status == 0
    offered = [
        {tool["function"]["name"]: tool["function"]["description"] for tool in b["tools"]} for b in bodies
    ]
    assert offered[1] == {"Caf_": "Coffee", "bar": "Wine"}
    assert [list(offered[0]), list(offered[2])] == [["no", "yes"], ["low", "medium", "high"]]
    assert (bodies[0]["tool_choice"], "logprobs" in bodies[0]) == ("required", False)
    assert said(bodies[1])["user"].endswith("bar: Wine\nAnswer by calling one of these tools: Caf_, bar.")
    again = jevc(
        "score", "items.jsonl", "answers.jsonl", "--reread", "--min-accuracy", 1, "--report", "r.html"
    )
    assert (again.status, "<pre>high({})</pre>" in Path("r.html").read_text("utf-8")) == (0, True)


def test_every_option_gets_a_tool_of_its_own(ask, jevc):
    criteria = dict.fromkeys(["是", "否", "a b", "a_b", "x" * 70, "x" * 71, *map(str, range(30))], "")
    write(
        [row(0) | {"questions": {"q": {"type": "choice", "criteria": criteria}}, "targets": {"q": {"否": 1}}}]
    )
    run, (body,) = ask(
        lambda body: calling(body["tools"][1]["function"]["name"]), "--tools", "--min-accuracy", 1
    )
    names = {tool["function"]["name"] for tool in body["tools"]}
    assert (run.status, len(names), all(name.isascii() and len(name) <= 64 for name in names)) == (
        0,
        36,
        True,
    )
    assert jevc("score", "items.jsonl", "answers.jsonl", "--reread", "--min-accuracy", 1).status == 0


@pytest.mark.parametrize(
    ("flag", "reply", "note"),
    [
        ("--tools", calling("yes", "yes"), "100.0%"),
        ("--tools", completion("Answer: Yes"), "call no tool: 1"),
        ("--tools", calling("yes", "no"), 'give no one answer: 1. The first is item-000: "yes({}) no({})"'),
        ("--tools", calling("approve"), "give no one answer"),
        ("--tools", calling("yes", finish="length"), "cut off: 1"),
        ("--json-schema", completion('{"answer": "yes"}'), "100.0%"),
        ("--json-schema", completion('<think>no</think>```json\n{"answer": "yes"}\n```'), "100.0%"),
        ("--json-schema", completion("Yes"), "do not fit the schema: 1"),
        ("--json-schema", completion('{"answer": ["yes"]}'), "do not fit the schema: 1"),
        ("--json-schema", completion("[1]"), "do not fit the schema: 1"),
    ],
)
def test_a_reply_is_read_as_a_program_would(ask, flag, reply, note):
    items(1, ["allow"])
    assert note in ask([reply], flag)[0].out


def test_the_schema_is_strict(ask):
    items(1, ["desk"])
    _, (body,) = ask([completion('{"answer": "Café"}')], "--json-schema")
    schema = {
        "type": "object",
        "properties": {"answer": {"type": "string", "enum": ["Café", "bar"]}},
        "required": ["answer"],
        "additionalProperties": False,
    }
    wrapped = {"name": "answer", "strict": True, "schema": schema}
    assert body["response_format"] == {"type": "json_schema", "json_schema": wrapped}
    assert saved()[0]["answers"] == {"desk": {"probabilities": {"Café": 1, "bar": 0}}}


def test_options_reach_the_body(ask):
    items(1, ["allow"])
    given = [
        "top_p=.5",
        "reasoning_effort=low",
        'reasoning={"a": 1}',
        "store=False",
        "temperature=null",
        "system=x",
    ]
    _, (body,) = ask(
        [calling("yes")], "--tools", "--option=tool_choice=auto", *(f"--option={o}" for o in given)
    )
    assert {key: body[key] for key in body.keys() - {"model", "messages", "tools", "max_tokens"}} == {
        "top_p": 0.5,
        "reasoning_effort": "low",
        "reasoning": {"a": 1},
        "store": False,
        "tool_choice": "auto",
        "system": "x",
    }


def test_a_temperature_that_was_asked_for_is_never_dropped(ask):
    items(1, ["allow"])
    run, bodies = ask(
        [Http(400, {"error": "no temperature here"})], "--sample", "--option", "temperature=0.7"
    )
    assert (run.status, [body["temperature"] for body in bodies]) == (1, [0.7])


def test_a_system_one_server_takes_options_and_says_its_tokens(jevc, servers):
    items(2, ["allow"])
    server = servers.scripted(
        [{"answers": {"allow": {"noul": 1}}, "usage": {"input_tokens": 9, "output_tokens": 1}}]
    )
    run = evaluate(jevc, "systemone:m", "--base-url", server.url, "--option", "seed=3")
    assert (server.bodies[0]["seed"], "Tokens: 18 in and 2 out. Latency" in run.out) == (3, True)
    assert "--fresh" in evaluate(jevc, "systemone:m", "--base-url", server.url).err


@pytest.mark.parametrize(
    ("model", "flags", "complaint"),
    [
        ("openai:m", ["--tools", "--json-schema"], "not both"),
        ("openai:m", ["--option", "max_tokens=5"], "use --max-tokens"),
        ("openai:m", ["--option", "temperature"], "KEY=VALUE"),
        ("openai:m", ["--option", "a={b:1}"], "is not JSON"),
        ("openai:m", ["--option", "a.b=1"], "whole key"),
        ("openai:m", ["--option", "a=1", "--option", "a=2"], "twice"),
        ("openai:m", ["--tools", "--option", "tools=[]"], "sets tools"),
        ("openai:m", ["--repeats", 101], "at most 100"),
        ("systemone:m", ["--tools"], "only to openai:"),
    ],
)
def test_flags_that_do_not_fit(jevc, servers, model, flags, complaint):
    items(1)
    run = evaluate(jevc, model, "--base-url", servers.scripted([YES]).url, *flags)
    assert (run.status, complaint in " ".join(run.err.replace("│", "").split())) == (2, True)


def test_answers_of_another_shape_are_never_reused(ask):
    items(1, ["allow"])
    for name in "ab":
        Path(name).write_text(name)
    shapes = [[], ["--system", "a"], ["--system", "b"], ["--tools"], ["--json-schema"], ["--option", "a=1"]]
    for shape in [*shapes, ["--option", "a=2"]]:
        refused, bodies = ask([YES], *shape)
        assert not shape or ("--fresh" in refused.err, bodies) == (True, [])
        assert (len(ask([YES], *shape, "--fresh")[1]), len(ask([YES], *shape)[1])) == (1, 0)


def test_repeats_resume_and_grow(ask, jevc):
    items(4, ["allow"])

    def tries(count, replies, *more):
        run, bodies = ask([calling(name) for name in replies], "--tools", "--repeats", count, "--json", *more)
        return len(bodies), json.loads(run.out).get("repeats", {}).get("rules/door")

    assert tries(1, ["yes", "yes", "yes", "no"]) == (4, None)
    three = {"tries": 3, "n": 4, "right_on_all": 0.25, "right_per_try": 0.5, "right_on_any": 0.75}
    assert tries(3, ["yes", "yes", "yes", "no", "no"]) == (8, three)
    assert tries(2, ["no"])[1]["right_on_all"] == 0.5
    assert json.loads(jevc("score", "items.jsonl", "answers.jsonl", "--json").out)["repeats"] == {
        "rules/door": three
    }
    Path("answers.jsonl").write_text(Path("answers.jsonl").read_text()[:-20])
    assert "left out of the figures on tries: 1" in "".join(tries_note(jevc))
    assert tries(3, ["no"]) == (1, three)
    assert (tries(2, ["yes"], "--fresh")[0], len(saved())) == (8, 8)


def tries_note(jevc):
    Path("whole.jsonl").write_text(Path("answers.jsonl").read_text().rpartition("\n")[0])
    return jevc("score", "items.jsonl", "whole.jsonl").out


def test_repeats_of_the_likeliest_answer_get_a_note(ask):
    items(1, ["allow"])
    assert "temperature=1" in ask([YES], "--repeats", 2)[0].err
    assert (
        "note:" not in ask([YES], "--repeats", 2, "--sample", "--option", "temperature=1", "--fresh")[0].err
    )


def test_tokens_are_summed_and_latency_leaves_out_failed_tries(ask, monkeypatch):
    items(2, ["allow", "risk"])
    clock = [0]
    monkeypatch.setattr("jevc.eval.models.usage.perf_counter", lambda: clock[0])
    reply = completion(
        "", odds=[("Yes", 0.5), ("C", 0.5)], usage={"prompt_tokens": 100, "completion_tokens": 1}
    )
    script = [(50, Http(503)), (1, reply), (2, reply), (3, reply), (4, reply)]

    def respond(_body):
        seconds, answer = script.pop(0)
        clock[0] += seconds
        return answer

    assert json.loads(ask(respond, "--json")[0].out)["usage"] == {
        "input_tokens": 400,
        "output_tokens": 4,
        "latency_median": 5,
        "latency_p95": pytest.approx(6.8),
    }


@pytest.mark.parametrize("flag", ["--tools", "--json-schema"])
@pytest.mark.parametrize(
    ("kind", "gold", "value", "read"),
    [
        ("number", "1245.5", "1245.50", "1245.5"),
        ("number", "1245.5", 1245.5, "1245.5"),
        ("number", "1245.5", "$1,245.50", "1245.5"),
        ("number", "1245.5", "12 or 13", None),
        ("date", "2026-03-01", "2026-03-02", "2026-03-02"),
        ("date", "2026-03-01", "03/01/2026", None),
    ],
)
def test_an_open_answer(ask, flag, kind, gold, value, read):
    write([row(0) | {"questions": {"q": {"type": kind}}, "targets": {"q": {gold: 1}}}])
    reply = calling("answer")
    message = reply["choices"][0]["message"]
    message["content"] = json.dumps({"answer": value})
    message["tool_calls"][0]["function"]["arguments"] = json.dumps({"value": value})
    run, (body,) = ask([reply], flag, "--min-accuracy", 1)
    assert (saved()[0]["answers"], run.status) == ({"q": {"value": read}} if read else {}, int(read != gold))
    schema = body["tools"][0]["function"]["parameters"] if "tools" in body else body["response_format"]
    assert f"one {kind}" in json.dumps(schema)
