"""`--against`, `--fail-on-finding` and `--max-error`."""

import itertools
import json
from pathlib import Path

import pytest

import jevc as package
from jevc.eval.scoring.significance import sign_flip_p_value
from tests.eval.scoring.gate_trials import RETURNS, false_alarms
from tests.eval.scoring.rows import choice, row, write_lines

DESK = choice("refund", "credit", "decline")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def items(rows):
    write_lines(Path("items.jsonl"), rows)


def line(id, answer, **more):
    given = answer if isinstance(answer, dict) else {"q": answer}
    return {"id": str(id), "answers": {k: {"probabilities": {a: 1}} for k, a in given.items() if a}} | more


def answers(name, count, wrong=(), absent=()):
    lines = [line(n, "false" if n in wrong else "true") for n in range(count) if n not in absent]
    return write_lines(Path(name), lines)


def against(jevc, new, old):
    run = jevc("score", "items.jsonl", new, "--against", old, "--json")
    return run.status, json.loads(run.out)["against"]


@pytest.mark.parametrize("differences", [[], [-1] * 5, [1, -1, -1, 0], [3, -2, -2, -1, 1, -5], [2, 2, -4]])
def test_the_p_value_is_the_share_of_all_ways_to_turn_the_signs(differences):
    sums = [sum(each) for each in itertools.product(*((d, -d) for d in differences))]
    assert sign_flip_p_value(differences) == pytest.approx(
        sum(s <= sum(differences) for s in sums) / len(sums)
    )


def test_the_p_value_of_many_differences():
    assert sign_flip_p_value([-1] * 50_260 + [1] * 49_740) == pytest.approx(0.0504, abs=2e-4)
    assert (sign_flip_p_value([-1] * 10**5), sign_flip_p_value([1] * 10**5)) == (0, pytest.approx(1))


@pytest.mark.parametrize(
    ("broke", "fixed", "status"), [(4, 0, 0), (5, 0, 1), (9, 3, 0), (10, 3, 1), (0, 9, 0)]
)
def test_only_a_significant_loss_fails(jevc, broke, fixed, status):
    items(map(row, range(40)))
    found = against(jevc, answers("new", 40, range(broke)), answers("old", 40, range(20, 20 + fixed)))
    assert (found[0], found[1]["broke"], len(found[1]["fixed"])) == (status, [*map(str, range(broke))], fixed)


def test_a_gain_in_one_skill_hides_no_loss_in_another(jevc):
    items(row(n, skill=f"rules/{'ab'[n >= 20]}") for n in range(40))
    new, old = answers("new", 40, range(8)), answers("old", 40, range(20, 40))
    run = jevc("score", "items.jsonl", new, "--against", old)
    assert (run.status, "In rules/a: 8 broke and 0 were fixed" in run.err) == (1, True)
    assert "Broke: 0, 1, 2" in run.err


