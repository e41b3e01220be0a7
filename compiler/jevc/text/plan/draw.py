"""What stands at a node once a policy's picks are drawn, and the unit that it is shown in."""

import re
from collections.abc import Mapping

from jevc.ir.bounds import bounds_of
from jevc.ir.kinds import Kind, places
from jevc.ir.nodes import (
    Aggregate,
    Apply,
    Constant,
    Local,
    Node,
    Pick,
    Read,
    Term,
    children,
    is_defined,
    variables_in,
)

BARE = "{}"
CURRENCY = "[$€£¥₹]"
_MONEY = re.compile(rf"[A-Z]{{0,2}}{CURRENCY} ?\{{\}}|\{{\}} ?{CURRENCY}")


def is_percent(unit: str | None) -> bool:
    return bool(unit and re.search(r"%|‰|per ?cent", unit))


def chosen_unit(own: str | None, offered: str | None) -> str | None:
    """A number's own unit wins, except in a product, where "15%" or "2k" would not be 15 or 2."""
    return BARE if offered == BARE and not (own and _MONEY.fullmatch(own)) else own or offered


class Draw:
    def __init__(self, choices: Mapping[str, int] | None) -> None:
        self._choices = choices  # each pick's option; None leaves the picks open

    def _step(self, node: Node) -> Node | None:
        if isinstance(node, Pick) and self._choices is not None:
            return node.options[self._choices[node.variable.name]]
        return node.body if isinstance(node, Term) and not is_defined(node) else None

    def resolved(self, node: Node) -> Node:
        """The node that stands here once picks are made and plain lets are written out."""
        return self.resolved(inner) if (inner := self._step(node)) else node

    def is_value(self, node: Node) -> bool:
        """Whether the text shows one number or date here: a constant, a param, or arithmetic on params."""
        node = self.resolved(node)
        if not node.kind.is_numeric or not _is_settled(node):
            return False
        if not isinstance(node, Apply):
            return True
        bounds = bounds_of(node)
        on_calendar = node.kind is Kind.NUMBER or None not in map(
            node.kind.value_of, (bounds.low, bounds.high)
        )
        is_decimal = bounds.stride is not None and places(bounds.stride) is not None
        return bool(variables_in([node])) and is_decimal and on_calendar

    def unit(self, node: Node) -> str | None:
        named = node.variable if isinstance(node, Read | Pick) else node if isinstance(node, Term) else None
        if named and named.wording.unit:
            return named.wording.unit
        if inner := self._step(node):
            return self.unit(inner)
        if isinstance(node, Local | Aggregate):
            return self.unit(node.body if isinstance(node, Local) else node.values[0])
        if not isinstance(node, Apply) or node.operator.wording.unit == "none":
            return None
        if node.operator.wording.unit == "shared":
            return next(filter(None, map(self.unit, node.operands)), None)
        # Only a plain factor keeps a unit, and a percentage of something is no percentage.
        a, b = node.operands
        scaled, factor = (b, a) if node.operator.wording.unit == "product" and self.unit(b) else (a, b)
        is_plain = _is_settled(factor) and not self.unit(factor)
        return self.unit(scaled) if is_plain and not is_percent(self.unit(scaled)) else None


def _is_settled(node: Node) -> bool:
    """Whether the params alone fix this number, with no condition and no defined term."""
    if isinstance(node, Read):
        return not node.variable.is_fact
    plain = isinstance(node, Constant | Pick | Apply) or (isinstance(node, Term) and not is_defined(node))
    return plain and node.kind is not Kind.BOOL and all(map(_is_settled, children(node)))
