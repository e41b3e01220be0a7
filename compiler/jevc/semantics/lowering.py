"""From the IR to the core: one rule for each form of node. A mutant is made before it gets here."""

import operator
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate
from typing import assert_never
from weakref import WeakKeyDictionary

from jevc.ir import core, nodes
from jevc.ir.core import Expression, all_of, any_of, apply
from jevc.ir.nodes import Node, Table, is_otherwise
from jevc.ir.traversal import walk
from jevc.semantics import goals
from jevc.semantics.definedness import has_value


@dataclass(frozen=True)
class _Chain:
    """A table as nested if-then-else, in the parts that its mutants can share."""

    onwards: list[Expression]  # for each arm, the value if no earlier arm holds
    reached: list[Expression]  # and that none does


@dataclass(frozen=True)
class _Runs:
    """A junction or a sum of points, in the parts that its mutants can share."""

    before: list[Expression]  # for each part, the value of those before it
    onwards: list[Expression]  # and of it with those after it


_ZERO = core.scalar(Fraction(0))
_LOWERED: WeakKeyDictionary[Node, Expression] = WeakKeyDictionary()
_CHAINS: WeakKeyDictionary[Table, _Chain] = WeakKeyDictionary()
_RUNS: WeakKeyDictionary[Node, _Runs] = WeakKeyDictionary()
_HEADINGS: WeakKeyDictionary[nodes.Axis, tuple[list[Expression], Expression]] = WeakKeyDictionary()


def lower(node: Node | Expression) -> Expression:
    if isinstance(node, Expression):
        return node
    if (lowered := _LOWERED.get(node)) is None:
        lowered = _LOWERED[node] = _lower(node)
    return lowered


@lru_cache(16)
def shared_with_mutants(*tables: Table) -> list[Expression]:
    """What is worth working out once, before many mutants of these tables."""
    shared = list(map(lower, tables))
    for node in walk(*tables):
        if isinstance(node, Table):
            shared.append(_chain(node).reached[-1])
        elif isinstance(node, nodes.Junction | nodes.Points):
            shared += _runs(node).before[-1], _runs(node).onwards[1]
    return shared


def reaches(table: Table) -> list[Expression]:
    """For each arm, that no earlier one holds."""
    return _chain(table).reached


def fires(table: Table) -> list[Expression]:
    """For each arm, that it is the first to hold."""
    arms = zip(reaches(table), table.arms, strict=True)
    return [all_of(reached, lower(arm.condition)) for reached, arm in arms]


def _lower(node: Node) -> Expression:
    match node:
        case nodes.Constant():
            return core.scalar(node.value)
        case nodes.Read():
            return core.read(node.variable)
        case nodes.Term() | nodes.Local():
            return lower(node.body)
        case nodes.Place():
            return _place(node)
        case nodes.Aggregate():
            counts = (all_of(_has(node.length, i), lower(test)) for i, test in enumerate(node.filters))
            return node.reduction.meaning(list(zip(counts, map(lower, node.values), strict=True)))
        case nodes.Pick():
            return _pick(node)
        case nodes.Drawn():
            return any_of(*(core.chosen(pick, index) for pick, index in node.choices))
        case nodes.Not():
            return apply("not", lower(node.operand))
        case nodes.Junction() | nodes.Points():
            return _spliced(node, node.origin) if node.origin else _joined(node, *map(_part, _parts(node)))
        case nodes.Unless():
            return all_of(lower(node.body), apply("not", lower(node.exception)))
        case nodes.Compare():
            return apply(node.operator, lower(node.left), lower(node.right))
        case nodes.Member():
            among = any_of(*(apply("=", lower(node.subject), core.scalar(value)) for value in node.values))
            return apply("not", among) if node.negated else among
        case nodes.Apply():
            return _applied(node)
        case Table():
            return _mutated_table(node, node.origin) if node.origin else _chain(node).onwards[0]
        case nodes.Lookup():
            rows = [_looked_up(node.axes[1], row) if node.axes[1:] else row[0] for row in node.rows]
            return _looked_up(node.axes[0], rows)
        case nodes.Defined():
            return has_value(lower(node.operand))
        case _:
            assert_never(node)


def _parts(node: nodes.Junction | nodes.Points) -> Sequence[Node | nodes.Arm]:
    return node.arms if isinstance(node, nodes.Points) else node.operands


def _part(part: Node | nodes.Arm) -> Expression:
    if isinstance(part, nodes.Arm):
        return apply("if", lower(part.condition), lower(part.value), _ZERO)
    return lower(part)


def _joined(node: nodes.Junction | nodes.Points, *parts: Expression) -> Expression:
    if isinstance(node, nodes.Junction):
        return all_of(*parts) if node.operator == "and" else any_of(*parts)
    terms = [part for part in parts if part is not _ZERO]
    return apply("+", *terms) if terms[1:] else terms[0] if terms else _ZERO


