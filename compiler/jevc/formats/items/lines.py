"""Reading JSON Lines, as people and other tools save it."""

import io
import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

from jevc.errors import JevcError
from jevc.files import encoding_of

_BLOCK = 1 << 22  # characters


def read_lines(path: Path) -> Iterator[tuple[int, str]]:
    """Each line that is not blank, with its number. The file is read once, so it may be a pipe."""
    with _opened(path) as file:
        for number, line in enumerate(file, 1):
            if text := stripped(line):
                yield number, text


def read_blocks(path: Path) -> Iterator[str]:
    """The same file in stretches of whole lines."""
    with _opened(path) as file:
        while text := file.read(_BLOCK):
            yield text + file.readline()


def stripped(line: str) -> str:
    """Files that were joined carry a byte order mark at each seam."""
    return line.strip("\ufeff\x1a \t\r\n")


@contextmanager
def _opened(path: Path) -> Iterator[TextIO]:
    try:
        with path.open("rb") as raw, io.TextIOWrapper(raw, encoding_of(raw.peek())) as file:
            yield file
    except UnicodeError as error:
        raise JevcError(f"{path} is not UTF-8 text: save it as UTF-8") from error
    except OSError as error:
        raise JevcError(f"cannot read {path}: {error.strerror or error}") from error


def parse_line(path: Path, number: int, text: str) -> dict[str, Any]:
    try:
        row = _DECODER.decode(text)
    except json.JSONDecodeError as error:
        if text.startswith("{"):
            raise JevcError(
                f"{path}, line {number}: not one whole JSON object ({error.msg}, at column {error.colno})"
            ) from None
        row = None
    except (ValueError, RecursionError) as error:
        raise JevcError(f"{path}, line {number}: {error}") from None
    if not isinstance(row, dict):
        raise JevcError(f"{path}, line {number}: expected one JSON object a line, not {text[:30]!r}")
    return row


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(pairs)
    if len(found) < len(pairs):
        keys = [key for key, _ in pairs]
        raise ValueError(f'the key "{max(keys, key=keys.count)}" is repeated')
    return found


_DECODER = json.JSONDecoder(object_pairs_hook=_unique)
