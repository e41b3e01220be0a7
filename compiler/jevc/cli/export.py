"""`jevc export`."""

from functools import partial
from pathlib import Path
from typing import Annotated, Literal

import typer

from jevc.cli.options import ConfigOption, ItemsArgument, SkillOption
from jevc.cli.terminal import counted, counted_in, progress, tell

Target = Literal["lm-eval", "inspect", "kev", "laya", "chat", "sft", "dpo", "grpo"]

_for_trl = partial(typer.Option, rich_help_panel="For sft, dpo and grpo")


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
    prompt: Annotated[
        Path | None, _for_trl("--prompt", metavar="FILE", help="Your own Jinja prompt, as in jevc eval.")
    ] = None,
    system: Annotated[
        Path | None,
        _for_trl("--system", metavar="FILE", help="A system message, which may print {{ policy }}."),
    ] = None,
    reasons: Annotated[bool, _for_trl("--reasons", help="Put worked reasons before each answer.")] = False,
    holdout: Annotated[
        float | None,
        typer.Option(
            "--holdout", metavar="SHARE", help="Set this share of the policies aside, in NAME.holdout.jsonl."
        ),
    ] = None,
) -> None:
    """Write items as a task for a harness, or as training rows."""
    from jevc.dataset.show.finder import ItemFinder
    from jevc.dataset.training.solutions import Solver
    from jevc.formats.exports.entry import Prompts
    from jevc.formats.exports.export import FORMATS, export
    from jevc.formats.items.read import read_items

    form = FORMATS[to]
    if (prompt or system or reasons) and not form.is_prompted:
        raise typer.BadParameter(f"--prompt, --system and --reasons are for sft, dpo and grpo, not for {to}")
    if holdout is not None and (form.harness or not 0 < holdout < 1):
        fault = f"{to} is a test, with nothing to train on" if form.harness else "give a share such as 0.1"
        raise typer.BadParameter(fault, param_hint="--holdout")
    solve = None
    if form.needs_mistakes or (reasons and to != "grpo"):  # there the model finds its own reasons
        finder = ItemFinder(read_items(items, config=config), str(items))
        solve = Solver(finder, with_reasons=reasons, with_mistakes=form.needs_mistakes).solved
    prompts = Prompts(prompt, system, invites_reasons=reasons)
    with progress("exporting") as advance:
        watch = partial(counted_in, advance=advance)
        done = export(
            items,
            to,
            output,
            config=config,
            skill=skill,
            prompts=prompts,
            holdout=holdout,
            solve=solve,
            watch=watch,
        )
    if aside := done.holdout:
        tell(f"Wrote {counted(done.questions - done.held_out, 'question')} to {output}")
        tell(
            f"Wrote {counted(done.held_out, 'question')}, those of {len(aside.policies):,} of the "
            f"{aside.among:,} policies, to {aside.path}"
        )
    else:
        tell(f"Wrote {counted(done.questions, 'question')} of {counted(done.items, 'item')} to {output}")
    if unsolved := done.with_gold - done.questions:
        why = "that no misreading of a policy gets wrong" if form.needs_mistakes else "that no policy decides"
        tell(f"note: left out {counted(unsolved, 'question')} {why}")
    if done.questions_left_out:
        tell(
            f"note: left out {counted(done.questions_left_out, 'question')} with an empty target, which "
            f"{to} cannot hold, and so {counted(done.items_left_out, 'whole item')}"
            + "; compile with --abstain to keep those that lack a fact"
            * form.is_prompted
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
