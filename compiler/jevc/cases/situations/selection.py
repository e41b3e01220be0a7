"""Fills a count with situations, as evenly as their supply allows."""

from collections import Counter
from collections.abc import Callable, Collection, Container, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache, partial
from itertools import islice
from pathlib import Path

from jevc.cases import sources
from jevc.cases.shortage import Shortage
from jevc.cases.situations.pool import PATIENCE, Case, Draws, Pool
from jevc.cases.situations.spec import SituationSpec
from jevc.chance import digest
from jevc.ir.header import DEFAULT_ITEMS

_AT_ONCE = 2_048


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


@dataclass
class Selection:
    spec: SituationSpec
    seed: int
    is_new: Callable[[Case], bool]  # whether it reads unlike all that were asked about before
    excluded: Container[str]  # `meta.case` values
    source_dir: Path | None
    given_up: list[str] = field(default_factory=list)
    _spent: list[str] = field(default_factory=list)  # the strata that ran out after the last case

    def cases(self, asked: int | None) -> Iterator[list[Case]]:
        """If nobody asked for a count, fewer than the default will do."""
        origin, count, chosen = self.spec.origin, asked or DEFAULT_ITEMS, self._chosen()
        for first in range(0, count, _AT_ONCE):
            wanted = min(_AT_ONCE, count - first)
            cases = list(islice(chosen, wanted))
            if len(cases) < wanted and (asked or not cases):
                is_world = origin.kind == "world"
                cause = f"drew no new {self._spent[0]} in {PATIENCE:,} tries" if is_world else "has no more"
                reason = f"only {first + len(cases):,} of {count:,} items can be made: {origin} {cause}"
                raise Shortage(self.spec.source.name, reason)
            # Labels take turns, so without a shuffle the id would tell the answer.
            yield sorted(cases, key=lambda case: digest(self.seed, "order", case.digest))

    def _chosen(self) -> Iterator[Case]:
        """Cases until the supply runs out: a world's first label to do so, or a public source's last."""
        balance, origin = Balance(self.seed), self.spec.origin
        pool = (
            Draws(origin, self.seed, self.excluded)
            if origin.kind == "world"
            else Pool(sources.read(origin.name, origin.settings, self.source_dir), self.seed, self.excluded)
        )
        while stratum := balance.next(pool.queues):
            subtask, label = stratum
            case = pool.take(subtask, label)
            if case is None:
                self._spent.append(_named(subtask, label))
                if origin.kind == "world":
                    return
                del pool.queues[subtask][label]
            elif self.is_new(case):
                balance.add(subtask, label)
                self.given_up += [f"an even share for each {name}" for name in self._spent]
                self._spent.clear()
                yield case


def _named(subtask: str, label: str) -> str:
    parts = [f'of the subtask "{subtask}"' if subtask else "", f'with the label "{label}"' if label else ""]
    return " ".join(filter(None, ["situation", *parts]))
