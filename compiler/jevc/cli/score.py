"""`jevc score`."""

import json
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from jevc.cli.gate_options import (
    AgainstOption,
    FailOnFindingOption,
    MaxErrorOption,
    MinAccuracyOption,
    gate_of,
)
from jevc.cli.options import (
    ConfigOption,
    ItemsArgument,
    JsonOption,
    ReportOption,
    SkillOption,
)
from jevc.cli.terminal import progress, say, tell

if TYPE_CHECKING:
    from jevc.eval.scoring.gate import Gate
    from jevc.eval.scoring.predictors import Predictor
    from jevc.eval.scoring.scores import Scores
    from jevc.formats.items.batch import ItemBatch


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
        Literal["oracle", "uniform", "rule-blind"] | None,
        typer.Option(
            help="In place of ANSWERS: the gold, a uniform guess, or a model that never sees the rule."
        ),
    ] = None,
    reread: Annotated[
        bool, typer.Option("--reread", help="Read the saved replies again, in place of their saved answers.")
    ] = False,
    as_json: JsonOption = False,
    report: ReportOption = None,
    min_accuracy: MinAccuracyOption = None,
    against: AgainstOption = None,
    fail_on_finding: FailOnFindingOption = False,
    max_error: MaxErrorOption = None,
    config: ConfigOption = None,
    skill: SkillOption = None,
) -> None:
    """Score saved answers, and name the clauses that the model misreads."""
    if bool(answers) == bool(baseline):
        raise typer.BadParameter("give either ANSWERS or --baseline")
    if reread and baseline:
        raise typer.BadParameter("--reread needs ANSWERS")
    from jevc.eval.scoring.answers_file import AnswersFile
    from jevc.eval.scoring.predictors import Baseline
    from jevc.formats.items.batch import in_batches
    from jevc.formats.items.read import read_batches, read_items
    from jevc.formats.overwriting import refuse_overwriting

    refuse_overwriting(report, [items, against, *(answers or ())], config)
    each, name = read_items(items, config=config, skill=skill), items.resolve().name
    rows = in_batches(each) if baseline else read_batches(items, config=config, skill=skill)
    with progress("scoring"):
        gate = gate_of(min_accuracy, against, fail_on_finding, max_error, reread=reread)
        files: list[Predictor] = [AnswersFile(path, reread=reread) for path in answers or ()]
    if baseline == "rule-blind":
        from jevc.rule_blind import RuleBlind

        blind = RuleBlind()
        rows, files = blind.ahead_of(each), [blind]
    _, faults = score_and_print(
        rows, files or [Baseline(str(baseline))], gate, name, as_json=as_json, report=report
    )
    exit_on(faults)


def score_and_print(
    batches: "Iterable[ItemBatch]",
    predictors: "Sequence[Predictor]",
    gate: "Gate",
    items_name: str,
    *,
    as_json: bool,
    report: Path | None,
) -> "tuple[list[Scores], list[str]]":
    """Print the scores, and write the report. Returns them with the reasons why the gate fails."""
    from jevc.cli.score_text import show
    from jevc.eval.scoring.figures import comparison, figures
    from jevc.eval.scoring.scores import score
    from jevc.patterns.search import explain

    def counted() -> "Iterator[ItemBatch]":
        for batch in batches:
            yield batch
            advance(len(batch))

    with progress("scoring") as advance:
        models = score(counted(), predictors, gate.against, explain)
    checks = {scores.model: gate.checks(scores) for scores in models}
    every = [check for own in checks.values() for check in own]
    if as_json:
        print(json.dumps(comparison(models, checks) if models[1:] else figures(models[0], every), indent=2))
    else:
        show(models)
        if passed := [f"Passed: {check.message}" for check in every if check.passed]:
            say("\n".join(["", *passed]))
    if report:
        from jevc.eval.scoring.report import write_report

        with progress(f"writing {report}"):
            write_report(models, items_name, report, checks)
        tell(f"Wrote {report}")
    return models, [check.message for check in every if not check.passed]


def exit_on(faults: Iterable[str | None]) -> None:
    if errors := [f"error: {fault}" for fault in faults if fault]:
        tell("\n".join(errors))
        raise typer.Exit(1)
