"""Where a rule has no value, as a condition. Outside a policy's own ranges its proofs promise nothing.

As in `jevc decide`, a hole counts only where nothing else settles the answer.
"""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from fractions import Fraction

from jevc.ir.kinds import Kind
from jevc.ir.nodes import (
    Apply,
    Arm,
    Junction,
    Node,
    Pick,
    Points,
    Read,
    Table,
    Unless,
    Variable,
    children,
    is_otherwise,
    walk,
)
from jevc.semantics import goals
from jevc.semantics.goals import FALSE, NOWHERE, TRUE


def hole(root: Node, unreadable: Mapping[Variable, Node]) -> Node:
    """No arm holds, a divisor is zero, or a fact has a value that `unreadable` marks. FALSE if never."""
    holes: dict[Node, Node] = {}
    for node in walk(root):
        holes[node] = unreadable.get(node.variable, FALSE) if isinstance(node, Read) else _of(node, holes)
    return holes[root]


def _of(node: Node, holes: Mapping[Node, Node]) -> Node:
    below = _any(holes[child] for child in children(node))
    if isinstance(node, Apply) and node.function == "/":
        return _any([below, goals.compared(node.operands[1], "=", Fraction(0))])
    if isinstance(node, Table) and not (below is FALSE and any(map(is_otherwise, node.arms))):
        steps = [
            step
            for arm in node.arms
            for step in ((TRUE, holes[arm.condition]), (holes[arm.value], arm.condition))
        ]
        arms = (Arm(NOWHERE, value, condition) for value, condition in [*steps, (TRUE, TRUE)])
        return Table(NOWHERE, Kind.BOOL, tuple(arm for arm in arms if arm.condition is not FALSE))
    if below is FALSE:
        return FALSE
    match node:
        case Junction():
            return _unsettled(below, [(part, node.operator == "or") for part in node.operands], holes)
        case Unless():
            return _unsettled(below, [(node.body, False), (node.exception, True)], holes)
        case Pick():
            return replace(node, kind=Kind.BOOL, options=tuple(holes[option] for option in node.options))
        case Points():
            return _any(
                _any([holes[arm.condition], goals.all_of(arm.condition, holes[arm.value])])
                for arm in node.arms
            )
    return below


def _unsettled(below: Node, settling: list[tuple[Node, bool]], holes: Mapping[Node, Node]) -> Node:
    """Some part has a hole, and no part has the value that would settle the whole."""
    parts = (_any([holes[part], goals.negated(part) if truth else part]) for part, truth in settling)
    return goals.all_of(below, *parts)


def _any(claims: Iterable[Node]) -> Node:
    return goals.any_of(*(claim for claim in claims if claim is not FALSE))
