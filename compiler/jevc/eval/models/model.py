"""What every kind of model has in common. A model is given a Case, and never an item."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from jevc.errors import Notify
from jevc.eval.models.failures import Refusal
from jevc.eval.models.pool import map_unordered
from jevc.formats.items.answers import WrittenReply
from jevc.formats.items.row import ItemQuestion


@dataclass(frozen=True)
class Settings:
    base_url: str | None = None
    timeout: float = 120.0
    prompt: Path | None = None
    sample: bool = False
    max_tokens: int = 4096  # a reasoning model spends most of them before it answers
    notify: Notify = field(default=lambda _notice: None)


@dataclass(frozen=True)
class Case:
    state: str
    questions: dict[str, ItemQuestion]

    def plain_questions(self) -> dict[str, dict[str, Any]]:
        return {key: question.plain() for key, question in self.questions.items()}


@dataclass(frozen=True)
class Reply:
    answers: Any  # meant to be {question key: answer}; checked before it is saved
    written: dict[str, list[WrittenReply]] = field(default_factory=dict)  # by question key


class Model(ABC):
    concurrency = 4  # unless the user says otherwise
    setup: str | None = None  # a digest of what, beside its name, decides the model's answers
    answers_open = True  # whether it can give a number or a date without options
    max_tokens = 0  # the most that it may write in one reply

    @abstractmethod
    def decide(self, case: Case) -> Reply:
        """Answer one case, or raise Refusal."""

    def decide_many(self, cases: Iterable[Case], concurrency: int) -> Iterator[tuple[int, Reply | Refusal]]:
        """Each case's position with its outcome, in the order in which they finish."""
        return map_unordered(self._outcome, enumerate(cases), concurrency)

    def close(self) -> None:  # noqa: B027 (most models hold nothing open)
        """Let go of any connections."""

    def _outcome(self, numbered: tuple[int, Case]) -> tuple[int, Reply | Refusal]:
        position, case = numbered
        try:
            return position, self.decide(case)
        except Refusal as refusal:
            return position, refusal
