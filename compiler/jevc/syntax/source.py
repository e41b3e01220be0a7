"""A spec's text, and places in it."""

import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path

from jevc import limits
from jevc.errors import JevcError
from jevc.files import encoding_of

_ODD_SPACES = re.compile("[\u00a0\u2000-\u200a\u202f]")
_INVISIBLE = re.compile("[\ufeff\u200b\f\x1a]")
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f]")


@dataclass(frozen=True, order=True)
class Span:
    start: int
    end: int


@dataclass(frozen=True)
class Source:
    name: str
    text: str

    def line(self, offset: int) -> int:
        return self.text.count("\n", 0, offset) + 1

    def column(self, offset: int) -> int:
        return offset - self.text.rfind("\n", 0, offset)

    def quote(self, span: Span) -> str:
        """The text of a span, on one line and without comments."""
        bare = re.sub(r'("(?:\\.|[^"\\\n])*")|#.*', r"\1", self.text[span.start : span.end])
        return " ".join(bare.split())


def read_source(path: Path) -> Source:
    """Read a spec, however an editor saved it."""
    try:
        with path.open("rb") as file:
            data = file.read(limits.SPEC_BYTES + 1)
    except OSError as error:
        raise JevcError(f"cannot read {path}: {error.strerror}") from error
    if len(data) > limits.SPEC_BYTES:
        raise JevcError(f"{path} is larger than a spec may be ({limits.SPEC_BYTES:,} bytes)")
    try:
        text = data.decode(encoding_of(data))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise JevcError(f"{path}:{line}: this is not UTF-8 or UTF-16 text; save the spec as UTF-8") from error
    text = _INVISIBLE.sub("", _ODD_SPACES.sub(" ", re.sub(r"\r*\n|\r", "\n", text)))
    if control := _CONTROL.search(text):
        line = text.count("\n", 0, control.start()) + 1
        raise JevcError(
            f"{path}:{line}: a spec is plain text, and this line holds the control character {control[0]!r}"
        )
    return Source(str(path), unicodedata.normalize("NFC", text))
