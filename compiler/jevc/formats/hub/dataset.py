"""Writing a Hugging Face dataset folder: a Parquet file for each skill, and the card that lists them.

A data file's name ends in a hash of its bytes. So a new build never overwrites an old one, the one
step that replaces the card switches between them, and our files can be told from anyone else's.
"""

import hashlib
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import groupby
from pathlib import Path

import pyarrow as pa

from jevc.errors import JevcError
from jevc.files import replacing, scratch_in
from jevc.formats.hub.card import SkillStats, card, is_untouched
from jevc.formats.items.folder import read_card
from jevc.formats.items.write import write_items

_CARD = "README.md"
_DATA_NAME = re.compile(r"[\w-]+-([0-9a-f]{16})\.parquet")


def write_dataset(
    tables: Iterable[pa.Table],
    folder: Path,
    *,
    seed: int,
    left_out: Sequence[str] = (),
    threaded: bool = False,
) -> None:
    """Replace the dataset in `folder` as a whole, or leave it as it was.

    Each table holds one skill, and they come in order. `left_out` names the public skills that were skipped.
    """
    _check_card_is_ours(folder)
    with _staging(folder) as stage:
        files: dict[str, SkillStats] = {}
        for skill, run in groupby(filter(len, tables), key=lambda table: table["skill"][0].as_py()):
            stats, scratch = SkillStats(skill), stage / "rows.parquet"
            write_items(map(stats.count, run), scratch, threaded=threaded)
            stem = "-".join(re.findall(r"\w+", skill, re.ASCII))[:100] or "skill"
            name = f"{stem}-{_fingerprint(scratch)}.parquet"
            scratch.rename(stage / name)
            files[f"data/{name}"] = stats
        if not files:
            raise JevcError(f"cannot write {folder}: there are no items")
        _switch(stage, folder, card(files, seed=seed, left_out=left_out))


@contextmanager
def _staging(folder: Path) -> Iterator[Path]:
    """A scratch folder on the disk that the data goes to. A failure leaves no new folder behind."""
    data = folder / "data"
    made = [path for path in (data, *data.parents) if not os.path.lexists(path)]
    try:
        with scratch_in(data) as stage:
            yield stage
    except OSError as error:
        reason = f"{error.filename} is not a folder" if isinstance(error, FileExistsError) else None
        raise JevcError(f"cannot write {folder}: {reason or error.strerror}") from error
    finally:
        for path in made:
            with suppress(OSError):  # a folder that holds anything stays
                path.rmdir()


def _switch(stage: Path, folder: Path, text: str) -> None:
    _check_card_is_ours(folder)  # again, as a build may take minutes
    data = folder / "data"
    wanted = {data / path.name for path in stage.iterdir()}
    new = {path for path in wanted if not os.path.lexists(path)}
    if foreign := [path for path in wanted - new if not _is_ours(path)]:
        raise JevcError(f"{foreign[0]} has changed since jevc wrote it. Move it, or write to another folder.")
    try:
        for path in new:
            (stage / path.name).rename(path)
        with replacing(folder / _CARD) as scratch:
            scratch.write_text(text, encoding="utf-8", newline="\n")
    finally:
        # Wherever we were stopped, the card on the disk says which of the two builds stays.
        switched = read_card(folder / _CARD) == text
        for path in filter(_is_ours, set(data.iterdir()) - wanted if switched else new):
            path.unlink()


def _check_card_is_ours(folder: Path) -> None:
    if os.path.lexists(folder) and not folder.is_dir():
        raise JevcError(f"cannot write a dataset to {folder}: it is not a folder")
    if os.path.lexists(folder / _CARD) and not is_untouched(read_card(folder / _CARD)):
        raise JevcError(
            f"{folder / _CARD} was not written by jevc, or has been edited since, and the dataset's card "
            "would replace it. Move it, or write to another folder."
        )


def _is_ours(path: Path) -> bool:
    name = _DATA_NAME.fullmatch(path.name)
    return name is not None and path.is_file() and not path.is_symlink() and name[1] == _fingerprint(path)


def _fingerprint(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]
