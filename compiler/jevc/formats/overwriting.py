"""No output may take the place of an input, under whatever name or link."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from jevc.errors import JevcError


def refuse_overwriting(output: Path | None, inputs: Iterable[Path | None], config: str | None = None) -> None:
    """A folder stands for the files of the dataset in it. `config` is the one that is read."""
    if output is None:
        return
    written = _dataset_files(output) if output.is_dir() else [output]
    for source in filter(None, inputs):
        for file in [*_dataset_files(source), *_listed(source, config)] if source.is_dir() else [source]:
            if any(_is_same(file, other) for other in written):
                raise JevcError(
                    f"writing to {output} would replace {file}, which is an input: write to another place"
                )


def _dataset_files(folder: Path) -> list[Path]:
    return [*folder.glob("README.md"), *folder.glob("data/*.parquet")]


def _listed(folder: Path, config: str | None) -> list[Path]:
    from jevc.formats.items.folder import files_of

    with suppress(JevcError):  # whoever reads the folder says what is wrong with it
        return files_of(folder, config)
    return []


def _is_same(one: Path, other: Path) -> bool:
    """An input need not exist yet: `eval` writes its answers, and then reads them for the report."""
    if one.exists() and other.exists():
        return one.samefile(other)
    return os.path.realpath(one) == os.path.realpath(other)
