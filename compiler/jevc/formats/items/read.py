"""Reading items: from Parquet, JSON Lines, a dataset folder or an Arrow table."""

from collections.abc import Callable, Iterable, Iterator
from itertools import starmap
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from jevc.errors import JevcError
from jevc.formats.items.batch import MOST_LIKES, ItemBatch, Stored, in_batches
from jevc.formats.items.columns import Columns
from jevc.formats.items.folder import files_of
from jevc.formats.items.lines import parse_line, read_lines
from jevc.formats.items.row import Item, item_of
from jevc.formats.items.schema import SCHEMA, UNIQUE
from jevc.seen import Seen

_BYTES, _FEWEST, _MOST = 1 << 25, 256, 1 << 16  # a batch of Parquet: its size, and bounds on its rows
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
    chosen = _Selection(Path(path), config, skill, on_fault)
    return (item for part in chosen.parts() for item in chosen.items(part))


def read_batches(path: Path, *, config: str | None = None, skill: str | None = None) -> Iterator[ItemBatch]:
    """The same items, many at a time."""
    chosen = _Selection(path, config, skill, None)
    return (batch for part in chosen.parts() for batch in chosen.batches(part))


def load_items(
    path: str | PathLike[str], *, config: str | None = None, skill: str | None = None
) -> list[Item]:
    """All the items of a .parquet file, a .jsonl file or a Hugging Face dataset folder."""
    return list(distinct(read_items(path, config=config, skill=skill)))


def items_from_table(table: pa.Table) -> Iterator[Item]:
    known = table.select([name for name in SCHEMA.names if name in table.column_names])
    return (item_of(*row) for part in _numbered("the table", known.to_batches()) for row in part.rows())


def as_items(items: Iterable[Item] | Iterable[dict[str, Any]] | pa.Table) -> Iterator[Item]:
    """Items from what a Python caller has at hand: Items, an Arrow table, or rows as dicts."""
    if isinstance(items, pa.Table):
        return items_from_table(items)
    if isinstance(items, str | PathLike):
        return read_items(items)
    return (
        row if isinstance(row, Item) else item_of(f"row {number}", row) for number, row in enumerate(items, 1)
    )


def distinct(items: Iterable[Item]) -> Iterator[Item]:
    """The same items, or an error at the first repeated id."""
    seen: set[str] = set()
    for item in items:
        if item.id in seen:
            raise JevcError(f'two items have the id "{item.id}"')
        seen.add(item.id)
        yield item


def distinct_batches(batches: Iterable[ItemBatch]) -> Iterator[ItemBatch]:
    seen = Seen()
    for batch in batches:
        for row in np.flatnonzero(seen.add(batch.keys)):
            raise JevcError(f'two items have the id "{batch.ids[row]}"')
        yield batch


class _Selection:
    """The rows of one skill, or of all, from some files."""

    def __init__(
        self, path: Path, config: str | None, skill: str | None, on_fault: Callable[[JevcError], None] | None
    ) -> None:
        if not path.exists():
            raise JevcError(f"cannot read {path}: there is no such file or folder")
        if config is not None and not path.is_dir():
            raise JevcError(f"--config chooses among the files of a dataset folder, and {path} is one file")
        self._path, self._files = path, files_of(path, config) if path.is_dir() else [path]
        self._skill, self._on_fault = skill, on_fault
        self._found = False
        self._others: set[str] = set()
        self._likes: dict[tuple[object, ...], Item | None] = {}  # by what they share with their rows

    def parts(self) -> Iterator[Columns | _Rows]:
        for file in self._files:
            yield from _parts(file)
        if not self._found and self._others:
            others = ", ".join(sorted(self._others))
            raise JevcError(f'{self._path} has no skill "{self._skill}". It has: {others}')
        if not self._found:
            raise JevcError(f"{self._path} holds no items")

    def items(self, part: Columns | _Rows) -> Iterator[Item]:
        return filter(None, starmap(self._item, part.rows() if isinstance(part, Columns) else part))

    def batches(self, part: Columns | _Rows) -> Iterator[ItemBatch]:
        if not (isinstance(part, Columns) and part.has_our_types):
            yield from in_batches(self.items(part))
        elif len(part.likeness[0]) > MOST_LIKES:
            for start in range(0, len(part), MOST_LIKES):
                yield from self.batches(part.taken(start, MOST_LIKES))
        else:
            likes = self._likes_of(part)
            rows = np.flatnonzero(np.array([like is not None for like in likes])[part.likeness[1]])
            yield from [Stored(part, list(filter(None, likes)), rows)] if len(rows) else ()

    def _likes_of(self, part: Columns) -> list[Item | None]:
        """Most were met in an earlier batch."""
        if len(self._likes) > MOST_LIKES:
            self._likes = {}
        firsts = part.likeness[0]
        shared = zip(*(cells.take(places[firsts]).to_pylist() for cells, places in part.counted), strict=True)
        keys = [key if plain else None for key, plain in zip(shared, part.is_plain[firsts], strict=True)]
        is_new = np.array([key not in self._likes for key in keys])
        unread = part.rows(firsts[is_new])
        likes = [
            self._item(*next(unread)) if new else self._likes[key or ()]
            for key, new in zip(keys, is_new, strict=True)
        ]
        self._likes.update((key, like) for key, like in zip(keys, likes, strict=True) if key)
        return likes

    def _item(self, place: str, row: dict[str, Any]) -> Item | None:
        """None for a row of another skill."""
        try:
            name = str(row.get("skill") or item_of(place, row).skill)
            if self._skill in (None, name, name.partition("/")[2]):
                self._found = True
                return item_of(place, row)
            self._others.add(name)
        except JevcError as fault:
            if self._on_fault is None:
                raise
            self._found = True
            self._on_fault(fault)
        return None


def _parts(path: Path) -> Iterable[Columns | _Rows]:
    suffix, start = path.suffix.lower(), b""
    if suffix == ".jev":
        raise JevcError(f"{path} is a spec. Make its items first: jevc compile {path}")
    if path.is_file():  # a pipe can be read only once
        with path.open("rb") as file:
            start = file.read(32)
    if start.startswith(b"version https://git-lfs"):
        raise JevcError(f"{path} is a Git LFS pointer: run git lfs pull")
    if start.startswith(b"PAR1") or (suffix == ".parquet" and path.is_file()):
        return _parquet_parts(path)
    return [((f"{path}, line {number}", parse_line(path, number, text)) for number, text in read_lines(path))]


def _parquet_parts(path: Path) -> Iterator[Columns]:
    try:
        footer = pq.read_metadata(path)
        stored = sum(footer.row_group(group).total_byte_size for group in range(footer.num_row_groups))
        size = min(max(_BYTES * footer.num_rows // max(stored, 1), _FEWEST), _MOST)
        schema = footer.schema.to_arrow_schema()
        columns = [name for name in SCHEMA.names if name in schema.names]
        shared = [name for name in columns if name not in UNIQUE and schema.field(name).type == pa.string()]
        with pq.ParquetFile(path, metadata=footer, pre_buffer=False, read_dictionary=shared) as file:
            yield from _numbered(str(path), file.iter_batches(size, columns=columns, use_threads=False))
    except (pa.ArrowException, OSError, UnicodeError) as error:
        raise JevcError(f"cannot read {path} as Parquet: {error}") from None


def _numbered(name: str, batches: Iterable[pa.RecordBatch]) -> Iterator[Columns]:
    start = 1
    for batch in filter(len, batches):
        batch.validate(full=True)  # Parquet's reader takes any bytes for text
        yield Columns(name, start, batch)
        start += len(batch)
