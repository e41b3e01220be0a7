"""The two ways in: a file of records, whose kind is told from its content, and Python mappings."""

import shutil
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from jevc.errors import JevcError, Notify
from jevc.files import encoding_of, scratch_in
from jevc.formats.records.batch import Records
from jevc.formats.records.delimited import read_csv
from jevc.formats.records.heading import Heading
from jevc.formats.records.objects import looks_like_json, read_json, read_mappings
from jevc.formats.records.parsing import Parser, RecordOptions
from jevc.formats.records.table import table_batches
from jevc.ir.nodes import Variable

__all__ = ["RecordOptions", "Records", "from_mappings", "read_records"]

_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
_REFUSED = {
    b"\xd0\xcf\x11\xe0": "is an old or password-protected Excel file: save it as plain .xlsx or as CSV",
    b"\x1f\x8b": "is compressed: unpack it first",
    b"%PDF": "is a PDF file: save the records as CSV",
}


def read_records(
    path: Path, facts: Sequence[Variable], *, options: RecordOptions, notify: Notify
) -> Iterator[Records]:
    """The records of a CSV, JSON, Parquet or .xlsx file, a batch at a time. Warnings go to `notify`."""
    try:
        with _rereadable(path) as file:
            yield from Parser(partial(_batches, file, options), str(path), facts, options, notify).records()
    except OSError as error:
        raise JevcError(f"cannot read {path}: {error.strerror or error}") from error


def from_mappings(
    rows: Iterable[Mapping[str, Any]], facts: Sequence[Variable], *, notify: Notify
) -> Iterator[Records]:
    """Records from Python values. A float means its shortest repr, and None and NaN are unknown."""
    read = partial(read_mappings, rows if isinstance(rows, Sequence) else list(rows))
    return Parser(read, "the records", facts, None, notify).records()


@contextmanager
def _rereadable(path: Path) -> Iterator[Path]:
    """The file itself, or a copy of what comes through a pipe: settling a column may take a second pass."""
    if not path.is_fifo():
        yield path
        return
    with scratch_in(Path(tempfile.gettempdir()), mode=0o700) as folder:
        copy = folder / path.name
        with path.open("rb") as pipe, copy.open("wb") as file:
            shutil.copyfileobj(pipe, file)
        yield copy


def _batches(path: Path, options: RecordOptions, heading: Heading) -> Iterator[Records]:
    if path.is_char_device():
        raise JevcError(f"cannot read {heading.source}: it is neither a file nor a pipe")
    with path.open("rb") as file:
        start = file.read(64)
    for mark, reason in _REFUSED.items():
        if start.startswith(mark):
            raise JevcError(f"{heading.source} {reason}")
    if start.startswith(b"PK\x03\x04"):
        from jevc.formats.records.workbook import read_workbook

        return read_workbook(path, heading, options.sheet)
    if options.sheet is not None:
        raise JevcError(f"{heading.source} is not a workbook, so --sheet does not apply")
    if start.startswith(b"PAR1\x15") or (start.startswith(b"PAR1") and path.suffix.lower() == ".parquet"):
        from jevc.formats.records.parquet import read_parquet

        return read_parquet(path, heading)
    return _text_batches(path, options.encoding or _encoding(path, heading), heading)


def _text_batches(path: Path, encoding: str, heading: Heading) -> Iterator[Records]:
    try:
        with path.open(encoding=encoding) as file:
            is_json = looks_like_json(file.read(1 << 16)) or path.suffix.lower() in _JSON_SUFFIXES
            file.seek(0)
            if is_json:
                yield from read_json(file, heading)
            else:
                lines, rows = read_csv(file, heading.source, heading.count)
                yield from table_batches(rows, heading, lines)
    except UnicodeError as error:
        raise JevcError(
            f"{heading.source} is not {encoding} text: save it as UTF-8, or name its encoding with --encoding"
        ) from error


def _encoding(path: Path, heading: Heading) -> str:
    with path.open("rb") as file:  # all of it, as the first byte that is not ASCII may come late
        blocks = iter(lambda: file.read(1 << 20) + file.readline(), b"")
        found = (encoding_of(block, otherwise="cp1252") for block in blocks)
        encoding = next((name for name in found if name != "utf-8"), "utf-8-sig")
    if encoding == "cp1252":
        heading.warn(
            f"{heading.source} is not UTF-8, and is read as Western European text (cp1252). "
            "If that is wrong, name its encoding with --encoding"
        )
    return encoding
