"""Numbers and dates as text, and the holes that stand for params' values until they are drawn."""

import re
from fractions import Fraction

from jevc.ir.kinds import Kind, decimal, moment, places
from jevc.text.plan.measures import BARE, CURRENCY, RATE, is_money
from jevc.text.plan.tree import Value

PLURAL = re.compile(r"\[([^\[\]|]*)\|([^\[\]|]*)\]")
_SIGNS = re.compile(rf"(.*?)([A-Z]{{0,2}}{CURRENCY} ?|\b(?:USD|EUR|GBP) |#)?\{{\}}([%°\w]*)(.*)")
_SPELLED = {"%": r"per ?cent", "$": "dollar", "€": "euro", "£": "pound"}
MARK = "\0"  # no spec can hold it
Holes = dict[Value, int]  # a text names each hole by its number, between two marks


def filled(hole: Value, number: Fraction) -> str:
    """The hole's unit with the number in its {}, and each [day|days] in agreement with it."""
    if hole.unit == RATE:
        return filled(hole._replace(unit="{}%", digits=0), 100 * number)
    pattern = inflected(hole.unit or BARE, singular=abs(number) == 1 and not hole.digits)
    if "{}" not in pattern:
        return pattern
    if hole.node.kind is not Kind.NUMBER:
        return pattern.replace("{}", moment(hole.node.kind, number))
    has_sign, kept = bool(re.search(CURRENCY, pattern)), max(hole.digits, places(number) or 0)
    kept += kept == 1 and is_money(pattern)
    digits = format(decimal(abs(number), kept), ",f" if has_sign or is_money(pattern) else "f")
    sign = "-" * (number < 0)
    return sign + pattern.replace("{}", digits) if has_sign else pattern.replace("{}", sign + digits)


def inflected(text: str, *, singular: bool) -> str:
    return PLURAL.sub(r"\1" if singular else r"\2", text)


def split_clause(says: str, unit: str | None) -> tuple[str, str, str]:
    """The words before the comparison, the number's own pattern, and the words after it.

    In "the item cost ${}" the sign belongs to the number, and a unit that the clause has is not repeated.
    """
    found, unit = _SIGNS.fullmatch(says), None if unit == RATE else unit
    assert found
    before, prefix, suffix, after = found.groups("")
    if prefix or suffix or not unit:
        return before, f"{prefix}{{}}{suffix}", after
    sign = inflected(unit, singular=False).replace("{}", "").strip()[:1]
    repeats = re.match(_SPELLED.get(sign, re.escape(sign)), inflected(after, singular=False).strip(), re.I)
    return before, BARE if repeats else unit, after
