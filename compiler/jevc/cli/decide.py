"""`jevc decide`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from jevc.cli.record_options import DatesOption, DecimalOption, EncodingOption, SheetOption
from jevc.cli.spec_options import SetOption, load_one, settings_of
from jevc.cli.terminal import tell


def command(
    spec: Annotated[Path, typer.Argument(metavar="SPEC", help="The policy.", show_default=False)],
    records: Annotated[
        Path,
        typer.Argument(
            metavar="RECORDS", help="A CSV, JSON, JSON Lines, Parquet or .xlsx file.", show_default=False
        ),
    ],
    assignments: SetOption = None,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print a JSON line for each record, and not CSV.")
    ] = False,
    dates: DatesOption = None,
    decimal: DecimalOption = None,
    sheet: SheetOption = None,
    encoding: EncodingOption = None,
) -> None:
    """Apply a policy to your own records."""
    from jevc.cases.decisions import results
    from jevc.dataset.spec import policy_of
    from jevc.formats.records.read import RecordOptions, read_records
    from jevc.ir.settings import fixed_params, refuse_unknown
    from jevc.semantics.deciding.decider import fields

    settings = settings_of(assignments)
    policy = policy_of(load_one(spec), "`jevc decide`")
    refuse_unknown(settings, [policy])
    batches = read_records(
        records, fields(policy), options=RecordOptions(dates, decimal, sheet, encoding), notify=tell
    )
    for number, batch in enumerate(results(policy, fixed_params(settings, policy), batches, tell)):
        sys.stdout.write(batch.json_lines() if as_json else batch.csv(header=number == 0))
        sys.stdout.flush()  # a closed pipe then ends the command quietly, and not at exit
