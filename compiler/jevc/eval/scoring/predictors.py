"""Whatever can be scored: a `decide` function, a baseline, or a file of answers."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from jevc.errors import JevcError
from jevc.formats.items.answers import AnswerLine, answer_line, distributions, numbered_answers
from jevc.formats.items.row import Item

Decide = Callable[[str, dict[str, Any]], Mapping[str, Any]]


@dataclass(frozen=True)
class Prediction:
    probabilities: dict[str, list[float] | None]  # by question key; None is unanswered
    sampled: bool = False
    error: str | None = None


class Predictor(ABC):
    name: str
    path: Path | None = None

    @abstractmethod
    def predict(self, item: Item) -> Prediction: ...

    def finish(self) -> list[str]:
        """Called after the last item. Returns what a reader of the scores should know."""
        return []


class Function(Predictor):
    def __init__(self, decide: Decide) -> None:
        self.name = getattr(decide, "__name__", "model")
        self._decide = decide

    def predict(self, item: Item) -> Prediction:
        return Prediction(distributions(item, self._decide(item.state, item.plain_questions())))


class Baseline(Predictor):
    """`oracle` gives the gold wherever there is one, and `uniform` never chooses."""

    def __init__(self, name: str) -> None:
        self.name = name

    def predict(self, item: Item) -> Prediction:
        answers: dict[str, list[float] | None] = {}
        for key, question in item.questions.items():
            ids, gold = question.kind.ids, item.gold(key) if self.name == "oracle" else None
            answers[key] = [1 / len(ids) if gold is None else float(id == gold) for id in ids]
        return Prediction(answers)


class AnswersFile(Predictor):
    """Reads in step with the items. Only lines that come before their item wait in memory."""

    path: Path

    def __init__(self, path: Path) -> None:
        self.path = path
        self.name = path.name
        self._lines = numbered_answers(path)
        self._early: dict[str, tuple[int, str]] = {}
        self._models: set[str] = set()
        self._used = 0
        self._refusals = 0
        self._first_refusal = ""

    def predict(self, item: Item) -> Prediction:
        found = self._find(item.id)
        if found is None:
            return Prediction(dict.fromkeys(item.questions))
        number, line = found
        self._used += 1
        if line.model:
            self._models.add(line.model)
        if line.error:
            self._refusals += 1
            self._first_refusal = self._first_refusal or f"{item.id}: {line.error:.200}"
        try:
            if line.item and line.item != item.digest():
                raise JevcError(f"{item.id} had another text when it was answered. Was it compiled again?")
            return Prediction(distributions(item, line.answers), line.sampled, line.error)
        except JevcError as error:
            raise JevcError(f"{self.path}, line {number}: {error}") from None

    def finish(self) -> list[str]:
        unused = len(self._early) + sum(1 for _ in self._lines)
        if not self._used:
            first = f': its first id is "{next(iter(self._early))}"' if self._early else ": it is empty"
            raise JevcError(f"{self.path} answers none of these items{first}")
        notes = []
        if len(self._models) == 1:
            (self.name,) = self._models
        elif self._models:
            notes.append(f"{self.path.name} mixes the answers of {', '.join(sorted(self._models))}.")
        if self._refusals:
            notes.append(f"Refused items: {self._refusals:,}. The first is {self._first_refusal}")
        if unused:
            notes.append(f"Lines of {self.path.name} that answer other items, and are left out: {unused:,}.")
        return notes

    def _find(self, item_id: str) -> tuple[int, AnswerLine] | None:
        if item_id in self._early:
            number, text = self._early.pop(item_id)
            return number, answer_line(self.path, number, text)
        for number, text, line in self._lines:
            if line.id == item_id:
                return number, line
            self._early[line.id] = number, text  # far smaller than the parsed line
        return None
