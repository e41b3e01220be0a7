"""`jevc eval`."""

import sys
from contextlib import ExitStack, closing, redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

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
from jevc.cli.score import exit_on, score_and_print
from jevc.cli.terminal import tell

if TYPE_CHECKING:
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
            metavar="SECONDS", min=1, max=86400, help="How long a whole reply may take: 120 by default."
        ),
    ] = None,
    prompt: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Your own Jinja prompt, for openai: and hf:.")
    ] = None,
    sample: Annotated[
        bool, typer.Option("--sample", help="Let an openai: or hf: model reason, and write its answer.")
    ] = False,
    max_tokens: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, help="The budget for a written reply: 4,096 by default."),
    ] = None,
    fresh: Annotated[
        bool, typer.Option("--fresh", help="Ask every item anew, and replace its saved answer.")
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
    from jevc.eval.models.kinds import UsageError, open_model
    from jevc.eval.models.run import Run, default_output, first_of_each_skill
    from jevc.formats.items.read import distinct, read_items
    from jevc.formats.overwriting import refuse_overwriting

    # Whatever a user's own code prints is no part of the result.
    with redirect_stdout(sys.stderr), ExitStack() as stack:
        try:
            asked = open_model(
                model,
                tell,
                base_url=base_url,
                timeout=timeout,
                prompt=prompt,
                sample=sample,
                max_tokens=max_tokens,
            )
        except UsageError as error:
            raise typer.BadParameter(str(error)) from None
        stack.callback(asked.close)
        stream = distinct(read_items(items, config=config, skill=skill))
        chosen = first_of_each_skill(stream, limit) if limit else list(stream)
        rest = read_items(items, config=config) if limit or skill else ()
        output = output or default_output(items, config, model, asked.setup, base_url)
        refuse_overwriting(output, [items, prompt], config)
        refuse_overwriting(report, [items, prompt, output], config)
        again = "the same command without --fresh" if fresh else "the same command"
        with closing(AppendLog(output)) as log, resumable(output, again):
            run = Run(model, asked, chosen, log, rest, fresh=fresh)
            reused = len(run.lines)
            _ask(run, concurrency or asked.concurrency, output)
    (scores,) = score_and_print(chosen, [output], items.resolve().name, as_json=as_json, report=report)
    if reused and min_accuracy is not None:
        tell(
            f"warning: --min-accuracy is judged on saved answers for {reused:,} of {len(chosen):,} items, "
            "which were not asked again. If the model has changed since, run with --fresh."
        )
    exit_on([scores.mostly_unanswered(), scores.miss(min_accuracy)])


def _ask(run: "Run", concurrency: int, output: Path) -> None:
    saved, pending = len(run.lines), len(run.pending)
    where = f"Already answered in {output}: {saved:,}." if saved else f"Answers go to {output}"
    tell(f"Items to ask: {pending:,}. {where}")
    warned = False
    with closing(run.ask(concurrency)) as lines:
        for line in tracked(lines, "Asking", saved + pending, done=saved):
            if line.error is not None and not warned:
                tell(f"warning: {line.id}: {line.error}")
                warned = True
