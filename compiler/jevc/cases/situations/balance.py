"""Which subtask and label the next item should have."""

from collections import Counter
from collections.abc import Collection, Mapping
from functools import cache, partial

from jevc.chance import digest


class Balance:
    """Always the subtask that is furthest behind, and in it the label that is."""

    def __init__(self, seed: int) -> None:
        self._subtasks = Counter[str]()
        self._strata = Counter[tuple[str, str]]()
        self._labels = Counter[str]()
        self._lot = cache(partial(digest, seed))

    def next(self, known: Mapping[str, Collection[str]]) -> tuple[str, str] | None:
        behind = min((self._subtasks[name] for name, labels in known.items() if labels), default=None)
        due = [
            (subtask, min(labels, key=partial(self._turn, subtask)))
            for subtask, labels in known.items()
            if labels and self._subtasks[subtask] == behind
        ]
        return min(due, key=lambda stratum: self._turn(*stratum)[1:], default=None)

    def _turn(self, subtask: str, label: str) -> tuple[int, int, int]:
        """A tie goes to the label that is rarest over all subtasks, so that their remainders cancel."""
        return self._strata[subtask, label], self._labels[label], self._lot(subtask, label)

    def add(self, subtask: str, label: str) -> None:
        self._subtasks[subtask] += 1
        self._strata[subtask, label] += 1
        self._labels[label] += 1
