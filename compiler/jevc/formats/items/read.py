"""Reading items: from Parquet, JSON Lines, a dataset folder or an Arrow table."""

from collections.abc import Callable, Iterable, Iterator
from os import PathLike
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
from pydantic import ValidationError

from jevc.errors import JevcError
from jevc.formats.items.folder import files_of
from jevc.formats.items.lines import parse_line, read_lines
from jevc.formats.items.row import Item, complaint
from jevc.formats.items.schema import SCHEMA

_BATCH = 1024
_Rows = Iterator[tuple[str, dict[str, Any]]]  # each with the words that say where it stands


def read_items(
    path: str | PathLike[str],
    *,
    config: str | None = None,
    skill: str | None = None,
    on_fault: Callable[[JevcError], None] | None = None,
) -> Iterator[Item]:
    """Stream the items of a file or a dataset folder.

    `config` names one of a folder's configs. `skill` keeps one skill: "rules/rental", or "rental".
    With `on_fault`, a row that is no item goes there, and the reading goes on.
    """
    path = Path(path)
    if not path.exists():
        raise JevcError(f"cannot read {path}: there is no such file or folder")
    if config is not None and not path.is_dir():
        raise JevcError(f"--config chooses among the files of a dataset folder, and {path} is one file")
    return _items(path, files_of(path, config) if path.is_dir() else [path], skill, on_fault)


def load_items(
    path: str | PathLike[str], *, config: str | None = None, skill: str | None = None
) -> list[Item]:
    """All the items of a .parquet file, a .jsonl file or a Hugging Face dataset folder."""
    return list(distinct(read_items(path, config=config, skill=skill)))


def items_from_table(table: pa.Table) -> Iterator[Item]:
    known = table.select([name for name in SCHEMA.names if name in table.column_names])
    return (_item(*row) for row in _batch_rows("the table", known.to_batches(_BATCH)))


def as_items(items: Iterable[Item] | Iterable[dict[str, Any]] | pa.Table) -> Iterator[Item]:
    """Items from what a Python caller has at hand: Items, an Arrow table, or rows as dicts."""
    if isinstance(items, pa.Table):
        return items_from_table(items)
    if isinstance(items, str | PathLike):
        return read_items(items)
    return (
        row if isinstance(row, Item) else _item(f"row {number}", row) for number, row in enumerate(items, 1)
    )


def distinct(items: Iterable[Item]) -> Iterator[Item]:
    """The same items, or an error at the first repeated id."""
    seen: set[str] = set()
    for item in items:
        if item.id in seen:
            raise JevcError(f'two items have the id "{item.id}"')
        seen.add(item.id)
        yield item


def _items(
    path: Path, files: list[Path], skill: str | None, on_fault: Callable[[JevcError], None] | None
) -> Iterator[Item]:
    found = False
    others: set[str] = set()
    for file in files:
        for place, row in _rows(file):
            try:
                name = str(row.get("skill") or _item(place, row).skill)
                if skill in (None, name, name.partition("/")[2]):
                    found = True
                    yield _item(place, row)
                else:
                    others.add(name)
            except JevcError as fault:
                if on_fault is None:
                    raise
                found = True
                on_fault(fault)
    if not found and others:
        raise JevcError(f'{path} has no skill "{skill}". It has: {", ".join(sorted(others))}')
    if not found:
        raise JevcError(f"{path} holds no items")


def _item(place: str, row: object) -> Item:
    try:
        return Item.model_validate(row)
    except ValidationError as error:
        fields = row if isinstance(row, dict) else {}
        name = f" ({fields['id']})" if fields.get("id") else ""
        hint = ". Is this an answers file?" if "answers" in fields else ""
        raise JevcError(f"{place}{name}: {complaint(error)}{hint}") from None


def _rows(path: Path) -> _Rows:
    suffix, start = path.suffix.lower(), b""
    if suffix == ".jev":
        raise JevcError(f"{path} is a spec. Make its items first: jevc compile {path}")
    if path.is_file():  # a pipe can be read only once
        with path.open("rb") as file:
            start = file.read(32)
    if start.startswith(b"version https://git-lfs"):
        raise JevcError(f"{path} is a Git LFS pointer: run git lfs pull")
    if start.startswith(b"PAR1") or (suffix == ".parquet" and path.is_file()):
        return _parquet_rows(path)
    return ((f"{path}, line {number}", parse_line(path, number, text)) for number, text in read_lines(path))


def _parquet_rows(path: Path) -> _Rows:
    try:
        with pq.ParquetFile(path, pre_buffer=False) as file:
            columns = [name for name in SCHEMA.names if name in file.schema_arrow.names]
            yield from _batch_rows(str(path), file.iter_batches(_BATCH, columns=columns, use_threads=False))
    except (pa.ArrowException, OSError, UnicodeError) as error:
        raise JevcError(f"cannot read {path} as Parquet: {error}") from None


def _batch_rows(name: str, batches: Iterable[pa.RecordBatch]) -> _Rows:
    rows = (row for batch in batches for row in batch.to_pylist())
    return ((f"{name}, row {number}", row) for number, row in enumerate(rows, 1))
