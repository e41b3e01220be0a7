"""One model's pass over a set of items, saved as it goes."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from jevc.chance import digest
from jevc.errors import JevcError
from jevc.eval.models.append_log import AppendLog
from jevc.eval.models.failures import CircuitBreaker, Refusal
from jevc.eval.models.model import Case, Model, Reply
from jevc.formats.items.answers import AnswerLine, answer_line, distributions
from jevc.formats.items.lines import parse_line
from jevc.formats.items.meta import PolicyNote
from jevc.formats.items.row import Item

_START_AFRESH = "Name another file with -o, or delete this one."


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
    """Takes up whatever the log holds. `rest` are items that it may hold beside those to be asked."""

    def __init__(
        self, name: str, model: Model, items: Sequence[Item], log: AppendLog, rest: Iterable[Item] = ()
    ) -> None:
        self._name, self._model, self._items, self._log = name, model, items, log
        saved = self._saved()
        self._check_items([line for line, _ in saved.values()], rest)
        # A refusal is asked again: its cause may have been mended since.
        self._refused_before = {i.id for i in items if i.id in saved and saved[i.id][0].error is not None}
        kept = {id: entry for id, entry in saved.items() if id not in self._refused_before}
        log.keep(text for _, text in kept.values())
        self._lines = {id: line for id, (line, _) in kept.items()}

    @property
    def pending(self) -> list[Item]:
        return [item for item in self._items if item.id not in self._lines]

    @property
    def lines(self) -> list[AnswerLine]:
        """What the model has said of the items so far, in their order."""
        return [self._lines[item.id] for item in self._items if item.id in self._lines]

    def ask(self, concurrency: int) -> Iterator[AnswerLine]:
        """Ask about every pending item. A line is in the file by the time that it is yielded."""
        pending, breaker = self.pending, CircuitBreaker(concurrency)
        cases = (Case(item.state, item.questions) for item in pending)
        for position, outcome in self._model.decide_many(cases, concurrency):
            item = pending[position]
            fields = _fields(item, outcome) | {"model": self._name, "item": item.digest()}
            if self._model.setup:
                fields["setup"] = self._model.setup
            self._log.append(item.id, fields)
            self._lines[item.id] = AnswerLine.model_validate({"id": item.id} | fields)
            yield self._lines[item.id]
            # Items that always fail come in a row on a second run, and are no sign of an outage.
            if item.id not in self._refused_before:
                breaker.note(outcome if isinstance(outcome, Refusal) else None)
        if all(line.error is not None for line in self.lines):
            raise JevcError(f"{self._name} answered no item. {self.lines[0].id}: {self.lines[0].error}")

    def _saved(self) -> dict[str, tuple[AnswerLine, str]]:
        path = self._log.path
        saved: dict[str, tuple[AnswerLine, str]] = {}
        for number, text in self._log.lines():
            line = answer_line(path, number, text)
            if line.model != self._name:
                whose = line.model or "a model that it does not name"
                raise JevcError(f"{path} holds the answers of {whose}, not of {self._name}. {_START_AFRESH}")
            if line.error is None and parse_line(path, number, text).get("setup") != self._model.setup:
                raise JevcError(
                    f"{path} holds answers that {self._name} gave with another prompt, other code "
                    f"or another --sample. {_START_AFRESH}"
                )
            if line.id in saved:
                raise JevcError(f'{path}, line {number}: the id "{line.id}" is repeated')
            saved[line.id] = line, text
        return saved

    def _check_items(self, lines: list[AnswerLine], rest: Iterable[Item]) -> None:
        unmatched = {line.id: line.item for line in lines}
        for items in (self._items, rest):
            for item in items if unmatched else ():
                if item.id in unmatched and unmatched.pop(item.id) != item.digest():
                    raise self._other_items(f'"{item.id}" has changed since it was answered')
        if unmatched:
            raise self._other_items(f'no item has the id "{next(iter(unmatched))}"')

    def _other_items(self, reason: str) -> JevcError:
        return JevcError(f"{self._log.path} holds answers to other items: {reason}. {_START_AFRESH}")


def _fields(item: Item, outcome: Reply | Refusal) -> dict[str, Any]:
    """A bad answer is saved as a refusal, so that the file can always be scored."""
    if isinstance(outcome, Refusal):
        return {"answers": {}, "error": str(outcome)}
    try:
        found = distributions(item, outcome.answers)
    except JevcError as error:
        return {"answers": {}, "error": f"a bad answer to {error}"}
    answers = {key: item.questions[key].kind.stored(given) for key, given in found.items() if given}
    return {"answers": answers} | ({"sampled": True} if outcome.sampled else {})
