"""Makes a failing case simpler, for as long as it fails.

A fact is plain at its default, or else at a value that a person would think of: false, a round number, a
list of one. The simplest case has the fewest facts that are not plain, and those as round as they can be.
"""

from collections.abc import Generator, Sequence

import numpy as np

from jevc.hunt.ledger import Ledger, Trial
from jevc.ir.nodes import Variable
from jevc.ir.policy import Policy
from jevc.semantics.batch import Batch, joined
from jevc.semantics.evaluate import Evaluator, admissible

_ROUNDER = 3  # values that are tried for a fact that cannot be plain

# Yields a case, and is told whether that fails too.
_Steps = Generator[Batch, bool, None]


def complexity(policy: Policy, case: Batch) -> tuple[int, int, int]:
    """The facts that it shows, those that are not plain, and how far those are from round."""
    shown, ranks = _shown(policy, case), []
    for fact in shown:
        place = int(case.columns[fact.name][0])
        ranks.append(_simpler(fact, place).index(place))
    return sum(bool(fact.slot) for fact in shown), sum(map(bool, ranks)), sum(ranks)


def shrink(ledger: Ledger, failures: Sequence[tuple[Trial, str]], most: int) -> None:
    """Each failure, with the question that it must keep failing. They go side by side, to share rounds."""
    floor = ledger.left - most
    waiting = [(_Shrinker(ledger.policy, trial.case).steps(), key, None) for trial, key in failures]
    turn: list[tuple[_Steps, str, Batch | None]] = list(waiting)
    while turn and ledger.left > floor:
        turn = [(steps, key, case) for steps, key, last in turn if (case := _next(ledger, steps, key, last))]
        turn = turn[: ledger.left - floor]
        if turn:
            batch = joined([case for *_, case in turn if case])
            ledger.ask(ledger.worded(batch.take(ledger.is_new(batch))))


def _next(ledger: Ledger, steps: _Steps, key: str, case: Batch | None) -> Batch | None:
    """The next case that was never asked."""
    try:
        case = case or next(steps)
        while trial := ledger.known(case):
            case = steps.send(key in trial.wrong)
    except StopIteration:
        return None
    return case


class _Shrinker:
    """Every step keeps the right answers, so that it is still the same failure."""

    def __init__(self, policy: Policy, case: Batch) -> None:
        self._policy, self._case, self._gold = policy, case, Evaluator(policy, case).gold()

    def steps(self) -> _Steps:
        yield from self._make_plain(sorted(self._policy.facts, key=lambda fact: not fact.fields))
        for fact in _shown(self._policy, self._case):
            simpler = _simpler(fact, int(self._case.columns[fact.name][0]))[:-1]
            for case in [case for place in simpler if (case := self._with(self._case, fact, place))][
                :_ROUNDER
            ]:
                if (yield case):
                    self._case = case
                    break

    def _make_plain(self, facts: Sequence[Variable]) -> _Steps:
        """All at once if that still fails, or else each half in turn."""
        case = self._case
        for fact in facts:
            case = self._with(case, fact, _plain(fact)) or case
        if (yield case):
            self._case = case
        elif len(facts) > 1:
            yield from self._make_plain(facts[: len(facts) // 2])
            yield from self._make_plain(facts[len(facts) // 2 :])

    def _with(self, case: Batch, fact: Variable, place: int) -> Batch | None:
        case = case.with_columns({fact.name: np.array([place])})
        is_alike = (
            admissible(self._policy, case)[0] and (Evaluator(self._policy, case).gold() == self._gold).all()
        )
        return case if is_alike else None


def _plain(fact: Variable) -> int:
    default = None if fact.default is None else fact.domain.index_of(fact.default)
    return fact.domain.ordinary if default is None else default


def _simpler(fact: Variable, place: int) -> list[int]:
    """From the plain value to this one."""
    between = range(_plain(fact), place) if fact.fields else fact.domain.rounder(place)
    places = list(dict.fromkeys([_plain(fact), *between, place]))
    return places[: places.index(place) + 1]


def _shown(policy: Policy, case: Batch) -> list[Variable]:
    evaluator = Evaluator(policy, case)
    return [fact for fact in policy.facts if evaluator.present(fact)[0]]
