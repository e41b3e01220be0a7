"""A mutant is the policy with one slip."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from jevc.ir.nodes import (
    MIRROR,
    Apply,
    Compare,
    Junction,
    Member,
    Node,
    Points,
    Table,
    Unless,
    children,
    is_otherwise,
    walk,
    with_arms,
    with_children,
)
from jevc.ir.policy import Policy
from jevc.semantics.goals import FALSE, TRUE, differs
from jevc.syntax.source import Span

Mutation = Literal[
    "end_included",
    "end_excluded",
    "reversed",
    "condition_ignored",
    "unless_ignored",
    "and_or_swapped",
    "arms_swapped",
    "arm_skipped",
    "points_skipped",
]

_OTHER_END = {"<": "<=", "<=": "<", ">": ">=", ">=": ">"}
_REVERSE = MIRROR | {"=": "!=", "!=": "="}


@dataclass(frozen=True, eq=False)
class Mutant:
    slip: Mutation
    node: Node  # the part that is misread
    place: int  # which of its operands or arms
    span: Span
    tables: tuple[Table, ...]  # each question's table, with the slip
    exposed: Node  # holds where it answers wrongly


class Editor:
    """Makes copies of a policy's tables with one node replaced, sharing all the rest."""

    def __init__(self, policy: Policy) -> None:
        self._tables = policy.tables
        self.nodes = list(walk(*policy.tables))
        self._order = {node: place for place, node in enumerate(self.nodes)}
        self._parents: dict[Node, list[tuple[Node, int]]] = defaultdict(list)
        for node in self.nodes:
            for place, child in enumerate(children(node)):
                self._parents[child].append((node, place))

    def with_node(self, node: Node, replacement: Node) -> tuple[Table, ...]:
        new = {node: replacement}
        waiting: dict[Node, dict[int, Node]] = defaultdict(dict)
        while True:
            for parent, place in self._parents[node]:
                waiting[parent][place] = new[node]
            if not waiting:
                return tuple(table for old in self._tables if isinstance(table := new.get(old, old), Table))
            node = min(waiting, key=self._order.__getitem__)
            new[node] = with_children(node, waiting.pop(node))


def mutants(policy: Policy) -> tuple[Mutant, ...]:
    editor = Editor(policy)
    found = []
    for node in editor.nodes:
        for slip, place, span, replacement in _mutations(node):
            tables = editor.with_node(node, replacement)
            found.append(Mutant(slip, node, place, span, tables, differs(policy.tables, tables)))
    return tuple(found)


def _mutations(node: Node) -> Iterator[tuple[Mutation, int, Span, Node]]:
    match node:
        case Compare():
            if other := _OTHER_END.get(node.operator):
                yield (
                    "end_included" if "=" in other else "end_excluded",
                    0,
                    node.span,
                    replace(node, operator=other),
                )
            yield "reversed", 0, node.span, replace(node, operator=_REVERSE[node.operator])
        case Member():
            yield "reversed", 0, node.span, replace(node, negated=not node.negated)
        case Unless():
            yield "unless_ignored", 1, node.exception.span, node.body
        case Junction() | Apply(function="count"):
            neutral = TRUE if isinstance(node, Junction) and node.operator == "and" else FALSE
            for place, operand in enumerate(node.operands):
                yield "condition_ignored", place, operand.span, with_children(node, {place: neutral})
            if isinstance(node, Junction) and not _is_one_test(node):
                yield (
                    "and_or_swapped",
                    0,
                    node.span,
                    replace(node, operator="or" if node.operator == "and" else "and"),
                )
        case Points():
            for place, arm in enumerate(node.arms):
                yield "points_skipped", place, arm.span, with_children(node, {2 * place + 1: FALSE})
        case Table():
            for place, (arm, following) in enumerate(zip(node.arms, node.arms[1:], strict=False)):
                if len(node.arms) > 2:  # or no rule would be left to misread
                    yield "arm_skipped", place, arm.span, with_children(node, {2 * place + 1: FALSE})
                # The last arm is never tested, so it can only move up if it has a condition of its own.
                if not is_otherwise(following):
                    arms = (*node.arms[:place], following, arm, *node.arms[place + 2 :])
                    yield "arms_swapped", place, arm.span, with_arms(node, arms)


def _is_one_test(junction: Junction) -> bool:
    """`x in 18..25` is typed without an `and`, so there is none to swap."""
    subjects = {part.left if isinstance(part, Compare) else part for part in junction.operands}
    return len(subjects) == 1
