"""One model's pass over a set of items, saved as it goes."""

import json
import re
from collections import defaultdict
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from jevc.chance import digest
from jevc.errors import JevcError
from jevc.eval.models.append_log import AppendLog, WriteError
from jevc.eval.models.failures import CircuitBreaker, Refusal
from jevc.eval.models.model import Case, Model, Reply
from jevc.formats.items.answers import AnswerLine, answer_line, distributions
from jevc.formats.items.row import Item
from jevc.formats.system_prompt import refuse_undivided

_START_AFRESH = "Name another file with -o, or delete this one."
_OR_REPLACE = "Name another file with -o, or replace its answers with --fresh."
_ANOTHER_SETUP = (
    "another prompt, other code or another --system, --sample, --tools, --json-schema or --option"
)

Fields = dict[str, Any]
Key = tuple[str, int]  # an item's id, and which try of it


class NoAnswers(JevcError):
    """The model refused every item of a run."""


class _Saved(NamedTuple):
    line: AnswerLine
    text: str

    @property
    def fields(self) -> Fields:
        return dict(json.loads(self.text))


def default_output(items: Path, config: str | None, model: str, *more: str | None) -> Path:
    """Another server, prompt or version of a function gets another file."""
    words = re.sub(r"[^\w.]+", "-", f"{items.resolve().stem[:40]}.{model[-60:]}", flags=re.ASCII)
    return Path("answers", f"{words}.{digest(items, config, model, *more) % 16**6:06x}.jsonl")


