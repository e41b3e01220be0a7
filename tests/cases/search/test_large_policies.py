"""Policies in which no random record reaches most targets."""

import random

import numpy as np
import pytest

from jevc.cases.search.climbing import Climber
from jevc.cases.search.sampler import Sampler
from jevc.cases.search.targets import Targets
from jevc.dataset.spec import unproved
from jevc.semantics.evaluate import Evaluator
from jevc.semantics.lowering import fires
from jevc.semantics.solver import Solver
from jevc.syntax.parse import parse
from jevc.syntax.source import Source
from tests.compiling import compiled

FACTS = [f"fact n{n}: int 0..100" for n in range(60)]


def policy_of(*lines):
    return unproved(parse(Source("policy.jev", "\n".join(lines)))).policy


def test_climbing_reaches_the_late_arms_of_a_long_table():
    rng = random.Random(0)
    tests = (" and ".join(f"n{n} > 50" for n in rng.sample(range(60), 3)) for _ in range(80))
    arms = (f'    q{n % 3} "Q{n % 3}" if {test}' for n, test in enumerate(tests))
    policy = policy_of(*FACTS, 'choice route "Which?"', *arms, "    q0 otherwise")
    found = Evaluator(policy, Climber(Sampler(policy, {}), 0).to_arms(policy.tables[0], range(60, 81)))
    assert all(found.holds(goal).any() for goal in fires(policy.tables[0])[60:])


@pytest.mark.slow
def test_a_limit_far_out_in_a_long_sum_needs_no_witness_from_the_solver(monkeypatch):
    monkeypatch.setattr(Solver, "find", lambda *_, **__: pytest.fail("the solver was asked"))
    lines = (f"    +{1 + n % 3} if n{n} > 50" for n in range(60))
    question = 'noul high "High?"', "    yes if risk >= 100", "    no otherwise"
    made = compiled("\n".join([*FACTS, "let risk = points", *lines, *question]), items=10)
    for row in made.rows:
        risk = sum(1 + n % 3 for n in range(60) if row.record[f"n{n}"] > 50)
        assert row.gold == str(risk >= 100).lower()
    assert sorted(made.answers.values()) == [5, 5]


def test_a_premise_is_refuted_only_where_its_target_is_impossible():
    rows = (f"    {10 * n} if zone = {n}" for n in range(1, 6))
    policy = policy_of(
        "fact zone, paid: int 1..60",
        "let fee = first",
        *rows,
        "    7 if zone < 9",
        "    8 if zone < 12",
        "    1 otherwise",
        'noul enough "Enough?"',
        "    yes if paid >= fee",
        "    no otherwise",
    )
    solver, targets = Solver(policy), [target for target in Targets(policy).all if target.premise]
    refuted = np.array(solver.refuted([target.premise for target in targets]))
    possible = np.array([solver.possible(target.goal) for target in targets])
    assert refuted.any() and possible.any() and not (refuted & possible).any()
