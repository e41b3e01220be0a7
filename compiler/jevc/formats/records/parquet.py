"""Parquet, of which only the columns that are facts are read."""

from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from jevc.errors import JevcError
from jevc.formats.records import batch
from jevc.formats.records.batch import Column, Records, encode
from jevc.formats.records.heading import Heading


def read_parquet(path: Path, heading: Heading) -> Iterator[Records]:
    try:
        with path.open("rb") as raw, pq.ParquetFile(raw) as file:
            names = file.schema_arrow.names
            columns = {fact: names[at] for fact, at in heading.match(names, "the schema").items()}
            heading.close()
            start = 1
            for rows in file.iter_batches(batch.ROWS, columns=list(columns.values())):
                cells = {fact: _cells(rows.column(name)) for fact, name in columns.items()}
                yield Records(range(start, start + len(rows)), cells)
                start += len(rows)
    except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
        raise JevcError(f"cannot read {heading.source} as Parquet: {error}") from error


def _cells(column: pa.Array) -> Column:
    if pa.types.is_dictionary(column.type):
        column = column.dictionary_decode()
    if pa.types.is_nested(column.type) or pa.types.is_null(column.type):
        return encode(column.to_pylist())
    floating = pa.types.is_floating(column.type)
    if floating or pa.types.is_binary(column.type):
        # Arrow prints the shortest digits for a float's own width: 0.1 stays 0.1 in a float32.
        column = column.cast(pa.string())
    elif pa.types.is_timestamp(column.type):
        column = column.cast(pa.date32())
    encoded = column.dictionary_encode(null_encoding="encode")
    distinct = encoded.dictionary.to_pylist()
    if floating:
        distinct = [text and Decimal(text) for text in distinct]
    return Column(distinct, encoded.indices.to_numpy().astype(np.int64))
