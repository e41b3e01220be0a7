"""Whole rows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import reduce

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import xxhash

from jevc.chance import Ints, Mask, absorb
from jevc.dataset.render.meta import MetaWriter
from jevc.dataset.render.questions import QuestionWriter
from jevc.dataset.render.records import Shown, states
from jevc.dataset.render.strings import (
    Coded,
    Text,
    chosen,
    concatenated,
    digits,
    distinct,
    encoded,
    hashes,
    repeated,
    to_json,
    where,
)
from jevc.formats.items.schema import SCHEMA
from jevc.ir.policy import Policy
from jevc.semantics.batch import Batch
from jevc.semantics.evaluate import UNDECIDED, Evaluator

_SHORT_NOTE = 20_000


@dataclass(frozen=True)
class Drafts:
    """Items that are settled but not yet text."""

    batch: Batch
    blocks: Ints
    styles: Ints
    removed: Mapping[str, Mask] = field(default_factory=dict)  # for a fact, the rows that lack it
    answers: Ints | None = None  # a row for each question, where the evaluator's would not do
    remarks: pa.Array | str = ""  # more of `meta`

    def take(self, rows: Ints) -> "Drafts":
        removed = {name: mask[rows] for name, mask in self.removed.items()}
        answers = None if self.answers is None else self.answers[:, rows]
        remarks = self.remarks if isinstance(self.remarks, str) else self.remarks.take(rows)
        return Drafts(self.batch.take(rows), self.blocks[rows], self.styles[rows], removed, answers, remarks)


def shown_facts(evaluator: Evaluator, removed: Mapping[str, Mask]) -> Shown:
    return {
        fact.name: evaluator.present(fact) & ~removed.get(fact.name, np.False_)
        for fact in evaluator.policy.facts
        if fact.guard or fact.name in removed
    }


class RowWriter:
    def __init__(self, policy: Policy, questions: QuestionWriter, meta: MetaWriter) -> None:
        self._policy = policy
        self._questions = questions
        self._meta = meta

    def table(self, drafts: Drafts, *, small: bool) -> tuple[pa.Table, Ints]:
        """The rows, which have no ids yet, and their gold. Every row of a small set carries the spec."""
        policy, batch, header, size = self._policy, drafts.batch, self._policy.header, len(drafts.batch)
        evaluator = Evaluator(policy, batch)
        shown = shown_facts(evaluator, drafts.removed)
        gold = evaluator.gold() if drafts.answers is None else drafts.answers
        whole = np.ones(size, bool)
        for fact in policy.rule_facts:
            whole &= ~(drafts.removed.get(fact.name, np.False_) & evaluator.present(fact))
        note = self._meta.note
        carries_note = np.arange(size) % (size if not small else 1 if len(note) <= _SHORT_NOTE else 100) == 0
        state, questions = states(policy, batch, shown), self._questions.column(batch, drafts.styles, shown)
        meta = [
            *self._meta.parts(evaluator, drafts.blocks, drafts.styles, shown, whole),
            drafts.remarks,
            *_seal(state if small else None, questions),  # hashing each state would slow a large set
            where(carries_note, note),
            "}",
        ]
        columns = {
            "id": pa.nulls(size, pa.string()),
            **{
                name: repeated(getattr(header, name), size)
                for name in ("category", "skill", "source", "split", "license")
            },
            "state": state,
            "questions": questions,
            "targets": self._targets(gold),
            "pick": pa.array(np.full(size, header.pick)),
            "variant": repeated(None, size),
            "meta": concatenated(meta, size),
        }
        return pa.table({name: columns[name] for name in SCHEMA.names}), gold

    def _targets(self, gold: Ints) -> pa.DictionaryArray:
        rows, places = distinct(reduce(absorb, gold, np.zeros(gold.shape[1], np.uint64)))
        texts = [to_json(targets(self._policy, gold[:, row].tolist())) for row in rows]
        return encoded(chosen(texts, places))


def _seal(state: pa.Array | None, questions: pa.Array) -> list[Text]:
    of_state = "null" if state is None else digits(hashes(state, xxhash.xxh32_intdigest))
    of_questions = Coded(
        digits(hashes(questions.dictionary, xxhash.xxh32_intdigest)), questions.indices.to_numpy()
    )
    return [',"seal":[', of_state, ",", of_questions, "]"]


def targets(policy: Policy, answers: Sequence[int]) -> dict[str, dict[str, float]]:
    return {
        question.key: {}
        if gold == UNDECIDED
        else {a.id: float(i == gold) for i, a in enumerate(question.answers)}
        for question, gold in zip(policy.questions, answers, strict=True)
    }


def ids(prefix: str, numbers: Ints, total: int, suffix: Text = "") -> pa.Array:
    width = max(4, len(str(total - 1)))
    return concatenated([f"{prefix}-", pc.ascii_lpad(digits(numbers), width, "0"), suffix], len(numbers))


def with_columns(table: pa.Table, **columns: pa.Array) -> pa.Table:
    for name, column in columns.items():
        table = table.set_column(SCHEMA.names.index(name), name, column)
    return table
