"""Decides records, some of whose facts may be unknown."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from jevc.chance import Ints, Mask, stream
from jevc.distinct import distinct
from jevc.errors import JevcError, Notice, Notify
from jevc.ir.amounts import AmountQuestion
from jevc.ir.nodes import Node
from jevc.ir.policy import Policy, Question
from jevc.ir.traversal import variables_in, walk
from jevc.semantics.batch import Batch, drawn
from jevc.semantics.deciding.bounds import Bounds
from jevc.semantics.deciding.residuals import Residual, Residuals, residuals
from jevc.semantics.deciding.trials import Trials
from jevc.semantics.evaluate import UNDECIDED, Evaluator
from jevc.semantics.goals import has_value
from jevc.semantics.oracle import Derived, Oracle
from jevc.semantics.queries import GaveUp
from jevc.semantics.three_valued import Certainty
from jevc.semantics.usage import Usage

_REMEMBERED = 100_000  # verdicts, so that memory does not grow with the file

Verdict = tuple[list[int], list[bool]]  # each question's answer, and for each rule fact whether it is needed


@dataclass(frozen=True)
class Decisions:
    evaluator: Evaluator
    known: dict[Node, Mask]  # for each table, let and guard: where the known facts alone give its value
    answers: Ints  # a row for each question: an answer's place, or UNDECIDED
    needs: Mask  # a row for each of the policy's rule facts
    undefined: Mask  # the records for which some question has no answer at all
    # By question and row, decided amounts for which the evaluator's stand-in for a fact lies in a gap.
    solved: Mapping[tuple[int, int], Fraction]


def require_params(policy: Policy, fixed: Mapping[str, int], setting: str) -> None:
    """Those of rules that the picks leave out are not needed. `setting` shows how the user gives a param."""
    in_rules = set(walk(*policy.tables))
    roots = [*policy.tables, *policy.guards, *(let for let in policy.lets if let.body not in in_rules)]
    unset = [param for param in policy.params if param.name not in fixed]
    # Try every option of the picks that are still open, and enough mixes of them to reach nested ones.
    keys = stream(256, "unset")
    columns = drawn(unset, keys) | {name: np.full(len(keys), place) for name, place in fixed.items()}
    usage = Usage(roots, Batch(len(keys), columns))
    if needed := [param.name for param in unset if usage.of(param).any()]:
        names = f"param{'s' * (len(needed) > 1)} " + ", ".join(f"`{name}`" for name in needed)
        advice = " ".join(map(setting.format, needed))
        raise JevcError(f"{policy.source.name} has no value for the {names}; give {advice}")


class Decider:
    def __init__(self, policy: Policy, notify: Notify) -> None:
        self._policy, self._notify = policy, notify
        self._oracle = Oracle(policy)
        self._roots: list[Node] = [*policy.tables, *policy.lets, *policy.guards]
        self._has_value = {root: has_value(root) for root in self._roots}
        self._answered = [self._has_value[table] for table in policy.tables]
        self._verdicts: dict[Residual, Verdict] = {}
        self._has_warned = False

    def decide(
        self, batch: Batch, place: Callable[[int], str], unset: frozenset[str] = frozenset()
    ) -> Decisions:
        """Three-valued logic settles most records, bounds and trials settle more, and the solver the rest."""
        policy, evaluator = self._policy, Evaluator(self._policy, batch, pinned=False)
        unknown: dict[str, Mask] = {fact.name: batch.unknown(fact) for fact in policy.facts}
        unknown |= {name: np.ones(len(batch), bool) for name in unset}
        certainty = Certainty(evaluator, unknown)
        known = {n: certainty.of(n) & certainty.surely(self._has_value[n], True) for n in self._roots}
        undefined = np.stack([certainty.surely(claim, False) for claim in self._answered])
        unsettled = ~np.stack([known[table] for table in policy.tables]) & ~undefined
        answers = np.where(undefined, UNDECIDED, evaluator.gold())
        needs = np.zeros((len(policy.rule_facts), len(batch)), bool)
        rows, is_undefined = np.logical_or.reduce(unsettled), np.logical_or.reduce(undefined)
        if rows.any():
            bounds = Bounds(evaluator, unknown)
            fixed = [
                bounds.of(table) & bounds.surely(self._has_value[table], True) for table in policy.tables
            ]
            rows = np.logical_or.reduce(unsettled & ~np.stack(fixed))
        if rows.any():
            left = residuals(evaluator, certainty, [*policy.tables, *self._answered], rows)
            settled, needs[:, rows] = self._settle(batch, np.flatnonzero(rows), left, unsettled[:, rows])
            answers[:, rows] = np.where(unsettled[:, rows], settled, answers[:, rows])
        if undefined.any() and not self._has_warned:
            self._has_warned = True
            message = (
                f"{place(int(np.argmax(is_undefined)))} is outside the policy's ranges or assumptions, "
                "and no arm holds, no single heading of a table does, or a divisor is zero. "
                "It gets no answer, like any other such record"
            )
            self._notify(Notice("warning", message))
        return Decisions(evaluator, known, answers, needs, is_undefined, self._solved(evaluator, answers))

    def _solved(self, evaluator: Evaluator, answers: Ints) -> dict[tuple[int, int], Fraction]:
        solved, read = {}, variables_in(self._policy.tables)
        for place, question in enumerate(self._policy.questions):
            if isinstance(question, AmountQuestion):
                lacking = (answers[place] != UNDECIDED) & ~evaluator.holds(self._answered[place])
                for row in np.flatnonzero(lacking).tolist():
                    try:
                        derived = self._oracle.answers({v.name: evaluator.batch.value(v, row) for v in read})
                    except GaveUp:
                        raise gave_up() from None
                    amount = derived[place]
                    assert isinstance(amount, Fraction)
                    solved[place, row] = amount
        return solved

    def _settle(self, batch: Batch, rows: Ints, left: Residuals, unsettled: Mask) -> tuple[Ints, Mask]:
        """Work on one record of each residual."""
        some, places = distinct(len(rows), left.columns)
        few, suspects, unsettled = batch.take(rows[some]), left.suspects[:, some], unsettled[:, some]
        tried = Trials(self._policy, self._answered, few, suspects, unsettled)
        answers, needs, hard = tried.answers, tried.needs, np.flatnonzero(~tried.conclusive)
        if len(self._verdicts) > _REMEMBERED:
            self._verdicts.clear()
        for row, key in zip(hard.tolist(), left.keys(some[hard]), strict=True):
            if key not in self._verdicts:
                self._verdicts[key] = self._solve(few, row, suspects[:, row], needs[:, row])
            answers[:, row], needs[:, row] = self._verdicts[key]
        # Beside a gap, no fact need change an answer alone, and yet a value for one could give an answer.
        needs |= suspects & ((answers == UNDECIDED) & unsettled).any(axis=0) & ~needs.any(axis=0)
        return answers[:, places], needs[:, places]

    def _solve(self, batch: Batch, row: int, suspects: Mask, needed: Mask) -> Verdict:
        policy = self._policy
        values = {variable.name: batch.value(variable, row) for variable in variables_in(policy.tables)}
        for fact, is_suspect in zip(policy.rule_facts, suspects, strict=True):
            if values[fact.name] is None and not is_suspect:
                values[fact.name] = fact.domain.value(0)  # fewer patterns of unknowns for the solver
        try:
            symbols = self._oracle.answers(values)
            needs = [
                bool(seen or (None in symbols and is_suspect and self._oracle.matters(fact, values)))
                for fact, is_suspect, seen in zip(policy.rule_facts, suspects, needed, strict=True)
            ]
        except GaveUp:
            raise gave_up() from None
        return list(map(_place, policy.questions, symbols)), needs


def _place(question: Question, derived: Derived) -> int:
    """Several arms may give one amount, so its place says only that it is decided."""
    if isinstance(derived, str):
        return [answer.symbol for answer in question.answers].index(derived)
    return UNDECIDED if derived is None else 0


def gave_up() -> JevcError:
    return JevcError(
        "the solver gave up on whether some records' unknown facts matter; "
        "fill them in, or narrow their ranges"
    )
