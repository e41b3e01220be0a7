"""A Z3 solver that is held to the limits, and whose `unknown` is never taken for an answer."""

from collections.abc import Iterator
from contextlib import contextmanager

import z3

from jevc import effort, limits
from jevc.semantics.encode import Z3
from jevc.semantics.months import Months


class GaveUp(Exception):
    """The solver reached its limit of effort."""


class Queries:
    def __init__(self, context: z3.Context) -> None:
        self._context = context
        self._solver = z3.SimpleSolver(ctx=context)
        self._steps = 0
        self._model: Z3 = None
        self.months = Months(context)

    def add(self, *facts: Z3) -> None:
        for fact in (*facts, *self.months.axioms(facts)):
            z3.Z3_solver_assert(self._context.ref(), self._solver.solver, fact.as_ast())  # skips slow checks

    @contextmanager
    def given(self, *facts: Z3) -> Iterator[None]:
        self._solver.push()
        try:
            with self.months.scope():
                self.add(*facts)
                yield
        finally:
            self._solver.pop()

    def possible(self, *facts: Z3, brief: bool = False, with_example: bool = False) -> bool:
        """Whether the facts can hold. A `brief` query gives up far sooner. An example costs as much again."""
        steps = limits.SOLVER_STEPS // (50 if brief else 1)
        if steps != self._steps:
            self._steps = steps
            _limit(self._solver, steps)
        with self.given(*facts):
            solver = self._solver
            verdict = _check(solver)
            if verdict == z3.unknown and not brief:
                # A fresh solver may use tactics that an incremental one cannot.
                solver = z3.Solver(ctx=self._context)
                _limit(solver, steps)
                solver.add(self._solver.assertions())
                verdict = _check(solver)
            if verdict == z3.unknown:
                raise GaveUp
            if verdict == z3.sat and with_example:
                self._model = solver.model()
            return bool(verdict == z3.sat)

    def example(self, term: Z3) -> int:
        """The term's value in the last example. It guides searches; no result may depend on it."""
        return int(self._model.eval(self.months.computed(term), model_completion=True).as_long())


def _limit(solver: Z3, steps: int) -> None:
    solver.set(rlimit=steps, timeout=max(500, 1000 * limits.SOLVER_SECONDS * steps // limits.SOLVER_STEPS))


def _check(solver: Z3) -> Z3:
    before = _units(solver) if effort.is_counted() else None
    verdict = solver.check()
    if verdict == z3.unknown and "keyboard" in solver.reason_unknown():
        raise KeyboardInterrupt
    if before is not None:
        effort.spend("solving", 200 + (_units(solver) - before) % 2**32 // 4)  # the count may wrap
    return verdict


def _units(solver: Z3) -> int:
    """Z3's own count of its work, in all the solvers of a context."""
    return int(getattr(solver.statistics(), "rlimit_count", 0))
