"""The dataset card: the configs that `datasets` reads, and the text that people read."""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from importlib.metadata import version
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import xxhash
import yaml

from jevc.assets import template
from jevc.formats.catalog import SOURCES
from jevc.formats.hub import benchmark
from jevc.formats.items.meta import PROBES
from jevc.formats.items.schema import SCHEMA

_SEAL = "<!-- jevc dataset 1 {} -->\n"  # the version of the folder's layout, and a hash of the card
# The hub refuses a card that names a licence by another id than its own.
_HUB_LICENSES = {"ODC-BY-1.0": "odc-by"} | {
    spdx: spdx.lower()
    for spdx in ("Apache-2.0", "CC-BY-4.0", "CC-BY-SA-3.0", "CC-BY-SA-4.0", "CC0-1.0", "MIT")
}
_BATCH = 8192  # rows decoded at a time: a dictionary column may stand for gigabytes of text


class SkillStats:
    """What the card says of one skill, gathered while its rows stream past."""

    def __init__(self, skill: str) -> None:
        self.skill, self.category = skill, skill.partition("/")[0]
        self.origins: Counter[tuple[str, str]] = Counter()  # (source without subtask, licence) -> rows
        self.probes = 0  # among those rows
        self._options: Counter[int] = Counter()  # number of options -> questions that have a target
        # A hasher for each column's lengths and one for its text, so that batch ends do not show.
        self.hashers = {name: (xxhash.xxh3_128(), xxhash.xxh3_128()) for name in SCHEMA.names}

    def count(self, table: pa.Table) -> pa.Table:
        """Take in a table of this skill's rows, and hand it on."""
        for encoded in filter(len, table.to_batches(max_chunksize=_BATCH)):
            self._count_batch(encoded.cast(SCHEMA))
        return table

    def _count_batch(self, batch: pa.RecordBatch) -> None:
        origins = pa.table(batch).group_by(["source", "license"]).aggregate([([], "count_all")])
        for origin in origins.to_pylist():
            self.origins[origin["source"].partition(":")[0], origin["license"]] += origin["count_all"]
        is_probe = pc.is_in(batch["variant"], pa.array(PROBES))
        self.probes += is_probe.true_count
        for entry in pc.value_counts(batch["targets"].filter(pc.invert(is_probe))).to_pylist():
            for target in filter(None, json.loads(entry["values"]).values()):
                self._options[len(target)] += entry["counts"]
        for name, (lengths, texts) in self.hashers.items():
            cells = batch[name].cast(pa.string())
            lengths.update(pc.binary_length(cells).fill_null(-1).to_numpy().astype("<i4").tobytes())
            whole = pa.ListArray.from_arrays([0, len(cells)], cells.fill_null(""))
            texts.update(pc.binary_join(whole, "")[0].as_buffer())

    @property
    def rows(self) -> int:
        return self.origins.total() - self.probes

    @property
    def questions(self) -> int:
        return self._options.total()

    @property
    def chance(self) -> float | None:
        """The accuracy of a uniform guess. A target that lists the gold alone is open, and counts as 0."""
        if not self.questions:
            return None
        return float(
            sum(Fraction(count * (size > 1), size) for size, count in self._options.items()) / self.questions
        )


def card(files: Mapping[str, SkillStats], *, seed: int, left_out: Sequence[str]) -> str:
    """The README of a folder whose data files, by path, hold these skills."""
    skills = {stats.skill: stats for stats in files.values()}
    paths = {stats.skill: path for path, stats in files.items()}
    configs = benchmark.configs(list(skills))
    origins = sum((stats.origins for stats in skills.values()), Counter[tuple[str, str]]())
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
        short=[skill for skill, stats in skills.items() if stats.rows < benchmark.SIZES.get(skill, 0)],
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


def _content_hash(skills: Iterable[SkillStats]) -> str:
    """A hash of the rows alone: no batch size, encoding or version of Arrow changes it."""
    hashers = (hasher for stats in skills for pair in stats.hashers.values() for hasher in pair)
    return xxhash.xxh3_128_hexdigest(b"".join(hasher.digest() for hasher in hashers))


def _plain(text: str) -> str:
    """A spec's text, made safe for a line or a table cell of Markdown."""
    return re.sub(
        r"[^\w /.,+-]|(?<![^\W_])_|_(?![^\W_])|(?<=www)\.", lambda found: f"&#{ord(found[0])};", text
    )
