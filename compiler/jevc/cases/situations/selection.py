"""Fills a count with situations, as evenly as their supply allows, a table at a time."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

import pyarrow as pa

from jevc.cases import sources
from jevc.cases.situations.balance import Balance
from jevc.cases.situations.spec import SituationSpec
from jevc.cases.situations.supply import PATIENCE, Draws, Pool, Supply
from jevc.chance import digest
from jevc.dataset.render.situations import Row, row_of, table_of
from jevc.errors import JevcError
from jevc.ir.header import DEFAULT_ITEMS

_TABLE_ROWS = 2_048


@dataclass
class Tally:
    """The figures for a summary. Every item is a case of its own."""

    items: int = 0
    subtasks: Counter[str] = field(default_factory=Counter)
    # The spec's question -> "yes", "no", an option's id or a level -> how often it is the gold.
    answers: defaultdict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    # Each subtask and label of which a public source had too few for an even share.
    given_up: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Made:
    tables: Iterator[pa.Table]  # in id order
    tally: Tally  # complete once the tables have been read


def make(
    spec: SituationSpec,
    *,
    count: int | None = None,
    seed: int = 0,
    source_dir: Path | None = None,
    exclude: Container[str] = (),
) -> Made:
    """`count` rows, or as many as the spec asks for. `exclude` holds `meta.case` values to pass over."""
    origin = spec.origin
    supply: Supply = (
        Draws(origin, seed, exclude)
        if origin.kind == "world"
        else Pool(sources.read(origin.name, origin.settings, source_dir), seed, exclude)
    )
    tally = Tally()
    asked = spec.header.items if count is None else count
    return Made(_tables(spec, _Chooser(spec, supply, seed, tally), asked), tally)


class _Chooser:
    def __init__(self, spec: SituationSpec, supply: Supply, seed: int, tally: Tally) -> None:
        self.seed, self.tally = seed, tally
        self.shortage = f"{spec.origin} has no more"
        self._spec, self._supply = spec, supply
        self._golds: dict[int, int] = {}  # by what a model is shown

    def rows(self) -> Iterator[Row]:
        """Rows until the supply runs out: a world's first label to do so, or a public source's last."""
        balance, origin = Balance(self.seed), self._spec.origin
        spent: list[str] = []
        while stratum := balance.next(self._supply.queues):
            subtask, label = stratum
            case = self._supply.take(subtask, label)
            if case is None:
                spent.append(_named(subtask, label))
                if origin.kind == "world":
                    self.shortage = f"{origin} drew no new {spent[0]} in {PATIENCE:,} tries"
                    return
                del self._supply.queues[subtask][label]
            elif self._is_new(row := row_of(self._spec, case, self.seed)):
                balance.add(subtask, label)
                self.tally.given_up += [f"an even share for each {name}" for name in spent]
                spent.clear()
                self._count(row, subtask)
                yield row

    def _is_new(self, row: Row) -> bool:
        if row.shown not in self._golds:
            self._golds[row.shown] = row.gold
            return True
        if self._golds[row.shown] != row.gold:
            raise self._spec.fault(
                "two situations read the same and have different answers",
                self._spec.origin.span,
                "the templates leave out a fact that the answer needs",
            )
        return False

    def _count(self, row: Row, subtask: str) -> None:
        self.tally.items += 1
        self.tally.subtasks[subtask] += 1
        for question, answer in row.answers:
            self.tally.answers[question][answer] += 1


def _tables(spec: SituationSpec, chooser: _Chooser, asked: int | None) -> Iterator[pa.Table]:
    count = DEFAULT_ITEMS if asked is None else asked
    chosen = chooser.rows()
    for first in range(0, count, _TABLE_ROWS):
        wanted = min(_TABLE_ROWS, count - first)
        rows = list(islice(chosen, wanted))
        if len(rows) < wanted and (asked is not None or not rows):
            raise JevcError(
                f"{spec.source.name}: only {first + len(rows):,} of {count:,} items can be made: "
                f"{chooser.shortage}"
            )
        # Labels take turns, so without a shuffle the id would tell the answer.
        rows.sort(key=lambda row: digest(chooser.seed, "order", row.case))
        yield table_of(spec, rows, first, digits=max(4, len(str(count - 1))))


def _named(subtask: str, label: str) -> str:
    parts = [f'of the subtask "{subtask}"' if subtask else "", f'with the label "{label}"' if label else ""]
    return " ".join(filter(None, ["situation", *parts]))
