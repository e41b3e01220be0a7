"""Which passages each part of a rule comes from."""

from collections import defaultdict
from collections.abc import Iterable

from jevc.ir.documents.document import Document, Passages
from jevc.ir.nodes import Arm, Heading, Lookup, Node, Points, Table, Term
from jevc.ir.policy import Policy
from jevc.ir.traversal import children, walk


class Provenance:
    """Of the rules that the document stands for: those of the questions that are not `unstated`."""

    def __init__(self, policy: Policy, document: Document) -> None:
        self._document = document
        self.nodes = list(walk(*(question.table for question in policy.questions if question.stated)))
        self._below: dict[Node, Passages] = {}
        for node in self.nodes:
            self._below[node] = self._own(node) or _merged(self._parts_below(node))
        self._of_lets = {
            node.body: own for node in self.nodes if isinstance(node, Term) and (own := self._own(node))
        }
        self._above: dict[Node, Passages] = defaultdict(tuple)
        for node in reversed(self.nodes):
            for line, child in _lines(node):
                given = self.of_arm(node, line) if isinstance(line, Arm) else self.quoted_by(line)
                given = given or self._own(node) or self._above[node]
                self._above[child] = _merged([self._above[child], given])

    def of(self, node: Node) -> Passages:
        """The quotes of the nearest arm, row or let around it that has any."""
        return self._above[node]

    def of_arm(self, table: Node, arm: Arm) -> Passages:
        """Its own quotes, or else its let's, or else those of the lets that it reads."""
        own = self.quoted_by(arm) or self._of_lets.get(table)
        return own or _merged(map(self.through_lets, (arm.value, arm.condition)))

    def quoted_by(self, line: Arm | Heading | None) -> Passages:
        """The quotes of that very arm, or of the row under that heading."""
        return self._document.arms.get(line.span, ()) if line else ()

    def through_lets(self, node: Node) -> Passages:
        return self._below.get(node, ())

    def _own(self, node: Node) -> Passages:
        return self._document.lets.get(node.name, ()) if isinstance(node, Term) else ()

    def _parts_below(self, node: Node) -> Iterable[Passages]:
        return (self.quoted_by(line) or self._below[child] for line, child in _lines(node))


def _lines(node: Node) -> list[tuple[Arm | Heading | None, Node]]:
    """Each child, after the arm or the row's heading that it belongs to."""
    if isinstance(node, Points | Table):
        return [(arm, part) for arm in node.arms for part in (arm.value, arm.condition)]
    if isinstance(node, Lookup):
        rows = zip(node.axes[0].headings, node.rows, strict=True)
        return [
            *((None, axis.key) for axis in node.axes),
            *((None, heading.condition) for axis in node.axes[1:] for heading in axis.headings),
            *((heading, part) for heading, cells in rows for part in (heading.condition, *cells)),
        ]
    return [(None, child) for child in children(node)]


def _merged(groups: Iterable[Passages]) -> Passages:
    return tuple(sorted(set().union(*groups)))
