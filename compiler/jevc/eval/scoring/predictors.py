"""Whatever can be scored: a `decide` function, a baseline, or a file of answers."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from jevc.errors import JevcError
from jevc.eval.replies.responses import reread
from jevc.eval.scoring.metrics import leaders
from jevc.eval.scoring.unanswered import Unanswered
from jevc.formats.items.answers import (
    AnswerLine,
    Usage,
    WrittenReply,
    answer_line,
    distributions,
    numbered_answers,
    tries_in,
)
from jevc.formats.items.lines import read_lines
from jevc.formats.items.row import Item
from jevc.ir.answers import AnswerKind, Given

Decide = Callable[[str, dict[str, Any]], Mapping[str, Any]]
Answers = dict[str, Given | None]  # by question key; None is unanswered


@dataclass(frozen=True)
class Prediction:
    answers: Answers
    sampled: bool = False
    error: str | None = None
    replies: dict[str, list[WrittenReply]] = field(default_factory=dict)
    usage: Usage | None = None
    asked: bool = True  # False where a file has no line for the item
    later: tuple["Prediction", ...] = ()  # the tries after this one

    @property
    def tries(self) -> tuple["Prediction", ...]:
        return self, *self.later

    def answer(self, item: Item, key: str) -> str | None:
        """The id of the top answer. None for a tie, or no answer."""
        if not isinstance(given := self.answers[key], list):
            return given
        top = leaders(given)
        return item.questions[key].kind.ids[top[0]] if len(top) == 1 else None

    def right(self, item: Item) -> int:
        """How many questions have the gold alone at the top."""
        return sum(
            self.answer(item, key) == gold for key in item.questions if (gold := item.gold(key)) is not None
        )

    def has_gap(self, item: Item) -> bool:
        return any(self.answers[key] is None for key, target in item.targets.items() if target)

    def odds(self, item: Item, key: str) -> tuple[AnswerKind, list[float] | None]:
        """The answers that a question is scored among, and the probability of each."""
        return item.questions[key].kind.closed(item.gold(key), self.answers[key])


class Predictor(ABC):
    name: str
    path: Path | None = None
    reads_rule = True  # or else it has no misreadings to name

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
        answers: Answers = {}
        if self.name != "oracle":
            item.refuse_open("a uniform guess needs options")
        for key, question in item.questions.items():
            ids, gold = question.kind.ids, item.gold(key) if self.name == "oracle" else None
            answers[key] = (
                [1 / len(ids) if gold is None else float(id == gold) for id in ids] if ids else gold
            )
        return Prediction(answers)


class AnswersFile(Predictor):
    """Reads in step with the items. Only lines that come before their item wait in memory."""

    path: Path

    def __init__(self, path: Path, *, reread: bool = False, tries: int | None = None) -> None:
        """`tries` is how many of each item's to take: by default, all."""
        self.path = path
        self.name = path.name
        held = None if path.is_file() else list(read_lines(path))  # a pipe can be read only once
        self._tries = tries or tries_in(path, read_lines(path) if held is None else held)
        self._lines = (found for found in numbered_answers(path, held) if found[2].repetition <= self._tries)
        self._early: dict[tuple[str, int], tuple[int, str]] = {}
        self._models: set[str] = set()
        self._used = 0
        self._unanswered = Unanswered()
        self._reread = reread
        self._read_again = self._changed = 0

    def predict(self, item: Item) -> Prediction:
        found = (self._find((item.id, repetition)) for repetition in range(1, self._tries + 1))
        tries = [self._read(item, *each, is_first=not n) for n, each in enumerate(filter(None, found))]
        if not tries:
            return Prediction(dict.fromkeys(item.questions), asked=False)
        return replace(tries[0], later=tuple(tries[1:])) if tries[1:] else tries[0]

    def _read(self, item: Item, number: int, line: AnswerLine, *, is_first: bool) -> Prediction:
        self._used += 1
        if line.model:
            self._models.add(line.model)
        try:
            if line.item and line.item != item.digest():
                raise JevcError(f"{item.id} had another text when it was answered. Was it compiled again?")
            given = distributions(item, line.answers)
        except JevcError as error:
            raise JevcError(f"{self.path}, line {number}: {error}") from None
        if self._reread:
            given |= self._from_replies(item, line, given)
        if is_first:
            self._unanswered.add(item, line, given)
        return Prediction(given, line.sampled, line.error, line.replies, line.usage)

    def finish(self) -> list[str]:
        unused = len(self._early) + sum(1 for _ in self._lines)
        if not self._used:
            first = f': its first id is "{next(iter(self._early))[0]}"' if self._early else ": it is empty"
            raise JevcError(f"{self.path} answers none of these items{first}")
        notes = []
        if len(self._models) == 1:
            (self.name,) = self._models
        elif self._models:
            notes.append(f"{self.path.name} mixes the answers of {', '.join(sorted(self._models))}.")
        if self._read_again:
            notes.append(f"Questions read again: {self._read_again:,}. Answers changed: {self._changed:,}.")
        elif self._reread:
            notes.append(f"{self.path.name} holds no written replies, so --reread changes nothing.")
        notes += self._unanswered.notes()
        if unused:
            notes.append(f"Lines of {self.path.name} that answer other items, and are left out: {unused:,}.")
        return notes

    def _from_replies(self, item: Item, line: AnswerLine, saved: Answers) -> Answers:
        again = {
            key: question.kind.read(reread(line.replies[key], key, question.kind).answer)
            for key, question in item.questions.items()
            if line.replies.get(key)
        }
        self._read_again += len(again)
        self._changed += sum(again[key] != saved[key] for key in again)
        return again

    def _find(self, key: tuple[str, int]) -> tuple[int, AnswerLine] | None:
        if key in self._early:
            number, text = self._early.pop(key)
            return number, answer_line(self.path, number, text)
        for number, text, line in self._lines:
            if line.key == key:
                return number, line
            self._early[line.key] = number, text  # far smaller than the parsed line
        return None
