"""Reading text as people save it, and writing files whole or not at all."""

import math
import os
import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from jevc.errors import JevcError

# In order of preference. Any bytes are latin_1, so that an unknown code page is never taken for UTF-16.
_ENCODINGS = ["utf_8", "cp1252", "latin_1", "utf_16", "utf_16_le", "utf_16_be", "utf_32"]
_BLOCK = 1 << 20


def detect_encoding(data: bytes) -> str:
    """Of the encodings that can read the bytes, the one whose text starts most like plain ASCII.

    The library's own threshold and ranking are made for prose, and misread short UTF-8 such as "5 €".
    """
    from charset_normalizer import from_bytes

    def rank(encoding: str) -> tuple[bool, float, int]:
        start = data[:64].decode(encoding, "ignore")
        plain = len(re.findall(r"[\t-~]", start)) / (len(start) or 1)
        return start.count("\0") > 1, -plain, _ENCODINGS.index(encoding)

    matches = from_bytes(
        data, steps=1, chunk_size=64, threshold=math.inf, cp_isolation=_ENCODINGS, preemptive_behaviour=False
    )
    return min((name for match in matches for name in match.could_be_from_charset), key=rank)


def unicode_encoding(data: bytes) -> str:
    """For files that must be Unicode: text in a code page then fails as UTF-8, at its first odd byte."""
    return encoding if (encoding := detect_encoding(data)).startswith("utf") else "utf_8"


def decode(data: bytes, errors: str = "strict") -> str:
    """Unicode text, without its byte order mark. Any other text is a UnicodeDecodeError."""
    return data.decode(unicode_encoding(data), errors).removeprefix("\ufeff")


def blocks(file: BinaryIO) -> Iterator[bytes]:
    """A file in pieces, none of which ends inside a character."""
    while block := bytearray(file.read(_BLOCK)):
        while not block[-2:].isascii() and (more := file.read(4)):
            block += more
        yield bytes(block)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path that takes the place of `path` only if the block ends well."""
    target = path.resolve()
    scratch = target.with_name(f".{target.name[:100]}.{secrets.token_hex(4)}.part")
    try:
        if target.exists() and not target.is_file():
            raise JevcError(f"cannot write {path}: it is not an ordinary file")
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield scratch
            if target.exists():
                scratch.chmod(target.stat().st_mode)
            scratch.replace(target)
        finally:
            scratch.unlink(missing_ok=True)
    except OSError as error:
        raise JevcError(
            f"cannot write {path}: {os.strerror(error.errno) if error.errno else error}"
        ) from error
