"""MC/DC coverage and boundary values: the records on which one condition alone settles an answer."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import starmap

from jevc.ir import core
from jevc.ir.bounds import bounds_of, hull
from jevc.ir.core import Expression, Sign
from jevc.ir.domains import Range
from jevc.ir.kinds import Kind
from jevc.ir.nodes import (
    NOWHERE,
    TRUE,
    Apply,
    Arm,
    Compare,
    Local,
    Lookup,
    Node,
    Place,
    Read,
    Table,
    Variable,
    is_condition,
)
from jevc.ir.policy import Policy
from jevc.ir.traversal import children, variables_in
from jevc.semantics import goals
from jevc.semantics.instances import Presence, instances
from jevc.semantics.lookups.slips import flips
from jevc.semantics.lowering import lower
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
    at: Callable[[Fraction], Node] | None = None  # the goal for a gap, where the threshold has many instances
    premise: Expression | None = None  # a far simpler claim, which every record on this side meets

    @property
    def goal(self) -> Node:
        if not self.distance:
            return self.side
        return (
            self.at(self.gap)
            if self.at
            else goals.all_of(self.side, goals.compared(self.distance, "=", self.gap))
        )


@dataclass(frozen=True, eq=False)
class Condition:
    instances: list[Node]
    ways: tuple[Node, Node]  # that it holds, or fails, and that an answer would change were it the other way
    edges: tuple[Edge, ...]

    @property
    def tests_a_place(self) -> bool:
        """As `place <= 2` does. Every list that is long enough has an element on that threshold."""
        return any(map(_is_a_place, children(self.instances[0])))


def _is_a_place(node: Node) -> bool:
    return _is_a_place(node.body) if isinstance(node, Local) else isinstance(node, Place)


def conditions(policy: Policy) -> tuple[Condition, ...]:
    editor, presence = Editor(policy), Presence(policy.clauses)
    tables = (node for node in policy.clauses if isinstance(node, Lookup))
    in_headings = {test: (table, flipped) for table in tables for test, flipped in flips(table)}

    def turned(node: Node, test: Node) -> tuple[Node, Node]:
        if node not in in_headings:
            return node, goals.compared(node, "!=", test)
        table, flipped = in_headings[node]
        return table, Table(NOWHERE, table.kind, (Arm(NOWHERE, flipped, test), Arm(NOWHERE, table, TRUE)))

    def decides(tests: Mapping[Node, Node]) -> Node:
        """An answer would change, if each instance went the other way wherever its test holds."""
        if len(tests) > 1:
            return goals.differs(policy.tables, editor.with_nodes(dict(starmap(turned, tests.items()))))
        ((node, test),) = tests.items()
        return goals.all_of(alone(node), test)

    @cache
    def alone(node: Node) -> Node:
        flipped = editor.with_node(*in_headings.get(node, (node, goals.negated(node))))
        changes = goals.differs(policy.tables, flipped)
        guards = [fact.guard for fact in variables_in([node]) if fact.guard and not fact.slot]
        return goals.all_of(changes, *guards) if guards else changes

    found = []
    for group in instances(filter(is_condition, policy.clauses)):
        ways = decides({node: node for node in group}), decides({node: goals.negated(node) for node in group})
        tests = [node for node in group if isinstance(node, Compare) and is_threshold(node)]
        found.append(Condition(group, ways, tuple(_edges(tests, decides, presence, editor)) if tests else ()))
    return tuple(found)


def operator_edges(policy: Policy) -> Iterator[tuple[Apply, Edge]]:
    """The boundaries inside operators, such as a month's end, where they bear on an answer."""
    editor = Editor(policy)
    for node, *_ in instances(node for node in policy.clauses if isinstance(node, Apply)):
        for condition, way in node.operator.edges(node):
            if facts := [variable for variable in variables_in([node]) if variable.is_fact]:
                step = goals.number(-way * (bounds_of(node).stride or Fraction(1)))
                matters = goals.differs(policy.tables, editor.with_node(node, goals.minus(node, step)))
                guards = (fact.guard for fact in facts if fact.guard and not fact.slot)
                yield node, Edge(goals.all_of(condition, matters, *guards), None)


def is_threshold(node: Node) -> bool:
    numeric = isinstance(node, Compare) and node.left.kind.is_numeric
    return numeric and any(variable.is_fact for variable in variables_in([node]))


def _edges(
    tests: list[Compare], decides: Callable[[Mapping[Node, Node]], Node], presence: Presence, editor: Editor
) -> Iterator[Edge]:
    def on(node: Compare, side: Sign) -> Node:
        return goals.compared(node.left, side, node.right)

    stride = hull(*(bounds_of(goals.minus(node.left, node.right)) for node in tests)).stride
    if stride is None:
        # Ratios have no nearest value worth the name, so "near" is one step of one fact.
        yield Edge(decides({node: on(node, "=") for node in tests}), None)
        near = {n: goals.any_of(*(goals.compared(n, "!=", m) for m in _one_step_away(n))) for n in tests}
        for side in ("<", ">"):
            yield Edge(decides({node: goals.all_of(on(node, side), near[node]) for node in tests}), None)
        return
    for side in _SIDES[tests[0].operator]:
        ends = [(node.right, node.left) if "<" in side else (node.left, node.right) for node in tests]
        distances, gap = [goals.minus(*pair) for pair in ends], Fraction(0) if "=" in side else stride
        if len(tests) == 1:
            premise = core.all_of(editor.reached(tests[0]), lower(test := on(tests[0], side)))
            yield Edge(decides({tests[0]: test}), distances[0], gap, premise=premise)
            continue

        def at(gap: Fraction, distances: list[Node] = distances) -> Node:
            return decides({n: goals.compared(d, "=", gap) for n, d in zip(tests, distances, strict=True)})

        # The gap is learnt from the first instance that lies on this side, whether it decides or not.
        there = [goals.all_of(on(node, side), *presence.of(node)) for node in tests]
        arms = tuple(Arm(NOWHERE, *pair) for pair in zip(distances, there, strict=True))
        nearest = Table(NOWHERE, Kind.NUMBER, arms)
        yield Edge(decides({node: on(node, side) for node in tests}), nearest, gap, cache(at))


def _one_step_away(node: Node) -> Iterator[Node]:
    for fact in variables_in([node]):
        if fact.is_fact and isinstance(fact.domain, Range):
            yield from (_moved(node, fact, step) for step in (fact.domain.step, -fact.domain.step))


def _moved(node: Node, fact: Variable, step: Fraction) -> Node:
    def move(part: Node) -> Node | None:
        is_read = isinstance(part, Read) and part.variable is fact
        return goals.minus(part, goals.number(step)) if is_read else None

    return goals.substituted(node, move)
