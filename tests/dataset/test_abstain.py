"""`compile --abstain`, from the rows to the scores."""

import json
from pathlib import Path

import pytest

import jevc as package
from jevc.assets import SPECS
from jevc.formats.items.read import as_items
from tests.eval.models.servers import completion, servers  # noqa: F401

SPEC = """
skill shop/returns
items 40
missing 8

fact customer: person
fact days: int 0..90
fact price: int 5..400
fact faulty: bool

noul refund "Is a refund due?"
    yes if faulty or days <= 30
    no otherwise
score urgency "How urgent is it?"
    levels "low", "high"
    "high" if price > 200
    "low" otherwise
choice desk "Which desk?"
    repairs "The repair desk" if faulty
    sales "The sales desk" otherwise
number fee "What is the fee?" unit "${}"
    0 if faulty
    price + 3 otherwise
"""


def lines(name="items.jsonl"):
    return [json.loads(line) for line in Path(name).read_text("utf-8").splitlines()]


def save(rows, name="items.jsonl"):
    Path(name).write_text("".join(json.dumps(row) + "\n" for row in rows))


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    path = tmp_path_factory.mktemp("abstain") / "shop.jev"
    path.write_text(SPEC)
    spec = package.load_spec(path)
    forms = {"plain": {}, "choice": {"abstain": True}, "open": {"abstain": True, "open": True}}
    return {name: package.compile(spec, controls=True, **flags) for name, flags in forms.items()}


def written(table):
    save(
        row | {name: json.loads(row[name]) for name in ("questions", "targets", "meta")}
        for row in table.to_pylist()
    )
    return lines()


def test_the_cases_stay_and_every_question_gains_one_answer(made):
    golds = set()
    for plain, item in zip(as_items(made["plain"]), as_items(made["choice"]), strict=True):
        assert (item.id, item.state) == (plain.id, plain.state)
        assert {key: list(question.criteria) for key, question in item.questions.items()} == {
            "refund": ["yes", "no", "cannot_tell"],
            "urgency": ["low", "high", "cannot_tell"],
            "desk": ["repairs", "sales", "cannot_tell"],
            "fee": [*"abcd", "cannot_tell"],
        }
        for key, question in item.questions.items():
            labels = dict(zip(plain.questions[key].kind.ids, plain.questions[key].kind.labels, strict=True))
            assert (question.type, item.gold(key)) == ("choice", labels.get(plain.gold(key), "cannot_tell"))
            assert item.meta.misread[key] == {n: labels[id] for n, id in plain.meta.misread[key].items()}
            assert item.policy(key) == plain.policy(key)
            assert "A fact that is not given is unknown. " in question.instructions
            golds.add((item.variant, item.gold(key) == "cannot_tell"))
    assert {variant for variant, abstains in golds if abstains} == {"missing"}


def test_an_open_question_takes_it_as_a_value(made):
    for plain, item in zip(as_items(made["plain"]), as_items(made["open"]), strict=True):
        assert (item.questions["fee"].type, item.questions["fee"].criteria) == ("number", None)
        assert (item.targets["fee"] == {"cannot_tell": 1}) == (plain.gold("fee") is None)


@pytest.mark.parametrize("form", ["choice", "open"])
def test_verify_and_show(jevc, made, form):
    rows = written(made[form])
    assert jevc("verify", "items.jsonl").status == 0
    missing = next(row for row in rows if row["targets"]["fee"].get("cannot_tell"))
    shown = jevc("show", "items.jsonl", missing["id"]).out
    assert ("Gold: cannot_tell" in shown or "Gold: (cannot_tell)" in shown) and "depends on it" in shown
    assert "run jevc verify" not in shown + jevc("show", "items.jsonl", rows[-1]["id"]).out
    for row, key, target in (
        (missing, "fee", {}),
        (rows[-1], "fee", {"cannot_tell": 1}),
        (rows[-1], "refund", {"cannot_tell": 1}),
    ):
        save([row | {"targets": row["targets"] | {key: target}}])
        assert jevc("verify", "items.jsonl").status == 1


@pytest.mark.parametrize("to", ["kev", "laya", "chat", "lm-eval", "inspect"])
def test_exports_leave_no_question_out(jevc, made, to):
    written(made["choice"])
    run = jevc(
        "export", "items.jsonl", "--to", to, "-o", "out.jsonl" if to in ("kev", "laya", "chat") else "out"
    )
    assert (run.status, "undecidable" in run.out + run.err) == (0, False)


