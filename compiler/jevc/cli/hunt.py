"""`jevc hunt`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from jevc import limits
from jevc.cli.asking import Asker, opened, saving
from jevc.cli.model_options import (
    BaseUrlOption,
    ConcurrencyOption,
    FreshOption,
    JsonSchemaOption,
    MaxTokensOption,
    ModelOption,
    PromptOption,
    RequestOption,
    SampleOption,
    SystemOption,
    TimeoutOption,
    ToolsOption,
)
from jevc.cli.options import JsonOption
from jevc.cli.resuming import counting
from jevc.cli.score import exit_on
from jevc.cli.spec_options import AsWrittenOption, EffortOption, SeedOption, SetOption, load_one, settings_of
from jevc.cli.terminal import say, tell


def command(
    spec: Annotated[Path, typer.Argument(metavar="SPEC", help="The spec of a policy.")],
    model: ModelOption,
    budget: Annotated[
        int, typer.Option(metavar="N", min=1, max=limits.HUNTED, help="Ask at most N questions.")
    ],
    output: Annotated[
        Path,
        typer.Option(
            "--output", "-o", metavar="FILE", help="A .parquet or .jsonl file for the failing items."
        ),
    ],
    base_url: BaseUrlOption = None,
    concurrency: ConcurrencyOption = None,
    timeout: TimeoutOption = None,
    prompt: PromptOption = None,
    system: SystemOption = None,
    sample: SampleOption = False,
    tools: ToolsOption = False,
    json_schema: JsonSchemaOption = False,
    option: RequestOption = None,
    max_tokens: MaxTokensOption = None,
    fresh: FreshOption = False,
    seed: SeedOption = 0,
    assignments: SetOption = None,
    as_written: AsWrittenOption = False,
    is_open: Annotated[
        bool, typer.Option("--open", help="Ask for amounts and dates without options.")
    ] = False,
    as_json: JsonOption = False,
    _effort: EffortOption = 1,
) -> None:
    """Search for the cases that a model fails, describe them, and save them as items.

    The same command resumes a hunt that was stopped. The answers are kept in answers/.
    """
    if output.suffix.lower() not in (".parquet", ".jsonl"):
        raise typer.BadParameter("an item file's name ends in .parquet or .jsonl", param_hint="-o")
    from jevc.dataset.pipeline import Options
    from jevc.dataset.render.note import bare_note
    from jevc.dataset.spec import policy_of
    from jevc.eval.models.rounds import Rounds
    from jevc.eval.models.run import default_output
    from jevc.formats.items.write import write_items
    from jevc.formats.overwriting import refuse_overwriting
    from jevc.hunt.account import figures, text
    from jevc.hunt.hunt import hunt

    refuse_overwriting(output, [spec, prompt, system])
    loaded, params = load_one(spec), settings_of(assignments)
    policy = policy_of(loaded, "hunt")
    options = Options(seed=seed, params=params, as_written=as_written, is_open=is_open)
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
        max_tokens=max_tokens,
    ) as asked:
        course = [bare_note(policy).digest(), budget, seed, sorted(params.items()), as_written, is_open]
        answers = default_output(output, None, model, asked.setup, base_url, json.dumps(course))
        items = budget // len(policy.questions)
        with saving(answers, fresh=fresh) as log:
            saved = 0 if fresh else len(log.lines())
            where = f"Already answered in {answers}: {saved:,}." if saved else f"Answers go to {answers}"
            tell(f"Items to ask: at most {items:,}. {where}")
            with counting("Hunting", items, done=saved) as count:
                finish = Asker(concurrency or asked.concurrency, count).finish
                catch = hunt(loaded, options, budget, Rounds(model, asked, log, finish, fresh=fresh).ask)
    write_items([catch.failures], output)
    tell(f"Wrote {output}")
    say(json.dumps(figures(catch, answers), indent=2) if as_json else text(catch))
    if 2 * catch.unanswered > catch.questions:
        exit_on(
            [f"{catch.unanswered:,} of {catch.questions:,} questions are unanswered, so the hunt says little"]
        )
