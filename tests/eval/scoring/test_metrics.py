import numpy as np
import pytest
from pytest import approx

from jevc import evaluate
from jevc.errors import JevcError
from jevc.eval.scoring import intervals
from jevc.eval.scoring.figures import figures
from jevc.eval.scoring.predictors import Baseline
from jevc.eval.scoring.scores import score as score_models
from jevc.formats.items.batch import in_batches
from tests.eval.scoring.rows import choice, item, score


def scored(*pairs):
    """The figures for (item, answer) pairs. A number is P(yes) for the question "q"."""
    answers = iter(
        {"q": {"noul": answer}} if isinstance(answer, int | float) else answer for _, answer in pairs
    )
    return evaluate(lambda state, questions: next(answers), [each for each, _ in pairs])


def skill_of(*pairs):
    return scored(*pairs)["skills"]["rules/test"]


def spread(**probabilities):
    return {"q": {"probabilities": probabilities}}


def nouls(**yes):
    return {key: {"noul": p} for key, p in yes.items()}


@pytest.mark.slow
def test_choices_match_scikit_learn():
    from sklearn import metrics

    random = np.random.default_rng(1)
    gold, given = random.integers(0, 4, 300), random.dirichlet(np.ones(4), 300)
    skill = skill_of(
        *(
            (item(n, "abcd"[gold[n]], choice(*"abcd")), spread(**dict(zip("abcd", given[n], strict=True))))
            for n in range(300)
        )
    )
    assert skill["accuracy"] == approx(metrics.accuracy_score(gold, given.argmax(axis=1)))
    assert skill["brier"] == approx(4 * metrics.mean_squared_error(np.eye(4)[gold], given))


@pytest.mark.slow
def test_nouls_match_scikit_learn():
    from sklearn import metrics

    random = np.random.default_rng(2)
    gold = random.random(300) < 0.2
    yes = 0.3 * gold + 0.7 * random.random(300)
    found = scored(*((item(n, str(gold[n]).lower()), yes[n]) for n in range(300)))
    assert found["skills"]["rules/test"]["brier"] == approx(2 * metrics.brier_score_loss(gold, yes))
    balanced = metrics.balanced_accuracy_score(gold, yes > 0.5)
    assert found["extras"]["rules/test"] == {"balanced_accuracy": approx(balanced)}


def twin(number, variant, gold):
    columns = {"skill": "rules/missing_facts", "source": f"missing:loan:{variant}", "variant": variant}
    return item(f"missing-loan-{number}-{variant}", gold, **columns)


@pytest.mark.slow
def test_auroc_matches_scikit_learn_with_ties():
    from sklearn import metrics

    random = np.random.default_rng(3)
    lows = {"complete": 60, "missing": 50, "control": 55}
    top = {variant: random.integers(low, low + 40, 80) / 100 for variant, low in lows.items()}
    pairs = [
        (twin(n, variant, None if variant == "missing" else "true"), p if n % 2 else 1 - p)
        for variant in top
        for n, p in enumerate(top[variant])
    ]
    extras = scored(*pairs)["extras"]["rules/missing_facts"]
    for name, variant in (("auroc/loan", "complete"), ("auroc_control/loan", "control")):
        assert extras[name] == approx(
            metrics.roc_auc_score([1] * 80 + [0] * 80, [*top[variant], *top["missing"]])
        )


def test_auroc_counts_only_the_questions_that_were_emptied():
    found = scored(
        (twin(0, "complete", {"a": "true", "b": "true"}), nouls(a=0.9, b=0.5)),
        (twin(0, "missing", {"a": None, "b": "true"}), nouls(a=0.6, b=1.0)),
        (twin(1, "complete", {"a": "true", "b": "true"}), nouls(a=0.5, b=0.9)),
        (twin(1, "missing", {"a": "true", "b": None}), nouls(a=1.0, b=0.6)),
    )
    assert found["extras"]["rules/missing_facts"]["auroc/loan"] == 1
    assert found["skills"]["rules/missing_facts"]["n"] == 6
    assert (found["pooled_all"], found["pooled_by_category"]) == (None, {})


def test_full_confidence_shares_the_last_bin():
    assert skill_of((item(1), 0.95), (item(2, "false"), 1.0))["ece"] == approx(0.475)


def test_a_bin_holds_its_lower_edge():
    edge = (item(1, "a", choice(*"abc")), spread(a=0.49, b=0.14, c=0.07 + 1e-16))
    assert skill_of(edge, (item(2, "false"), 0.75))["ece"] == approx(0.725 - 0.5)


def test_a_uniform_noul():
    skill = skill_of((item(1), 0.5))
    assert (skill["accuracy"], skill["brier"], skill["ece"]) == (0.5, 0.5, 0.5)


def test_ties_share_the_credit_among_mixed_option_counts():
    skill = skill_of(
        (item(1, "a", choice(*"abcd")), spread(a=0.3, b=0.3, c=0.3, d=0.1)),
        (item(2, "c", choice(*"abc")), spread(a=0.4, b=0.4, c=0.2)),
        (item(3, "1", score("low", "high")), spread(low=0.2, high=0.8)),
    )
    assert skill["accuracy"] == approx((1 / 3 + 0 + 1) / 3)
    assert skill["brier"] == approx((0.68 + 0.96 + 0.08) / 3)


def test_one_class_has_a_balanced_accuracy():
    assert scored((item(1), 0.9), (item(2), 0.1))["extras"] == {"rules/test": {"balanced_accuracy": 0.5}}


