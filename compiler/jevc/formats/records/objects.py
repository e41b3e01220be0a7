"""Records that name their own fields: JSON Lines, a JSON array, and Python mappings."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal
from typing import Any, TextIO

from jevc.errors import JevcError
from jevc.formats.records.batch import RECORD_CHARACTERS, Records, batches
from jevc.formats.records.cells import quoted
from jevc.formats.records.heading import Heading

Fields = tuple[int, tuple[Any, ...], tuple[Any, ...]]  # a place, its names and their cells

_CHUNK = 1 << 20
_BETWEEN = re.compile(r"(?:[\s,\ufeff\x1a\x1e]+|(?://|#|```)[^\n]*(?:\n|\Z))*+")


class Pairs(tuple[tuple[str, Any], ...]):
    """A JSON object, kept so that a repeated key is seen."""


DECODER = json.JSONDecoder(parse_float=Decimal, parse_constant=Decimal, object_pairs_hook=Pairs)


def pairs_of(cell: Any) -> tuple[tuple[Any, ...], tuple[Any, ...]] | None:
    """The names and the cells of an object, or None if it is none."""
    if isinstance(cell, Mapping):
        return tuple(cell), tuple(cell.values())
    return (
        (tuple(name for name, _ in cell), tuple(part for _, part in cell))
        if isinstance(cell, Pairs)
        else None
    )


def flattened(
    names: tuple[Any, ...], cells: tuple[Any, ...], heading: Heading
) -> tuple[tuple[Any, ...], tuple[Any, ...]]:
    """With the members of each group of facts under their dotted names."""
    if not heading.groups:
        return names, cells
    flat: list[tuple[Any, Any]] = []
    for name, cell in zip(names, cells, strict=True):
        if not heading.is_group(name):
            flat.append((name, cell))
        elif members := pairs_of(cell):
            flat += zip(
                *flattened(tuple(f"{name}.{key}" for key in members[0]), members[1], heading), strict=True
            )
        elif cell is not None:
            flat.append((name, cell))
    return tuple(name for name, _ in flat), tuple(cell for _, cell in flat)


def looks_like_json(start: str) -> bool:
    return bool(re.match(_BETWEEN.pattern + r'(\{\s*["\'}]|\[\s*[{\]])', start))


def read_json(file: TextIO, heading: Heading) -> Iterator[Records]:
    stream = _Stream(file, heading.source)
    if not stream.peek():
        raise JevcError(f"{heading.source} is empty")
    if stream.peek() == "[":
        return _gathered(_array(stream), heading, "record")
    return _gathered((stream.record(stream.line) for _ in iter(stream.peek, "")), heading, "line")


def read_mappings(rows: Iterable[Any], heading: Heading) -> Iterator[Records]:
    def fields() -> Iterator[Fields]:
        for place, row in enumerate(rows, 1):
            if not isinstance(row, Mapping):
                raise JevcError(f"record {place} is a {type(row).__name__}, not a mapping of facts to values")
            yield place, tuple(row), tuple(row.values())

    return _gathered(fields(), heading, "record")


def _gathered(records: Iterable[Fields], heading: Heading, place_name: str) -> Iterator[Records]:
    def rows() -> Iterator[tuple[int, list[Any]]]:
        layouts: dict[tuple[Any, ...], list[int]] = {}
        for place, keys, members in records:
            names, cells = flattened(keys, members, heading)
            if (layout := layouts.get(names)) is None:
                if len(layouts) > 10_000:
                    layouts.clear()
                positions = heading.match(names, f"{place_name} {place}")
                layout = layouts[names] = [positions.get(fact, -1) for fact in heading.readers]
            cells += (None,)
            yield place, [cells[position] for position in layout]
        heading.close()

    # Until a fact is named, the file may be the wrong one, and nothing of it is passed on.
    held: list[Records] = []
    for batch in batches(rows(), list(heading.readers), place_name):
        held.append(batch if heading.found else Records(batch.places, {}, place_name))
        if heading.found:
            yield from held
            held.clear()
    yield from held


class _Stream:
    """JSON values one after another, with about one chunk of the file in memory."""

    def __init__(self, file: TextIO, source: str) -> None:
        self.file, self.source = file, source
        self.text, self.at, self.line = "", 0, 1

    def _read_more(self) -> bool:
        more = self.file.read(_CHUNK) + self.file.readline(RECORD_CHARACTERS)  # so that no comment is cut
        self.text, self.at = self.text[self.at :] + more, 0
        return bool(more)

    def skip_to(self, end: int) -> None:
        self.line += self.text.count("\n", self.at, end)
        self.at = end

    def peek(self) -> str:
        """The character that starts the next value; empty at the end of the file."""
        while True:
            self.skip_to(gap.end() if (gap := _BETWEEN.match(self.text, self.at)) else self.at)
            if self.at < len(self.text) or not self._read_more():
                return self.text[self.at : self.at + 1]

    def record(self, place: int) -> Fields:
        if self.text[self.at] != "{":
            start = quoted(self.text[self.at : self.at + 80].partition("\n")[0])
            raise self.fault(f'expected a record such as {{"fact": 1}}, not {start}')
        while True:
            try:
                pairs, end = DECODER.raw_decode(self.text, self.at)
                break
            except json.JSONDecodeError as error:
                if len(self.text) - self.at > RECORD_CHARACTERS or not self._read_more():
                    near = error.doc[error.pos : error.pos + 20].partition("\n")[0]
                    where = quoted(near) if near.strip() else "the end"
                    cause = error.msg.removesuffix(" at")
                    raise self.fault(f"the record is not valid JSON ({cause} at {where})") from None
            except (ValueError, ArithmeticError, RecursionError):
                raise self.fault("the record holds a number too long, or lists too deep, to read") from None
        self.skip_to(end)
        names, cells = zip(*pairs, strict=True) if pairs else ((), ())
        return place, names, cells

    def fault(self, message: str) -> JevcError:
        return JevcError(f"{self.source}, line {self.line}: {message}")


def _array(stream: _Stream) -> Iterator[Fields]:
    stream.skip_to(stream.at + 1)
    place = 0
    while (start := stream.peek()) != "]":
        if not start:
            raise stream.fault("the file ends before its array is closed with ]")
        place += 1
        yield stream.record(place)
    stream.skip_to(stream.at + 1)
    if stream.peek():
        raise stream.fault("there is more after the end of the array")
