"""Weak mutation: a mutant that changes no part of a rule changes no answer.

The solver can often prove that of each element alone, where it cannot reason about a whole list.
"""

from collections.abc import Callable, Container, Iterator

from jevc.ir.core import Expression
from jevc.ir.nodes import Aggregate, Compare, Junction, Node, Place
from jevc.ir.traversal import children, walk
from jevc.semantics import goals
from jevc.semantics.instances import Presence
from jevc.semantics.mutants import ORIGINALS


def is_refuted(goal: Node | Expression, presence: Presence, possible: Callable[[Node], bool]) -> bool:
    if isinstance(goal, Junction):
        parts = (is_refuted(part, presence, possible) for part in goal.operands)
        return any(parts) if goal.operator == "and" else all(parts)
    if not (isinstance(goal, Compare) and ORIGINALS.get(goal.right) is goal.left):
        return False
    copies = [node for node in walk(goal.right) if node in ORIGINALS]
    collective: set[Node] = set()  # those whose change may come from any element
    for node in copies:
        if isinstance(node, Aggregate | Place) or not collective.isdisjoint(children(node)):
            collective.add(node)

    def differs(old: Node, new: Node) -> bool:
        return possible(goals.all_of(goals.compared(old, "!=", new), *presence.of(old)))

    # First the changed clause itself, and then each element's whole share.
    return any(
        not any(differs(*pair) for pair in _changes(goal.left, goal.right, opened))
        for opened in (set(copies), collective)
    )


def _changes(old: Node, new: Node, opened: Container[Node]) -> Iterator[tuple[Node, Node]]:
    """The highest parts that differ, below the copies that are opened."""
    pairs, seen = [(old, new)], {(old, new)}
    for old, new in pairs:
        if new in opened and ORIGINALS[new] is old:
            fresh = dict.fromkeys(p for p in zip(children(old), children(new), strict=True) if p not in seen)
            pairs += fresh
            seen.update(fresh)
        elif old is not new:
            yield old, new
