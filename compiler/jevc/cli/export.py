"""`jevc export`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from jevc.cli.options import ConfigOption, ItemsArgument, SkillOption
from jevc.cli.terminal import counted, tell


class Target(StrEnum):
    LM_EVAL = "lm-eval"
    INSPECT = "inspect"
    KEV = "kev"
    LAYA = "laya"
    CHAT = "chat"


def command(
    items: ItemsArgument,
    to: Annotated[Target, typer.Option("--to", help="A harness, a trainer's rows, or chat messages.")],
    output: Annotated[
        Path,
        typer.Option(
            "--output", "-o", metavar="PATH", help="A folder for lm-eval and inspect; else a .jsonl file."
        ),
    ],
    config: ConfigOption = None,
    skill: SkillOption = None,
) -> None:
    """Write items as a task for a harness, or as training rows."""
    from jevc.formats.exports.export import export
    from jevc.formats.items.folder import files_of
    from jevc.formats.items.read import read_items

    rows = read_items(items, config=config, skill=skill)
    inputs = (
        [items / "README.md", *files_of(items, config), *items.glob("data/*.parquet")]
        if items.is_dir()
        else [items]
    )
    done = export(rows, to.value, output, inputs=inputs)
    tell(f"Wrote {counted(done.questions, 'question')} of {counted(done.items, 'item')} to {output}")
    if done.questions_left_out:
        tell(
            f"note: left out {counted(done.questions_left_out, 'question')} with an empty target, which "
            f"{to.value} cannot hold, and so {counted(done.items_left_out, 'whole item')}"
        )
    if done.command:
        tell(f"Try it: {done.command}")
