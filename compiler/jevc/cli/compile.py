"""`jevc compile`."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from jevc.cli.record_options import DatesOption, DecimalOption, EncodingOption, SheetOption
from jevc.cli.spec_options import SeedOption, SetOption, SpecsArgument, load_all, settings_of
from jevc.cli.summary import show_summaries
from jevc.cli.terminal import progress, tell
from jevc.errors import JevcError

if TYPE_CHECKING:
    import pyarrow as pa

    from jevc.dataset.exclusion import Exclusion
    from jevc.dataset.pipeline import Options
    from jevc.dataset.spec import Spec
    from jevc.formats.records.read import RecordOptions

_LARGE, _PUBLIC = "Large sets", "Public sources"
_FILES = (".parquet", ".jsonl")
_MISTAKEN_FILES = (
    ".csv",
    ".tsv",
    ".json",
    ".txt",
    ".xlsx",
    ".jev",
    ".arrow",
    ".gz",
    ".pq",
    ".ndjson",
    ".html",
    ".md",
    ".xml",
)


def command(
    paths: SpecsArgument,
    output: Annotated[
        Path | None,
        typer.Option(
            "-o",
            "--output",
            metavar="PATH",
            help="A .parquet or .jsonl file, or a folder for a dataset. By default, out/<stem>.parquet.",
        ),
    ] = None,
    items: Annotated[
        int | None, typer.Option("--items", metavar="N", min=1, help="How many items to make of each spec.")
    ] = None,
    seed: SeedOption = 0,
    assignments: SetOption = None,
    controls: Annotated[
        bool, typer.Option("--controls", help="Give each missing-fact pair a control row.")
    ] = False,
    records: Annotated[
        Path | None,
        typer.Option(
            "--records",
            metavar="FILE",
            help="Make an item of each of your own records.",
            rich_help_panel="Reading records",
        ),
    ] = None,
    dates: DatesOption = None,
    decimal: DecimalOption = None,
    sheet: SheetOption = None,
    encoding: EncodingOption = None,
    exclude: Annotated[
        list[Path] | None,
        typer.Option(
            "--exclude",
            metavar="ITEMS",
            help="Leave out every case in these items. May be repeated.",
            rich_help_panel=_LARGE,
        ),
    ] = None,
    workers: Annotated[
        int,
        typer.Option(
            "--workers",
            metavar="N",
            min=1,
            max=256,
            help="How many processes to use.",
            rich_help_panel=_LARGE,
        ),
    ] = 1,
    scheduler: Annotated[
        str | None,
        typer.Option(
            "--scheduler", metavar="ADDRESS", help="Use an existing Dask cluster.", rich_help_panel=_LARGE
        ),
    ] = None,
    public: Annotated[
        bool,
        typer.Option(
            "--public",
            help="Take a directory's public-source specs too, which download data.",
            rich_help_panel=_PUBLIC,
        ),
    ] = False,
    source_dir: Annotated[
        Path | None,
        typer.Option(
            "--source-dir",
            metavar="DIR",
            help="Read public sources from local copies.",
            rich_help_panel=_PUBLIC,
        ),
    ] = None,
) -> None:
    """Turn specs into items with exact gold."""
    settings = settings_of(assignments)
    if scheduler and workers > 1:
        raise typer.BadParameter("give --workers or --scheduler, not both")
    if records and (items or controls or exclude):
        raise typer.BadParameter(
            "the records are the items, so --items, --controls and --exclude do not apply",
            param_hint="--records",
        )
    if output and output.suffix.lower() in _MISTAKEN_FILES and not output.is_dir():
        raise typer.BadParameter(
            f"items are written as .parquet or .jsonl, and {output} is neither", param_hint="-o"
        )
    if output and records and output.resolve() == records.resolve():
        raise typer.BadParameter("that would overwrite the records", param_hint="-o")

    from jevc.dataset.pipeline import Options
    from jevc.dataset.workers import workers_for

    groups = [load_all([path]) for path in paths] if output is None else [load_all(paths)]
    targets = [output] if output else _default_outputs(paths)
    named = {str(path) for path in paths}
    if records:
        from jevc.formats.records.read import RecordOptions

        _from_records(
            groups,
            records,
            RecordOptions(dates, decimal, sheet, encoding),
            Options(seed=seed, params=settings),
            targets[0],
        )
        return
    with workers_for(workers, scheduler) as pool:
        options = Options(items, seed, settings, controls, _exclusion(exclude or []), pool, source_dir)
        _refuse_unknown(settings, groups)
        for specs, target in zip(groups, targets, strict=True):
            _from_specs(specs, options, target, public=public, named=named)


def _default_outputs(paths: Sequence[Path]) -> list[Path]:
    outputs = [
        Path("out", f"{path.resolve().name if path.is_dir() else path.stem}.parquet") for path in paths
    ]
    if twice := next((output for output in outputs if outputs.count(output) > 1), None):
        raise JevcError(f"two of these specs would both be written to {twice}; name one file for all with -o")
    return outputs


def _refuse_unknown(settings: dict[str, str], groups: Sequence[Sequence["Spec"]]) -> None:
    from jevc.dataset.spec import policies_among
    from jevc.ir.settings import refuse_unknown

    refuse_unknown(settings, [policy for specs in groups for policy in policies_among(specs)])


def _exclusion(paths: Sequence[Path]) -> "Exclusion | None":
    if not paths:
        return None
    from jevc.dataset.exclusion import Exclusion
    from jevc.formats.items.read import read_items

    return Exclusion(item for path in paths for item in read_items(path))


def _from_specs(
    specs: Sequence["Spec"], options: "Options", output: Path, *, public: bool, named: set[str]
) -> None:
    from jevc.dataset.pipeline import Run
    from jevc.dataset.spec import header_of, is_public, name_of

    skipped = [spec for spec in specs if is_public(spec) and not public and name_of(spec) not in named]
    if len(skipped) == len(specs):
        raise JevcError(
            "these specs all read public sources, which may be downloaded; give --public to compile them"
        )
    if skipped:
        tell(f"note: skipped {len(skipped)} specs that download public data; give --public to take them")
    run = Run([spec for spec in specs if spec not in skipped], options)
    if options.controls and not any(summary.pairs for summary in run.summaries):
        tell("note: --controls adds rows to missing-fact pairs, and no spec here has a `missing` line")
    with progress("compiling", run.size) as advance:
        _write(run.tables(advance), output, options.seed, sorted({header_of(spec).skill for spec in skipped}))
    show_summaries(run.summaries, output)


def _from_records(
    groups: Sequence[Sequence["Spec"]], path: Path, reading: "RecordOptions", options: "Options", output: Path
) -> None:
    from jevc.cases.records import OwnItems, fields
    from jevc.dataset.spec import policy_of
    from jevc.formats.records.read import read_records
    from jevc.ir.settings import fixed_params, refuse_unknown

    if sum(map(len, groups)) > 1:
        raise typer.BadParameter("records belong to one spec", param_hint="--records")
    policy = policy_of(groups[0][0], "--records")
    refuse_unknown(options.params, [policy])
    batches = list(read_records(path, fields(policy), options=reading, notify=tell))
    own = OwnItems(policy, fixed_params(options.params, policy), options.seed, tell)
    _write(own.tables(batches, sum(map(len, batches))), output, options.seed, [])
    show_summaries([own.summary], output)


def _write(tables: Iterator["pa.Table"], output: Path, seed: int, left_out: Sequence[str]) -> None:
    if output.suffix.lower() in _FILES:
        from jevc.formats.items.write import write_items

        write_items(tables, output)
    else:
        from jevc.formats.hub.dataset import write_dataset

        write_dataset(tables, output, seed=seed, left_out=left_out)