def _runs(node: nodes.Junction | nodes.Points) -> _Runs:
    if node not in _RUNS:
        parts, none = list(map(_part, _parts(node))), _joined(node)
        before = accumulate(parts[:-1], lambda run, part: _joined(node, run, part), initial=none)
        onwards = accumulate(reversed(parts), lambda run, part: _joined(node, part, run), initial=none)
        _RUNS[node] = _Runs(list(before), list(onwards)[::-1])
    return _RUNS[node]


def _spliced(node: nodes.Junction | nodes.Points, origin: nodes.Junction | nodes.Points) -> Expression:
    """Only the parts that differ are lowered anew, so that a long rule's mutants stay small."""
    runs, parts = _runs(origin), _parts(node)
    start, end = _changed(_parts(origin), parts)
    return _joined(node, runs.before[start], *map(_part, parts[start:end]), runs.onwards[end])


def _changed(old: Sequence[object], new: Sequence[object]) -> tuple[int, int]:
    """The start and the end of the stretch that differs."""
    same = bytes(map(operator.is_, old, new))
    return max(0, same.find(0)), same.rfind(0) + 1


def _has(length: Node, index: int) -> Expression:
    return apply(">=", lower(length), index + 1)


def _place(place: nodes.Place) -> Expression:
    """One more than the number of elements that come before this one. Each pair is compared once."""
    own, keys = place.element.index, list(map(lower, place.keys))

    def overtakes(later: int, earlier: int) -> Expression:
        return apply(">" if place.descending else "<", keys[later], keys[earlier])

    if not keys:
        return core.scalar(Fraction(own + 1))
    earlier = (apply("not", overtakes(own, other)) for other in range(own))
    later = (all_of(_has(place.length, other), overtakes(other, own)) for other in range(own + 1, len(keys)))
    return apply("count", core.TRUE, *earlier, *later)


def _applied(node: nodes.Apply) -> Expression:
    operands = list(map(lower, node.operands))
    value = node.operator.meaning(*operands, *node.constants)
    if (needed := node.operator.requires) is None:
        return value
    fault = apply(
        needed.sign, operands[needed.operand], 0 if needed.other is None else operands[needed.other]
    )
    is_settled = all(isinstance(operand, core.Scalar) for operand in fault.operands)  # the checker saw to it
    return value if is_settled else apply("given", value, apply("not", fault))


def _looked_up(axis: nodes.Axis, values: Sequence[Node | Expression]) -> Expression:
    """Outside the ranges, a record may fall under no heading, or under two. It then has no value."""
    tests, holds_once = _headings(axis)
    value = lower(values[-1])
    for test, other in reversed(list(zip(tests, map(lower, values[:-1]), strict=False))):
        value = value if other is value else apply("if", test, other, value)
    return apply("given", value, holds_once) if tests else value


def _headings(axis: nodes.Axis) -> tuple[list[Expression], Expression]:
    if axis not in _HEADINGS:
        conditions = [heading.condition for heading in axis.headings if not is_otherwise(heading)]
        tests = list(map(lower, conditions))
        some = core.TRUE if is_otherwise(axis.headings[-1]) else any_of(*tests)
        _HEADINGS[axis] = tests, all_of(some, apply("not", lower(goals.several(conditions))))
    return _HEADINGS[axis]


def _pick(pick: nodes.Pick) -> Expression:
    """A mutant is its origin but for the options that differ."""
    value = lower(pick.origin or pick.options[-1])
    for index, option in reversed(list(enumerate(pick.options))):
        if option is not pick.origin.options[index] if pick.origin else index < len(pick.options) - 1:
            value = apply("if", core.chosen(pick.variable, index), lower(option), value)
    return value


def _last(table: Table) -> Expression:
    """Tables are proved complete, so the last arm's condition only says where there is a value."""
    arm = table.arms[-1]
    return lower(arm.value) if is_otherwise(arm) else apply("given", lower(arm.value), lower(arm.condition))


def _chain(table: Table) -> _Chain:
    if table not in _CHAINS:
        tested = [(lower(arm.condition), lower(arm.value)) for arm in table.arms[:-1]]
        onwards = accumulate(
            reversed(tested), lambda rest, arm: apply("if", *arm, rest), initial=_last(table)
        )
        reached = accumulate(
            tested, lambda so_far, arm: all_of(so_far, apply("not", arm[0])), initial=core.TRUE
        )
        _CHAINS[table] = _Chain(list(onwards)[::-1], list(reached))
    return _CHAINS[table]


def _mutated_table(table: Table, origin: Table) -> Expression:
    """Only the arms that differ are lowered anew, so that a long table's mutants stay small."""
    chain, last = _chain(origin), len(table.arms) - 1
    start, end = _changed(origin.arms, table.arms)
    value = chain.onwards[end] if end <= last else _last(table)
    for arm in reversed(table.arms[start : min(end, last)]):
        value = apply("if", lower(arm.condition), lower(arm.value), value)
    return apply("if", chain.reached[start], value, chain.onwards[0]) if start else value
