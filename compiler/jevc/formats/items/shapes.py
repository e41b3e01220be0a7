"""Lines of an answers file that have one shape: the same keys in the same order, with other values.

The first is parsed and checked as any line is. A pattern made from it checks the rest, all at once.
"""

import json
import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from jevc.chance import Ints
from jevc.formats.items import json_patterns as patterns
from jevc.formats.items.answers import AnswerLine

Path = tuple[str | int, ...]  # the keys that lead to a value

_MOST_VALUES, _LONGEST = 400, 50_000  # of a pattern, since Arrow refuses a huge one
_SHARED = {"model", "error", "repetition"}  # the lines of a shape agree in these, and in every true or false
_WRITTEN = {"text", "reasoning", "name", "arguments"}  # the parts of a reply that may differ


def cut(text: pa.Buffer, mark: str) -> tuple[pa.Array, Ints]:
    """A view of UTF-8 text as pieces that each end with the mark, but for the last, and where they end."""
    ends = np.append(np.flatnonzero(np.frombuffer(text, np.uint8) == ord(mark)) + 1, len(text))
    offsets = pa.py_buffer(np.append(0, ends))
    return pa.LargeStringArray.from_buffers(len(ends), offsets, text), ends


class Outline:
    """The pattern of the lines that are like one, and where their values stand between the quotes."""

    def __init__(self, text: str) -> None:
        self._text, self._quotes, self._values = text, 0, 0
        self._in_step: int | None = None  # the quotes before the replies, which may hold any number more
        self._pieces: dict[Path, int] = {}
        self.pattern = f"^ *{''.join(self._parts(json.loads(text), ()))} *\\n?$"

    @property
    def is_usable(self) -> bool:
        return ("id",) in self._pieces and self._values <= _MOST_VALUES and len(self.pattern) <= _LONGEST

    def pieces(self) -> dict[Path, int]:
        """Each value's place in its line, once that is split at the quotes. Some count from the end."""
        last = self._quotes if self._in_step is None else self._in_step
        return {path: at if at <= last else at - self._quotes - 1 for path, at in self._pieces.items()}

    def _parts(self, value: Any, path: Path) -> Iterator[str]:
        self._values += 1
        if self._values > _MOST_VALUES:
            return
        if path == ("replies",):
            self._in_step = self._quotes
        if isinstance(value, dict):
            yield r"\{"
            for place, (key, inner) in enumerate(value.items()):
                yield f"{', ?' * bool(place)}{self._literal(key)}: ?"
                yield from self._parts(inner, (*path, key))
            yield r"\}"
        elif isinstance(value, list):
            yield r"\["
            for place, inner in enumerate(value):
                yield ", ?" * bool(place)
                yield from self._parts(inner, (*path, place))
            yield r"\]"
        else:
            yield self._scalar(value, path)

    def _scalar(self, value: Any, path: Path) -> str:
        is_number = type(value) in (int, float)
        match path:
            case ("id" | "item",) if isinstance(value, str):
                self._pieces[path] = self._quotes + 1
                return self._string(patterns.BARE_STRING)
            case ("answers", _, "noul") | ("answers", _, "probabilities", _) | ("usage", "seconds") if (
                is_number
            ):
                self._pieces[path] = self._quotes
                return patterns.UNSIGNED
            case ("usage", "input_tokens" | "output_tokens") if type(value) is int:
                self._pieces[path] = self._quotes
                return patterns.COUNT
            case ("replies", *_, name) if name in _WRITTEN and isinstance(value, str):
                return self._string(patterns.STRING)
            case ("replies" | "sampled" | "item", *_) | (
                "usage",
                "seconds" | "input_tokens" | "output_tokens",
            ):
                return self._literal(value)
        if path[0] in _SHARED or not (is_number or isinstance(value, str)):
            return self._literal(value)
        return patterns.NUMBER if is_number else self._string(patterns.QUOTELESS_STRING)

    def _string(self, pattern: str) -> str:
        self._quotes += 2
        return pattern

    def _literal(self, value: Any) -> str:
        unescaped = json.dumps(value, ensure_ascii=False)
        spelled = unescaped if unescaped in self._text else json.dumps(value)
        self._quotes += spelled.count('"')
        return re.escape(spelled)


class Shape:
    """Lines that fit one outline, as columns."""

    def __init__(self, like: AnswerLine, outline: Outline, lines: pa.Array) -> None:
        self.like = like
        _, offsets, text = lines.buffers()
        starts = np.frombuffer(offsets, np.int64, len(lines) + 1, 8 * lines.offset)
        pieces, ends = cut(text[: starts[-1]], '"')
        firsts = np.searchsorted(ends[:-1], starts, "right")  # the piece in which each line starts
        self._columns = {
            path: pieces.take(firsts[:-1] + at if at >= 0 else firsts[1:] + at + 1)
            for path, at in outline.pieces().items()
        }

    def texts(self, key: str, some: Ints | None = None) -> list[str]:
        """Each line's "id" or "item"."""
        column = self._columns[key,]
        return list(pc.ascii_rtrim(column if some is None else column.take(some), '"').to_pylist())

    def has(self, *path: str) -> bool:
        return path in self._columns

    def numbers(self, some: Ints, *path: str) -> NDArray[np.float64]:
        return self._numbers[path][some]

    def answer(self, key: str, some: Ints) -> dict[str, Any]:
        """The like's answer to a question, with a column of the lines' numbers for each of its own.

        It is empty where one of those is no plain number.
        """
        answer, path = self.like.answers[key], ("answers", key)
        if "noul" in answer:
            is_plain = self.has(*path, "noul") and "probabilities" not in answer
            return {"noul": self.numbers(some, *path, "noul")} if is_plain else {}
        paths = {option: (*path, "probabilities", option) for option in answer["probabilities"]}
        if not all(self.has(*each) for each in paths.values()):
            return {}
        return {"probabilities": {option: self.numbers(some, *each) for option, each in paths.items()}}

    @cached_property
    def _numbers(self) -> dict[Path, NDArray[np.float64]]:
        return {
            path: pc.ascii_trim(column, '":,{} \n').cast(pa.float64()).to_numpy()
            for path, column in self._columns.items()
            if len(path) > 1
        }
