"""Mutation testing: a mutant is the policy with one small change, which a user reads as a misreading."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import assert_never

from jevc.ir import nodes
from jevc.ir.core import Sign
from jevc.ir.in_lists import near_misses
from jevc.ir.nodes import FALSE, MIRROR, TRUE, Node, Table, children, is_otherwise, with_children
from jevc.ir.policy import Misreading, Policy
from jevc.semantics.goals import differs
from jevc.semantics.lookups import slips
from jevc.syntax.source import Span

_OTHER_END: dict[Sign, Sign] = {"<": "<=", "<=": "<", ">": ">=", ">=": ">"}
_REVERSE: dict[Sign, Sign] = {**MIRROR, "=": "!=", "!=": "="}


@dataclass(frozen=True, eq=False)
class Mutant:
    misreading: Misreading
    span: Span
    tables: tuple[Table, ...]  # each question's table, with the change
    exposed: Node  # holds where it answers wrongly


class Editor:
    """Makes copies of a policy's tables with one node replaced, sharing all the rest."""

    def __init__(self, policy: Policy) -> None:
        self._tables = policy.tables
        self._ids = {node: id for id, node in enumerate(policy.clauses)}
        self._parents: dict[Node, list[tuple[Node, int]]] = defaultdict(list)
        for node in policy.clauses:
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
            node = min(waiting, key=self._ids.__getitem__)
            new[node] = _mutated(node, waiting.pop(node))


def mutants(policy: Policy) -> tuple[Mutant, ...]:
    editor = Editor(policy)
    in_headings = nodes.heading_parts(policy.clauses)  # their tables say how they are misread
    found = []
    for clause, node in enumerate(policy.clauses):
        for kind, place, span, replacement in () if node in in_headings else _mutations(node):
            tables = editor.with_node(node, replacement)
            found.append(
                Mutant(Misreading(kind, clause, place), span, tables, differs(policy.tables, tables))
            )
    return tuple(found)


def _mutated(node: Node, changes: dict[int, Node]) -> Node:
    copy = with_children(node, changes)
    if isinstance(copy, Table) and isinstance(node, Table):
        return replace(copy, origin=node)
    return (
        replace(copy, origin=node) if isinstance(copy, nodes.Pick) and isinstance(node, nodes.Pick) else copy
    )


def _mutations(node: Node) -> Iterator[tuple[str, int, Span, Node]]:
    """Each one's kind, the operand or arm that it concerns, that part's span, and the node's replacement."""
    for place, (_, longer) in enumerate(near_misses(node)):
        yield "value_added", place, node.span, longer
    match node:
        case nodes.Compare():
            if other := _OTHER_END.get(node.operator):
                kind = "end_included" if "=" in other else "end_excluded"
                yield kind, 0, node.span, replace(node, operator=other)
            yield "reversed", 0, node.span, replace(node, operator=_REVERSE[node.operator])
        case nodes.Member():
            yield "reversed", 0, node.span, replace(node, negated=not node.negated)
            for place, value in enumerate(node.values if node.values[1:] else ()):
                others = tuple(other for other in node.values if other != value)
                yield "value_ignored", place, node.span, replace(node, values=others)
        case nodes.Unless():
            yield "unless_ignored", 1, node.exception.span, node.body
        case nodes.Junction():
            is_and = node.operator == "and"
            neutral = TRUE if is_and else FALSE
            for place, part in enumerate(node.operands):
                yield "condition_ignored", place, part.span, _mutated(node, {place: neutral})
            if not _is_one_test(node):
                yield "and_or_swapped", 0, node.span, replace(node, operator="or" if is_and else "and")
        case nodes.Apply():
            for mutator in node.operator.mutators:
                for place, replacement in mutator.replacements(node):
                    yield mutator.kind, place, node.operands[place].span, replacement
        case nodes.Points():
            for place, arm in enumerate(node.arms):
                yield "points_skipped", place, arm.span, _mutated(node, {2 * place + 1: FALSE})
        case Table():
            for place, (arm, following) in enumerate(zip(node.arms, node.arms[1:], strict=False)):
                if len(node.arms) > 2:  # or no rule would be left to misread
                    yield "arm_skipped", place, arm.span, _mutated(node, {2 * place + 1: FALSE})
                # The last arm is never tested, so it can only move up if it has a condition of its own.
                if not is_otherwise(following):
                    arms = (*node.arms[:place], following, arm, *node.arms[place + 2 :])
                    yield "arms_swapped", place, arm.span, replace(node, arms=arms, origin=node)
        case nodes.Lookup():
            yield from slips.mutations(node)
        case (
            nodes.Constant()
            | nodes.Read()
            | nodes.Term()
            | nodes.Pick()
            | nodes.Drawn()
            | nodes.Not()
            | nodes.Defined()
        ):
            return
        case _:
            assert_never(node)


def _is_one_test(junction: nodes.Junction) -> bool:
    """`x in 18..25` is typed without an `and`, so there is none to swap."""
    subjects = {part.left if isinstance(part, nodes.Compare) else part for part in junction.operands}
    return len(subjects) == 1
