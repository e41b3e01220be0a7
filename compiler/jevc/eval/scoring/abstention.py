"""How often a model answers `cannot_tell` where it should, and where it should not."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Self

from jevc.eval.scoring.metrics import Mean
from jevc.ir.answers import CANNOT_TELL


@dataclass(frozen=True)
class Abstentions:
    """Over the questions that offer it. A tie or a gap is no abstention."""

    should: Mean = field(default_factory=Mean)
    should_not: Mean = field(default_factory=Mean)

    @property
    def n(self) -> int:
        return self.should.n + self.should_not.n

    def add(self, gold: str, answer: str | None, count: int) -> None:
        mean = self.should if gold == CANNOT_TELL else self.should_not
        mean.n += count
        mean.total += count * (answer == CANNOT_TELL)

    @classmethod
    def of_all(cls, parts: Iterable[Self]) -> Self:
        whole = cls()
        for part in parts:
            for total, mean in (whole.should, part.should), (whole.should_not, part.should_not):
                total.n += mean.n
                total.total += mean.total
        return whole