class Run:
    """Takes up whatever the log holds. `rest` are items that it may hold beside those to be asked.

    With `fresh`, every item is asked anew. Answers are dropped only once the model has given a new one.
    """

    def __init__(
        self,
        name: str,
        model: Model,
        items: Sequence[Item],
        log: AppendLog,
        rest: Iterable[Item] = (),
        *,
        fresh: bool = False,
        repeats: int = 1,
    ) -> None:
        self._name, self._model, self._items, self._log = name, model, items, log
        for item in () if model.answers_open else items:
            item.refuse_open(f"{name} can only weigh options")
        self._tries = {(item.id, n): item for item in items for n in range(1, repeats + 1)}
        if model.takes_policy:
            refuse_undivided(items)
        saved = self._saved()
        stale = dict(self._stale(saved, rest))
        if stale and not fresh:
            raise JevcError(f"{log.path} holds answers {next(iter(stale.values()))}. {_OR_REPLACE}")
        own = {
            key: old
            for key, old in saved.items()
            if (key[0], 1) in self._tries and (fresh or key in self._tries)
        }
        # A refusal is asked again: its cause may have been mended since.
        self._refused_before = {key for key, old in own.items() if old.line.error is not None}
        self._unfinished = (
            {} if fresh else {key: old for key, old in own.items() if self._cut_short(old.line)}
        )
        dropped = {*stale, *(own if fresh else ()), *self._refused_before, *self._unfinished}
        self._lines = {key: old.line for key, old in saved.items() if key not in dropped}
        self._kept: list[str] | None = [saved[key].text for key in self._lines]
        self._unsaved: list[tuple[str, Fields]] = []
        if all(saved[key].line.error is not None for key in dropped):
            self._save()

    @property
    def pending(self) -> list[Key]:
        return [key for key in self._tries if key not in self._lines]

    @property
    def lines(self) -> list[AnswerLine]:
        """What the model has said of the items so far, in their order."""
        return [self._lines[key] for key in self._tries if key in self._lines]

    def ask(self, concurrency: int) -> Generator[AnswerLine, None, None]:
        """Ask about every pending item. An answer is in the file by the time that it is yielded."""
        pending, breaker = self.pending, CircuitBreaker(concurrency)
        try:
            for position, outcome in self._model.decide_many(map(self._case, pending), concurrency):
                key = pending[position]
                yield self._record(key, outcome)
                # Items that always fail come in a row on a second run, and are no sign of an outage.
                if key not in self._refused_before:
                    breaker.note(outcome if isinstance(outcome, Refusal) else None)
        finally:
            if self._kept is None:  # what was not asked again after all goes back in the file
                with suppress(WriteError):
                    for old in self._unfinished.values():
                        self._log.append(old.line.id, old.fields)
        if all(line.error is not None for line in self.lines):
            raise NoAnswers(f"{self._name} answered no item. {self.lines[0].id}: {self.lines[0].error}")

    def _cut_short(self, line: AnswerLine) -> list[str]:
        """The questions whose reply was cut off by a smaller budget than today's."""
        return [
            key
            for key, replies in line.replies.items()
            if any(reply.cut_off and (reply.max_tokens or 0) < self._model.max_tokens for reply in replies)
        ]

    def _case(self, key: Key) -> Case:
        item, old = self._tries[key], self._unfinished.get(key)
        keys = self._cut_short(old.line) if old else item.questions
        questions = {name: question for name, question in item.questions.items() if name in keys}
        policies = {name: item.policy(name) or "" for name in questions if self._model.takes_policy}
        return Case(item.state, questions, policies)

    def _record(self, key: Key, outcome: Reply | Refusal) -> AnswerLine:
        item, (_, repetition) = self._tries[key], key
        fields = _fields(item, outcome) | {"model": self._name, "item": item.digest()}
        if self._model.setup:
            fields["setup"] = self._model.setup
        if repetition > 1:
            fields["repetition"] = repetition
        if isinstance(outcome, Reply) and outcome.usage:
            fields["usage"] = outcome.usage.model_dump(exclude_none=True)
        refused = "error" in fields
        if not refused and (old := self._unfinished.pop(key, None)):
            fields |= {part: old.fields[part] | fields.get(part, {}) for part in ("answers", "replies")}
            fields["sampled"] = True
        if key not in self._unfinished:
            self._unsaved.append((item.id, fields))
        if not refused or self._kept is None:
            self._save()
        self._lines[key] = AnswerLine.model_validate({"id": item.id} | fields)
        return self._lines[key]

    def _save(self) -> None:
        if self._kept is not None:
            self._log.keep(self._kept)
            self._kept = None
        while self._unsaved:
            self._log.append(*self._unsaved.pop(0))

    def _saved(self) -> dict[Key, _Saved]:
        path = self._log.path
        saved: dict[Key, _Saved] = {}
        for number, text in self._log.lines():
            line = answer_line(path, number, text)
            if line.model != self._name:
                whose = line.model or "a model that it does not name"
                raise JevcError(f"{path} holds the answers of {whose}, not of {self._name}. {_START_AFRESH}")
            if line.key in saved:
                raise JevcError(f'{path}, line {number}: the id "{line.id}" is repeated')
            saved[line.key] = _Saved(line, text)
        return saved

    def _stale(self, saved: dict[Key, _Saved], rest: Iterable[Item]) -> Iterator[tuple[Key, str]]:
        """The key of each line that this run cannot add to, with the reason."""
        unmatched: dict[str, list[AnswerLine]] = defaultdict(list)
        for key, old in saved.items():
            unmatched[old.line.id].append(old.line)
            if old.line.error is None and old.fields.get("setup") != self._model.setup:
                yield key, f"that {self._name} gave with {_ANOTHER_SETUP}"
        for items in (self._items, rest):
            for item in items if unmatched else ():
                for line in unmatched.pop(item.id, ()):
                    if line.item != item.digest():
                        yield line.key, f'to other items: "{item.id}" has changed since it was answered'
        for id, lines in unmatched.items():
            yield from ((line.key, f'to other items: no item has the id "{id}"') for line in lines)


def _fields(item: Item, outcome: Reply | Refusal) -> Fields:
    """A bad answer is saved as a refusal, so that the file can always be scored."""
    if isinstance(outcome, Refusal):
        return {"answers": {}, "error": str(outcome)}
    try:
        found = distributions(item, outcome.answers)
    except JevcError as error:
        return {"answers": {}, "error": f"a bad answer to {error}"}
    answers = {key: item.questions[key].kind.stored(given) for key, given in found.items() if given}
    replies = {
        key: [reply.model_dump(exclude_defaults=True) for reply in written]
        for key, written in outcome.written.items()
    }
    return {"answers": answers} | ({"sampled": True, "replies": replies} if replies else {})
