"""`jevc show`."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from jevc.cli.options import ConfigOption, SkillOption
from jevc.cli.spec_options import SetOption, load_one, settings_of
from jevc.cli.terminal import say, tell
from jevc.errors import JevcError

if TYPE_CHECKING:
    from jevc.formats.items.row import Item

_RULE = "\n" + "-" * 72 + "\n"


def command(
    path: Annotated[
        Path,
        typer.Argument(
            metavar="SPEC|ITEMS", help="A .jev spec, an item file or a dataset folder.", show_default=False
        ),
    ],
    wanted: Annotated[
        str | None, typer.Argument(metavar="[ID]", help="Show this item alone.", show_default=False)
    ] = None,
    limit: Annotated[int, typer.Option("--limit", metavar="N", min=1, help="How many items to show.")] = 3,
    config: ConfigOption = None,
    skill: SkillOption = None,
    seed: Annotated[
        int | None, typer.Option("--seed", metavar="N", help="For a spec: as in jevc compile.")
    ] = None,
    assignments: SetOption = None,
) -> None:
    """Print items with their gold, and why."""
    settings, is_spec = settings_of(assignments), path.suffix.lower() == ".jev"
    if is_spec and config:
        raise typer.BadParameter("a spec has no configs", param_hint="--config")
    if not is_spec and (settings or seed is not None):
        raise typer.BadParameter(f"--seed and --set apply to a spec, and {path} holds items that are made")

    from jevc.dataset.show.browse import Browser
    from jevc.dataset.show.page import page
    from jevc.formats.items.read import read_items

    if is_spec:
        items = _compiled(path, seed or 0, settings, skill, controls=(wanted or "").endswith("-control"))
    else:
        items = read_items(path, config=config, skill=skill)
    browser = Browser(items, str(path))
    shown, more = browser.first(limit) if wanted is None else ([browser.find(wanted)], False)
    for number, item in enumerate(shown):
        try:
            policy, excuse = browser.policy_of(item), ""
        except JevcError as error:
            policy, excuse = None, str(error).partition("\n")[0].removeprefix("error: ")
        say(f"{_RULE}\n" * bool(number) + page(item, policy, excuse))
    if more:
        tell(f"\nnote: there are more; give an ID, or a --limit above {limit}")


def _compiled(
    path: Path, seed: int, settings: dict[str, str], skill: str | None, *, controls: bool
) -> Iterator["Item"]:
    """The rows that `jevc compile` would write, under the same ids."""
    from jevc.dataset.pipeline import Options, Run
    from jevc.dataset.spec import policies_among
    from jevc.formats.items.read import items_from_table
    from jevc.ir.settings import refuse_unknown

    specs = [load_one(path)]
    refuse_unknown(settings, policies_among(specs))
    skills, found = set(), False
    for table in Run(specs, Options(seed=seed, params=settings, controls=controls)).tables():
        for item in items_from_table(table):
            skills.add(item.skill)
            if skill in (None, item.skill, item.skill.partition("/")[2]):
                found = True
                yield item
    if not found:
        raise JevcError(f'{path} has no skill "{skill}". It has: {", ".join(sorted(skills))}')
