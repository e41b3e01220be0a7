"""What every kind of model has in common. A model is given a Case, and never an item."""

import json
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from jevc.errors import Notify
from jevc.eval.models.failures import Refusal
from jevc.eval.models.pool import map_unordered
from jevc.eval.models.usage import metering, total
from jevc.formats.items.answers import Usage, WrittenReply
from jevc.formats.items.row import ItemQuestion
from jevc.formats.structured import Form


@dataclass(frozen=True)
class Settings:
    base_url: str | None = None
    timeout: float = 120.0
    prompt: Path | None = None
    system: Path | None = None
    sample: bool = False
    tools: bool = False
    json_schema: bool = False
    option: Mapping[str, Any] = field(default_factory=dict)  # for the body of each request
    repeats: int = 1
    max_tokens: int = 4096  # a reasoning model spends most of them before it answers
    notify: Notify = field(default=lambda _notice: None)

    @property
    def form(self) -> Form | None:
        return "tools" if self.tools else "json" if self.json_schema else None

    @property
    def shape(self) -> list[str]:
        """What a model's `setup` takes from these. It is empty by default, so that older runs resume."""
        return [json.dumps([self.form, self.option], sort_keys=True)] if self.form or self.option else []


@dataclass(frozen=True)
class Case:
    state: str
    questions: dict[str, ItemQuestion]
    policies: Mapping[str, str] = field(default_factory=dict)  # how each one's instructions start

    def plain_questions(self) -> dict[str, dict[str, Any]]:
        return {key: question.plain() for key, question in self.questions.items()}


@dataclass(frozen=True)
class Reply:
    answers: Any  # meant to be {question key: answer}; checked before it is saved
    written: dict[str, list[WrittenReply]] = field(default_factory=dict)  # by question key
    usage: Usage | None = None


class Model(ABC):
    concurrency = 4  # unless the user says otherwise
    setup: str | None = None  # a digest of what, beside its name, decides the model's answers
    answers_open = True  # whether it can give a number or a date without options
    max_tokens = 0  # the most that it may write in one reply
    takes_policy = False  # whether it needs each case's `policies`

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
            with metering() as calls:
                return position, replace(self.decide(case), usage=total(calls))
        except Refusal as refusal:
            return position, refusal
