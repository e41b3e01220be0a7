"""`jevc eval`."""

import re
import sys
from contextlib import closing, redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from jevc.cli.options import (
    ConfigOption,
    ItemsArgument,
    JsonOption,
    MinAccuracyOption,
    ReportOption,
    SkillOption,
)
from jevc.cli.resuming import resumable, tracked
from jevc.cli.score import score_and_print
from jevc.cli.terminal import tell
from jevc.errors import JevcError

if TYPE_CHECKING:
    from jevc.eval.models.model import Model
    from jevc.eval.models.run import Run


def command(
    items: ItemsArgument,
    model: Annotated[
        str,
        typer.Option(
            "--model",
            metavar="KIND:NAME",
            help="systemone:jev-latest, openai:NAME, hf:NAME or python:module:function.",
            show_default=False,
        ),
    ],
    base_url: Annotated[
        str | None, typer.Option(metavar="URL", help="The server, for systemone: and openai:.")
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            metavar="ANSWERS",
            help="The file to save to, or resume. By default in answers/.",
        ),
    ] = None,
    limit: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Ask only N items, shared between the skills.")
    ] = None,
    concurrency: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, max=1024, help="Items at once: 4 for a server, 8 for hf:, else 1."),
    ] = None,
    timeout: Annotated[
        int | None,
        typer.Option(
            metavar="SECONDS", min=1, max=86400, help="How long to wait for a reply: 120 by default."
        ),
    ] = None,
    prompt: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Your own Jinja prompt, for openai: and hf:.")
    ] = None,
    sample: Annotated[
        bool, typer.Option("--sample", help="Let an openai: model write its answer, and reason first.")
    ] = False,
    as_json: JsonOption = False,
    report: ReportOption = None,
    min_accuracy: MinAccuracyOption = None,
    config: ConfigOption = None,
    skill: SkillOption = None,
) -> None:
    """Ask a model, save its answers and score them.

    The same command resumes a run that was stopped. Keys come from TYPESAFE_API_KEY and OPENAI_API_KEY.
    """
    from jevc.eval.models.append_log import AppendLog
    from jevc.eval.models.run import Run, first_of_each_skill
    from jevc.formats.items.read import distinct, read_items

    # Whatever a user's own code prints is no part of the result.
    with (
        redirect_stdout(sys.stderr),
        closing(_opened(model, base_url=base_url, timeout=timeout, prompt=prompt, sample=sample)) as asked,
    ):
        stream = distinct(read_items(items, config=config, skill=skill))
        chosen = first_of_each_skill(stream, limit) if limit else list(stream)
        rest = read_items(items, config=config) if limit or skill else ()
        output = output or _default_output(items, config, model, asked.setup, base_url)
        with closing(AppendLog(output)) as log, resumable(output):
            run = Run(model, asked, chosen, log, rest)
            _ask(run, concurrency or asked.concurrency, output)
    if all(line.error is not None for line in run.lines):
        raise JevcError(f"{model} answered no item. {run.lines[0].id}: {run.lines[0].error}")
    score_and_print(
        chosen,
        output,
        items_name=items.resolve().name,
        as_json=as_json,
        report=report,
        min_accuracy=min_accuracy,
    )


def _opened(model: str, **options: Any) -> "Model":
    from jevc.eval.models.kinds import KINDS
    from jevc.eval.models.model import Settings

    kind, _, name = model.partition(":")
    if kind not in KINDS or not name:
        forms = ", ".join(f"{known}:{entry.example}" for known, entry in KINDS.items())
        raise typer.BadParameter(f'"{model}" is none of {forms}', param_hint="--model")
    given = {option: value for option, value in options.items() if value not in (None, False)}
    for option in given:
        if option not in KINDS[kind].settings:
            raise typer.BadParameter(f"--{option.replace('_', '-')} does not apply to {kind}: models")
    return KINDS[kind].open(name, Settings(**given))


def _default_output(items: Path, config: str | None, model: str, *more: str | None) -> Path:
    """Another server, prompt or version of a function gets another file."""
    from jevc.chance import digest

    words = re.sub(r"[^\w.]+", "-", f"{items.resolve().stem[:40]}.{model[-60:]}", flags=re.ASCII)
    return Path("answers", f"{words}.{digest(items, config, model, *more) % 16**6:06x}.jsonl")


def _ask(run: "Run", concurrency: int, output: Path) -> None:
    saved, pending = len(run.lines), len(run.pending)
    if saved:
        tell(f"Items to ask: {pending:,}. Already answered in {output}: {saved:,}.")
    else:
        tell(f"Items to ask: {pending:,}. Answers go to {output}")
    warned = False
    for line in tracked(run.ask(concurrency), "Asking", saved + pending, done=saved):
        if line.error is not None and not warned:
            tell(f"warning: {line.id}: {line.error}")
            warned = True
