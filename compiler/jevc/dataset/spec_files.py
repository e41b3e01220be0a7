"""Finds the files of specs, and starts new ones."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from jevc import assets
from jevc.errors import JevcError
from jevc.files import replacing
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


def new_spec(path: Path, model: str | None) -> None:
    """A copy of the bundled spec `model`, or else a short, commented one. It overwrites nothing."""
    if model is None:
        skill = re.sub(r"\W+", "_", path.stem).strip("_") or "policy"
        text = assets.template("new.jev.jinja").render(name=skill) + "\n"
    else:
        text = _bundled(model, assets.SPECS).read_text(encoding="utf-8")
    if os.path.lexists(path):
        raise JevcError(f"{path} already exists, and is left as it is: choose another name")
    with replacing(path) as scratch:
        scratch.write_bytes(text.encode())


def _bundled(wanted: str, folder: Path) -> Path:
    """The spec whose path ends as given: "rental", or "game_rules/dino" where a stem is shared."""
    specs = {
        path.relative_to(folder).with_suffix("").as_posix(): path for path in sorted(folder.rglob("*.jev"))
    }
    ending = wanted.lower().removesuffix(".jev").removeprefix("specs/")
    found = [ending] if ending in specs else [key for key in specs if key.endswith(f"/{ending}")]
    if len(found) > 1:
        raise JevcError(f'several bundled specs are called "{wanted}": give one of {", ".join(found)}')
    if not found:
        stems = sorted({path.stem for path in specs.values()})
        hint = suggest(ending, [*specs, *stems], '"') or f"there are {', '.join(stems)}"
        raise JevcError(f'no bundled spec is called "{wanted}"; {hint}')
    return specs[found[0]]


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
