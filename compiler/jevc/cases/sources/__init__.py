"""Public data sets, read as facts and gold. The spec that names one holds its wording."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

from jevc.errors import JevcError
from jevc.formats.catalog import SOURCES, Source
from jevc.situation import Situation
from jevc.syntax.diagnostics import suggest

NAMES = tuple(SOURCES)
# Both are bare hex, so a spec can steer no path and no address.
_FORMS = {
    "revision": ("[0-9a-f]{7,40}", "a commit's hash in quotes, 7 to 40 hex digits: a branch or tag can move"),
    "sha256": ("[0-9a-f]{64}", "64 hex digits in quotes"),
}


@dataclass(frozen=True)
class Pinned:
    """A source, at the revision and with the hash that a spec asks for."""

    source: Source
    revision: str | None = None
    sha256: str | None = None  # of the source's files, joined in order


def check(name: str, settings: Mapping[str, object]) -> Pinned:
    """Raises JevcError unless these are settings of the source. Nothing is read."""
    if name not in SOURCES:
        raise JevcError(f'"{name}" is not a public source. ' + suggest(name, SOURCES, '"').capitalize())
    source = SOURCES[name]
    known = ("revision", "sha256") if source.repository else ("sha256",)
    for key, value in settings.items():
        if key not in known:
            raise JevcError(f'the source "{name}" has no setting "{key}". It has: {", ".join(known)}')
        pattern, form = _FORMS[key]
        if not isinstance(value, str) or not re.fullmatch(pattern, value.lower()):
            raise JevcError(f'the {key} of the source "{name}" must be {form}')
    if source.repository and "revision" not in settings:
        raise JevcError(f'the source "{name}" needs a commit of {source.repository}: with revision = "..."')
    return Pinned(source, **{key: str(value).lower() for key, value in settings.items()})


def read(name: str, settings: Mapping[str, object], source_dir: Path | None = None) -> list[Situation]:
    """Every usable situation of a source: from its copy under `source_dir`, or else downloaded."""
    from jevc.cases.sources.fetch import files_of
    from jevc.cases.sources.rows import deduplicated

    pinned = check(name, settings)
    module, _, function = pinned.source.adapter.partition(".")
    try:
        adapter = getattr(import_module(f"{__name__}.{module}"), function)  # a missing extra shows first
        files = files_of(pinned, source_dir)
        pool = deduplicated(adapter(*files))
        if not pool:
            raise JevcError(f"{files[0]} has no usable rows. Compare it with {pinned.source.page}")
    except JevcError as error:
        raise JevcError(f'source "{name}": {error}') from error
    return pool
