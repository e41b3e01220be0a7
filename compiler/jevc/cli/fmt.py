"""`jevc fmt`."""

from collections.abc import Iterator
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
    specs = {spec.resolve(): spec for spec in _specs(paths)}.values()
    changed = failed = 0
    for spec in specs:
        try:
            if _format(spec, write=not check):
                changed += 1
                say(f"{'Would format' if check else 'Formatted'} {spec}")
        except JevcError as error:
            failed += 1
            tell(str(error) if str(error).startswith(("error:", "warning:")) else f"error: {error}")
    if same := len(specs) - changed - failed:
        tell(f"{same} spec{' is' if same == 1 else 's are'} already formatted")
    if failed or (check and changed):
        raise typer.Exit(1)


def _specs(paths: list[Path]) -> Iterator[Path]:
    for path in paths:
        if not path.is_dir():
            yield path
            continue
        # Hidden folders hold other people's files, such as a virtual environment's copy of jevc.
        found = [
            spec
            for spec in sorted(path.rglob("*.[jJ][eE][vV]"))
            if spec.is_file() and not any(part.startswith(".") for part in spec.relative_to(path).parts)
        ]
        if not found:
            raise JevcError(f"there is no .jev file in {path}")
        yield from found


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
