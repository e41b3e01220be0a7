"""Where a draft and its document lie. Nothing that was there before is written over."""

import filecmp
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from jevc import limits
from jevc.errors import JevcError
from jevc.files import replacing
from jevc.syntax.documents import SUFFIXES
from jevc.syntax.source import read_source


@dataclass(frozen=True)
class Place:
    spec: Path
    name: str  # of the document, from the spec's folder
    text: str  # of the document
    original: Path | None  # where the document is copied from, as a spec reads nothing outside its folder

    @property
    def document(self) -> Path:
        return self.spec.parent / self.name

    def save(self, draft: str) -> None:
        if self.original and not os.path.lexists(self.document):
            with self.original.open("rb") as original, self.document.open("xb") as copy:
                shutil.copyfileobj(original, copy)
        with replacing(self.spec) as scratch:
            scratch.write_bytes(draft.encode())


@contextmanager
def reserved(document: Path, spec: Path) -> Iterator[Place]:
    """Takes the spec's name before any model is paid to write, and gives it up if nothing is saved."""
    if spec.suffix.lower() != ".jev":
        raise JevcError(f"a spec's name ends in .jev, and {spec} does not")
    if document.suffix.lower() not in SUFFIXES or not document.name.isprintable():
        raise JevcError(f"a document is a .md or a .txt file: save {document} as text")
    if document.exists() and not document.is_file():
        raise JevcError(f"cannot read {document}: it is not an ordinary file")
    if not (text := read_source(document, "document", limits.DOCUMENT_BYTES).text.rstrip()):
        raise JevcError(f"{document} is empty")
    name, original = _name_beside(document, spec)
    spec.parent.mkdir(parents=True, exist_ok=True)
    try:
        spec.touch(exist_ok=False)
    except FileExistsError:
        raise JevcError(f"{spec} already exists, and is left as it is: choose another name") from None
    try:
        yield Place(spec, name, text, original)
    finally:
        if spec.is_file() and not spec.stat().st_size:
            spec.unlink()


def _name_beside(document: Path, spec: Path) -> tuple[str, Path | None]:
    real, folder = document.resolve(), spec.parent.resolve()
    if real.is_relative_to(folder) and real.suffix.lower() in SUFFIXES:
        return real.relative_to(folder).as_posix(), None
    for copy in (folder / document.name, folder / f"{spec.stem}{document.suffix}"):
        if not os.path.lexists(copy):
            return copy.name, document
        if copy.is_file() and not copy.is_symlink() and filecmp.cmp(copy, document, shallow=False):
            return copy.name, None
    raise JevcError(
        f"a spec's document lies in its folder, and {spec.parent / document.name} is another file: "
        f"copy {document} there under a new name, or choose another name for the spec"
    )
