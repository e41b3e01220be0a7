"""Reads the file that a spec's `document` line names. It is the only file that a spec can have read."""

import os
from contextlib import suppress
from dataclasses import replace
from pathlib import Path, PureWindowsPath

from jevc import limits
from jevc.errors import JevcError
from jevc.syntax import ast
from jevc.syntax.diagnostics import Diagnostic, Mistake, shortened, suggest
from jevc.syntax.parse import Parsed
from jevc.syntax.source import Source, read_source, tidied

SUFFIXES = (".md", ".txt")
_SAVE_AS_TEXT = "save it as text, or put the text itself between triple quotes"


def document_line(declarations: tuple[ast.Declaration, ...]) -> ast.String | None:
    values = (line.value for line in declarations if isinstance(line, ast.Setting) and line.key == "document")
    return next((value for value in values if isinstance(value, ast.String) and value.text.strip()), None)


def is_block(source: Source, value: ast.String) -> bool:
    is_a_name = "\n" not in value.text and value.text.lower().endswith(SUFFIXES)
    return source.text.startswith('"""', value.span.start) and not is_a_name


def with_document(parsed: Parsed, folder: Path | None) -> Parsed:
    """`folder` is the spec's own. A spec that came from no file has none, and reads nothing."""
    source, value = parsed.source, document_line(parsed.declarations)
    if value is None or is_block(source, value) or source.document is not None:
        return parsed
    try:
        if folder is None:
            raise Mistake("the document did not come with this spec", value.span)
        return replace(parsed, source=replace(source, document=_read(value, folder)))
    except Mistake as mistake:
        fault = mistake.diagnostic
    except JevcError as error:
        fault = Diagnostic(str(error), value.span)
    return replace(parsed, diagnostics=(*parsed.diagnostics, fault))


def document_path(name: ast.String, folder: Path) -> Path:
    """Raises a Mistake unless a spec in this folder may read the file."""
    if not (name.text.lower().endswith(SUFFIXES) and name.text.isprintable()):
        raise Mistake("a document is a .md or a .txt file", name.span, _SAVE_AS_TEXT)
    typed = PureWindowsPath(name.text)  # which takes either slash, so a spec means the same everywhere
    path = _as_saved(folder / typed.as_posix())
    real = Path(os.path.realpath(path))
    if typed.anchor or not real.is_relative_to(os.path.realpath(folder)):
        hint = "copy it there, and name it from there; a link that leads out does not count"
        raise Mistake("a document lies in the spec's folder, or below it", name.span, hint)
    if not os.path.isfile(real):  # noqa: PTH113, as Path.is_file raises for a name that is too long
        near = (file.name for file in folder.glob("*") if file.suffix.lower() in SUFFIXES)
        raise Mistake(
            f"there is no file {shortened(str(path), 200)}", name.span, suggest(name.text, near, '"')
        )
    if real.suffix.lower() not in SUFFIXES:
        raise Mistake("this is a link to a file that is no .md or .txt", name.span)
    return path


def _as_saved(path: Path) -> Path:
    """A spec's text is tidied, so it cannot spell a file's name that has a split accent or an odd space."""
    with suppress(OSError):
        if not os.path.lexists(path):
            return min(
                (file for file in path.parent.iterdir() if tidied(file.name) == path.name), default=path
            )
    return path


def _read(name: ast.String, folder: Path) -> str:
    path = document_path(name, folder)
    text = read_source(path, "document", limits.DOCUMENT_BYTES).text.rstrip()
    if not text:
        raise Mistake(f"{path} is empty", name.span)
    return text
