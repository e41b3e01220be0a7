"""The diagnosis on made-up rows. test_trials.py runs it on compiled specs."""

import pytest

from jevc import evaluate
from tests.eval.scoring.rows import item, score

SPEC = 'fact so: bool\nnoul q "Is it so?"\n    yes if so\n    no otherwise\n'
# Even rows have the gold "yes". Each misreading is a set of rows.
EXPOSED = [
    range(0, 16, 2),
    range(0, 24, 2),
    range(100, 140),
    range(100, 120),
    range(100, 140),
    range(1, 400, 2),
]


def policy(count, file="test.jev"):
    notes = [{"line": index + 1, "kind": "made up", "text": f"slip {index}"} for index in range(count)]
    return {"file": file, "text": "# line\n" * count + SPEC, "misreadings": notes}


def nouls(spec="s", carrier=399):
    for n in range(400):
        gold, wrong = ("false", "true") if n % 2 else ("true", "false")
        misread = {index: wrong for index, rows in enumerate(EXPOSED) if n in rows}
        meta = {"spec": spec, "edge": n < 200, "misread": {"q": misread}}
        meta |= {"policy": policy(len(EXPOSED), f"{spec}.jev")} if n == carrier else {}
        yield item(f"{spec}{n}", gold, state=str(n), meta=meta)


def erring_on(*groups):
    def decide(state, questions):
        n = int(state)
        return {"q": {"noul": float((n % 2 == 0) != any(n in rows for rows in groups))}}

    return decide


def findings(decide, items=None):
    return evaluate(decide, items or nouls())["diagnosis"]["rules/test"]


def named(decide):
    return [finding["misreading"] for finding in findings(decide)]


def test_a_finding():
    assert findings(erring_on(range(0, 14, 2), [300, 301])) == [
        {
            "line": 1,
            "misreading": "slip 0",
            "exposed": 8,
            "followed": 7,
            "passages": [],
            "examples": ["s0", "s2", "s4", "s6", "s8"],
            "file": "s.jev",
            "alike": [],
            "partial": False,
            "rival": None,
            "more_items": None,
        }
    ]


@pytest.mark.parametrize("slip", range(4))
def test_a_wider_or_narrower_misreading_is_not_listed_as_well(slip):
    assert named(erring_on(EXPOSED[slip])) == [f"slip {slip}"]


def test_misreadings_that_answer_alike_are_one_finding():
    (finding,) = findings(erring_on(EXPOSED[2]))
    assert finding["alike"] == [{"line": 5, "misreading": "slip 4"}]


def test_a_rival_is_named_only_when_the_answers_leave_it_open():
    (clear,) = findings(erring_on(EXPOSED[0], range(300, 400, 10)))
    (doubtful,) = findings(erring_on(range(0, 20, 2), range(300, 400, 10)))
    assert clear["alike"] == []
    assert {doubtful["line"], doubtful["alike"][0]["line"]} == {1, 2}


def test_two_slips_are_both_found_the_larger_first():
    assert named(erring_on(EXPOSED[0], EXPOSED[2])) == ["slip 2", "slip 0"]


def test_a_slip_made_only_at_times_is_found():
    assert named(erring_on([n for n in EXPOSED[2] if n % 5 < 2])) == ["slip 2"]


@pytest.mark.parametrize(("yes", "habits"), [(0, ["no"]), (0.5, []), (1, ["yes"])])
def test_a_constant_answer_is_a_habit_and_no_misreading(yes, habits):
    result = evaluate(lambda state, questions: {"q": {"noul": yes}}, nouls())
    assert result["diagnosis"] == {"rules/test": []}
    assert result["notes"] == [
        f'In rules/test the model answers "{a}" to 100% of the questions.' for a in habits
    ]


def test_failing_on_every_threshold_is_no_misreading():
    assert named(erring_on(range(200))) == []


@pytest.mark.parametrize(("drifting", "expected"), [(3, []), (10, ["slip 0"])])
def test_drifting_to_the_next_level_is_not_a_swap_of_arms(drifting, expected):
    def meta(n):
        return {"spec": "s", "policy": policy(1), "misread": {"q": {0: "1"} if n % 4 == 0 else {}}}

    def decide(state, questions):
        n = int(state)
        return {"q": {"probabilities": {min(n % 4 + (n // 4 % 10 < drifting and n % 4 == 0), 3): 1}}}

    items = [item(n, str(n % 4), score(*"wxyz"), state=str(n), meta=meta(n)) for n in range(400)]
    assert [finding["misreading"] for finding in findings(decide, items)] == expected


def test_each_spec_of_a_skill_is_diagnosed_with_its_own_policy():
    found = findings(erring_on(EXPOSED[0]), [*nouls("a"), *nouls("b")])
    assert [(finding["file"], finding["examples"][0]) for finding in found] == [
        ("a.jev", "a0"),
        ("b.jev", "b0"),
    ]


def test_rows_without_their_policy_say_so():
    result = evaluate(erring_on(EXPOSED[0]), nouls(carrier=None))
    assert result["diagnosis"] == {"rules/test": []}
    assert "rules/test has no diagnosis" in result["notes"][0]