def test_an_unanswered_question_is_wrong_and_uniform():
    skill = skill_of((item(1, "a", choice(*"abcd")), {}))
    assert (skill["accuracy"], skill["brier"], skill["unanswered"]) == (0, 0.75, 1)


def test_the_likeliest_move_is_picked():
    moves = {"up": "true", "down": "false", "left": "false"}
    found = scored(
        (item(1, moves, pick=True, split="seen_game"), nouls(up=0.3, down=0.2, left=0.1)),
        (item(2, moves, pick=True, split="unseen_game"), nouls(up=0.9, down=0.9, left=0.1)),
        (item(3, moves, pick=True, split="unseen_game"), {}),
        (item(4, moves, split="unseen_game"), nouls(up=1, down=0, left=0)),
    )
    extras = found["extras"]["rules/test"]
    assert (extras["pick_accuracy/seen_game"], extras["pick_accuracy/unseen_game"]) == (1, 0.25)
    assert found["per_split"]["rules/test/seen_game"] == {"n": 3, "accuracy": approx(2 / 3)}


def test_pooling_weighs_skills_alike_and_leaves_out_pairs():
    found = scored(
        *((item(n, skill="rules/a", source="both"), 1) for n in range(3)),
        (item(3, skill="rules/b", source="both"), 0),
        (item(4, skill="games/c"), 1),
        (twin(0, "complete", "true"), 0),
    )
    assert found["pooled_by_category"] == {"games": 1, "rules": 0.5}
    assert found["pooled_all"] == approx(2 / 3)
    assert found["per_source"] == {"both": 0.75, "games/c": 1, "missing:loan:complete": 0}


def test_thresholds_are_scored_apart():
    found = scored(*((item(n, meta={"edge": n < 2}), int(n > 0)) for n in range(5)))
    assert found["thresholds"]["rules/test"] == {
        "on": {"n": 2, "accuracy": 0.5},
        "far": {"n": 3, "accuracy": 1},
    }


def test_the_baselines():
    items = [
        item(1, "2", score(*"wxyz"), skill="rules/levels"),
        item(2, {"up": "true", "down": "false"}, pick=True, skill="games/moves"),
        item(3, {"up": "false", "down": "false"}, pick=True, skill="games/moves"),
        *(
            twin(0, variant, gold)
            for variant, gold in (("complete", "true"), ("missing", None), ("control", "true"))
        ),
    ]
    oracle, uniform = map(figures, score_models(in_batches(items), [Baseline("oracle"), Baseline("uniform")]))
    assert {(s["accuracy"], s["brier"], s["ece"]) for s in oracle["skills"].values()} == {(1, 0, 0)}
    assert [value for extras in oracle["extras"].values() for value in extras.values()] == [1] * 5
    assert [skill["accuracy"] for skill in uniform["skills"].values()] == [0.5, 0.25, 0.5]
    assert {value for extras in uniform["extras"].values() for value in extras.values()} == {0.5}


def test_a_skill_with_no_target_has_no_score():
    assert skill_of((item(1, None), 0.5))["accuracy"] is None
    with pytest.raises(JevcError, match="no items"):
        scored()


def width(skill):
    low, high = skill["accuracy_interval"]
    return high - low


@pytest.mark.parametrize("most_groups", [2000, 150])
@pytest.mark.parametrize("together", ["block", "pair", "nothing"])
def test_rows_drawn_together_are_resampled_together(monkeypatch, together, most_groups):
    monkeypatch.setattr(intervals, "MOST_GROUPS", most_groups)
    right = np.random.default_rng(4).random(400) < 0.5
    columns = {
        "block": lambda n, variant: {"meta": {"spec": "s", "block": n}},
        "pair": lambda n, variant: {"variant": variant},
        "nothing": lambda n, variant: {},
    }[together]
    twins = [(n, variant) for n in range(400) for variant in ("complete", "control")]
    skill = skill_of(
        *((item(f"{n}-{variant}", **columns(n, variant)), int(right[n])) for n, variant in twins)
    )
    independent = 800 if together == "nothing" else 400
    assert width(skill) == approx(2 * 1.96 * 0.5 / independent**0.5, rel=0.15)
    assert skill["brier_interval"][0] < skill["brier"] < skill["brier_interval"][1]


def test_a_model_sees_state_and_questions_and_cannot_spoil_them():
    seen = []

    def decide(state, questions):
        seen.append((state, list(questions["q"]["criteria"])))
        questions["q"]["criteria"].clear()
        return spread(a=1)

    assert evaluate(decide, [item(1, "a", choice(*"ab"))])["pooled_all"] == 1
    assert seen == [("state 1", ["a", "b"])]


@pytest.mark.parametrize(
    ("complete", "missing", "expected"),
    [
        ([0.9, 0.9], [{}, {}], 0.5),
        ([{}, {}], [0.9, 0.9], 0.5),
        ([0.9, 0.9], [0.6, {}], 0.75),
        ([0.6, {}], [0.9, {}], 0.375),
    ],
)
def test_an_unanswered_question_ties_in_auroc(complete, missing, expected):
    found = scored(
        *((twin(n, "complete", "true"), answer) for n, answer in enumerate(complete)),
        *((twin(n, "missing", None), answer) for n, answer in enumerate(missing)),
    )
    assert found["extras"]["rules/missing_facts"]["auroc/loan"] == expected
    assert any("counts as a tie" in note for note in found["notes"])
