"""A clause in an aggregate, or in a let with arguments, is in the IR once for each element and call."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import TypeVar

from jevc.ir.facts import has_element
from jevc.ir.kinds import Kind
from jevc.ir.nodes import Aggregate, Compare, Node, Place, Variable
from jevc.ir.traversal import children, walk

_FEW = 3
N = TypeVar("N", bound=Node)
Lengths = dict[Variable, int]  # the least length of each list


def instances(nodes: Iterable[N]) -> list[list[N]]:
    """The nodes, in groups that were typed as one."""
    groups: dict[object, list[N]] = defaultdict(list)
    for node in nodes:
        groups[node.span, type(node), isinstance(node, Compare) and node.operator].append(node)
    return list(groups.values())


class Presence:
    """Which elements a record must have, before an instance counts at all."""

    def __init__(self, bottom_up: Sequence[Node]) -> None:
        self._needs: dict[Node, Lengths] = {}
        for node in reversed(bottom_up) if any(isinstance(n, Aggregate) for n in bottom_up) else ():
            own = self._needs.setdefault(node, {})
            for place, child in enumerate(children(node)):
                self._meet(child, _through(node, place, own))

    def of(self, node: Node) -> list[Node]:
        return [has_element(length, least) for length, least in self._needs.get(node, {}).items()]

    def _meet(self, node: Node, lengths: Lengths) -> None:
        """A node that is reached in several ways needs only what they all need."""
        known = self._needs.get(node, lengths)
        self._needs[node] = {key: min(known[key], lengths[key]) for key in known if key in lengths}


def _through(parent: Node, place: int, lengths: Lengths) -> Lengths:
    if not (isinstance(parent, Aggregate | Place) and place):
        return lengths
    slots = len(parent.values if isinstance(parent, Aggregate) else parent.keys)
    length = parent.element.list
    return lengths | {length: max(lengths.get(length, 0), (place - 1) % slots + 1)}


def has_long_sum(*roots: Node) -> bool:
    """Whether they add up, compare or order many elements. To prove anything of that, Z3 tries each order."""
    sums = (
        node for node in walk(*roots) if isinstance(node, Aggregate | Place) and node.kind is not Kind.BOOL
    )
    return any(len(node.keys if isinstance(node, Place) else node.values) > _FEW for node in sums)
