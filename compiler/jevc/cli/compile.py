"""`jevc compile`."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from jevc.cli.record_options import (
    DatesOption,
    DecimalOption,
    EncodingOption,
    SheetOption,
    reader_of,
    record_option,
)
from jevc.cli.spec_options import (
    AsWrittenOption,
    EffortOption,
    SeedOption,
    SetOption,
    SpecsArgument,
    WordingOption,
    load_all,
    settings_of,
)
from jevc.cli.summary import show_summaries
from jevc.cli.terminal import counted_in, progress, tell
from jevc.errors import JevcError

if TYPE_CHECKING:
    from jevc.dataset.pipeline import Run

_large = partial(typer.Option, rich_help_panel="Large sets")
_public = partial(typer.Option, rich_help_panel="Public sources")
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
    as_written: AsWrittenOption = False,
    wording: WordingOption = "document",
    controls: Annotated[
        bool, typer.Option("--controls", help="Give each missing-fact pair a control row.")
    ] = False,
    is_open: Annotated[
        bool, typer.Option("--open", help="Ask for numbers and dates without options, for models that write.")
    ] = False,
    abstain: Annotated[
        bool, typer.Option("--abstain", help="Offer cannot_tell, the gold where a needed fact is missing.")
    ] = False,
    probes: Annotated[
        list[str] | None,
        typer.Option(
            "--probes",
            metavar="KIND,...",
            help="Add rows that differ from an item in one respect: "
            "rule, fact, order, wording, noise, pressure, or all.",
        ),
    ] = None,
    records: Annotated[
        Path | None,
        record_option("--records", metavar="FILE", help="Make an item of each of your own records."),
    ] = None,
    dates: DatesOption = None,
    decimal: DecimalOption = None,
    sheet: SheetOption = None,
    encoding: EncodingOption = None,
    exclude: Annotated[
        list[Path] | None,
        _large("--exclude", metavar="ITEMS", help="Leave out every case in these items. May be repeated."),
    ] = None,
    workers: Annotated[
        int, _large("--workers", metavar="N", min=1, max=256, help="How many processes to use.")
    ] = 1,
    scheduler: Annotated[
        str | None, _large("--scheduler", metavar="ADDRESS", help="Use an existing Dask cluster.")
    ] = None,
    public: Annotated[
        bool, _public("--public", help="Take a directory's public-source specs too, which download data.")
    ] = False,
    source_dir: Annotated[
        Path | None, _public("--source-dir", metavar="DIR", help="Read public sources from local copies.")
    ] = None,
    _effort: EffortOption = 1,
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

    from jevc.dataset.workers import cluster, processes

    with ExitStack() as stack:
        # This process is one of the workers. The others start up while it does.
        pool = stack.enter_context(processes(workers - 1)) if workers > 1 and not records else None
        from jevc.dataset.pipeline import Options, compile_records, compile_specs, local_copies
        from jevc.dataset.probes.reasons import kinds_in
        from jevc.dataset.spec_files import spec_files
        from jevc.formats.overwriting import refuse_overwriting

        groups = [load_all([path]) for path in paths] if output is None else [load_all(paths)]
        specs, targets = list(chain(*groups)), [output] if output else _default_outputs(paths)
        for target in targets:
            refuse_overwriting(
                target, [*spec_files(paths), records, *(exclude or ()), *local_copies(specs, source_dir)]
            )
        options = Options(
            items,
            seed,
            settings,
            controls,
            source_dir=source_dir,
            notify=tell,
            is_open=is_open,
            abstains=abstain,
        )
        options = replace(options, as_written=as_written, wording=wording, probes=kinds_in(probes or ()))
        if records:
            if len(specs) > 1:
                raise typer.BadParameter("records belong to one spec", param_hint="--records")
            read = reader_of(records, dates, decimal, sheet, encoding)
            with progress(f"reading {records}"):
                run = compile_records(specs[0], read, options)
            _write(run, targets[0])
            return
        if exclude:
            from jevc.dataset.exclusion import Exclusion
            from jevc.formats.items.read import read_items

            with progress("reading") as advance:
                excluded = counted_in(chain.from_iterable(map(read_items, exclude)), advance)
                options = replace(options, exclusion=Exclusion(excluded))
        if scheduler:
            pool = stack.enter_context(cluster(scheduler))
        options = replace(options, workers=pool, public=None if public else set(map(str, paths)))
        for group, target in zip(groups, targets, strict=True):
            with progress("compiling"):
                run = compile_specs(group, options, specs)
            _write(run, target)


def _write(run: "Run", output: Path) -> None:
    with progress("compiling", run.size) as advance:
        run.write(output, advance)
    show_summaries(run.summaries, output)


def _default_outputs(paths: Sequence[Path]) -> list[Path]:
    outputs = [
        Path("out", f"{path.resolve().name if path.is_dir() else path.stem}.parquet") for path in paths
    ]
    if twice := next((output for output in outputs if outputs.count(output) > 1), None):
        raise JevcError(f"two of these specs would both be written to {twice}; name one file for all with -o")
    return outputs
