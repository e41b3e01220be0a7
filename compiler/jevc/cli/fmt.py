"""`jevc fmt`."""

from pathlib import Path
from typing import Annotated

import typer

from jevc.cli.terminal import say, tell
from jevc.errors import JevcError


def command(
    paths: Annotated[
        list[Path], typer.Argument(metavar="PATH...", help="Specs, or folders of them.", show_default=False)
    ],
    check: Annotated[
        bool,
        typer.Option("--check", help="Write nothing: list the specs that would change, and exit with 1."),
    ] = False,
) -> None:
    """Lay out specs in the one standard way."""
    from jevc.dataset.spec_files import spec_files

    specs = spec_files(paths)
    changed = failed = 0
    for spec in specs:
        try:
            if _format(spec, write=not check):
                changed += 1
                say(f"{'Would format' if check else 'Formatted'} {spec}")
        except JevcError as error:
            failed += 1
            tell(error.shown)
    if same := len(specs) - changed - failed:
        tell(f"{same} spec{' is' if same == 1 else 's are'} already formatted")
    if failed or (check and changed):
        raise typer.Exit(1)


def _format(spec: Path, *, write: bool) -> bool:
    """Whether the file differs from its layout."""
    from jevc.files import replacing
    from jevc.syntax.diagnostics import draw
    from jevc.syntax.formatter import formatted
    from jevc.syntax.parse import parse
    from jevc.syntax.source import read_source

    if spec.exists() and not spec.is_file():
        raise JevcError(f"cannot format {spec}: it is not an ordinary file")
    parsed = parse(read_source(spec))
    content = formatted(parsed).encode()
    for warning in parsed.diagnostics:
        tell(draw(parsed.source, warning))
    if content == spec.read_bytes():
        return False
    if write:
        with replacing(spec) as scratch:
            scratch.write_bytes(content)
    return True
