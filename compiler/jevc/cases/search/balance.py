"""Strata, and the order in which items take them so that every answer is equally frequent."""

import math
from dataclasses import dataclass
from functools import cached_property, reduce

import numpy as np

from jevc.chance import Ints, Keys, Mask, hashed, order, stream
from jevc.ir.nodes import Node
from jevc.ir.policy import Policy
from jevc.semantics import goals
from jevc.semantics.evaluate import Evaluator

_LONGEST_BLOCK = 60


@dataclass(frozen=True)
class Strata:
    """A stratum is one answer to each question. These are the ones that some record is known to get."""

    answers: Ints  # a row for each question, a column for each stratum

    def __len__(self) -> int:
        return int(self.answers.shape[1])

    @cached_property
    def _keys(self) -> tuple[Keys, Ints]:
        keys = hashed(len(self), self.answers)
        return np.sort(keys), order(keys)

    def of(self, evaluator: Evaluator) -> Ints:
        """Each record's stratum, or -1 for one that is not among these."""
        (known, numbers), keys = self._keys, hashed(len(evaluator.batch), evaluator.gold())
        places = np.minimum(np.searchsorted(known, keys), len(known) - 1)
        return np.where(known[places] == keys, numbers[places], -1)

    def met(self, evaluator: Evaluator, wanted: Ints) -> Mask:
        pairs = zip(evaluator.policy.questions, self.answers, strict=True)
        met: Mask = reduce(np.logical_and, (evaluator.answers(q) == due.take(wanted) for q, due in pairs))
        return met

    def goal(self, policy: Policy, stratum: int) -> Node:
        pairs = zip(policy.questions, self.answers[:, stratum], strict=True)
        return goals.all_of(
            *(goals.answers(question, question.answers[answer]) for question, answer in pairs)
        )

    @property
    def block_size(self) -> int:
        return self.period(_LONGEST_BLOCK)

    def period(self, longest: int) -> int:
        """The fewest items in which each question can have each of its answers equally often."""
        counts = [len(set(answers)) for answers in self.answers.tolist()]
        return math.lcm(*counts) if math.lcm(*counts) <= longest else max(counts)

    def count(self, strata: Ints) -> Ints:
        return np.bincount(strata, minlength=len(self))

    def schedule(self, count: int, seed: int, *, used: Ints | None = None, spent: Mask | None = None) -> Ints:
        """A stratum for each further item: always the one whose answers are furthest behind."""
        cells = self.answers + np.arange(len(self.answers))[:, None] * (self.answers.max() + 1)
        used = np.zeros(len(self), np.int64) if used is None else used.copy()
        tally = np.bincount(cells.ravel(), np.tile(used, len(cells))).astype(np.int64)
        luck = order(stream(len(self), seed, "verdicts"))
        luck = luck if spent is None else luck[~spent[luck]]
        if len(cells) == 1 and not used.any():  # they simply take turns
            return np.resize(luck, count)

        def furthest_behind() -> int:
            return int(luck[np.argmin(tally[cells[:, luck]].sum(axis=0) * (1 << 32) + used[luck])])

        def count_in(stratum: int, change: int) -> None:
            tally[cells[:, stratum]] += change
            used[stratum] += change

        schedule = np.zeros(count, np.int64)
        for place in range(count):
            schedule[place] = furthest_behind()
            count_in(schedule[place], 1)
        # With several questions an early choice may turn out to be a poor one.
        for place in reversed(range(count * (len(cells) > 1))):
            count_in(schedule[place], -1)
            if tally[cells[:, (better := furthest_behind())]].sum() < tally[cells[:, schedule[place]]].sum():
                schedule[place] = better
            count_in(schedule[place], 1)
        return schedule


@dataclass
class StratumCounts:
    """For each stratum, how many items have it so far, and whether it has run out."""

    used: Ints
    spent: Mask

    @classmethod
    def of(cls, strata: Strata) -> "StratumCounts":
        return cls(np.zeros(len(strata), np.int64), np.zeros(len(strata), bool))
