"""Tries values for the unknown facts, which is far cheaper than asking the solver."""

import math
from collections.abc import Sequence

import numpy as np

from jevc.chance import Ints, Mask, below, stream
from jevc.distinct import distinct
from jevc.ir.amounts import AmountQuestion
from jevc.ir.nodes import Node
from jevc.ir.policy import Policy, Question
from jevc.semantics.batch import Batch
from jevc.semantics.deciding.representatives import representatives
from jevc.semantics.evaluate import UNDECIDED, Evaluator

_VALUES = 64  # a fact with more representatives cannot be tried in full
_SPREAD = 12  # and gets so many of them
_FEW = 64  # combinations, which cost little more than trying each fact alone
_MOST = 1 << 14  # combinations, which cost about as much as the solver


class Trials:
    """`answered` holds, for each question, the claim that it has an answer."""

    def __init__(
        self, policy: Policy, answered: Sequence[Node], batch: Batch, suspects: Mask, unsettled: Mask
    ) -> None:
        self._policy, self._answered = policy, answered
        self.answers = np.full(unsettled.shape, UNDECIDED)  # for each question, the one that all trials gave
        self.needs = np.zeros_like(suspects)  # for each rule fact, where it was seen to change an answer
        self._is_open = np.zeros_like(unsettled)

        every = representatives(Evaluator(policy, batch, pinned=False), [*policy.tables, *answered])
        self._guess(batch, list(map(_tried, every)))
        # The combinations of each record, counted no further than is of use.
        grid = np.where(suspects.any(axis=0), 1, _MOST + 1)
        for values, is_suspect in zip(every, suspects, strict=True):
            count = len(values) if len(values) <= _VALUES else _MOST + 1
            grid[is_suspect] = np.minimum(grid[is_suspect] * count, _MOST + 1)

        for fact, is_suspect in enumerate(suspects & (grid > _FEW)):
            if len(rows := np.flatnonzero(is_suspect)):
                self._try(rows, np.full((1, len(rows)), fact))
        saw_all = (self._is_open == unsettled).all(axis=0) & (self.needs == suspects).all(axis=0)
        self._try_all(suspects & ~saw_all & (grid <= _MOST))
        self.answers[self._is_open] = UNDECIDED
        self.conclusive: Mask = saw_all | (grid <= _MOST)  # no further trial could change anything

    def _guess(self, batch: Batch, tried: list[Sequence[int]]) -> None:
        """Put the values to try at the end of each fact's list, and one of them in each unknown cell."""
        facts, lists = self._policy.rule_facts, dict(batch.lists)
        self._starts = np.array([len(lists[fact.name]) for fact in facts])
        self._counts = np.array(list(map(len, tried)))
        self._cells = np.empty((len(facts), len(batch)), np.int64)
        for fact, places, start, cells in zip(facts, tried, self._starts, self._cells, strict=True):
            lists[fact.name] = [*lists[fact.name], *map(fact.domain.value, places)]
            guess = start + below(stream(len(batch), fact.name), len(places))
            cells[:] = np.where(batch.unknown(fact), guess, batch.columns[fact.name])
        self._params = Batch(len(batch), batch.only(self._policy.params).columns, lists)
        self._evaluator = Evaluator(self._policy, self._params, pinned=False)

    def _try_all(self, suspects: Mask) -> None:
        """Records go together if their suspects have as many values."""
        order, widths = np.argsort(self._counts), suspects.sum(axis=0)
        for width in set(widths.tolist()) - {0}:
            rows = np.flatnonzero(widths == width)
            facts = order[np.nonzero(suspects[:, rows][order].T)[1]].reshape(-1, width).T
            shapes, places = distinct(len(rows), self._counts[facts])
            for shape in range(len(shapes)):
                self._try(rows[places == shape], facts[:, places == shape])

    def _try(self, rows: Ints, facts: Ints) -> None:
        """Every combination of values for some facts. `facts` has a column for each of the records."""
        shape = self._counts[facts[:, 0]].tolist()
        step = 2 * _MOST // math.prod(shape)
        for start in range(0, len(rows), step):
            self._try_some(rows[start : start + step], facts[:, start : start + step], shape)

    def _try_some(self, rows: Ints, facts: Ints, shape: list[int]) -> None:
        size, records = math.prod(shape), np.arange(len(rows))
        strides = [math.prod(shape[axis + 1 :]) for axis in range(len(shape))]
        cells = np.repeat(self._cells[:, None, rows], size, axis=1)
        for own, count, stride in zip(facts, shape, strides, strict=True):
            cells[own, :, records] = self._starts[own, None] + np.arange(size) // stride % count
        columns = {fact.name: own.ravel() for fact, own in zip(self._policy.rule_facts, cells, strict=True)}
        evaluator = self._evaluator.on(self._params.take(np.tile(rows, size)).with_columns(columns))
        for place, question in enumerate(self._policy.questions):
            counts = evaluator.holds(self._answered[place]).reshape(size, -1)
            outcomes = _outcomes(evaluator, question).reshape(size, -1)
            most, least = np.where(counts, outcomes, -1), np.where(counts, outcomes, outcomes.max())
            answers = evaluator.answers(question).reshape(size, -1)
            self.answers[place, rows] = np.where(counts, answers, UNDECIDED).max(axis=0)
            self._is_open[place, rows] |= most.max(axis=0) > least.min(axis=0)
            for own, count, stride in zip(facts, shape, strides, strict=True):
                along = -1, count, stride, len(rows)
                changes = most.reshape(along).max(axis=1) > least.reshape(along).min(axis=1)
                self.needs[own, rows] |= changes.any(axis=(0, 1))


def _tried(values: Sequence[int]) -> Sequence[int]:
    if len(values) <= _VALUES:
        return values
    return [values[step * (len(values) - 1) // (_SPREAD - 1)] for step in range(_SPREAD)]


def _outcomes(evaluator: Evaluator, question: Question) -> Ints:
    """Numbers that are equal where the answers are. Two arms may give one amount, and one arm two."""
    if not isinstance(question, AmountQuestion):
        return evaluator.answers(question)
    amount = evaluator.number(question.table)
    top, bottom = amount.top.values, amount.bottom.values
    common = np.gcd(top, bottom) if len(bottom) > 1 else 1
    return distinct(len(evaluator.batch), [top // common, bottom // common])[1]
