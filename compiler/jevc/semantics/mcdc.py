"""MC/DC coverage and boundary values: the records on which one condition alone settles an answer."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from jevc.ir.bounds import bounds_of
from jevc.ir.core import Sign
from jevc.ir.domains import Range
from jevc.ir.nodes import Compare, Lookup, Node, Read, Variable, is_condition, variables_in
from jevc.ir.policy import Policy
from jevc.semantics import goals
from jevc.semantics.lookups.slips import flips
from jevc.semantics.mutants import Editor

# Operator -> the sides of its threshold, as tests of left - right against 0.
_SIDES: dict[Sign, tuple[Sign, ...]] = {
    "<": ("<", ">="),
    ">=": ("<", ">="),
    ">": ("<=", ">"),
    "<=": ("<=", ">"),
    "=": ("<", "=", ">"),
    "!=": ("<", "=", ">"),
}


@dataclass(frozen=True, eq=False)
class Edge:
    """One side of a threshold, where crossing it changes an answer."""

    side: Node
    distance: Node | None  # from the threshold; None where `side` already says that it is near
    gap: Fraction = Fraction(0)  # the least distance that a record on this side can have

    @property
    def goal(self) -> Node:
        if not self.distance:
            return self.side
        return goals.all_of(self.side, goals.compared(self.distance, "=", self.gap))


@dataclass(frozen=True, eq=False)
class Condition:
    node: Node
    decides: Node  # were it the other way, an answer would change
    edges: tuple[Edge, ...]


def conditions(policy: Policy) -> tuple[Condition, ...]:
    editor = Editor(policy)
    tables = (node for node in policy.clauses if isinstance(node, Lookup))
    in_headings = {test: (table, flipped) for table in tables for test, flipped in flips(table)}
    found = []
    for node in filter(is_condition, policy.clauses):
        flipped = editor.with_node(*in_headings.get(node, (node, goals.negated(node))))
        decides = goals.differs(policy.tables, flipped)
        if guards := [variable.guard for variable in variables_in([node]) if variable.guard]:
            decides = goals.all_of(decides, *guards)
        found.append(Condition(node, decides, tuple(_edges(node, decides)) if is_threshold(node) else ()))
    return tuple(found)


def is_threshold(node: Node) -> bool:
    numeric = isinstance(node, Compare) and node.left.kind.is_numeric
    return numeric and any(variable.is_fact for variable in variables_in([node]))


def _edges(node: Node, decides: Node) -> Iterator[Edge]:
    assert isinstance(node, Compare)
    stride = bounds_of(goals.minus(node.left, node.right)).stride
    if stride is None:
        # Ratios have no nearest value worth the name, so "near" is one step of one fact.
        yield Edge(goals.all_of(decides, goals.compared(node.left, "=", node.right)), None)
        near = goals.any_of(*(goals.compared(node, "!=", moved) for moved in _one_step_away(node)))
        for side in ("<", ">"):
            yield Edge(goals.all_of(decides, goals.compared(node.left, side, node.right), near), None)
        return
    for side in _SIDES[node.operator]:
        distance = goals.minus(node.right, node.left) if "<" in side else goals.minus(node.left, node.right)
        on_side = goals.all_of(decides, goals.compared(node.left, side, node.right))
        yield Edge(on_side, distance, Fraction(0) if "=" in side else stride)


def _one_step_away(node: Node) -> Iterator[Node]:
    for fact in variables_in([node]):
        if fact.is_fact and isinstance(fact.domain, Range):
            yield from (_moved(node, fact, step) for step in (fact.domain.step, -fact.domain.step))


def _moved(node: Node, fact: Variable, step: Fraction) -> Node:
    def move(part: Node) -> Node | None:
        is_read = isinstance(part, Read) and part.variable is fact
        return goals.minus(part, goals.number(step)) if is_read else None

    return goals.substituted(node, move)
