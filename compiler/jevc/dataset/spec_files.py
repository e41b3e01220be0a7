"""Finds the files of specs."""

from collections.abc import Iterable
from pathlib import Path

from jevc import assets
from jevc.errors import JevcError
from jevc.syntax.diagnostics import suggest
from jevc.syntax.source import Source, read_source


def spec_files(paths: Iterable[Path]) -> list[Path]:
    """The files themselves, and every spec below the directories, each once."""
    found: dict[Path, Path] = {}
    for path in paths:
        for file in _specs_below(path) if path.is_dir() else [path]:
            found.setdefault(file.resolve(), file)
    return list(found.values())


def read_spec(path: Path) -> Source:
    if path.exists():
        return read_source(path)
    hint = suggest(str(path), map(str, path.parent.glob("*.jev")))
    if not hint and path.stem.isidentifier() and any(assets.SPECS.rglob(f"{path.stem}.jev")):
        hint = f"`jevc new {path.stem} --from {path.stem}` copies the bundled one"
    raise JevcError(f"cannot read {path}: there is no such file" + f"; {hint}" * bool(hint))


def _specs_below(folder: Path) -> list[Path]:
    # Hidden folders hold other people's files, such as a virtual environment's copy of jevc.
    files = [
        file
        for file in sorted(folder.rglob("*.[jJ][eE][vV]"))
        if file.is_file() and not any(part.startswith(".") for part in file.relative_to(folder).parts)
    ]
    if not files:
        raise JevcError(f"there is no .jev file below {folder}")
    return files
