"""Public data sets, read as facts and gold. The spec that names one holds its wording."""

from collections.abc import Mapping
from importlib import import_module
from pathlib import Path

from jevc.cases.sources.pin import pin_of
from jevc.errors import JevcError
from jevc.formats.catalog import SOURCES
from jevc.situation import Situation

NAMES = tuple(SOURCES)


def check(name: str, settings: Mapping[str, object]) -> None:
    """Raise JevcError unless this is a source and these are its settings. Nothing is read."""
    pin_of(name, settings)


def read(name: str, settings: Mapping[str, object], source_dir: Path | None = None) -> list[Situation]:
    """Every usable situation of a source: from its copy under `source_dir`, or else downloaded."""
    from jevc.cases.sources.fetch import files_of
    from jevc.cases.sources.pool import agreed

    pin = pin_of(name, settings)
    module, _, function = pin.source.adapter.partition(".")
    try:
        adapter = getattr(import_module(f"{__name__}.{module}"), function)  # a missing extra shows first
        files = files_of(pin, source_dir)
        pool = agreed(adapter(*files))
        if not pool:
            raise JevcError(f"{files[0]} has no usable rows. Compare it with {pin.source.page}")
    except JevcError as error:
        raise JevcError(f'source "{name}": {error}') from error
    return pool
