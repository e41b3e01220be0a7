"""What the commands that read specs share."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from jevc import effort
from jevc.cli.terminal import progress, tell
from jevc.errors import JevcError

if TYPE_CHECKING:
    from jevc.dataset.spec import Spec

SpecsArgument = Annotated[
    list[Path], typer.Argument(metavar="SPEC...", help="Specs, or directories to search for them.")
]
SetOption = Annotated[
    list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="Fix a param. May be repeated.")
]
AsWrittenOption = Annotated[
    bool, typer.Option("--as-written", help="Fix each param at the value that the document gives it.")
]
WordingOption = Annotated[
    Literal["document", "generated"],
    typer.Option("--wording", help="With `generated`, the same cases in jevc's words and not the owner's."),
]
SeedOption = Annotated[
    int, typer.Option("--seed", metavar="N", help="The same spec and seed give the same rows.")
]


def _allow(context: typer.Context, times: int) -> int:
    context.with_resource(effort.allowing(times))
    return times


EffortOption = Annotated[
    int,
    typer.Option(
        "--effort",
        metavar="N",
        min=1,
        max=10**6,
        callback=_allow,
        help="Allow a hard spec N times the usual work.",
    ),
]


def settings_of(assignments: Sequence[str] | None) -> dict[str, str]:
    settings: dict[str, str] = {}
    for assignment in assignments or ():
        name, equals, value = (part.strip() for part in assignment.partition("="))
        if not (name and equals and value):
            raise typer.BadParameter(f'expected NAME=VALUE, and got "{assignment}"', param_hint="--set")
        if settings.setdefault(name, value) != value:
            raise typer.BadParameter(f"{name} is set twice", param_hint="--set")
    return settings


def load_all(paths: Sequence[Path]) -> list["Spec"]:
    """Load the specs and show their warnings. If some have errors, show those of all of them."""
    from jevc.dataset.spec import load
    from jevc.dataset.spec_files import spec_files

    specs, errors = [], []
    for path in spec_files(paths):
        try:
            with progress(f"checking {path}"):
                specs.append(load(path))
        except JevcError as error:
            errors.append(error)
            continue
        for warning in specs[-1].warnings:
            tell(f"{warning}\n")
    for earlier in errors[:-1]:
        tell(f"{earlier.shown}\n")
    if errors:
        raise errors[-1]
    return specs


def load_one(path: Path) -> "Spec":
    if path.is_dir():
        raise JevcError(f"{path} is a directory; name one spec")
    return load_all([path])[0]
