"""Where a draft and its document lie. Nothing that was there before is written over."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from jevc import limits
from jevc.errors import JevcError
from jevc.files import replacing
from jevc.syntax import ast
from jevc.syntax.diagnostics import Mistake
from jevc.syntax.documents import SUFFIXES, document_path
from jevc.syntax.source import Span, read_source, tidied

_ATTACHED = (*SUFFIXES, ".csv", ".tsv")


@dataclass(frozen=True)
class Place:
    spec: Path
    name: str  # of the document, from the spec's folder
    text: str  # of the document
    copy: bytes | None  # to be written under that name, as a spec reads one file, and in its own folder

    @property
    def document(self) -> Path:
        return self.spec.parent / self.name

    def save(self, draft: str) -> None:
        if self.copy and not os.path.lexists(self.document):
            with self.document.open("xb") as file:
                file.write(self.copy)
        with replacing(self.spec) as scratch:
            scratch.write_bytes(draft.encode())


@contextmanager
def reserved(document: Path, spec: Path, attached: Sequence[Path] = ()) -> Iterator[Place]:
    """Takes the spec's name before any model is paid to write, and gives it up if nothing is saved."""
    if spec.suffix.lower() != ".jev":
        raise JevcError(f"a spec's name ends in .jev, and {spec} does not")
    others = {path.resolve(): path for path in attached if path.resolve() != document.resolve()}
    attached = list(others.values())  # a text that stood twice could not be quoted
    place = _joined(document, spec, attached) if attached else _alone(document, spec)
    spec.parent.mkdir(parents=True, exist_ok=True)
    try:
        spec.touch(exist_ok=False)
    except FileExistsError:
        raise JevcError(f"{spec} already exists, and is left as it is: choose another name") from None
    try:
        yield place
    finally:
        if spec.is_file() and not spec.stat().st_size:
            spec.unlink()


def left_out(document: Path, place: Place, attached: Sequence[Path]) -> list[Path]:
    """The files beside the document that it names, and that the model will not see."""
    sent = {path.resolve() for path in (document, *attached)}
    return [
        path
        for path in sorted(document.parent.iterdir())
        if path.suffix.lower() in _ATTACHED
        and path.resolve() not in sent
        and re.search(rf"(?<![\w.-]){re.escape(path.name)}(?!\w)", place.text)
    ]


def _alone(document: Path, spec: Path) -> Place:
    text, real, folder = _text(document, SUFFIXES), document.resolve(), spec.parent.resolve()
    if real.is_relative_to(folder):
        name = tidied(real.relative_to(folder).as_posix())
        with suppress(Mistake):
            if document_path(ast.String(Span(0, 0), name), folder).resolve() == real:
                return Place(spec, name, text, None)
    return _copied(spec, [document.name, f"{spec.stem}{document.suffix}"], text, document.read_bytes())


def _joined(document: Path, spec: Path, attached: Sequence[Path]) -> Place:
    """One document of them all, since a model under test must see every table that the gold rests on."""
    parts = [_text(document, SUFFIXES)]
    for path in attached:
        text = _text(path, _ATTACHED)
        parts += [f"## {path.name}", text if path.suffix.lower() in SUFFIXES else f"```\n{text}\n```"]
    text = "\n\n".join(parts)
    if len(copy := f"{text}\n".encode()) > limits.DOCUMENT_BYTES:
        raise JevcError(f"{document} and its attachments have more than {limits.DOCUMENT_BYTES:,} bytes")
    return _copied(spec, [f"{spec.stem}-whole.md"], text, copy)


def _text(path: Path, suffixes: tuple[str, ...]) -> str:
    if path.suffix.lower() not in suffixes or not tidied(path.name).isprintable():
        kind = "a document is a .md or a .txt" if suffixes == SUFFIXES else "attach a .md, .txt, .csv or .tsv"
        raise JevcError(f"{kind} file: save {path} as text")
    if path.exists() and not path.is_file():
        raise JevcError(f"cannot read {path}: it is not an ordinary file")
    if not (text := read_source(path, "document", limits.DOCUMENT_BYTES).text.rstrip()):
        raise JevcError(f"{path} is empty")
    return text


def _copied(spec: Path, names: list[str], text: str, copy: bytes) -> Place:
    # A spec reads a backslash or a colon as Windows does.
    names = [
        "".join(c if c.isprintable() and c not in "\\:" else "-" for c in tidied(name)) for name in names
    ]
    for name in names:
        path = spec.parent / name
        if not os.path.lexists(path):
            return Place(spec, name, text, copy)
        if path.is_file() and not path.is_symlink() and path.read_bytes() == copy:
            return Place(spec, name, text, None)
    raise JevcError(
        f"a spec's document lies in its folder, and {spec.parent / names[0]} is another file: "
        "choose another name for the spec"
    )
