"""`jevc invent`."""

import shlex
from itertools import islice
from pathlib import Path
from typing import Annotated

import typer

from jevc.cli.terminal import counted, progress, say


def command(
    output: Annotated[
        Path,
        typer.Option("--output", "-o", metavar="FOLDER", help="Where to add them. Nothing is overwritten."),
    ],
    count: Annotated[int, typer.Option("--count", metavar="N", min=1, help="How many specs.")] = 12,
    clauses: Annotated[
        int, typer.Option("--clauses", metavar="K", min=2, max=100, help="About how many conditions in each.")
    ] = 5,
    seed: Annotated[int, typer.Option("--seed", metavar="S", help="Another seed gives other policies.")] = 0,
    domains: Annotated[
        list[str] | None,
        typer.Option(
            "--domain",
            metavar="NAME|FILE",
            help="A bundled domain, such as loans, or a .yaml file of your own. Repeat it, or use commas.",
        ),
    ] = None,
) -> None:
    """Write many different policies, to train or test a model on."""
    from jevc.invent.domain_files import find_domains
    from jevc.invent.inventor import write_specs

    chosen = find_domains(domains or [])
    earlier, written = len(list(output.glob("*.jev"))), 0
    try:
        with progress("Inventing", count) as advance:
            for _ in islice(write_specs(output, chosen, clauses, seed), count):
                written += 1
                advance(1)
    finally:
        if written:
            beside = f", beside the {earlier:,} that it had" if earlier else ""
            made = f"{counted(written, 'spec')} from {counted(min(written, len(chosen)), 'domain')}"
            say(f"Wrote {made} to {output}{beside}.")
    say(f"  jevc compile {shlex.quote(str(output))} --items 40 -o items.parquet")
