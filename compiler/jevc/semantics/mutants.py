"""Mutation testing: a mutant is the policy with one small change, which a user reads as a misreading."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from typing import Any, assert_never, cast
from weakref import WeakKeyDictionary

from jevc import effort
from jevc.ir import core, nodes, traversal
from jevc.ir.core import Expression, Sign
from jevc.ir.in_lists import near_misses
from jevc.ir.kinds import Kind
from jevc.ir.nodes import FALSE, MIRROR, TRUE, Node, Table, is_otherwise
from jevc.ir.operators.functions import MAX
from jevc.ir.operators.reductions import REDUCTIONS
from jevc.ir.policy import EVERYWHERE, Misreading, Policy
from jevc.ir.traversal import children, with_children
from jevc.semantics.goals import all_of, any_of, differs, minus, number
from jevc.semantics.instances import instances
from jevc.semantics.lookups import slips
from jevc.semantics.lowering import lower, reaches
from jevc.syntax.source import Span

OTHER_END: dict[Sign, Sign] = {"<": "<=", "<=": "<", ">": ">=", ">=": ">"}
ORIGINALS: WeakKeyDictionary[Node, Node] = WeakKeyDictionary()  # of copies that differ only in their children
_REVERSE: dict[Sign, Sign] = {**MIRROR, "=": "!=", "!=": "="}


@dataclass(frozen=True, eq=False)
class Mutant:
    misreading: Misreading
    span: Span
    tables: tuple[Table, ...]  # each question's table, with the change
    exposed: Node  # holds where it answers wrongly
    premise: Expression | None = None  # a far simpler claim, which every record that exposes it meets


class Editor:
    """Makes copies of a policy's tables with one node replaced, sharing all the rest."""

    def __init__(self, policy: Policy) -> None:
        self._tables = policy.tables
        self._ids = {node: id for id, node in enumerate(policy.clauses)}
        self._parents: dict[Node, list[tuple[Node, int]]] = defaultdict(list)
        for node in policy.clauses:
            for place, child in enumerate(children(node)):
                self._parents[child].append((node, place))

    def reached(self, node: Node) -> Expression:
        """No arm holds before the one that the node stands in, if it stands in just one place."""
        while len(self._parents[node]) == 1:
            ((node, place),) = self._parents[node]
            if isinstance(node, Table):
                return reaches(node)[place // 2]
        return core.TRUE

    def with_node(self, node: Node, replacement: Node) -> tuple[Table, ...]:
        return self.with_nodes({node: replacement})

    def with_nodes(
        self, replacements: Mapping[Node, Node], again: Callable[[Node], Node] | None = None
    ) -> tuple[Table, ...]:
        """Where one of the nodes lies under another, as in f(f(x)), `again` replaces the upper one anew."""
        new: dict[Node, Node] = {}
        waiting: dict[Node, dict[int, Node]] = defaultdict(dict, {node: {} for node in replacements})
        while waiting:
            node = min(waiting, key=self._ids.__getitem__)
            changes = waiting.pop(node)
            effort.spend("testing", 15 + len(waiting) // 10)
            if node not in replacements:
                new[node] = _mutated(node, changes)
            else:
                new[node] = again(with_children(node, changes)) if changes and again else replacements[node]
            for parent, place in self._parents[node]:
                waiting[parent][place] = new[node]
        return tuple(table for old in self._tables if isinstance(table := new.get(old, old), Table))


def mutants(policy: Policy) -> tuple[Mutant, ...]:
    """A misreading of a clause changes all of its instances."""
    editor, ids = Editor(policy), {node: id for id, node in enumerate(policy.clauses)}
    found = []

    def add(misreading: Misreading, span: Span, replacements: Mapping[Node, Node]) -> None:
        tables = editor.with_nodes(replacements, partial(_misread, misreading))
        overlap = _overlap(replacements, misreading.place) if misreading.kind == "arms_swapped" else None
        found.append(Mutant(misreading, span, tables, differs(policy.tables, tables), overlap))

    in_headings = traversal.heading_parts(policy.clauses)  # their tables say how they are misread
    for group in instances(node for node in policy.clauses if node not in in_headings):
        changes: dict[tuple[str, int, Span], dict[Node, Node]] = defaultdict(dict)
        for node in group:
            for kind, place, span, replacement in _mutations(node):
                changes[kind, place, span][node] = replacement
        for (kind, place, span), replacements in changes.items():
            add(Misreading(kind, ids[next(iter(replacements))], place), span, replacements)
    for length in (fact for fact in policy.rule_facts if fact.fields):
        uses = [node for node in policy.clauses if isinstance(node, nodes.Read) and node.variable is length]
        if len(instances(uses)) > 1:
            add(
                Misreading("last_ignored", ids[uses[0]], EVERYWHERE),
                length.span,
                {n: _shorter(n) for n in uses},
            )
    return tuple(found)


def _overlap(instances: Iterable[Node], place: int) -> Expression:
    """Two arms that change places give another answer only where both hold."""
    pairs = (table.arms[place : place + 2] for table in instances if isinstance(table, Table))
    return lower(any_of(*(all_of(first.condition, second.condition) for first, second in pairs)))


def _misread(misreading: Misreading, node: Node) -> Node:
    wanted = misreading.kind, misreading.place
    return next((new for kind, place, _, new in _mutations(node) if (kind, place) == wanted), node)


def _shorter(length: Node) -> Node:
    return nodes.Apply(
        length.span, length.kind, MAX, (minus(length, number(Fraction(1))), number(Fraction(0)))
    )


def _mutated(node: Node, changes: dict[int, Node]) -> Node:
    copy = with_children(node, changes)
    if isinstance(copy, Table | nodes.Pick | nodes.Junction | nodes.Points):
        copy = replace(copy, origin=cast(Any, node))
    ORIGINALS[copy] = node
    return copy


def _mutations(node: Node) -> Iterator[tuple[str, int, Span, Node]]:
    """Each one's kind, the operand or arm that it concerns, that part's span, and the node's replacement."""
    for place, (_, longer) in enumerate(near_misses(node)):
        yield "value_added", place, node.span, longer
    match node:
        case nodes.Compare():
            if other := OTHER_END.get(node.operator):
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
            if not is_one_test(node):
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
        case nodes.Read():
            if node.variable.fields:
                yield "last_ignored", 0, node.span, _shorter(node)
        case nodes.Place():
            if node.keys:
                yield "order_ignored", 0, node.span, replace(node, keys=())
        case nodes.Aggregate():
            if rival := node.reduction.mistaken_for:
                kind = "any_all_swapped" if node.kind is Kind.BOOL else "min_max_swapped"
                yield kind, 0, node.span, replace(node, reduction=REDUCTIONS[rival])
            if (test := node.filters[0]) is not TRUE:
                yield "filter_ignored", 0, test.span, replace(node, filters=(TRUE,) * len(node.filters))
        case (
            nodes.Constant()
            | nodes.Local()
            | nodes.Term()
            | nodes.Pick()
            | nodes.Drawn()
            | nodes.Not()
            | nodes.Defined()
        ):
            return
        case _:
            assert_never(node)


def is_one_test(junction: nodes.Junction) -> bool:
    """`x in 18..25` is typed without an `and`, so there is none to swap."""
    subjects = {part.left if isinstance(part, nodes.Compare) else part for part in junction.operands}
    return len(subjects) == 1
