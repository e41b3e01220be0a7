"""What stands at a node once a policy's picks are drawn."""

from collections.abc import Mapping

from jevc.ir.bounds import bounds_of
from jevc.ir.kinds import Kind, places
from jevc.ir.nodes import Apply, Constant, Node, Pick, Read, Term, is_defined
from jevc.ir.operators.entry import Operator
from jevc.ir.traversal import children, variables_in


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
        if not node.kind.is_numeric or not is_settled(node):
            return False
        if not isinstance(node, Apply):
            return True
        bounds = bounds_of(node)
        on_calendar = node.kind is Kind.NUMBER or None not in map(
            node.kind.value_of, (bounds.low, bounds.high)
        )
        is_decimal = bounds.stride is not None and places(bounds.stride) is not None
        return bool(variables_in([node])) and is_decimal and on_calendar

    def is_fixed(self, node: Node) -> bool:
        return self.is_value(node) or isinstance(self.resolved(node), Constant)

    def operands(self, node: Node, *operators: Operator) -> tuple[Node, ...]:
        """None, unless one of these operators stands here."""
        node = self.resolved(node)
        return node.operands if isinstance(node, Apply) and node.operator in operators else ()

    def is_number(self, node: Node, number: int) -> bool:
        return isinstance(node := self.resolved(node), Constant) and node.value == number


def is_settled(node: Node) -> bool:
    """Whether the params alone fix this number, with no condition and no defined term."""
    if isinstance(node, Read):
        return not node.variable.is_fact
    plain = isinstance(node, Constant | Pick | Apply) or (isinstance(node, Term) and not is_defined(node))
    return plain and node.kind is not Kind.BOOL and all(map(is_settled, children(node)))
