"""`jevc score`."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from jevc.cli.options import (
    ConfigOption,
    ItemsArgument,
    JsonOption,
    MinAccuracyOption,
    ReportOption,
    SkillOption,
)
from jevc.cli.resuming import tracked
from jevc.cli.terminal import tell

if TYPE_CHECKING:
    from jevc.eval.scoring.scores import Scores
    from jevc.formats.items.row import Item


def command(
    items: ItemsArgument,
    answers: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="ANSWERS",
            help='Files of {"id", "answers"} lines. Several are compared with the first.',
            show_default=False,
        ),
    ] = None,
    baseline: Annotated[
        Literal["oracle", "uniform"] | None,
        typer.Option(help="Score the gold, or a uniform guess, in place of ANSWERS."),
    ] = None,
    reread: Annotated[
        bool, typer.Option("--reread", help="Read the saved replies again, in place of their saved answers.")
    ] = False,
    as_json: JsonOption = False,
    report: ReportOption = None,
    min_accuracy: MinAccuracyOption = None,
    config: ConfigOption = None,
    skill: SkillOption = None,
) -> None:
    """Score saved answers, and name the clauses that the model misreads."""
    if bool(answers) == bool(baseline):
        raise typer.BadParameter("give either ANSWERS or --baseline")
    if reread and baseline:
        raise typer.BadParameter("--reread needs ANSWERS")
    from jevc.formats.items.read import read_items
    from jevc.formats.overwriting import refuse_overwriting

    refuse_overwriting(report, [items, *(answers or ())], config)
    rows, name = read_items(items, config=config, skill=skill), items.resolve().name
    sources: Sequence[Path | str] = answers or [str(baseline)]
    models = score_and_print(rows, sources, name, as_json=as_json, report=report, reread=reread)
    exit_on(scores.miss(min_accuracy) for scores in models)


def score_and_print(
    items: "Iterable[Item]",
    answers: Sequence[Path | str],
    items_name: str,
    *,
    as_json: bool,
    report: Path | None,
    reread: bool = False,
) -> "list[Scores]":
    """Print the scores of files or of a baseline, and write the report."""
    from jevc.cli.score_text import show
    from jevc.eval.scoring.figures import comparison, figures
    from jevc.eval.scoring.predictors import AnswersFile, Baseline
    from jevc.eval.scoring.scores import score

    predictors = [
        AnswersFile(source, reread=reread) if isinstance(source, Path) else Baseline(source)
        for source in answers
    ]
    models = score(tracked(items, "Scoring"), predictors)
    if as_json:
        print(json.dumps(comparison(models) if len(models) > 1 else figures(models[0]), indent=2))
    else:
        show(models)
    if report:
        from jevc.eval.scoring.report import write_report

        write_report(models, items_name, report)
        tell(f"Wrote {report}")
    return models


def exit_on(faults: Iterable[str | None]) -> None:
    if errors := [f"error: {fault}" for fault in faults if fault]:
        tell("\n".join(errors))
        raise typer.Exit(1)
