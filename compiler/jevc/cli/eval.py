"""`jevc eval`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from jevc import stages
from jevc.cli.asking import Asker, opened, saving
from jevc.cli.gate_options import (
    AgainstOption,
    FailOnFindingOption,
    MaxErrorOption,
    MinAccuracyOption,
    gate_of,
)
from jevc.cli.model_options import (
    BaseUrlOption,
    ConcurrencyOption,
    FreshOption,
    JsonSchemaOption,
    MaxTokensOption,
    ModelOption,
    PromptOption,
    RepeatsOption,
    RequestOption,
    SampleOption,
    SystemOption,
    TimeoutOption,
    ToolsOption,
)
from jevc.cli.options import (
    ConfigOption,
    ItemsArgument,
    JsonOption,
    ReportOption,
    SkillOption,
)
from jevc.cli.resuming import counting
from jevc.cli.score import exit_on, score_and_print
from jevc.cli.terminal import counted_in, progress, tell

if TYPE_CHECKING:
    from jevc.eval.models.run import Run


def command(
    items: ItemsArgument,
    model: ModelOption,
    base_url: BaseUrlOption = None,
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
    concurrency: ConcurrencyOption = None,
    timeout: TimeoutOption = None,
    prompt: PromptOption = None,
    system: SystemOption = None,
    sample: SampleOption = False,
    tools: ToolsOption = False,
    json_schema: JsonSchemaOption = False,
    option: RequestOption = None,
    max_tokens: MaxTokensOption = None,
    repeats: RepeatsOption = 1,
    fresh: FreshOption = False,
    as_json: JsonOption = False,
    report: ReportOption = None,
    min_accuracy: MinAccuracyOption = None,
    against: AgainstOption = None,
    fail_on_finding: FailOnFindingOption = False,
    max_error: MaxErrorOption = None,
    config: ConfigOption = None,
    skill: SkillOption = None,
) -> None:
    """Ask a model, save its answers and score them.

    The same command resumes a run that was stopped. Keys come from TYPESAFE_API_KEY and OPENAI_API_KEY.
    """
    from jevc.eval.models.run import Run, default_output
    from jevc.eval.models.selection import first_of_each_skill
    from jevc.eval.scoring.answers_file import AnswersFile
    from jevc.formats.items.batch import in_batches
    from jevc.formats.items.read import distinct, read_items
    from jevc.formats.overwriting import refuse_overwriting

    with progress("reading"):
        gate = gate_of(min_accuracy, against, fail_on_finding, max_error)
    with opened(
        model,
        base_url=base_url,
        timeout=timeout,
        prompt=prompt,
        system=system,
        sample=sample,
        tools=tools,
        json_schema=json_schema,
        option=option,
        repeats=repeats,
        max_tokens=max_tokens,
    ) as asked:
        with progress("reading") as advance:
            stages.begin("the items")
            stream = distinct(counted_in(read_items(items, config=config, skill=skill), advance))
            chosen = first_of_each_skill(stream, limit) if limit else list(stream)
        rest = read_items(items, config=config) if limit or skill else ()
        output = output or default_output(items, config, model, asked.setup, base_url)
        refuse_overwriting(output, [items, prompt, system, against], config)
        refuse_overwriting(report, [items, prompt, system, against, output], config)
        with progress("trying the gate"):
            gate.rehearse(chosen)
        with saving(output, fresh=fresh) as log:
            with progress("reading"):
                stages.begin("the saved answers")
                run = Run(model, asked, chosen, log, rest, fresh=fresh, repeats=repeats)
                reused = len({line.id for line in run.lines})
            _ask(run, concurrency or asked.concurrency, output, "Tries" if repeats > 1 else "Items")
    answers, name = [AnswersFile(output, tries=repeats)], items.resolve().name
    (scores,), faults = score_and_print(
        in_batches(chosen), answers, gate, name, as_json=as_json, report=report
    )
    if reused and gate.is_set:
        tell(
            f"warning: the gate is judged on saved answers for {reused:,} of {len(chosen):,} items, "
            "which were not asked again. If the model has changed since, run with --fresh."
        )
    exit_on([scores.mostly_unanswered(), *faults])


def _ask(run: "Run", concurrency: int, output: Path, unit: str) -> None:
    saved, pending = len(run.lines), len(run.pending)
    where = f"Already answered in {output}: {saved:,}." if saved else f"Answers go to {output}"
    tell(f"{unit} to ask: {pending:,}. {where}")
    with counting("Asking", saved + pending, done=saved) as count:
        Asker(concurrency, count).finish(run)
