"""`jevc score`."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from enum import StrEnum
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
from jevc.cli.terminal import progress, tell

if TYPE_CHECKING:
    from jevc.eval.scoring.scores import Scores
    from jevc.formats.items.row import Item


class BaselineName(StrEnum):
    ORACLE = "oracle"
    UNIFORM = "uniform"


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
        BaselineName | None, typer.Option(help="Score the gold, or a uniform guess, in place of ANSWERS.")
    ] = None,
    as_json: JsonOption = False,
    report: ReportOption = None,
    min_accuracy: MinAccuracyOption = None,
    config: ConfigOption = None,
    skill: SkillOption = None,
) -> None:
    """Score saved answers, and name the clauses that the model misreads."""
    if bool(answers) == bool(baseline):
        raise typer.BadParameter("give either ANSWERS or --baseline")
    from jevc.formats.items.read import read_items

    score_and_print(
        read_items(items, config=config, skill=skill),
        answers or [],
        baseline=baseline,
        items_name=items.resolve().name,
        as_json=as_json,
        report=report,
        min_accuracy=min_accuracy,
    )


def score_and_print(
    items: "Iterable[Item]",
    answers: Path | Sequence[Path],
    *,
    baseline: BaselineName | None = None,
    items_name: str = "",
    as_json: bool = False,
    report: Path | None = None,
    min_accuracy: float | None = None,
) -> None:
    """Print the scores, write the report, and exit with 1 below `min_accuracy`."""
    from jevc.cli.score_text import show
    from jevc.eval.scoring.figures import comparison, figures
    from jevc.eval.scoring.predictors import AnswersFile, Baseline
    from jevc.eval.scoring.scores import score

    paths = [answers] if isinstance(answers, Path) else answers
    with progress("Scoring", None) as advance:
        models = score(
            _counted(items, advance),
            [Baseline(baseline.value)] if baseline else list(map(AnswersFile, paths)),
        )
    if as_json:
        print(json.dumps(comparison(models) if len(models) > 1 else figures(models[0]), indent=2))
    else:
        show(models)
    if report:
        from jevc.eval.scoring.report import write_report

        write_report(models, items_name, report)
        tell(f"Wrote {report}")
    if min_accuracy is not None:
        _gate(models, min_accuracy)


def _counted(items: "Iterable[Item]", advance: Callable[[int], None]) -> "Iterator[Item]":
    for number, item in enumerate(items, 1):
        if number % 1000 == 0:
            advance(1000)
        yield item


def _gate(models: "Sequence[Scores]", least: float) -> None:
    failed = False
    for scores in models:
        overall = scores.overall()
        if overall is None:
            tell("error: no question has a target, so there is no accuracy to hold to --min-accuracy")
            raise typer.Exit(1)
        if overall.value < least - 1e-12:  # a mean of sums may fall a hair short of an exact bar
            tell(f"error: {scores.model} has accuracy {overall.value:.6g}, below --min-accuracy {least:g}")
            failed = True
    if failed:
        raise typer.Exit(1)
