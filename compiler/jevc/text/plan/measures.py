"""What a unit's pattern, or a name, says that a number measures."""

import re
from collections.abc import Iterable

from jevc.ir import nodes as ir
from jevc.ir.bounds import bounds_of
from jevc.ir.kinds import Kind
from jevc.text import nouns

Unit = str | None  # the author's pattern, such as "{} kg"
BARE = "{}"  # known to have none
RATE = "{%}"  # a fraction that is shown as a percentage
CURRENCY = "[$€£¥₹]"
_MONEY = re.compile(
    rf"(?:[A-Z]{{0,2}}{CURRENCY} ?|(?:USD|EUR|GBP) )\{{\}}|\{{\}} ?(?:{CURRENCY}|USD|EUR|GBP)"
)
PRICE = re.compile(rf"({_MONEY.pattern})((?: an? | per |/)\w+)?")
_SCALES = ("k", "bn", "hundred", "thousand", "million", "billion")
_WORD = re.compile(r"\{\} (?:\[(\w+)\|(\w+)\]|(\w+))")


def is_percent(unit: Unit) -> bool:
    return bool(unit and unit != RATE and re.search(r"%|‰|per ?cent", unit))


def is_money(unit: Unit) -> bool:
    return bool(unit and _MONEY.fullmatch(unit))


def agreed(units: Iterable[Unit]) -> Unit:
    """BARE if they differ. "{} days" does not differ from "{} [day|days]"."""
    spellings = {re.sub(r"\[[^|]*\||\]", "", unit): unit for unit in units if unit}
    return BARE if len(spellings) > 1 else next(iter(spellings.values()), None)


def one_of(unit: Unit) -> str | None:
    """The word that follows "for each", for a unit that is one word."""
    found = _WORD.fullmatch(unit or "")
    if not found or is_percent(unit) or is_money(unit) or found[3] in _SCALES:
        return None
    return found[1] or {"in": "inch"}.get(found[3]) or nouns.singular(found[3]) or found[3]


def declared(node: ir.Node) -> Unit:
    named = (
        node.variable if isinstance(node, ir.Read | ir.Pick) else node if isinstance(node, ir.Term) else None
    )
    if named is None:
        return None
    ending = re.search(rf"(?:{_MONEY.pattern})$", named.wording.says or "")
    return named.wording.unit or (ending[0] if ending else None)


def noun_of(node: ir.Node) -> str:
    """Without "the". Empty for what has no name."""
    if isinstance(node, ir.Local):
        return node.name.replace("_", " ")
    if not isinstance(node, ir.Read | ir.Term):
        return ""
    named = node.variable if isinstance(node, ir.Read) else node
    name = (
        named.slot.field or named.slot.list if isinstance(named, ir.Variable) and named.slot else named.name
    )
    return named.wording.noun(name.rpartition(".")[2]).removeprefix("the ")


def counted(node: ir.Node) -> str | None:
    """What it is the number of, in the singular: "day late" for `days_late`."""
    if not isinstance(node, ir.Read | ir.Term) or node.kind is not Kind.NUMBER:
        return None
    noun, named = noun_of(node), node.variable if isinstance(node, ir.Read) else node
    if noun.startswith("number of "):
        return nouns.singular(noun.removeprefix("number of "))
    if isinstance(named, ir.Variable) and (named.fields or (named.slot and not named.slot.field)):
        return nouns.singular(noun) if named.fields else None
    if unit := named.wording.unit:
        return nouns.singular(noun) if nouns.head(noun) in unit else None
    is_count = not named.wording.called and not nouns.is_money(noun) and bounds_of(node).denominator == 1
    return nouns.singular(noun) if is_count else None
