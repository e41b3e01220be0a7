"""The parts of a node of the IR, and walks over them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import assert_never

from jevc.ir.nodes import (
    Aggregate,
    Apply,
    Axis,
    Compare,
    Constant,
    Defined,
    Drawn,
    Heading,
    Junction,
    Local,
    Lookup,
    Member,
    Node,
    Not,
    Pick,
    Place,
    Points,
    Read,
    Table,
    Term,
    Unless,
    Variable,
)


def children(node: Node) -> tuple[Node, ...]:
    match node:
        case Constant() | Read() | Drawn():
            return ()
        case Term() | Local():
            return (node.body,)
        case Place():
            return node.length, *node.keys
        case Aggregate():
            return node.length, *node.values, *node.filters
        case Pick():
            return node.options
        case Not() | Defined():
            return (node.operand,)
        case Junction() | Apply():
            return node.operands
        case Unless():
            return node.body, node.exception
        case Compare():
            return node.left, node.right
        case Member():
            return (node.subject,)
        case Points() | Table():
            return tuple(part for arm in node.arms for part in (arm.value, arm.condition))
        case Lookup():
            conditions = (heading.condition for axis in node.axes for heading in axis.headings)
            return *(axis.key for axis in node.axes), *conditions, *node.cells
        case _:
            assert_never(node)


def with_children(node: Node, changes: dict[int, Node]) -> Node:
    """A copy of the node in which the children at the given places are new."""
    if isinstance(node, Points | Table):
        arms = list(node.arms)
        for place, child in changes.items():
            arm = arms[place // 2]
            arms[place // 2] = replace(arm, condition=child) if place % 2 else replace(arm, value=child)
        return type(node)(node.span, node.kind, tuple(arms))
    listed = list(children(node))
    for place, child in changes.items():
        listed[place] = child
    parts = tuple(listed)
    match node:
        case Constant() | Read() | Drawn():
            return node
        case Term() | Local():
            return replace(node, body=parts[0])
        case Place():
            return replace(node, length=parts[0], keys=parts[1:])
        case Aggregate():
            end = 1 + len(node.values)
            return replace(node, length=parts[0], values=parts[1:end], filters=parts[end:])
        case Pick():
            return replace(node, options=parts, origin=None)
        case Not() | Defined():
            return replace(node, operand=parts[0])
        case Junction():
            return Junction(node.span, node.kind, node.operator, parts)
        case Apply():
            return replace(node, operands=parts)
        case Unless():
            return replace(node, body=parts[0], exception=parts[1])
        case Compare():
            return replace(node, left=parts[0], right=parts[1])
        case Member():
            return replace(node, subject=parts[0])
        case Lookup():
            rest = iter(parts[len(node.axes) :])
            axes = tuple(
                Axis(key, tuple(Heading(heading.span, next(rest)) for heading in axis.headings))
                for key, axis in zip(parts, node.axes, strict=False)
            )
            return replace(node, axes=axes, cells=tuple(rest))
        case _:
            assert_never(node)


def walk(*roots: Node) -> Iterator[Node]:
    """Every node under the roots, once, and after all of its children."""
    seen: set[Node] = set()
    stack = [(root, False) for root in reversed(roots)]
    while stack:
        node, finished = stack.pop()
        if finished:
            yield node
        elif node not in seen:
            seen.add(node)
            stack.append((node, True))
            stack += [(child, False) for child in reversed(children(node))]


def variables_in(roots: Iterable[Node]) -> list[Variable]:
    found: list[Variable] = []
    for node in walk(*roots):
        if isinstance(node, Read | Pick):
            found.append(node.variable)
        elif isinstance(node, Drawn):
            found += [variable for variable, _ in node.choices]
    return list(dict.fromkeys(found))


def heading_parts(nodes: Iterable[Node]) -> set[Node]:
    """What the headings of the tables among these nodes are made of."""
    axes = (axis for node in nodes if isinstance(node, Lookup) for axis in node.axes)
    return {part for axis in axes for heading in axis.headings for part in heading.parts}
