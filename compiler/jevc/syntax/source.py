"""A spec's text, and places in it."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from jevc import limits
from jevc.errors import JevcError
from jevc.files import decode

LINE_END = re.compile(r"\r\r\n|\r\n|\r|\n")
_ODD_SPACES = re.compile("[\u00a0\u2000-\u200a\u202f]")
_INVISIBLE = re.compile("[\ufeff\u200b\f\x1a]")
# The marks that reorder text could make a rule look like another one.
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_STRING_OR_GAP = re.compile(r"""("(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|[“‘][^”’\n]*[”’])|(?:\s|#.*)+""")


@dataclass(frozen=True, order=True)
class Span:
    start: int
    end: int


@dataclass(frozen=True)
class Source:
    name: str
    text: str
    document: str | None = None  # the text of the file that its `document` line names

    def line(self, offset: int) -> int:
        return self.text.count("\n", 0, offset) + 1

    def column(self, offset: int) -> int:
        return offset - self.text.rfind("\n", 0, offset)

    def quote(self, span: Span) -> str:
        """The text of a span, on one line and without comments."""
        return _on_one_line(self.text[span.start : span.end])


@lru_cache(16)  # a long rule is quoted for each of its misreadings
def _on_one_line(code: str) -> str:
    return _STRING_OR_GAP.sub(lambda found: found[1] or " ", code).strip()


class NotText(JevcError):
    """A file that cannot be read as text at some place."""

    def __init__(self, name: str, before: str, reason: str) -> None:
        source = Source(name, before)
        self.line, self.column, self.reason = source.line(len(before)), source.column(len(before)), reason
        super().__init__(f"{name}:{self.line}:{self.column}: {reason}")


def read_source(path: Path, noun: str = "spec", most: int = limits.SPEC_BYTES) -> Source:
    """Read a spec or its document, however an editor saved it."""
    return source_of(str(path), read_text(path, noun, most), noun)


def read_text(path: Path, noun: str, most: int) -> str:
    """The text as an editor shows it."""
    try:
        with path.open("rb") as file:
            data = file.read(most + 1)
    except OSError as error:
        raise JevcError(f"cannot read {path}: {error.strerror}") from error
    refuse_size(str(path), len(data), noun, most)
    try:
        return decode(data)
    except UnicodeDecodeError:
        before = tidied(decode(data, errors="replace")).partition("\ufffd")[0]
        raise NotText(
            str(path), before, f"this is not UTF-8 or UTF-16 text; save the {noun} as UTF-8"
        ) from None


def refuse_size(name: str, size: int, noun: str = "spec", most: int = limits.SPEC_BYTES) -> None:
    if size > most:
        raise JevcError(f"{name} is larger than a {noun} may be ({most:,} bytes)")


def source_of(name: str, typed: str, noun: str = "spec") -> Source:
    text = tidied(typed)
    if control := _CONTROL.search(text):
        reason = f"a {noun} is plain text, and this is the control character U+{ord(control[0]):04X}"
        raise NotText(name, text[: control.start()], reason)
    # A file's name need not be valid Unicode, and it goes into the rows.
    return Source(name.encode(errors="replace").decode(), text)


def tidied(text: str) -> str:
    lines = LINE_END.sub("\n", text)
    return unicodedata.normalize("NFC", _INVISIBLE.sub("", _ODD_SPACES.sub(" ", lines)))
