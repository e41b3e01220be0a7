"""The `state` column as a message: a sentence for each fact."""

from collections.abc import Iterator, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from jevc.cases.identity import Shown
from jevc.chance import Keys, below, fork
from jevc.dataset.render.strings import Coded, Text, concatenated, distinct, where
from jevc.ir.nodes import Variable
from jevc.ir.policy import Policy
from jevc.semantics.batch import Batch
from jevc.text.prose import Teller


def messages(policy: Policy, batch: Batch, shown: Shown, keys: Keys) -> pa.Array:
    """A block's rows share a key, so the order and the choice of sentences say nothing of the answer.

    Each list follows in a paragraph of its own, with a line for each element.
    """
    writer = _Writer(Teller(policy), batch, shown, keys)
    parts = [writer.sentences([fact for fact in policy.facts if not (fact.fields or fact.slot)])]
    for length in (fact for fact in policy.facts if fact.fields):
        parts += writer.paragraph(length, [f for f in policy.facts if f.slot and f.slot.list == length.name])
    spaced = pc.replace_substring(concatenated(parts, len(batch)), "\n\n ", "\n\n")
    return pc.utf8_ltrim(spaced, " \n")


class _Writer:
    def __init__(self, teller: Teller, batch: Batch, shown: Shown, keys: Keys) -> None:
        self._teller, self._batch, self._shown, self._keys = teller, batch, shown, keys

    def paragraph(self, length: Variable, slots: Sequence[Variable]) -> Iterator[Text]:
        present = self._shown.get(length.name, np.ones(len(self._batch), bool))
        lengths, width = self._batch.lengths(length) * present, len(length.fields)
        yield from (where(present, "\n\n"), self.sentences([length]))
        for index in range(len(slots) // width):
            fields, is_there = slots[index * width : (index + 1) * width], lengths > index
            is_told = np.any([self._shown.get(field.name, is_there) for field in fields], axis=0)
            yield where(is_there, "\n" + self._teller.label(length.name, index))
            yield from (where(is_there, self.sentences(fields)), where(is_there & ~is_told, " No details."))

    def sentences(self, facts: Sequence[Variable]) -> Text:
        """Shuffled, each after a space."""
        if not facts:
            return ""
        texts, columns = [""], []
        for fact in facts:
            rows, places = distinct(self._batch.columns[fact.name])
            values = (self._batch.value(fact, row) for row in rows.tolist())
            ways = [[] if value is None else self._teller.sentences(fact, value) for value in values]
            counts = np.array([len(sentences) for sentences in ways], np.int64)
            firsts = len(texts) + np.cumsum(counts) - counts
            way = below(fork(self._keys, "way", fact.name), np.maximum(counts, 1)[places])
            columns.append((firsts[places] + way) * (counts[places] > 0) * self._shown.get(fact.name, True))
            texts += [f" {sentence}" for sentences in ways for sentence in sentences]
        luck = np.stack([fork(self._keys, "order", fact.name) for fact in facts], axis=1)
        cells = np.take_along_axis(np.stack(columns, axis=1), np.argsort(luck, axis=1), axis=1)
        return Coded(pa.array(texts, pa.string()), cells)
