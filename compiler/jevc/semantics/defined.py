"""Where a node has a value.

The proofs rule out a table with no arm and a zero divisor, but only within the ranges and the
assumptions, and users' own records need not keep to those.
"""

from fractions import Fraction

from jevc.ir.kinds import Kind
from jevc.ir.nodes import (
    Apply,
    Arm,
    Constant,
    Junction,
    Node,
    Pick,
    Points,
    Table,
    Unless,
    children,
    is_otherwise,
    walk,
)
from jevc.semantics.goals import FALSE, NOWHERE, TRUE, all_of, any_of, compared, negated


def has_value(*roots: Node) -> dict[Node, Node]:
    """For each node under the roots, the claim that it has a value: mostly TRUE itself.

    A part that cannot change the result needs none: `x = 0 or y / x > 2` holds where x is 0.
    """
    claims: dict[Node, Node] = {}
    for node in walk(*roots):
        claims[node] = _claim(node, claims)
    return claims


def _claim(node: Node, claims: dict[Node, Node]) -> Node:
    parts = [claims[child] for child in children(node) if claims[child] is not TRUE]
    if isinstance(node, Apply) and node.function == "/" and not isinstance(node.operands[1], Constant):
        parts.append(compared(node.operands[1], "!=", Fraction(0)))
    if not parts and not (isinstance(node, Table) and not any(map(is_otherwise, node.arms))):
        return TRUE

    def surely(part: Node, truth: bool) -> Node:
        return all_of(claims[part], part if truth else negated(part))

    match node:
        case Junction():
            return any_of(all_of(*parts), *(surely(part, node.operator == "or") for part in node.operands))
        case Unless():
            return any_of(all_of(*parts), surely(node.body, False), surely(node.exception, True))
        case Pick():
            return Pick(NOWHERE, Kind.BOOL, node.variable, tuple(claims[option] for option in node.options))
        case Points():
            return all_of(
                *(
                    all_of(claims[arm.condition], any_of(negated(arm.condition), claims[arm.value]))
                    for arm in node.arms
                )
            )
        case Table():
            arms = []
            for arm in node.arms:
                if claims[arm.condition] is not TRUE:
                    arms.append(Arm(NOWHERE, FALSE, negated(claims[arm.condition])))
                arms.append(Arm(NOWHERE, claims[arm.value], arm.condition))
            return Table(NOWHERE, Kind.BOOL, (*arms, Arm(NOWHERE, FALSE, TRUE)))
    return all_of(*parts)
