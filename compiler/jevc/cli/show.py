"""`jevc show`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from jevc.cli.options import ConfigOption, SkillOption
from jevc.cli.spec_options import (
    AsWrittenOption,
    EffortOption,
    SetOption,
    WordingOption,
    load_one,
    settings_of,
)
from jevc.cli.terminal import progress, say, tell

_RULE = "\n" + "-" * 72 + "\n"


def command(
    path: Annotated[
        Path, typer.Argument(metavar="SPEC|ITEMS", help="A .jev spec, an item file or a dataset folder.")
    ],
    wanted: Annotated[str | None, typer.Argument(metavar="[ID]", help="Show this item alone.")] = None,
    limit: Annotated[int, typer.Option("--limit", metavar="N", min=1, help="How many items to show.")] = 3,
    config: ConfigOption = None,
    skill: SkillOption = None,
    seed: Annotated[
        int | None, typer.Option("--seed", metavar="N", help="For a spec: as in jevc compile.")
    ] = None,
    assignments: SetOption = None,
    as_written: AsWrittenOption = False,
    wording: WordingOption = "document",
    _effort: EffortOption = 1,
) -> None:
    """Print items with their gold, and why."""
    settings, is_spec = settings_of(assignments), path.suffix.lower() == ".jev"
    if is_spec and config:
        raise typer.BadParameter("a spec has no configs", param_hint="--config")
    if not is_spec and (settings or seed is not None):
        raise typer.BadParameter(f"--seed and --set apply to a spec, and {path} holds items that are made")
    if not is_spec and (as_written or wording != "document"):
        raise typer.BadParameter(f"--as-written and --wording apply to a spec, and {path} holds items")

    from jevc.dataset.pipeline import Options
    from jevc.dataset.show.finder import ItemFinder, compiled_items
    from jevc.dataset.show.page import page
    from jevc.formats.items.meta import PROBES
    from jevc.formats.items.read import read_items

    spec = load_one(path) if is_spec else None
    with progress(f"looking through {path}"):
        if spec:
            controls = (wanted or "").endswith("-control")
            options = Options(None, seed or 0, settings, controls, as_written=as_written, wording=wording)
            probes = [kind for kind in PROBES if (wanted or "").endswith(f"-{kind}")]
            items = compiled_items(spec, replace(options, probes=probes), skill)
        else:
            items = read_items(path, config=config, skill=skill)
        finder = ItemFinder(items, str(path))
        shown, more = finder.first(limit) if wanted is None else ([finder.find(wanted)], False)
        pages = [page(item, *finder.policy_of(item)) for item in shown]
    for number, text in enumerate(pages):
        say(f"{_RULE}\n" * bool(number) + text)
    if more:
        tell(f"\nnote: there are more; give an ID, or a --limit above {limit}")
