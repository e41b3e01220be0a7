"""`jevc diff`."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from jevc.cli.spec_options import AsWrittenOption, EffortOption, SetOption, load_one, settings_of
from jevc.cli.terminal import counted, progress, say, tell

if TYPE_CHECKING:
    from jevc.dataset.diff import Difference


def command(
    old: Annotated[Path, typer.Argument(metavar="OLD.jev", help="The earlier version.")],
    new: Annotated[Path, typer.Argument(metavar="NEW.jev", help="The later version.")],
    output: Annotated[
        Path | None,
        typer.Option(
            "-o",
            "--output",
            metavar="ITEMS",
            help="Write records that differ as items under the new policy, to a .parquet or .jsonl file.",
        ),
    ] = None,
    items: Annotated[
        int, typer.Option("--items", metavar="N", min=1, max=2_000, help="The most items that -o writes.")
    ] = 50,
    limit: Annotated[int, typer.Option("--limit", metavar="N", min=1, help="The most records to show.")] = 5,
    assignments: SetOption = None,
    as_written: AsWrittenOption = False,
    _effort: EffortOption = 1,
) -> None:
    """Prove that two versions of a policy decide alike, or show where they differ."""
    settings = settings_of(assignments)
    if output and output.suffix.lower() not in (".parquet", ".jsonl"):
        raise typer.BadParameter(
            f"items are written as .parquet or .jsonl, and {output} is neither", param_hint="-o"
        )

    from jevc.dataset.diff import Comparison
    from jevc.dataset.pipeline import compile_differences
    from jevc.dataset.spec import policy_of
    from jevc.formats.overwriting import refuse_overwriting

    refuse_overwriting(output, [old, new])
    policies = [policy_of(load_one(path), "`jevc diff`") for path in (old, new)]
    with progress("comparing"):
        comparison = Comparison(policies[0], policies[1], settings, limit, written=as_written)
    matching = comparison.matching
    if comparison.differences:
        say(f"{old} and {new} decide differently.")
    elif comparison.is_alike:
        scope = " and every value of the params that they share" * any(policy.params for policy in policies)
        scope += ", as set" * bool(settings or as_written)
        say(f"{old} and {new} decide alike: proved for every record{scope}.")
        if any(policy.lets for policy in policies):
            say("That is about the answers: the values of lets, which `jevc decide` prints, may differ.")
    else:
        shared = ", ".join(f"`{question.key}`" for _, question in matching.questions)
        say(f"{old} and {new} ask different questions." + f" They decide {shared} alike." * bool(shared))
    if changes := list(matching.changes()):
        say("\n".join(["", *(f"- {change}" for change in changes)]))
    for number, difference in enumerate(comparison.differences, 1):
        say("\n".join(["", *_lines(number, difference)]))
    if output:
        with progress("compiling"):
            if run := compile_differences(comparison, items):
                run.write(output)
        if run:
            say(f"\nwrote {counted(run.size, 'item')} to {output}")
        else:
            tell(f"note: {output} was not written, as no record that {new} allows gets another answer")
    if not comparison.is_alike:
        raise typer.Exit(1)


def _lines(number: int, difference: "Difference") -> Iterator[str]:
    outside = difference.outside
    yield f"Record {number}" + (
        f", outside the ranges or assumptions of {outside.source.name}" if outside else ""
    )
    yield from (
        f"  {name} = {value}" if value else f"  {name} is left out" for name, value in difference.facts
    )
    yield from (f"  param {name} = {value}" for name, value in difference.params)
    yield from (f"  let {name}: {before} -> {after}" for name, before, after in difference.lets)
    for key, old, new in difference.outcomes:
        yield f"  {key}: {old.answer or 'no answer'} -> {new.answer or 'no answer'}"
        yield f"    old  {old.reason}"
        yield f"    new  {new.reason}"