@pytest.mark.parametrize("form", ["choice", "open"])
def test_both_rates(jevc, made, form):
    """The model abstains on just the fee, and is otherwise right or, where it cannot be, silent."""
    items = list(as_items(made[form]))
    written(made[form])
    fee = {"value": "cannot_tell"} if form == "open" else {"probabilities": {"cannot_tell": 1}}
    right = [
        {k: {"probabilities": i.targets[k]} for k in i.questions if i.gold(k) != "cannot_tell"} for i in items
    ]
    save(
        ({"id": i.id, "answers": each | {"fee": fee}} for i, each in zip(items, right, strict=True)),
        "answers.jsonl",
    )
    undecidable = [key for item in items for key in item.questions if item.gold(key) == "cannot_tell"]
    n, fees = len(undecidable), undecidable.count("fee")
    found = json.loads(jevc("score", "items.jsonl", "answers.jsonl", "--json").out)["abstention"]
    assert 0 < fees < n
    assert found["should"] == {"n": n, "rate": fees / n}
    assert found["should_not"] == {
        "n": 4 * len(items) - n,
        "rate": (len(items) - fees) / (4 * len(items) - n),
    }
    run = jevc(
        "score", "items.jsonl", "answers.jsonl", "--report", "r.html", "--max-error", "*:cannot_tell=0.1"
    )
    assert (run.status, "abstains when it should" in run.out) == (1, True)
    assert "Abstains when it should" in Path("r.html").read_text("utf-8")


def test_a_slip_is_named_and_a_guess_is_none(made):
    def decide(state, questions):
        case = json.loads(state)
        due = case.get("faulty") or case.get("days", 0) <= 30
        urgency = "high" if case.get("price", 0) < 200 else "low"
        return {
            "refund": {"probabilities": {"yes" if due else "no": 1}},
            "urgency": {"probabilities": {urgency: 1}},
        }

    scores = package.evaluate(decide, made["choice"])
    assert [finding["line"] for finding in scores["diagnosis"]["shop/returns"]] == [16]
    assert scores["extras"]["shop/returns"] == {"balanced_accuracy": 1}
    assert scores["abstention"]["should"]["rate"] == 0


@pytest.mark.parametrize(
    ("flag", "reply"),
    [
        ("--sample", "Answer: **cannot_tell**"),
        ("--sample", "I can't tell."),
        ("--json-schema", '{"answer": "cannot_tell"}'),
    ],
)
def test_a_language_model_may_abstain_from_an_open_question(jevc, servers, made, flag, reply):  # noqa: F811
    row = next(row for row in written(made["open"]) if row["targets"]["fee"].get("cannot_tell"))
    save([row | {name: {"fee": row[name]["fee"]} for name in ("questions", "targets")}])
    server = servers.scripted([completion(reply)])
    run = jevc(
        "eval", "items.jsonl", "--model", "openai:m", "--base-url", server.url, flag, "--min-accuracy", 1
    )
    assert (run.status, "cannot_tell" in server.bodies[0]["messages"][0]["content"].splitlines()[-1]) == (
        0,
        True,
    )


def test_records_that_lack_a_needed_fact(jevc):
    Path("shop.jev").write_text(SPEC.replace("faulty: bool", "faulty: bool default false"))
    Path("cases.csv").write_text("days,price,faulty\n,20,true\n,20,\n40,20,\n")
    assert jevc("compile", "shop.jev", "--records", "cases.csv", "--abstain", "-o", "items.jsonl").status == 0
    items = package.load_items("items.jsonl")
    assert [item.gold("refund") for item in items] == ["yes", "cannot_tell", "no"]
    assert "unknown, unless the policy says" in items[0].questions["refund"].instructions
    assert jevc("verify", "items.jsonl").status == 0


def test_a_worlds_rival_moves_keep_their_metric(jevc):
    run = jevc(
        "compile",
        SPECS / "game_moves/facts_in_state/dino.jev",
        "--items",
        4,
        "--abstain",
        "-o",
        "items.jsonl",
    )
    assert "is never the gold" in run.err
    scores = json.loads(jevc("score", "items.jsonl", "--baseline", "oracle", "--json").out)
    assert [set(extras.values()) for extras in scores["extras"].values()] == [{1}]
    assert any(name.startswith("pick") for extras in scores["extras"].values() for name in extras)
    assert scores["abstention"]["should_not"]["rate"] == 0


def test_a_policys_own_answer_of_that_name(jevc):
    Path("own.jev").write_text(
        'fact n: int 0..9\nchoice q "Which?"\n    cannot_tell "?" if n > 4\n    fine "!" otherwise'
    )
    assert "`q` has one of that name" in jevc("compile", "own.jev", "--abstain", "-o", "items.jsonl").err
    assert (jevc("compile", "own.jev", "-o", "items.jsonl").status, jevc("verify", "items.jsonl").status) == (
        0,
        0,
    )


def test_a_template_with_conditions_gets_a_note(jevc):
    state = 'state "It is a toy.{% if faulty %} It is broken.{% endif %}"'
    Path("a.jev").write_text(
        f'fact faulty: bool\n{state}\nnoul q "Due?"\n    yes if faulty\n    no otherwise'
    )
    assert "by silence" in jevc("compile", "a.jev", "--abstain", "-o", "items.jsonl").err


@pytest.mark.slow
def test_workers_write_the_same_rows(jevc):
    for count in (1, 2):
        flags = "--items", 5000, "--abstain", "--workers", count
        assert jevc("compile", SPECS / "admission.jev", *flags, "-o", f"{count}.jsonl").status == 0
    assert Path("1.jsonl").read_bytes() == Path("2.jsonl").read_bytes()
    assert all("cannot_tell" in row["targets"]["admit"] for row in lines("2.jsonl"))
