"""Finds, for each case, a change of one fact, one param or one clause that gives another gold."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from jevc.cases.case import Cases
from jevc.chance import Ints, Mask, below, fork
from jevc.ir.amounts import amount_questions
from jevc.ir.nodes import Variable
from jevc.ir.policy import Policy
from jevc.semantics.amounts import defined
from jevc.semantics.batch import Batch
from jevc.semantics.evaluate import Evaluator, admissible
from jevc.semantics.goals import has_value
from jevc.semantics.usage import Usage

_EVERY_STEP = 16  # so far each value of a fact is tried; beyond it the steps double
_VALUES = 48  # that are tried of a param, or of a fact that has no order
_LUCK = 1_000
_NONE = np.iinfo(np.int64).max


class Changed(NamedTuple):
    rows: Ints  # the places of the cases that they come from
    cases: Cases


class _Moves(NamedTuple):
    rows: Ints
    places: Ints  # the new value in each of those rows
    costs: Ints


def taken(cases: Cases, rows: Ints) -> Cases:
    """They keep their keys, which decide what a state leaves to its defaults."""
    return Cases(
        cases.batch.take(rows),
        cases.gold[:, rows],
        cases.keys[rows],
        cases.blocks[rows],
        cases.styles[rows],
        removed={name: lacks[rows] for name, lacks in cases.removed.items()},
        options={key: amounts[rows] for key, amounts in cases.options.items()},
    )


class Changes:
    def __init__(self, policy: Policy, cases: Cases, is_excluded: Callable[[Batch], Mask]) -> None:
        self._policy, self._cases, self._is_excluded = policy, cases, is_excluded
        self._before, self._usage = Evaluator(policy, cases.batch), Usage(policy.tables, cases.batch)
        self.whole = np.ones(len(cases.batch), bool)  # a user's record may lack a fact that the rule reads
        for fact in policy.rule_facts:
            self.whole &= ~cases.removed.get(fact.name, np.False_)

    def of_a_fact(self) -> Changed:
        """The least share of a fact's range wins. A list keeps its length."""
        facts = [fact for fact in self._policy.rule_facts if not fact.fields]
        return self._best({fact: self._nearest(fact, *self._places(fact)) for fact in self._used(facts)})

    def of_a_param(self, params: Sequence[Variable]) -> Changed:
        """Any value that will do. The nearest would put every probe on a threshold."""
        return self._best({param: self._any(param, self._places(param)[0]) for param in self._used(params)})

    def under(self, other: Policy, rows: Ints) -> Changed:
        """Those of the rows that another rule answers otherwise."""
        rows = rows[self._flips(Evaluator(other, self._cases.batch.take(rows)), rows)]
        cases = taken(self._cases, rows)
        return Changed(
            rows, replace(cases, gold=Evaluator(other, cases.batch).gold()) if len(rows) else cases
        )

    def _used(self, variables: Sequence[Variable]) -> Iterator[Variable]:
        return (v for v in variables if v.domain.size > 1 and len(self._places(v)[0]))

    def _places(self, variable: Variable) -> tuple[Ints, Ints]:
        """The rows whose rule reads it, and its place in its domain there. One outside it is left alone."""
        batch = self._cases.batch
        places = batch.columns[variable.name]
        if (listed := batch.lists.get(variable.name)) is not None:
            found = (None if value is None else variable.domain.index_of(value) for value in listed)
            places = np.array([-1 if place is None else place for place in found], np.int64)[places]
        is_read = self._usage.of(variable) & self._before.present(variable)
        rows = np.flatnonzero(is_read & self.whole & (places >= 0))
        return rows, places[rows]

    def _best(self, moves: dict[Variable, _Moves]) -> Changed:
        batch = self._cases.batch
        least, which = np.full(len(batch), _NONE), np.full(len(batch), -1)
        for number, (variable, (rows, _, costs)) in enumerate(moves.items()):
            costs = costs * _LUCK + below(fork(self._cases.keys[rows], "probe", variable.name), _LUCK)
            better = costs < least[rows]
            least[rows[better]], which[rows[better]] = costs[better], number
        for number, (variable, (rows, places, _)) in enumerate(moves.items()):
            batch = _with(batch, variable, rows[which[rows] == number], places[which[rows] == number])
        rows = np.flatnonzero(which >= 0)
        gold = Evaluator(self._policy, batch).gold()
        return Changed(rows, taken(replace(self._cases, batch=batch, gold=gold), rows))

    def _any(self, variable: Variable, rows: Ints) -> _Moves:
        """Values are tried all over the domain, from a place that is drawn, and then at its ends."""
        size = variable.domain.size
        count, start = min(size, _VALUES), below(fork(self._cases.keys[rows], "start", variable.name), size)
        spread = np.array([size * step // count for step in range(count)])
        tried = (start[:, None] + spread[np.argsort(fork(np.arange(count, dtype=np.uint64), "order"))]) % size
        tried = np.hstack([tried, np.tile([0, size - 1], (len(rows), 1))])
        fits = self._table(variable, rows, tried)
        found = fits.any(axis=1)
        places = tried[np.arange(len(rows)), fits.argmax(axis=1)]
        return _Moves(rows[found], places[found], np.full(found.sum(), _LUCK // size))

    def _nearest(self, variable: Variable, rows: Ints, own: Ints) -> _Moves:
        if not variable.domain.is_ordered:
            return self._any(variable, rows)
        size = variable.domain.size
        far = (min(2**power, size) for power in range(_EVERY_STEP.bit_length(), size.bit_length() + 1))
        lengths = np.array([*range(1, min(size, _EVERY_STEP + 1)), *far])
        up, down = (self._first(variable, rows, own, sign * lengths) for sign in (1, -1))
        steps = np.where((down != 0) & ((up == 0) | (-down < up)), down, up)
        found = steps != 0
        return _Moves(
            rows[found], (own + steps)[found], (np.abs(steps[found]) / size * _LUCK).astype(np.int64)
        )

    def _first(self, variable: Variable, rows: Ints, own: Ints, steps: Ints) -> Ints:
        """Bisects between the first step that will do and the last that will not. It is 0 if none will."""
        tried = np.clip(steps, -own[:, None], variable.domain.size - 1 - own[:, None])
        fits = self._table(variable, rows, own[:, None] + tried)
        each, first = np.arange(len(rows)), fits.argmax(axis=1)
        good, bad = tried[each, first] * fits.any(axis=1), tried[each, first - 1] * (first > 0)
        while len(wide := np.flatnonzero(np.abs(good - bad) > 1)):
            middle = (good[wide] + bad[wide]) // 2
            does = self._fits(variable, rows[wide], own[wide] + middle)
            good[wide[does]], bad[wide[~does]] = middle[does], middle[~does]
        return np.asarray(good)

    def _table(self, variable: Variable, rows: Ints, places: Ints) -> Mask:
        return self._fits(variable, np.repeat(rows, places.shape[1]), places.ravel()).reshape(places.shape)

    def _fits(self, variable: Variable, rows: Ints, places: Ints) -> Mask:
        """Where the spec allows that value, the same facts are shown, and an answer changes."""
        batch = _with(self._cases.batch.take(rows), variable, np.arange(len(rows)), places)
        after = Evaluator(self._policy, batch)
        fits = admissible(self._policy, batch) & ~self._is_excluded(batch) & self._flips(after, rows)
        for guard in self._policy.guards:
            fits &= after.holds(guard) == self._before.holds(guard)[rows]
        return fits

    def _flips(self, after: Evaluator, rows: Ints) -> Mask:
        """A probe has its base's options, or those would tell the two apart. So its amount must be one."""
        flips = np.zeros(len(rows), bool)
        for question, own in zip(after.policy.questions, self._policy.questions, strict=True):
            if own in amount_questions(self._policy):
                flips |= after.number(question.table).compare("!=", self._before.number(own.table).take(rows))
            else:
                flips |= after.answers(question) != self._before.answers(own)[rows]
        for table in after.policy.tables if after.batch.lists else ():  # the proofs hold within the ranges
            flips &= after.holds(has_value(table))
        for amount in amount_questions(after.policy):
            counts, is_amount = defined(after, amount.table, amount.digits)
            flips &= is_amount
            if (options := self._cases.options.get(amount.key)) is not None:
                flips &= (options[rows] == counts[:, None]).any(axis=1)
        return flips


def _with(batch: Batch, variable: Variable, rows: Ints, places: Ints) -> Batch:
    """With those places of its domain in those rows."""
    name, column, lists = variable.name, batch.columns[variable.name].copy(), dict(batch.lists)
    if name in lists:
        new, places = np.unique(places, return_inverse=True)
        places = places + len(lists[name])
        lists[name] = [*lists[name], *map(variable.domain.value, new.tolist())]
    column[rows] = places
    return Batch(len(batch), {**batch.columns, name: column}, lists)
