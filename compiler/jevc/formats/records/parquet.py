"""Parquet, of which only the columns that are facts are read."""

from collections.abc import Iterable, Iterator
from decimal import Decimal
from functools import reduce
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from jevc.errors import JevcError
from jevc.formats.records import batch
from jevc.formats.records.batch import Column, Records, encode
from jevc.formats.records.cells import Reader
from jevc.formats.records.heading import Heading
from jevc.formats.records.times import TimeReader


def read_parquet(path: Path, heading: Heading) -> Iterator[Records]:
    try:
        with path.open("rb") as raw, pq.ParquetFile(raw) as file:
            found = list(_members(file.schema_arrow, heading))
            positions = heading.match([".".join(path) for path in found], "the schema")
            columns = {fact: found[at] for fact, at in positions.items()}
            heading.close()
            start = 1
            for rows in file.iter_batches(batch.ROWS, columns=list({path[0] for path in columns.values()})):
                cells = {
                    fact: _cells(reduce(pc.struct_field, below, rows.column(top)), heading.readers[fact])
                    for fact, (top, *below) in columns.items()
                }
                yield Records(range(start, start + len(rows)), cells)
                start += len(rows)
    except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
        raise JevcError(f"cannot read {heading.source} as Parquet: {error}") from error


def _members(fields: Iterable[pa.Field], heading: Heading, *above: str) -> Iterator[tuple[str, ...]]:
    """The path of each column, and of each member of a struct that is a group of facts."""
    for field in fields:
        path = (*above, field.name)
        if pa.types.is_struct(field.type) and heading.is_group(".".join(path)):
            yield from _members(field.type, heading, *path)
        else:
            yield path


def _with_floats_as(type_: pa.DataType, other: pa.DataType) -> pa.DataType:
    if pa.types.is_struct(type_):
        return pa.struct([field.with_type(_with_floats_as(field.type, other)) for field in type_])
    if pa.types.is_list(type_) or pa.types.is_large_list(type_) or pa.types.is_fixed_size_list(type_):
        return pa.large_list(_with_floats_as(type_.value_type, other))
    return other if pa.types.is_floating(type_) else type_


def _cells(column: pa.Array, reader: Reader) -> Column:
    if pa.types.is_dictionary(column.type):
        column = column.dictionary_decode()
    if pa.types.is_nested(column.type) or pa.types.is_null(column.type):
        # By way of text, so that a float32 keeps its own shortest digits.
        text, doubles = (_with_floats_as(column.type, other) for other in (pa.string(), pa.float64()))
        return encode(column.cast(text).cast(doubles).to_pylist())
    floating = pa.types.is_floating(column.type)
    if floating or pa.types.is_binary(column.type):
        # Arrow prints the shortest digits for a float's own width: 0.1 stays 0.1 in a float32.
        column = column.cast(pa.string())
    elif pa.types.is_timestamp(column.type):
        column = column.cast(pa.string() if isinstance(reader, TimeReader) else pa.date32())
    elif pa.types.is_time(column.type):
        column = column.cast(pa.string())
    encoded = column.dictionary_encode(null_encoding="encode")
    distinct = encoded.dictionary.to_pylist()
    if floating:
        distinct = [text and Decimal(text) for text in distinct]
    return Column(distinct, encoded.indices.to_numpy().astype(np.int64))
