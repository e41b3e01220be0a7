"""A source's rows: read from a file of any format, checked, and rid of repeats."""

import gzip
import io
import json
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, TypeVar

import pyarrow as pa
import pyarrow.parquet as pq
from pydantic import BaseModel, ValidationError

from jevc.chance import digest
from jevc.errors import JevcError
from jevc.files import decode
from jevc.formats.items.lines import parse_line
from jevc.formats.items.row import complaint
from jevc.formats.records.delimited import filled, read_csv
from jevc.situation import Facts, Gold, Situation

Row = TypeVar("Row", bound=BaseModel)

_ADVICE = "Check that it is an unchanged copy of the revision in the spec."


def rows_of(path: Path, model: type[Row]) -> list[Row]:
    wanted = [field.alias or name for name, field in model.model_fields.items() if field.is_required()]
    try:
        records = _records(path, wanted)
    except (OSError, EOFError, ValueError, RecursionError, zlib.error, pa.ArrowException) as error:
        raise JevcError(f"cannot read {path}: {error}. {_ADVICE}") from error
    rows = []
    for number, record in enumerate(records, 1):
        try:
            rows.append(model.model_validate(record))
        except ValidationError as error:
            fault = complaint(error)
            if isinstance(record, dict) and not record.keys() >= set(wanted):
                fault = f"expected the columns {', '.join(wanted)}, but found {', '.join(record)[:300]}"
            raise unexpected(path, f"row {number}", fault) from None
    return rows


def unexpected(path: Path, place: str, fault: str) -> JevcError:
    return JevcError(f"{path}, {place}: {fault}. {_ADVICE}")


def yes_or_no(question: str, answer: bool, facts: Facts) -> Situation:
    return Situation(facts=facts, golds=(Gold(question=question, answer=answer),), label=str(answer))


def deduplicated(situations: Iterable[Situation]) -> list[Situation]:
    """One of each situation that repeats, and none of one that the source labels in two ways."""
    alike = defaultdict(list)
    for situation in situations:
        shown = [situation.facts, [gold.options for gold in situation.golds]]
        alike[json.dumps(shown, sort_keys=True)].append(situation)
    return [
        copies[0]
        for copies in alike.values()
        if len({tuple(gold.answer for gold in copy.golds) for copy in copies}) == 1
    ]


def halves(rows: Iterable[tuple[str, ...]]) -> Iterator[tuple[tuple[str, ...], bool]]:
    """Each row, with True for half of those that share a first cell. A hash says which, not their order."""
    ordered = sorted(rows, key=lambda row: (row[0], digest(*row)))
    return ((row, place % 2 == 0) for place, row in enumerate(ordered))


def _records(path: Path, columns: list[str]) -> list[Any]:
    data = path.read_bytes()
    if data.startswith(b"version https://git-lfs"):
        raise JevcError(f"{path} is a Git LFS pointer: run git lfs pull")
    if path.suffix == ".parquet":
        return list(pq.ParquetFile(pa.BufferReader(data)).read().to_pylist())
    if data.startswith(b"\x1f\x8b"):  # told by its bytes, as a browser may unpack a .gz and keep the name
        data = gzip.decompress(data)
    text = decode(data)
    if path.suffix == ".csv":
        return _csv_records(path, text, columns)
    if text.lstrip().startswith("["):  # a .json file is an array in some sources, and lines in others
        return list(json.loads(text))
    lines = enumerate(io.StringIO(text, newline=None), 1)
    return [parse_line(path, number, line) for number, line in lines if line.strip()]


def _csv_records(path: Path, text: str, columns: list[str]) -> list[dict[str, str]]:
    file = io.StringIO(text, newline="")
    _, rows = read_csv(file, str(path), lambda row: len({*row} & {*columns}), strict=True)
    lines = (cells for cells in rows if filled(cells))
    header = next(lines, [])
    records = []
    for number, cells in enumerate(lines, 1):
        if len(cells) != len(header):
            raise unexpected(path, f"row {number}", f"{len(cells)} cells under {len(header)} column names")
        records.append(dict(zip(header, cells, strict=True)))
    return records
