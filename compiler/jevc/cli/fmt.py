"""`jevc fmt`."""

from pathlib import Path
from typing import Annotated

import typer

from jevc.cli.terminal import progress, say, tell
from jevc.errors import JevcError


def command(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Specs, or folders of them.")],
    check: Annotated[
        bool,
        typer.Option("--check", help="Write nothing: list the specs that would change, and exit with 1."),
    ] = False,
) -> None:
    """Lay out specs in the one standard way."""
    from jevc.dataset.spec_files import spec_files
    from jevc.syntax.formatter import format_file

    specs = spec_files(paths)
    changed = failed = 0
    for spec in specs:
        try:
            with progress(f"formatting {spec}"):
                is_changed = format_file(spec, tell, write=not check)
            if is_changed:
                changed += 1
                say(f"{'Would format' if check else 'Formatted'} {spec}")
        except JevcError as error:
            failed += 1
            tell(error.shown)
    if same := len(specs) - changed - failed:
        tell(f"{same} spec{' is' if same == 1 else 's are'} already formatted")
    if failed or (check and changed):
        raise typer.Exit(1)
