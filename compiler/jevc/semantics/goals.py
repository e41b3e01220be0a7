"""Claims about a policy, built of its own nodes, so that the evaluator and the solver can both test them."""

from collections.abc import Callable, Sequence
from fractions import Fraction

from jevc.ir import nodes
from jevc.ir.amounts import AmountQuestion
from jevc.ir.answers import Answer
from jevc.ir.core import Sign
from jevc.ir.kinds import Kind
from jevc.ir.nodes import FALSE, NOWHERE, TRUE, Node, Table
from jevc.ir.operators.arithmetic import SUBTRACT
from jevc.ir.policy import Question
from jevc.ir.traversal import children, walk, with_children


def all_of(*claims: Node) -> Node:
    return nodes.Junction(NOWHERE, Kind.BOOL, "and", claims) if claims else TRUE


def any_of(*claims: Node) -> Node:
    return nodes.Junction(NOWHERE, Kind.BOOL, "or", claims) if claims else FALSE


def several(claims: Sequence[Node]) -> Node:
    """Two of them hold, or more. By halves: a count, or all the pairs, is too much for the solver."""

    def one_and_two(part: Sequence[Node]) -> tuple[Node, Node]:
        if len(part) < 2:
            return any_of(*part), any_of()
        (a, twice_a), (b, twice_b) = one_and_two(part[: len(part) // 2]), one_and_two(part[len(part) // 2 :])
        return any_of(a, b), any_of(twice_a, twice_b, all_of(a, b))

    return one_and_two(claims)[1]


def negated(claim: Node) -> Node:
    return nodes.Not(NOWHERE, Kind.BOOL, claim)


def compared(left: Node, operator: Sign, right: Node | Fraction) -> Node:
    return nodes.Compare(
        NOWHERE, Kind.BOOL, operator, left, number(right) if isinstance(right, Fraction) else right
    )


def number(value: Fraction) -> Node:
    return nodes.Constant(NOWHERE, Kind.NUMBER, value)


def minus(left: Node, right: Node) -> Node:
    return nodes.Apply(NOWHERE, Kind.NUMBER, SUBTRACT, (left, right))


def has_value(node: Node) -> Node:
    return nodes.Defined(NOWHERE, Kind.BOOL, node)


def answers(question: Question, answer: Answer) -> Node:
    if isinstance(question, AmountQuestion):
        return compared(question.arm, "=", Fraction(question.answers.index(answer)))
    return nodes.Member(NOWHERE, Kind.BOOL, question.table, (answer.symbol,))


def differs(tables: Sequence[Table], others: Sequence[Table]) -> Node:
    """Some question gets another answer."""
    return any_of(*(compared(a, "!=", b) for a, b in zip(tables, others, strict=True) if a is not b))


def substituted(root: Node, change: Callable[[Node], Node | None]) -> Node:
    """A copy of the root in which `change` has replaced some nodes."""
    new: dict[Node, Node] = {}
    for node in walk(root):
        changes = {place: new[child] for place, child in enumerate(children(node)) if child in new}
        if replacement := change(node) or (with_children(node, changes) if changes else None):
            new[node] = replacement
    return new.get(root, root)
