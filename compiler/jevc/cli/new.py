"""`jevc new`."""

import re
import shlex
from pathlib import Path
from typing import Annotated

import typer

from jevc.cli.terminal import say
from jevc.errors import JevcError


def command(
    name: Annotated[
        str, typer.Argument(metavar="NAME", help="The spec is written to NAME.jev.", show_default=False)
    ],
    model: Annotated[
        str | None,
        typer.Option(
            "--from", metavar="SPEC", help="Copy a bundled spec, such as rental.", show_default=False
        ),
    ] = None,
) -> None:
    """Write a short, commented spec to start from."""
    from jevc import assets

    if Path(name).name.lower().strip(". ") in ("", "jev") or name.endswith(("/", "\\")):
        raise typer.BadParameter("give a name such as refunds", param_hint="NAME")
    path = Path(name if name.lower().endswith(".jev") else f"{name}.jev")
    if model is None:
        skill = re.sub(r"\W+", "_", path.stem).strip("_") or "policy"
        text = assets.template("new.jev.jinja").render(name=skill) + "\n"
    else:
        text = _bundled(model, assets.SPECS).read_text(encoding="utf-8")
    _create(path, text)
    typed = shlex.quote(f"./{path}" if str(path).startswith("-") else str(path))
    say(f"Wrote {path}. Edit it, and then:")
    say(f"  jevc check {typed}      # prove it sound")
    say(f"  jevc show {typed}       # read its items")
    say(f"  jevc compile {typed}    # write them to a file")


def _bundled(wanted: str, folder: Path) -> Path:
    """The spec whose path ends as given: "rental", or "game_rules/dino" where a stem is shared."""
    from jevc.syntax.diagnostics import suggest

    specs = {
        path.relative_to(folder).with_suffix("").as_posix(): path for path in sorted(folder.rglob("*.jev"))
    }
    ending = wanted.lower().removesuffix(".jev").removeprefix("specs/")
    found = [ending] if ending in specs else [key for key in specs if key.endswith(f"/{ending}")]
    if len(found) > 1:
        raise JevcError(f'several bundled specs are called "{wanted}": give one of {", ".join(found)}')
    if not found:
        stems = sorted({path.stem for path in specs.values()})
        hint = suggest(ending, [*specs, *stems], '"') or f"there are {', '.join(stems)}"
        raise JevcError(f'no bundled spec is called "{wanted}"; {hint}')
    return specs[found[0]]


def _create(path: Path, text: str) -> None:
    if not path.parent.exists():
        path.parent.mkdir(parents=True)
    try:
        file = path.open("xb")
    except FileExistsError:
        raise JevcError(f"{path} already exists, and is left as it is: choose another name") from None
    try:
        with file:
            file.write(text.encode())
    except BaseException:
        path.unlink()
        raise
