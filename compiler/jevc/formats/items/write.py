"""Writing item files, a table at a time."""

import json
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from jevc.errors import JevcError
from jevc.files import replacing, uncache
from jevc.formats.items.schema import JSON_COLUMNS, SCHEMA, UNIQUE

_PENDING = 2  # tables with the writing thread, so that it finds the next one ready


def write_items(tables: Iterable[pa.Table], path: Path, *, threaded: bool = False) -> None:
    """Write tables with the columns of SCHEMA, plain or dictionary-encoded, to one file.

    With `threaded`, a table is compressed on another core while the next one is made.
    """
    writers: dict[str, Callable[[Iterable[pa.Table], Path], None]] = {
        ".parquet": partial(_write_parquet, threaded=threaded),
        ".jsonl": _write_lines,
    }
    if path.suffix.lower() not in writers:
        raise JevcError(f"cannot write {path}: an item file's name ends in .parquet or .jsonl")
    with replacing(path) as scratch:
        writers[path.suffix.lower()](tables, scratch)


def _write_parquet(tables: Iterable[pa.Table], path: Path, *, threaded: bool) -> None:
    repetitive = [field.name for field in SCHEMA if field.type == pa.string() and field.name not in UNIQUE]
    encoded = pa.schema(
        field.with_type(pa.dictionary(pa.int32(), field.type)) if field.name in repetitive else field
        for field in SCHEMA
    )
    # Without the stored Arrow schema, readers see plain strings: the dictionaries stay our affair.
    with (
        pq.ParquetWriter(
            path,
            encoded,
            store_schema=False,
            write_batch_size=2_048,
            data_page_size=1 << 18,  # so that a page is compressed while it is in the processor's cache
            use_dictionary=repetitive,
            dictionary_pagesize_limit=1 << 26,
            write_statistics=["category", "skill"],
        ) as writer,
        ThreadPoolExecutor(1) as thread,
    ):

        def write(table: pa.Table) -> None:
            writer.write_table(table.cast(encoded))
            uncache(path)

        pending: deque[Future[None]] = deque()
        for table in tables:
            if threaded:
                pending.append(thread.submit(write, table))
            else:
                write(table)
            del table  # before the next one is made
            while len(pending) > _PENDING:
                pending.popleft().result()
        for future in pending:
            future.result()


def _write_lines(tables: Iterable[pa.Table], path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="\n") as file:
        for table in tables:
            for row in table.to_pylist():
                # The JSON columns go in as they are, so that a decimal keeps its digits.
                cells = (
                    f'"{name}": {cell if cell and name in JSON_COLUMNS else json.dumps(cell)}'
                    for name, cell in row.items()
                )
                file.write("{" + ", ".join(cells) + "}\n")
