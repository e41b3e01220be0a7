"""Which files hold a config of a Hugging Face dataset folder."""

import os
import re
from glob import glob
from pathlib import Path
from typing import Annotated

import yaml
from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError

from jevc.errors import JevcError
from jevc.files import decode
from jevc.formats.items.row import complaint

_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(.*?)\n---[ \t]*$", re.DOTALL | re.MULTILINE)
_OneOrMore = BeforeValidator(lambda value: [value] if isinstance(value, str) else value)


class _Split(BaseModel):
    split: str
    path: Annotated[list[str], _OneOrMore]


class _Config(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    config_name: str
    default: bool = False
    data_dir: str = ""
    data_files: Annotated[list[str] | list[_Split], _OneOrMore] = ["**"]

    def patterns(self) -> list[str]:
        """Those of the test split, if there is one."""
        splits = [
            _Split(split="", path=[each]) if isinstance(each, str) else each for each in self.data_files
        ]
        chosen = [split for split in splits if split.split == "test"] or splits
        return [pattern for split in chosen for pattern in split.path]


class _Card(BaseModel):
    configs: list[_Config] = []


def files_of(folder: Path, config: str | None) -> list[Path]:
    configs = {entry.config_name: entry for entry in _configs(folder / "README.md")}
    if not configs:
        if config not in (None, "default"):
            raise JevcError(f'{folder} has no config "{config}": it has no README.md that lists configs')
        return _matching(folder, "", "data/**" if (folder / "data").is_dir() else "*")
    if config is None:
        marked = [name for name, entry in configs.items() if entry.default or len(configs) == 1]
        config = marked[0] if marked else "default"
    if config not in configs:
        raise JevcError(f'{folder} has no config "{config}". Give --config one of: {", ".join(configs)}')
    entry = configs[config]
    found = (file for pattern in entry.patterns() for file in _matching(folder, entry.data_dir, pattern))
    return list(dict.fromkeys(found))


def read_card(path: Path) -> str:
    """The text of a dataset card, which is empty if there is none."""
    return decode(path.read_bytes(), "replace").replace("\r\n", "\n") if path.is_file() else ""


def _configs(card: Path) -> list[_Config]:
    found = _FRONT_MATTER.match(read_card(card))
    try:
        return _Card.model_validate(yaml.safe_load(found[1]) or {}).configs if found else []
    except yaml.YAMLError as error:
        raise JevcError(f"{card}: its header is not YAML: {error}") from None
    except ValidationError as error:
        raise JevcError(f"{card}: {complaint(error)}") from None


def _matching(folder: Path, data_dir: str, pattern: str) -> list[Path]:
    start = folder / data_dir
    _check_inside(folder, start / pattern)
    # Unlike Path.glob, this takes any pattern and leaves out hidden files.
    names = [pattern] if (start / pattern).is_file() else glob(pattern, root_dir=start, recursive=True)  # noqa: PTH207
    files = [start / name for name in sorted(names) if name.lower().endswith((".parquet", ".jsonl"))]
    if not files:
        raise JevcError(f"no .parquet or .jsonl file matches {start / pattern}")
    for file in files:
        _check_inside(folder, file)
    return files


def _check_inside(folder: Path, path: Path) -> None:
    """A dataset may come from anyone, and its items are sent to a model."""
    root, real = (Path(os.path.realpath(str(each).replace("\0", ""))) for each in (folder, path))
    # In the hub's cache, each file of a snapshot is a link into a folder of blobs.
    cached = [above.parent for above in root.parents if above.match("datasets--*/snapshots")]
    homes = [root, *(home / "blobs" for repository in cached for home in (repository, repository.parent))]
    if not any(map(real.is_relative_to, homes)):
        raise JevcError(
            f"{path} leads outside the dataset's folder, to {real}, so it is not read. "
            "If you mean to use it, name that file itself, or copy it into the folder"
        )
