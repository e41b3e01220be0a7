"""A JSON Lines file that grows a line at a time, survives a kill, and has one writer."""

import json
import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, BinaryIO

from filelock import lock_descriptor

from jevc.errors import JevcError
from jevc.files import decode, replacing

_OPENING = '{"id"'  # how every line that we write begins


class WriteError(JevcError):
    """The file takes no more, as on a full disk. What it held is still there."""


class AppendLog:
    """Read `lines()`, check them, say which to `keep`, then `append`. Only the last two change the file."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._file = self._claimed()

    def lines(self) -> list[tuple[int, str]]:
        """Each line with its number, less a last one that a kill has torn."""
        raw = self._bytes()
        rows = enumerate(decode(raw, "replace").split("\n"), 1)
        lines = [(number, text) for number, row in rows if (text := row.strip("\0\x1a\ufeff \t\r"))]
        return lines[:-1] if lines and _is_torn(lines[-1][1]) else lines

    def keep(self, lines: Iterable[str]) -> None:
        """Leave only these lines."""
        content = "".join(f"{line}\n" for line in lines).encode()
        if content != self._bytes():
            try:
                with replacing(self.path) as scratch:
                    scratch.write_bytes(content)
                    self._file.close()  # Windows cannot replace an open file
            except JevcError as error:
                raise WriteError(str(error)) from None
            self._file = self._claimed()

    def append(self, id: str | int, fields: dict[str, Any]) -> None:
        line = json.dumps({"id": id} | fields, allow_nan=False).encode() + b"\n"
        end = self._file.seek(0, os.SEEK_END)
        try:
            while line:
                line = line[self._file.write(line) :]
        except OSError as error:
            with suppress(OSError):
                self._file.truncate(end)  # whole lines can be scored as they are
            raise WriteError(f"cannot write {self.path}: {error.strerror}") from None

    def close(self) -> None:
        """Let go of the file, and leave no empty one behind."""
        self._file.close()
        if self.path.is_file() and not self.path.stat().st_size:
            self.path.unlink()

    def _bytes(self) -> bytes:
        self._file.seek(0)
        return self._file.read()

    def _claimed(self) -> BinaryIO:
        if self.path.exists() and not self.path.is_file():
            raise JevcError(f"cannot write {self.path}: it is not an ordinary file")
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            file = self.path.open("a+b", buffering=0)
        except OSError as error:
            raise JevcError(f"cannot write {self.path}: {error.strerror}") from None
        if not lock_descriptor(file.fileno(), blocking=False):
            file.close()
            raise JevcError(f"another run is writing {self.path}")
        return file


def _is_torn(line: str) -> bool:
    """Whether this is the start of one of our lines. Anything else is not ours to drop."""
    if not line.startswith(_OPENING[: len(line)]):
        return False
    try:
        json.loads(line)
    except (ValueError, RecursionError):
        return True
    return False
