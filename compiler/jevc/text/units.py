"""Which unit a number is shown in. A unit in the wrong place would change what the number means."""

import re

from jevc.text.values import CURRENCY, inflected

BARE = "{}"
_MONEY = re.compile(rf"[A-Z]{{0,2}}{CURRENCY} ?\{{\}}|\{{\}} ?{CURRENCY}")
_SIGNS = re.compile(rf"(.*?)([A-Z]{{0,2}}{CURRENCY} ?|\b(?:USD|EUR|GBP) |#)?\{{\}}([%°\w]*)(.*)")
_SPELLED = {"%": r"per ?cent", "$": "dollar", "€": "euro", "£": "pound"}


def is_percent(unit: str | None) -> bool:
    return bool(unit and re.search(r"%|‰|per ?cent", unit))


def chosen(own: str | None, offered: str | None) -> str | None:
    """A number's own unit wins, except in a product, where "15%" or "2k" would not be 15 or 2."""
    return BARE if offered == BARE and not (own and _MONEY.fullmatch(own)) else own or offered


def split_clause(says: str, unit: str | None) -> tuple[str, str, str]:
    """The words before the comparison, the number's own pattern, and the words after it.

    In "the item cost ${}" the sign belongs to the number, and a unit that the clause has is not repeated.
    """
    found = _SIGNS.fullmatch(says)
    assert found
    before, prefix, suffix, after = found.groups("")
    if prefix or suffix or not unit:
        return before, f"{prefix}{{}}{suffix}", after
    sign = inflected(unit, singular=False).replace("{}", "").strip()[:1]
    repeats = re.match(_SPELLED.get(sign, re.escape(sign)), inflected(after, singular=False).strip(), re.I)
    return before, BARE if repeats else unit, after
