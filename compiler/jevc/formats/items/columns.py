"""Rows of an item file as Arrow columns, and which of them differ in nothing that scoring counts."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from jevc.chance import Ints, Mask
from jevc.distinct import distinct
from jevc.formats.items.json_patterns import COUNT, SCALAR, STRING, array_of, object_of
from jevc.formats.items.schema import META_VERSION, SCHEMA

_AT_ONCE = 1_024  # rows that are turned into Python's objects
_FIELD = f"(?:{SCALAR}|{array_of(f'(?:{SCALAR}|{object_of(SCALAR)})')})"
# The `meta` that most rows of a policy have, as the compiler writes it.
_PLAIN_META = (
    rf'^\{{"version":{META_VERSION},"spec":"(?P<spec>[0-9a-f]+)","block":(?P<block>{COUNT}),"style":{COUNT},'
    rf'"params":{object_of(SCALAR)}'
    r'(?P<exposure>,"(?:edge":(?:true|false),")?misread":'
    + object_of(object_of(STRING, key=f'"{COUNT}"'))
    + rf'),"(?:record":{object_of(_FIELD)},")?question_length":{object_of(COUNT)},'
    rf'"seal":\[(?:null|{COUNT}),{COUNT}\]\}}$'
)
_WORDING = rf'(\{{"type": "[a-z]+", "instructions": ){STRING}'
_COUNTED = ("category", "skill", "source", "split", "targets")


class Columns:
    """`start` is the number of the first row."""

    def __init__(self, name: str, start: int, batch: pa.RecordBatch) -> None:
        self.name, self.start, self.batch = name, start, batch

    def __len__(self) -> int:
        return int(self.batch.num_rows)

    def rows(self, some: Ints | None = None) -> Iterator[tuple[str, dict[str, Any]]]:
        """Each with the words that say where it stands."""
        some = np.arange(len(self)) if some is None else some
        for start in range(0, len(some), _AT_ONCE):
            part = some[start : start + _AT_ONCE]
            for row, cells in zip(part.tolist(), self.batch.take(part).to_pylist(), strict=True):
                yield f"{self.name}, row {self.start + row}", cells

    def column(self, name: str) -> pa.Array:
        is_there = name in self.batch.column_names and not pa.types.is_null(self.batch[name].type)
        return self.batch[name] if is_there else pa.nulls(len(self), SCHEMA.field(name).type)

    @property
    def has_our_types(self) -> bool:
        """Other tools store numbers as ids, or the JSON columns as structs."""
        types = (self.column(name).type for name in SCHEMA.names)
        plain = (each.value_type if pa.types.is_dictionary(each) else each for each in types)
        return [pa.string() if each == pa.large_string() else each for each in plain] == list(SCHEMA.types)

    @cached_property
    def meta(self) -> pa.StructArray:
        """The named parts of a plain `meta`, and null for any other."""
        return pc.extract_regex(self.column("meta").cast(pa.large_binary()), _PLAIN_META)

    @cached_property
    def counted(self) -> list[tuple[pa.Array, Ints]]:
        """What likes share, as each column's different cells and every row's place among them."""
        texts, places = encoded(self.column("questions"))
        forms, form_places = encoded(pc.replace_substring_regex(texts, _WORDING, r'\1""'))
        columns = *map(self.column, _COUNTED), self.meta.field("spec"), self.meta.field("exposure")
        return [(forms, form_places[places]), *map(encoded, columns)]

    @cached_property
    def is_plain(self) -> Mask:
        needs = (
            pc.or_(self.meta.is_valid(), self.column("meta").is_null()),
            pc.fill_null(pc.greater(pc.binary_length(self.column("id").cast(pa.large_binary())), 0), False),
            self.column("state").is_valid(),
            self.column("variant").is_null(),
            pc.invert(pc.fill_null(self.column("pick"), False)),
        )
        return np.asarray(np.all(needs, axis=0))

    @cached_property
    def likeness(self) -> tuple[Ints, Ints]:
        """The first row of each kind, in order, and for every row the place of its kind."""
        alone = np.where(self.is_plain, 0, np.arange(1, len(self) + 1))
        _, kinds = distinct(len(self), [*(places for _, places in self.counted), alone])
        firsts = np.full(kinds.max() + 1, len(self))
        np.minimum.at(firsts, kinds, np.arange(len(self)))
        order = np.argsort(firsts)
        return firsts[order], np.argsort(order)[kinds]

    def taken(self, start: int, size: int) -> "Columns":
        return Columns(self.name, self.start + start, self.batch.slice(start, size))


def encoded(column: pa.Array) -> tuple[pa.Array, Ints]:
    """The different cells that are in use, null among them, and every row's place among those."""
    coded = pc.dictionary_encode(column)
    used = pc.dictionary_encode(coded.indices, null_encoding="encode")
    return coded.dictionary.take(used.dictionary), used.indices.to_numpy().astype(np.int64)
