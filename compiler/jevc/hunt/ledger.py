"""Words cases, puts them to the model, and keeps what it said. Nothing is asked twice or past the budget."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from jevc.cases.case import cases_of
from jevc.chance import Ints, Mask
from jevc.dataset.confirm import confirm
from jevc.dataset.pipeline import rows_as_table
from jevc.dataset.render.policies import PolicyWriter
from jevc.eval.scoring.sample import Answered
from jevc.formats.items.meta import HUNTED
from jevc.formats.items.read import items_from_table
from jevc.formats.items.row import Item
from jevc.formats.items.schema import SCHEMA
from jevc.seen import repeats
from jevc.semantics.batch import Batch, joined
from jevc.semantics.oracle import Oracle

# For each item, its top answers by question, as in `Answered`.
Ask = Callable[[Sequence[Item]], Sequence[Mapping[str, str | None]]]
_IDS = 10**6  # which pads their numbers to six digits


@dataclass(eq=False)
class Trial:
    """A case and its row. It has answers once it was asked."""

    case: Batch
    item: Item
    table: pa.Table  # it holds the row, at `place`
    place: int
    answers: Mapping[str, str | None] | None = None

    @property
    def wrong(self) -> list[str]:
        """The questions that got a wrong answer. A tie or a refusal is no answer."""
        return [key for key, id in (self.answers or {}).items() if id not in (None, self.item.gold(key))]

    def answered(self) -> Answered:
        return Answered(self.item, self.answers or dict.fromkeys(self.item.questions))


class Ledger:
    def __init__(self, writer: PolicyWriter, ask: Ask, budget: int, seed: int) -> None:
        """`budget` counts items."""
        self._writer, self._ask, self._budget, self._seed = writer, ask, budget, seed
        self.policy, self._identity = writer.identity.policy, writer.identity
        self._oracle, self._worded = Oracle(self.policy), 0
        self._by_item: dict[int, Trial] = {}
        self._cases: set[int] = set()

    @property
    def trials(self) -> list[Trial]:
        return list(self._by_item.values())

    @property
    def failures(self) -> list[Trial]:
        return [trial for trial in self._by_item.values() if trial.wrong]

    @property
    def left(self) -> int:
        return self._budget - len(self._by_item)

    def known(self, case: Batch) -> Trial | None:
        return self._by_item.get(int(self._identity.items(case)[0]))

    def is_new(self, batch: Batch, *, as_case: bool = False) -> Mask:
        """Neither asked, nor earlier in the batch. As a case, another name or distractor is not enough."""
        keys = self._identity.items(batch)
        new: Mask = ~repeats(keys) & np.array([key not in self._by_item for key in keys.tolist()], bool)
        if as_case:
            keys = self._identity.cases(batch)
            new &= ~repeats(keys) & np.array([key not in self._cases for key in keys.tolist()], bool)
        return new

    def worded(self, batch: Batch) -> list[Trial]:
        """The batch must be new. Each case gets the next number, and is a block of its own."""
        if not len(batch):
            return []
        numbers: Ints = self._worded + np.arange(len(batch))
        self._worded += len(batch)
        cases = replace(cases_of(self._identity, batch, numbers, self._seed, "hunt"), numbers=numbers)
        rows = replace(self._writer.rows(cases, small=True, with_spec=False), subtasks=[HUNTED] * len(batch))
        table = rows_as_table(self.policy, rows, "-hunt", _IDS).cast(SCHEMA)
        return [
            Trial(batch.take(np.array([place])), item, table, place)
            for place, item in enumerate(items_from_table(table))
        ]

    def ask(self, trials: Iterable[Trial]) -> list[Trial]:
        """Returns those that the budget had room for."""
        asked = list(trials)[: self.left]
        if asked:
            batch = joined([trial.case for trial in asked])
            cases = cases_of(self._identity, batch, np.arange(len(asked)))
            confirm(self.policy, self._oracle, cases, len(asked))
            for trial, answers in zip(asked, self._ask([trial.item for trial in asked]), strict=True):
                trial.answers = answers
            self._by_item.update(zip(self._identity.items(batch).tolist(), asked, strict=True))
            self._cases.update(cases.keys.tolist())
        return asked

    def table(self, trials: Sequence[Trial]) -> pa.Table:
        """Their rows as they were asked, in the order of their ids."""
        if not trials:
            return SCHEMA.empty_table()
        rows = (trial.table.slice(trial.place, 1) for trial in sorted(trials, key=lambda each: each.item.id))
        table = pa.concat_tables(rows).combine_chunks()
        meta = self._writer.with_spec(table["meta"].combine_chunks())
        return table.set_column(SCHEMA.names.index("meta"), "meta", meta)
