"""The sites of sites.toml, and the controls that each can put on a page."""

import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any


@dataclass(frozen=True)
class Control:
    tag: str  # input select checkbox a button
    label: str
    means: str  # what a goal calls it, or else its section, without quoting the page
    section: str = ""  # the heading above it, where another section has the same label
    values: tuple[str, ...] = ()


Pair = tuple[Control, Control]  # look-alikes


@dataclass(frozen=True)
class Shop:
    heading: str
    noun: str
    button: str
    names: list[str]
    sizes: list[str]
    price: int


@dataclass(frozen=True)
class Site:
    title: str
    url: str
    heading: str
    pairs: tuple[Pair, ...]
    shop: Shop


@cache
def sites() -> dict[str, Site]:
    tables = tomllib.loads(files(__package__).joinpath("sites.toml").read_text(encoding="utf-8"))
    values = {name: tuple(listed) for name, listed in tables.pop("values").items()}
    return {name: _site(table, values) for name, table in tables.items()}


def _site(table: dict[str, Any], values: dict[str, tuple[str, ...]]) -> Site:
    twins = table["twins"]
    pairs = [[Control("checkbox", label, means) for label, means in pair] for pair in table["boxes"]]
    for tag, key in (("a", "links"), ("button", "buttons")):
        pairs.append([Control(tag, label, means) for label, means in table[key]])
    for tag, key in (("input", "fields"), ("select", "menus")):
        for entry in table[key]:
            listed = values[entry["values"]]
            pairs.append([Control(tag, label, means, values=listed) for label, means in entry["pair"]])
        for label, kind in twins[key].items():
            pairs.append(
                [Control(tag, label, means, heading, values[kind]) for heading, means in twins["sections"]]
            )
    return Site(
        title=table["title"],
        url=table["url"],
        heading=table["heading"],
        pairs=tuple((one, other) for one, other in pairs),
        shop=Shop(**table["shop"]),
    )
