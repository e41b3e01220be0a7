"""`jevc arena`."""

import json
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from jevc.cli.options import ReportOption
from jevc.cli.resuming import resumable, tracked
from jevc.cli.terminal import aligned, progress, say, tell

if TYPE_CHECKING:
    from jevc.eval.arena.file import Arena

command = typer.Typer(no_args_is_help=True, help="Rank models by judged pairs, where there is no gold.")

FileArgument = Annotated[
    Path, typer.Argument(metavar="FILE", help="A jev-benchmark/v1 file.", show_default=False)
]


@command.command()
def run(
    plan: Annotated[
        Path,
        typer.Argument(metavar="ARENA.toml", help="The models, questions and judge.", show_default=False),
    ],
    output: Annotated[
        Path,
        typer.Option(
            "--output", "-o", metavar="FILE", help="The file to make, or add to.", show_default=False
        ),
    ],
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Count the calls, and make none.")] = False,
    retry: Annotated[bool, typer.Option("--retry", help="Ask again for whatever has failed.")] = False,
    max_tokens: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="With --retry: a larger budget for those answers.")
    ] = None,
    concurrency: Annotated[int, typer.Option(metavar="N", min=1, max=1024, help="Calls at once.")] = 4,
) -> None:
    """Get every model's answers, and have each pair judged.

    The same command resumes a run that was stopped, and asks only for what the file lacks.
    """
    from jevc.eval.arena.plan import read_plan
    from jevc.eval.arena.run import Run
    from jevc.eval.arena.store import Store
    from jevc.formats.overwriting import refuse_overwriting

    if max_tokens and not retry:
        raise typer.BadParameter("--max-tokens goes with --retry; first budgets are set in ARENA.toml")
    refuse_overwriting(output, [plan])
    settings = read_plan(plan)
    with resumable(output), closing(Store(output)) as store:
        work = Run(settings, store, retry=retry, budget=max_tokens)
        answers, judgments = work.count_calls()
        at_most = "up to " if answers and judgments else ""
        calls = f"Calls to make: {answers:,} for answers and {at_most}{judgments:,} for judgments."
        if dry_run:
            say(calls)
            return
        with work.connected():
            tell(calls)
            for label, jobs in work.stages():
                for job, refusal in tracked(work.work(jobs, concurrency), label, len(jobs)):
                    if refusal:
                        tell(f"warning: {job.label}: {refusal}")
    _show(work.arena, every_question=False)
    if failed := work.failures():
        kinds = ", ".join(f"{count:,} {kind}" for kind, count in failed.most_common())
        budget = " --max-tokens N" if "truncated" in failed else ""
        tell(f"warning: not everything came in ({kinds}). To ask again, add --retry{budget}")
    tell(f"Wrote {output}")


@command.command()
def rank(
    file: FileArgument,
    as_json: Annotated[bool, typer.Option("--json", help="Print the rankings object.")] = False,
    report: ReportOption = None,
) -> None:
    """Replay Elo, cost and value from the judgments."""
    from jevc.eval.arena.file import arena_in, read_document
    from jevc.eval.arena.rankings import replay
    from jevc.eval.arena.verify import first_difference
    from jevc.formats.overwriting import refuse_overwriting

    refuse_overwriting(report, [file])
    with progress(f"verifying {file}"):
        document = read_document(file)
        arena, fault = arena_in(document, file), first_difference(document, file)
    if fault:
        tell(f"warning: {file} does not verify: {fault}")
    if as_json:
        with progress("ranking"):
            rankings = replay(arena)
        print(json.dumps(rankings.model_dump(mode="json"), indent=2))
    else:
        _show(arena, every_question=True)
    if report:
        from jevc.eval.arena.report import write_report

        with progress(f"writing {report}"):
            write_report(arena, report, name=file.name, checksum=document.get("dataset_sha256"), fault=fault)
        tell(f"Wrote {report}")


@command.command()
def verify(file: FileArgument) -> None:
    """Check a file's checksum, its joins and its rankings."""
    from jevc.eval.arena import verify
    from jevc.eval.arena.file import read_document
    from jevc.eval.arena.leaderboard import contents_of

    with progress(f"verifying {file}"):
        arena = verify.verify(read_document(file), file)
    say(f"{file}: the checksum, the joins and the rankings hold.\n{contents_of(arena)}")


def _show(arena: "Arena", *, every_question: bool) -> None:
    from jevc.eval.arena.leaderboard import CAVEAT, SHUFFLES, boards, contents_of, spending

    with progress("ranking"):
        found = boards(arena)
    for board in found if every_question else found[:1]:
        say(" ".join(board.title.split()))
        table = board.table
        say("\n".join(aligned([table.header, *table.rows], right={*range(len(table.header))} - {1})))
        say(f"{board.side_a}\n")
    shuffles = f"A shuffled rank is the range over {SHUFFLES} other orders of replay."
    say("\n".join(filter(None, (contents_of(arena), spending(arena), shuffles, CAVEAT))))
