"""What the card says of one skill, gathered while its rows stream past."""

import json
from collections import Counter
from fractions import Fraction

import pyarrow as pa
import pyarrow.compute as pc
import xxhash

from jevc.formats.items.schema import SCHEMA

_BATCH = 8192  # rows decoded at a time: a dictionary column may stand for gigabytes of text


class Census:
    def __init__(self, skill: str) -> None:
        self.skill = skill
        self.category = ""
        self.origins: Counter[tuple[str, str]] = Counter()  # (source without subtask, licence) -> rows
        self._options: Counter[int] = Counter()  # number of options -> questions that have a target
        # A hasher for each column's lengths and one for its text, so that batch ends do not show.
        self._hashers = {name: (xxhash.xxh3_128(), xxhash.xxh3_128()) for name in SCHEMA.names}

    def count(self, table: pa.Table) -> pa.Table:
        """Take in a table of this skill's rows, and hand it on."""
        for encoded in table.to_batches(max_chunksize=_BATCH):
            if encoded.num_rows:
                self._count_batch(encoded.cast(SCHEMA))
        return table

    def _count_batch(self, batch: pa.RecordBatch) -> None:
        self.category = batch["category"][0].as_py()
        origins = pa.table(batch).group_by(["source", "license"]).aggregate([([], "count_all")])
        for origin in origins.to_pylist():
            self.origins[origin["source"].partition(":")[0], origin["license"]] += origin["count_all"]
        for entry in pc.value_counts(batch["targets"]).to_pylist():
            for target in filter(None, json.loads(entry["values"]).values()):
                self._options[len(target)] += entry["counts"]
        for name, (lengths, texts) in self._hashers.items():
            cells = batch[name].cast(pa.string())
            lengths.update(pc.binary_length(cells).fill_null(-1).to_numpy().astype("<i4").tobytes())
            whole = pa.ListArray.from_arrays([0, len(cells)], cells.fill_null(""))
            texts.update(pc.binary_join(whole, "")[0].as_buffer())

    @property
    def rows(self) -> int:
        return self.origins.total()

    @property
    def questions(self) -> int:
        return self._options.total()

    @property
    def chance(self) -> float | None:
        """The accuracy of a uniform guess."""
        if not self.questions:
            return None
        return float(sum(Fraction(count, size) for size, count in self._options.items()) / self.questions)

    @property
    def digest(self) -> bytes:
        """A hash of the rows alone: no batch size, encoding or version of Arrow changes it."""
        return b"".join(hasher.digest() for pair in self._hashers.values() for hasher in pair)
