"""What a compile achieved, and what it gave up."""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from jevc.chance import Ints
from jevc.ir.policy import Policy


@dataclass
class Coverage:
    reached: int = 0
    possible: int = 0  # those that the solver did not rule out
    impossible: int = 0
    left: list[str] = field(default_factory=list)


@dataclass
class Summary:
    """It fills as the rows are read. Only a policy has boundaries, misreadings and a solver."""

    spec: str
    skill: str
    items: int = 0
    pairs: int = 0
    controls: int = 0
    answers: dict[str, Counter[str]] = field(default_factory=dict)
    cases: int = 0
    excluded: int | None = None  # the rows of other files that are cases of this policy
    boundaries: Coverage | None = None
    misreadings: Coverage | None = None
    confirmed: int | None = None
    given_up: list[str] = field(default_factory=list)

    @property
    def rows(self) -> int:
        return self.items + 2 * self.pairs + self.controls

    def count_answers(self, policy: Policy, gold: Ints) -> None:
        for question, places in zip(policy.questions, gold, strict=True):
            undecided, *counts = np.bincount(places + 1, minlength=len(question.answers) + 1).tolist()
            tally = self.answers.setdefault(question.key, Counter())
            tally.update(dict(zip(question.kind.labels, counts, strict=True)))
            tally.update({"(undecidable)": undecided} if undecided else {})
