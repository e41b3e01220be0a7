"""One model's pass over a set of items, saved as it goes."""

import json
import re
from collections import Counter, defaultdict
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
from jevc.formats.items.meta import PolicyNote
from jevc.formats.items.row import Item

_START_AFRESH = "Name another file with -o, or delete this one."
_OR_REPLACE = "Name another file with -o, or replace its answers with --fresh."

Fields = dict[str, Any]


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


def first_of_each_skill(items: Iterable[Item], limit: int) -> list[Item]:
    """`limit` items, shared evenly between the skills. A larger limit gives the same ones and more."""
    skills: dict[str, list[Item]] = defaultdict(list)
    notes: dict[str | None, PolicyNote] = {}
    for item in items:
        if len(skills[item.skill]) < limit:
            skills[item.skill].append(item)
        if item.meta and item.meta.policy:
            notes.setdefault(item.meta.spec, item.meta.policy)
    turns = (skill for turn in range(limit) for skill in skills if turn < len(skills[skill]))
    shares = Counter(skill for _, skill in zip(range(limit), turns, strict=False))
    chosen = [item for skill, share in shares.items() for item in skills[skill][:share]]
    # Diagnosis needs the policy, which only some rows of a spec carry.
    for position, item in enumerate(chosen):
        if item.meta and item.meta.spec in notes:
            meta = item.meta.model_copy(update={"policy": notes.pop(item.meta.spec)})
            chosen[position] = item.model_copy(update={"meta": meta})
    return chosen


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
    ) -> None:
        self._name, self._model, self._items, self._log = name, model, items, log
        for item in () if model.answers_open else items:
            item.refuse_open(f"{name} can only weigh options")
        saved = self._saved()
        stale = dict(self._stale(saved, rest))
        if stale and not fresh:
            raise JevcError(f"{log.path} holds answers {next(iter(stale.values()))}. {_OR_REPLACE}")
        own = {item.id: saved[item.id] for item in items if item.id in saved}
        # A refusal is asked again: its cause may have been mended since.
        self._refused_before = {id for id, old in own.items() if old.line.error is not None}
        self._unfinished = {} if fresh else {id: old for id, old in own.items() if self._cut_short(old.line)}
        dropped = {*stale, *(own if fresh else ()), *self._refused_before, *self._unfinished}
        self._lines = {id: old.line for id, old in saved.items() if id not in dropped}
        self._kept: list[str] | None = [saved[id].text for id in self._lines]
        self._unsaved: list[tuple[str, Fields]] = []
        if all(saved[id].line.error is not None for id in dropped):
            self._save()

    @property
    def pending(self) -> list[Item]:
        return [item for item in self._items if item.id not in self._lines]

    @property
    def lines(self) -> list[AnswerLine]:
        """What the model has said of the items so far, in their order."""
        return [self._lines[item.id] for item in self._items if item.id in self._lines]

    def ask(self, concurrency: int) -> Generator[AnswerLine, None, None]:
        """Ask about every pending item. An answer is in the file by the time that it is yielded."""
        pending, breaker = self.pending, CircuitBreaker(concurrency)
        try:
            for position, outcome in self._model.decide_many(map(self._case, pending), concurrency):
                item = pending[position]
                yield self._record(item, outcome)
                # Items that always fail come in a row on a second run, and are no sign of an outage.
                if item.id not in self._refused_before:
                    breaker.note(outcome if isinstance(outcome, Refusal) else None)
        finally:
            if self._kept is None:  # what was not asked again after all goes back in the file
                with suppress(WriteError):
                    for id, old in self._unfinished.items():
                        self._log.append(id, old.fields)
        if all(line.error is not None for line in self.lines):
            raise JevcError(f"{self._name} answered no item. {self.lines[0].id}: {self.lines[0].error}")

    def _cut_short(self, line: AnswerLine) -> list[str]:
        """The questions whose reply was cut off by a smaller budget than today's."""
        return [
            key
            for key, replies in line.replies.items()
            if any(reply.cut_off and (reply.max_tokens or 0) < self._model.max_tokens for reply in replies)
        ]

    def _case(self, item: Item) -> Case:
        old = self._unfinished.get(item.id)
        keys = self._cut_short(old.line) if old else item.questions
        return Case(item.state, {key: item.questions[key] for key in item.questions if key in keys})

    def _record(self, item: Item, outcome: Reply | Refusal) -> AnswerLine:
        fields = _fields(item, outcome) | {"model": self._name, "item": item.digest()}
        if self._model.setup:
            fields["setup"] = self._model.setup
        refused = "error" in fields
        if not refused and (old := self._unfinished.pop(item.id, None)):
            fields |= {part: old.fields[part] | fields.get(part, {}) for part in ("answers", "replies")}
            fields["sampled"] = True
        if item.id not in self._unfinished:
            self._unsaved.append((item.id, fields))
        if not refused or self._kept is None:
            self._save()
        self._lines[item.id] = AnswerLine.model_validate({"id": item.id} | fields)
        return self._lines[item.id]

    def _save(self) -> None:
        if self._kept is not None:
            self._log.keep(self._kept)
            self._kept = None
        while self._unsaved:
            self._log.append(*self._unsaved.pop(0))

    def _saved(self) -> dict[str, _Saved]:
        path = self._log.path
        saved: dict[str, _Saved] = {}
        for number, text in self._log.lines():
            line = answer_line(path, number, text)
            if line.model != self._name:
                whose = line.model or "a model that it does not name"
                raise JevcError(f"{path} holds the answers of {whose}, not of {self._name}. {_START_AFRESH}")
            if line.id in saved:
                raise JevcError(f'{path}, line {number}: the id "{line.id}" is repeated')
            saved[line.id] = _Saved(line, text)
        return saved

    def _stale(self, saved: dict[str, _Saved], rest: Iterable[Item]) -> Iterator[tuple[str, str]]:
        """The id of each line that this run cannot add to, with the reason."""
        for id, old in saved.items():
            if old.line.error is None and old.fields.get("setup") != self._model.setup:
                yield id, f"that {self._name} gave with another prompt, other code or another --sample"
        unmatched = {id: old.line.item for id, old in saved.items()}
        for items in (self._items, rest):
            for item in items if unmatched else ():
                if item.id in unmatched and unmatched.pop(item.id) != item.digest():
                    yield item.id, f'to other items: "{item.id}" has changed since it was answered'
        for id in unmatched:
            yield id, f'to other items: no item has the id "{id}"'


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
