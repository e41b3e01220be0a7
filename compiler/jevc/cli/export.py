"""`jevc export`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from jevc.cli.options import ConfigOption, ItemsArgument, SkillOption
from jevc.cli.terminal import counted, tell

Target = Literal["lm-eval", "inspect", "kev", "laya", "chat"]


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

    done = export(items, to, output, config=config, skill=skill)
    tell(f"Wrote {counted(done.questions, 'question')} of {counted(done.items, 'item')} to {output}")
    if done.questions_left_out:
        tell(
            f"note: left out {counted(done.questions_left_out, 'question')} with an empty target, which "
            f"{to} cannot hold, and so {counted(done.items_left_out, 'whole item')}"
        )
    if done.probes_left_out:
        tell(
            f"note: left out {counted(done.probes_left_out, 'probe')}, which {to} would pool with the items; "
            "jevc eval and jevc score take them in pairs"
        )
    if done.undecidable:
        tell(
            f"note: wrote {counted(done.undecidable, 'undecidable question')} with a uniform `target`; "
            "the `label` of such a question is a placeholder"
        )
    for warning in done.warnings:
        tell(f"warning: {warning}")
    if done.command:
        tell(f"Try it: {done.command}")
