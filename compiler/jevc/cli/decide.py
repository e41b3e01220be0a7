"""`jevc decide`."""

import sys
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer

from jevc import stages
from jevc.cli.record_options import DatesOption, DecimalOption, EncodingOption, SheetOption, reader_of
from jevc.cli.spec_options import AsWrittenOption, EffortOption, SetOption, load_one, settings_of
from jevc.cli.terminal import progress, tell


def command(
    spec: Annotated[Path, typer.Argument(metavar="SPEC", help="The policy.")],
    records: Annotated[
        Path, typer.Argument(metavar="RECORDS", help="A CSV, JSON, JSON Lines, Parquet or .xlsx file.")
    ],
    assignments: SetOption = None,
    written: AsWrittenOption = False,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print a JSON line for each record, and not CSV.")
    ] = False,
    dates: DatesOption = None,
    decimal: DecimalOption = None,
    sheet: SheetOption = None,
    encoding: EncodingOption = None,
    _effort: EffortOption = 1,
) -> None:
    """Apply a policy to your own records."""
    from jevc.cases.decisions import results
    from jevc.dataset.spec import policy_of
    from jevc.ir.settings import as_written

    given = settings_of(assignments)
    policy = policy_of(load_one(spec), "`jevc decide`")
    settings = {**(as_written(policy) if written else {}), **given}
    read = reader_of(records, dates, decimal, sheet, encoding)
    with ExitStack() as bar:
        advance = bar.enter_context(progress(f"deciding {records}"))
        stages.begin("the records")
        for number, batch in enumerate(results(policy, settings, read, tell, "--set {}=...")):
            advance(len(batch.records))
            if sys.stdout.isatty():
                bar.close()  # from here on, the results show the progress
            sys.stdout.write(batch.json_lines() if as_json else batch.csv(header=number == 0))
            sys.stdout.flush()  # a closed pipe then ends the command quietly, and not at exit
