"""The evaluator, the three-valued evaluator, Z3 and a naive interpreter agree on random specs."""

from random import Random

import numpy as np
import pytest
from hypothesis import given, settings

from jevc.chance import Dice
from jevc.ir.bounds import bounds_of
from jevc.ir.kinds import Kind
from jevc.ir.nodes import Constant
from jevc.semantics import goals
from jevc.semantics.evaluate import Evaluator, admissible
from jevc.semantics.mutants import mutants
from jevc.semantics.oracle import Oracle
from jevc.semantics.solver import Solver
from jevc.semantics.three_valued import Certainty
from tests.naive import interpret
from tests.random_lists import list_specs
from tests.random_specs import policy_from, specs
from tests.semantics import points

ANY_SIZE = specs() | specs(wide=True, linear=True) | list_specs()


def column(evaluator, node):
    size = len(evaluator.batch)
    if node.kind is Kind.BOOL:
        return evaluator.holds(node).tolist()
    if node.kind is Kind.SYMBOL:
        return [list(evaluator.policy.codes)[code] for code in np.broadcast_to(evaluator.value(node), size)]
    return [evaluator.number(node).at(row) for row in range(size)]


@pytest.mark.slow
@settings(max_examples=45)
@given(ANY_SIZE)
def test_the_evaluator_gives_the_naive_values(sketch):
    policy, random = policy_from(sketch.text), Random(0)
    some = [sketch.point(random) for _ in range(16)]
    # A batch of one row is a case of its own: its columns look like constants.
    for rows in (some, some[:1]):
        batch = points.batch(sketch, policy, rows)
        hidden, shown = Evaluator(policy, batch, pinned=False), Evaluator(policy, batch)
        for let in policy.lets:
            expected = [sketch.value(("name", let.name), point) for point in rows]
            assert column(hidden, let) == expected
            if let.kind.is_numeric:
                bounds = bounds_of(let)
                assert all(bounds.low <= value <= bounds.high for value in expected)
                assert not bounds.stride or all(value % bounds.stride == 0 for value in expected)
        for evaluator in (hidden, shown):
            answers = zip(*(column(evaluator, table) for table in policy.tables), strict=True)
            assert list(map(list, answers)) == [points.symbols(sketch, point) for point in rows]
        assert admissible(policy, batch).tolist() == [sketch.allows(point) for point in rows]


@pytest.mark.slow
@settings(max_examples=21)
@given(ANY_SIZE)
def test_the_solver_gives_the_naive_answers(sketch):
    policy, random = policy_from(sketch.text), Random(0)
    solver, oracle = Solver(policy), Oracle(policy)
    for point in (sketch.point(random) for _ in range(5)):
        expected, at = points.symbols(sketch, point), points.places(sketch, point)
        assert oracle.answers(points.values(sketch, policy, point)) == expected
        right = goals.all_of(
            *(
                goals.compared(table, "=", Constant(table.span, table.kind, answer))
                for table, answer in zip(policy.tables, expected, strict=True)
            )
        )
        at |= {"customer": 0, "ticket": 0}
        assert solver.find(goals.negated(right), Dice(), at=at) is None
        assert (solver.find(right, Dice(), at=at) is not None) == sketch.allows(point)


@pytest.mark.slow
@settings(max_examples=12)
@given(ANY_SIZE)
def test_a_mutant_means_the_same_before_and_after_lowering(sketch):
    policy, random = policy_from(sketch.text), Random(0)
    some = [sketch.point(random) for _ in range(12)]
    batch = points.batch(sketch, policy, some)
    evaluator = Evaluator(policy, batch, pinned=False)
    solvers = [Solver(policy, fixed=batch.point(row), assumed=False) for row in range(2)]
    for mutant in mutants(policy):
        for table in mutant.tables:
            naive = [interpret(table, batch.point(row)) for row in range(len(batch))]
            # A term that is left out may leave a divisor of zero, and then no value is the right one.
            assert all(
                theirs in (None, mine) for mine, theirs in zip(column(evaluator, table), naive, strict=True)
            )
        exposed = evaluator.holds(mutant.exposed)[:2].tolist()
        assert [solver.possible(mutant.exposed) for solver in solvers] == exposed


@pytest.mark.slow
@settings(max_examples=27)
@given(specs() | specs(gaps=True) | list_specs())
def test_unknown_facts_are_judged_as_brute_force_judges_them(sketch):
    policy, random = policy_from(sketch.text), Random(0)
    oracle = Oracle(policy)
    for point in (sketch.point(random) for _ in range(4)):
        unknown = random.sample([fact.name for fact in sketch.facts], random.randint(1, 2))
        completions = list(sketch.completions(point, unknown))
        possible = points.possible(sketch, completions)
        known = points.values(sketch, policy, point) | dict.fromkeys(unknown)
        only = [next(iter(answers)) if len(answers) == 1 else None for answers in possible]
        assert oracle.answers(known) == only
        if allowed := list(filter(sketch.allows, completions)):
            narrowed = [min(a) if len(a) == 1 else None for a in points.possible(sketch, allowed)]
            assert oracle.answers(known, "assumed") == narrowed
        evaluator = Evaluator(policy, points.batch(sketch, policy, [point]), pinned=False)
        certainty = Certainty(evaluator, {name: np.ones(1, bool) for name in unknown})
        for table, answers in zip(policy.tables, possible, strict=True):
            if certainty.of(table)[0]:
                assert answers <= set(column(evaluator, table))
