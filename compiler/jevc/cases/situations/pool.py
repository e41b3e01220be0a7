"""Where situations come from: a world that is drawn without end, or the finite pool of a public source."""

import json
import traceback
from collections import deque
from collections.abc import Container, Iterable
from dataclasses import dataclass

import xxhash

from jevc.cases import worlds
from jevc.cases.situations.spec import Origin
from jevc.chance import Dice, digest
from jevc.errors import JevcError
from jevc.situation import Situation, json_form

PATIENCE = 10_000  # draws in a row without the wanted situation, after which it has run out
_WAITING = 256  # situations of one label that are kept for later
_SURVEY = 20  # draws for each known label that must pass without a new one
_LABELS = 2_000


@dataclass(frozen=True)
class Case:
    situation: Situation
    digest: str


class Pool:
    """Cases queued by subtask and label, in the order of a seeded hash and not that of the source."""

    def __init__(self, situations: Iterable[Situation], seed: int, exclude: Container[str]) -> None:
        cases = {case.digest: case for case in map(_case, situations) if case.digest not in exclude}
        self.queues: dict[str, dict[str, deque[Case]]] = {}  # a label that is deleted is not asked for again
        for name in sorted(cases, key=lambda name: digest(seed, name)):
            self._queue(cases[name].situation).append(cases[name])

    def take(self, subtask: str, label: str) -> Case | None:
        queue = self.queues[subtask][label]
        return queue.popleft() if queue else None

    def _queue(self, situation: Situation) -> deque[Case]:
        return self.queues.setdefault(situation.subtask, {}).setdefault(situation.label, deque())


class Draws(Pool):
    """The dice depend on the seed, the world and its settings alone, so specs can share situations."""

    def __init__(self, origin: Origin, seed: int, exclude: Container[str]) -> None:
        super().__init__((), seed, exclude)
        self._origin, self._exclude = origin, exclude
        self._world = worlds.load(origin.name)
        self._labels = (seed, origin.name, json.dumps(dict(origin.settings), sort_keys=True))
        self._attempts = 0
        self._seen: set[str] = set()
        self._survey()

    def take(self, subtask: str, label: str) -> Case | None:
        queue, last = self.queues[subtask][label], self._attempts + PATIENCE
        while not queue and self._attempts < last:
            self._draw()
        return super().take(subtask, label)

    def _survey(self) -> None:
        """A world does not declare its subtasks and labels, so draw until no new one turns up."""
        known = quiet = idle = 0
        while quiet < _SURVEY * max(known, 10) and idle < PATIENCE:
            if not self._draw():
                idle += 1
                continue
            found = sum(map(len, self.queues.values()))
            known, quiet, idle = found, 0 if found > known else quiet + 1, 0
            if known > _LABELS:
                raise JevcError(
                    f"{self._origin} has over {_LABELS:,} subtasks and labels, too many to balance"
                )
        if not known:
            raise JevcError(f"{self._origin} drew no situation in {PATIENCE:,} tries")

    def _draw(self) -> bool:
        dice = Dice(*self._labels, self._attempts)
        self._attempts += 1
        try:
            situation = self._world(dice, **self._origin.settings)
            if situation is None:
                return False
            if not isinstance(situation, Situation):
                raise JevcError(f"it returned {type(situation).__name__}, not a Situation or None")
            queue = self._queue(situation)
            case = _case(situation) if len(queue) < _WAITING else None
        except JevcError as error:
            raise JevcError(f"{self._origin} failed: {error}") from error
        except Exception as error:
            frame = traceback.extract_tb(error.__traceback__)[-1]
            raise JevcError(f"{self._origin} failed at {frame.filename}:{frame.lineno}: {error!r}") from error
        if case and case.digest not in self._seen and case.digest not in self._exclude:
            self._seen.add(case.digest)
            queue.append(case)
        return True


def _case(situation: Situation) -> Case:
    """Files store this digest and `exclude` holds it, so it must never change."""
    golds = [[gold.question, gold.key, gold.answer, gold.facts, gold.options] for gold in situation.golds]
    text = json.dumps([situation.facts, golds], sort_keys=True, default=json_form)
    return Case(situation, xxhash.xxh3_64_hexdigest(text.encode()))
