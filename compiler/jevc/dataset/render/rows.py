"""What every kind of case is worded as: the columns that differ from row to row."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import pyarrow as pa

from jevc.cases.case import Cases
from jevc.chance import Ints, Keys


@dataclass(frozen=True)
class Rows:
    state: pa.Array  # a chunk's comes in pieces, as does its `meta`, until it is put in a table
    questions: pa.Array
    targets: pa.Array
    meta: pa.Array
    keys: Keys  # equal where two are the same case
    answers: Mapping[str, Counter[str]]  # for each question of the spec, how often each label is the gold
    cases: Cases | None = None  # where a policy stands behind the rows; a chunk may keep only its first
    subtasks: Sequence[str] = ()  # each one's, which ends its `source`
    exposures: Ints | None = None  # for each misreading, the rows that name it; an amount's options may not
    amounts: Collection[str] = ()  # the questions whose labels are their arms

    def __len__(self) -> int:
        return len(self.keys)
