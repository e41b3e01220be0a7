"""A bounded sample of a model's answers, and what a search for patterns makes of it.

The search needs the policy itself, so it lives in jevc.patterns and is handed to `score`.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from jevc.chance import Ints
from jevc.eval.scoring.diagnosis import Finding
from jevc.eval.scoring.marks import Deferred, Prediction, Predictions
from jevc.formats.items.meta import PolicyNote
from jevc.formats.items.row import Item

SIZE = 2_000
SEARCHES = 40  # specs in a run, beside those whose findings must be tested
PatternKind = Literal["value", "swap", "region", "position", "load"]


class Answered(NamedTuple):
    item: Item
    answers: Mapping[str, str | None]  # by question key, the top answer's id. None is a tie, or no answer.


@dataclass(frozen=True)
class Pattern:
    kind: PatternKind
    facts: list[str]  # the facts, params and lets that it names
    sentence: str
    n: int  # the questions that it covers
    wrong: int  # those of them that are wrong in the way that it says
    names_answer: bool  # or else any wrong answer counts
    examples: list[str]
    elsewhere: float | None  # the error rate on the questions that nothing listed covers
    is_followed: bool  # nearly as often as by a model that always erred so
    alike: list[str]  # the sentences of others that fit about as well
    more_items: int | None  # how many would tell it from a close rival
    weight: float  # the log likelihood that it gains, less the cost of the search

    @property
    def names_cause(self) -> bool:
        """As a finding does. The other kinds only say where the errors lie."""
        return self.kind in ("value", "swap")

    @property
    def partial(self) -> bool:
        return self.names_cause and (bool(self.alike) or not self.is_followed)

    @property
    def is_firm(self) -> bool:
        return self.names_cause and not self.partial


@dataclass(frozen=True)
class Explained:
    findings: list[Finding]
    patterns: list[Pattern] = field(default_factory=list)
    more_items: int | None = None  # where nothing is listed but something nearly is
    notes: list[str] = field(default_factory=list)

    def without_advice(self) -> "Explained":
        """With no count of further items."""
        findings = [replace(finding, more_items=None) for finding in self.findings]
        patterns = [replace(pattern, more_items=None) for pattern in self.patterns]
        return Explained(findings, patterns, None, self.notes)


# Takes one spec's answers, its policy and findings, and the number of such searches in the run.
Explain = Callable[[Sequence[Answered], PolicyNote | None, Sequence[Finding], int], Explained]


class Sample:
    """The items whose ids have the least hashes, so the order of the rows does not matter."""

    def __init__(self) -> None:
        self.seen = 0
        self._keys = np.empty(0, np.uint64)  # in order
        self._kept: list[Deferred] = []

    def add(self, predictions: Predictions, rows: Ints) -> None:
        self.seen += len(rows)
        keys, known = predictions.questions.items.keys, len(self._kept)
        rows = rows[keys[rows] < self._keys[-1]] if known == SIZE else rows
        every = np.concatenate([self._keys, keys[rows]])
        least = np.argsort(every)[:SIZE]
        new = iter(predictions.deferred(rows[least[least >= known] - known]))
        self._keys = every[least]
        self._kept = [self._kept[place] if place < known else next(new) for place in least.tolist()]

    @cached_property
    def rows(self) -> list[tuple[Item, Prediction]]:
        """Once the last batch is in."""
        return sorted((read() for read in self._kept), key=lambda row: (len(row[0].id), row[0].id))

    def answered(self) -> list[Answered]:
        return [
            Answered(item, {key: prediction.answer(item, key) for key in item.questions})
            for item, prediction in self.rows
        ]
