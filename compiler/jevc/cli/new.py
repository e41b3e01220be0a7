"""`jevc new`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from jevc.cli.terminal import say


def command(
    name: Annotated[str, typer.Argument(metavar="NAME", help="The spec is written to NAME.jev.")],
    model: Annotated[
        str | None, typer.Option("--from", metavar="SPEC", help="Copy a bundled spec, such as rental.")
    ] = None,
) -> None:
    """Write a short, commented spec to start from."""
    from jevc.dataset.spec_files import new_spec

    if Path(name).name.lower().strip(". ") in ("", "jev") or name.endswith(("/", "\\")):
        raise typer.BadParameter("give a name such as refunds", param_hint="NAME")
    path = Path(name if name.lower().endswith(".jev") else f"{name}.jev")
    new_spec(path, model)
    typed = shlex.quote(f"./{path}" if str(path).startswith("-") else str(path))
    say(f"Wrote {path}. Edit it, and then:")
    say(f"  jevc check {typed}      # prove it sound")
    say(f"  jevc show {typed}       # read its items")
    say(f"  jevc compile {typed}    # write them to a file")
