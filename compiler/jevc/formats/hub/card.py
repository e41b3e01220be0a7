"""The dataset card: the configs that `datasets` reads, and the text that people read."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from importlib.metadata import version
from typing import Any

import xxhash
import yaml

from jevc.assets import template
from jevc.formats.catalog import SOURCES
from jevc.formats.hub import benchmark
from jevc.formats.hub.census import Census

_SEAL = "<!-- jevc dataset 1 {} -->\n"  # the version of the folder's layout, and a hash of the card
# The hub refuses a card that names a licence by another id than its own.
_HUB_LICENSES = {"ODC-BY-1.0": "odc-by"} | {
    spdx: spdx.lower()
    for spdx in ("Apache-2.0", "CC-BY-4.0", "CC-BY-SA-3.0", "CC-BY-SA-4.0", "CC0-1.0", "MIT")
}


def card(files: Mapping[str, Census], *, seed: int, left_out: Sequence[str]) -> str:
    """The README of a folder whose data files, by path, hold these skills."""
    skills = {census.skill: census for census in files.values()}
    paths = {census.skill: path for path, census in files.items()}
    configs = benchmark.configs({skill: census.category for skill, census in skills.items()})
    origins = sum((census.origins for census in skills.values()), Counter[tuple[str, str]]())
    header: dict[str, Any] = {
        "pretty_name": "Typed decisions compiled by jevc",
        "language": ["en"],
        "license": sorted({_HUB_LICENSES.get(license, "other") for _, license in origins}),
        "task_categories": ["multiple-choice"],
        "configs": [
            {
                "config_name": name,
                **({"default": True} if name == "default" else {}),
                # `datasets` keys its cache on this, and would else serve an earlier build's rows.
                "description": f"content hash {_content_hash(skills[skill] for skill in members)}",
                "data_files": [{"split": "test", "path": [paths[skill] for skill in members]}],
            }
            for name, members in configs.items()
        ],
    }
    text = template("card.md.jinja").render(
        header=yaml.safe_dump(header, sort_keys=False),
        version=version("jevc"),
        seed=seed,
        content_hash=_content_hash(skills.values()),
        skills=skills,
        sizes=benchmark.SIZES,
        left_out=sorted(set(left_out)),
        absent=[skill for skill in benchmark.SIZES if skill not in skills and skill not in left_out],
        short=[skill for skill, census in skills.items() if census.rows < benchmark.SIZES.get(skill, 0)],
        configs={name: [skills[skill] for skill in members] for name, members in configs.items()},
        origins=sorted(origins.items()),
        credited=[SOURCES[name] for name in sorted({name for name, _ in origins} & SOURCES.keys())],
        share_alike=sorted({license for _, license in origins if "-SA-" in license.upper()}),
        text=_plain,
    )
    return _sealed(text.rstrip() + "\n\n")


def is_untouched(text: str) -> bool:
    """Whether this is a card just as we wrote it."""
    return text == _sealed(text.rpartition("<!-- jevc dataset ")[0])


def _sealed(text: str) -> str:
    return text + _SEAL.format(hashlib.sha256(text.encode()).hexdigest()[:16])


def _content_hash(skills: Iterable[Census]) -> str:
    return xxhash.xxh3_128_hexdigest(b"".join(census.digest for census in skills))


def _plain(text: str) -> str:
    """A spec's text, made safe for a line or a table cell of Markdown."""
    return re.sub(
        r"[^\w /.,+-]|(?<![^\W_])_|_(?![^\W_])|(?<=www)\.", lambda found: f"&#{ord(found[0])};", text
    )