def test_the_questions_of_an_item_and_the_items_of_a_block_count_once(jevc):
    keys = "abcdefgh"
    items(row(n, dict.fromkeys(keys, "true"), meta={"version": 1, "block": n // 10}) for n in range(80))
    old, new = (
        write_lines(Path(name), [line(n, dict.fromkeys(keys, str(n >= bad).lower())) for n in range(80)])
        for name, bad in (("old", 0), ("new", 10))
    )
    status, found = against(jevc, new, old)
    assert (status, len(found["broke"]), found["tests"][0]["p_value"]) == (0, 10, 0.5)


def test_what_the_new_file_lacks_is_wrong_and_what_the_old_lacks_is_left_out(jevc):
    items(map(row, range(40)))
    status, found = against(
        jevc, answers("new", 40, absent=range(6)), answers("old", 40, absent=range(20, 40))
    )
    assert (status, found["compared"], found["only_old"], found["only_new"], found["fixed"]) == (
        1,
        20,
        6,
        20,
        [],
    )


def test_an_unanswered_question_is_wrong_on_either_side(jevc):
    items(map(row, range(20)))
    mute = write_lines(Path("mute"), [line(n, "true" if n > 5 else None) for n in range(20)])
    assert against(jevc, mute, answers("full", 20))[0] == 1
    assert (
        "leaves unanswered, which count as wrong there: 6"
        in jevc("score", "items.jsonl", "full", "--against", mute).out
    )


def test_only_the_tries_that_both_have_are_compared(jevc):
    items(map(row, range(20)))
    tries = [line(n, "true") for n in range(20)]
    write_lines(Path("steady"), tries + [line(n, "true", repetition=2) for n in range(20)])
    write_lines(Path("shaky"), tries + [line(n, "false", repetition=2) for n in range(20)])
    assert [against(jevc, "shaky", old)[0] for old in (answers("once", 20), "steady")] == [0, 1]


def test_a_comparison_that_cannot_fail_says_so(jevc):
    items(map(row, range(4)))
    run = jevc("score", "items.jsonl", answers("new", 4, range(4)), "--against", answers("old", 4))
    assert (run.status, "No model could fail" in run.out) == (0, True)


def test_equal_models_seldom_fail():
    assert false_alarms(package.compile(RETURNS, items=60), noise=30, by_block=True, trials=60) <= 5


@pytest.mark.slow
def test_a_model_that_accepts_returns_one_day_late_fails(jevc):
    for name, grace in (("exact", 0), ("late", 1), ("early", -1)):
        Path(f"returns_{name}.py").write_text(
            "import json, datetime\ndef decide(state, questions):\n    case = json.loads(state)\n"
            "    start, end = (datetime.date.fromisoformat(case[k]) for k in ('delivered', 'requested'))\n"
            f"    accepts = case['faulty'] or (end - start).days <= 30 + {grace}\n"
            "    return {'decision': {'probabilities': {'refund' if accepts else 'decline': 1}}}"
        )
    jevc("compile", RETURNS, "-o", "items.jsonl")
    gates = [["--against", "old"], ["--fail-on-finding"], ["--max-error", "decline:refund=0.01"]]
    for name, output in (("exact", "old"), ("late", "new"), ("early", "early")):
        model = f"python:returns_{name}:decide"
        assert jevc("eval", "items.jsonl", "--model", model, "-o", output, "--min-accuracy", 0.9).status == 0
    assert [jevc("score", "items.jsonl", "new", *gate).status for gate in gates[::2]] == [1, 1]
    assert [jevc("score", "items.jsonl", "early", *gate).status for gate in gates] == [1, 1, 0]
    run = jevc("score", "items.jsonl", "old", *itertools.chain(*gates), "--json", "--report", "r.html")
    assert (run.status, [check["passed"] for check in json.loads(run.out)["gate"]]) == (0, [True] * 3)
    assert "Passed --max-error" in Path("r.html").read_text("utf-8")


def test_a_finding_cannot_be_asked_of_items_without_a_policy(jevc):
    items(map(row, range(4)))
    run = jevc("score", "items.jsonl", answers("new", 4), "--fail-on-finding")
    assert (run.status, "needs items that were compiled" in run.err) == (1, True)


@pytest.fixture
def desk(jevc):
    """Of 100 answers where the gold is decline, 7 are refund."""
    given = ["refund"] * 7 + ["decline"] * 93 + [None] * 20
    items([*(row(n, "decline", DESK) for n in range(120)), row("r", "refund", DESK), row("y")])
    write_lines(Path("new"), [*(line(n, a) for n, a in enumerate(given)), line("y", "true")])
    return lambda *bounds: jevc(
        "score", "items.jsonl", "new", "--json", *(f"--max-error={b}" for b in bounds)
    )


@pytest.mark.parametrize(
    ("bounds", "status"),
    [
        (["decline:refund=0.07"], 0),
        (["decline : refund = 7%"], 0),
        (["decline:refund=0.069"], 1),
        (["decline:credit=0", "yes:no=0"], 0),
        (["decline:*=0.07", "*:refund=0.07", "*:credit=0"], 0),
        (["decline:*=0.069"], 1),
        (["*:refund=0.069"], 1),
        (["decline:credit=0", "decline:refund=0"], 1),
        (["refund:decline=1"], 1),  # it answers no such question
        *(([bad], 2) for bad in ("decline:refund", "decline=0.1", "decline:refund=2", "decline:refund=nan")),
    ],
)
def test_a_bound_on_one_mistake(desk, bounds, status):
    assert desk(*bounds).status == status


@pytest.mark.parametrize(
    ("bound", "said"),
    [
        ("decline:refnud=1", 'no question has the answer "refnud". The answers are: credit, decline, no'),
        ("decline:yes=1", "no question has both"),
        ("credit:refund=1", "has the gold credit"),
        ("refund:refund=1", "not a mistake"),
    ],
)
def test_a_bound_that_could_never_fail_is_an_error(desk, bound, said):
    run = desk(bound)
    assert (run.status, said in run.err) == (1, True)


def test_the_json_has_the_confusion(desk):
    assert json.loads(desk().out)["skills"]["rules/test"]["confusion"] == {
        "decline": {"decline": 93, "(tie or none)": 20, "refund": 7},
        "refund": {"(tie or none)": 1},
        "yes": {"yes": 1},
    }


def test_a_mistake_on_a_later_try_counts(jevc):
    items([row(0)])
    write_lines(Path("new"), [line(0, "false", repetition=2), line(0, "true")])
    assert "no in 1 of its 2 answers" in jevc("score", "items.jsonl", "new", "--max-error", "yes:no=0.4").err


@pytest.mark.parametrize(
    "gate", [["--max-error", "yes:nay=0"], ["--against", "absent"], ["--against", "new"]]
)
def test_eval_finds_a_faulty_gate_before_it_asks(jevc, gate):
    items(map(row, range(4)))
    Path("costly.py").write_text("def decide(*_):\n    open('asked', 'w').close()")
    run = jevc("eval", "items.jsonl", "--model", "python:costly.py:decide", "-o", "new", "--fresh", *gate)
    assert (run.status, Path("asked").exists(), "Items to ask" in run.err) == (1, False, False)


def test_open_answers_are_compared_by_value(jevc):
    items(row(n, "12.5", {"type": "number"}) for n in range(8))
    for name, value in (("old", "12.5"), ("same", "12.50"), ("worse", "13")):
        write_lines(Path(name), [{"id": n, "answers": {"q": {"value": value}}} for n in range(8)])
    assert [against(jevc, name, "old")[0] for name in ("same", "worse")] == [0, 1]
    bounds = ["12.50:13.0=0.9", "12.5:14=0", "12.5:*=0.9", "7:13=1", "*:cannot_tell=1"]
    statuses = [jevc("score", "items.jsonl", "worse", "--max-error", bound).status for bound in bounds]
    assert statuses == [1, 0, 1, 1, 1]
