"""What a set must show of a list: its extreme lengths, and a deciding element at each kind of place."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction

from jevc.ir.bounds import bounds_of
from jevc.ir.core import Sign
from jevc.ir.kinds import Kind
from jevc.ir.nodes import FALSE, NOWHERE, Aggregate, Node, Read
from jevc.ir.policy import Policy
from jevc.semantics import goals
from jevc.semantics.instances import instances
from jevc.semantics.mutants import Editor
from jevc.syntax.source import Span

# Whether the element with this number, from 1, stands at that place in a list of this length.
_PLACES: dict[str, Callable[[int, Node], Node]] = {
    "the first of several elements": lambda n, length: _is(length, ">", 1) if n == 1 else FALSE,
    "the last of several elements": lambda n, length: _is(length, "=", n) if n > 1 else FALSE,
    "an element between the first and the last": lambda n, length: _is(length, ">", n) if n > 1 else FALSE,
}


def list_goals(policy: Policy) -> Iterator[tuple[Node, Span, str]]:
    """Each with its place in the spec, and with words that follow "no item"."""
    for fact in (fact for fact in policy.rule_facts if fact.fields):
        bounds = bounds_of(length := Read(NOWHERE, Kind.NUMBER, fact))
        for count in sorted({int(bounds.low), max(1, int(bounds.low)), int(bounds.high)}):
            goal = goals.all_of(_is(length, "=", count), *filter(None, [fact.guard]))
            yield goal, fact.span, f"has {count} element{'s' * (count != 1)} in"
    aggregates = [node for node in policy.clauses if isinstance(node, Aggregate)]
    if not aggregates:
        return
    editor = Editor(policy)
    for group in instances(aggregates):
        for words, stands in _PLACES.items():
            skipping: dict[Node, Node] = {node: _skipping(node, stands) for node in group}
            if len(group[0].values) > 1 + ("between" in words):
                goal = goals.differs(policy.tables, editor.with_nodes(skipping))
                yield goal, group[0].span, f"is decided by {words} in"


def _skipping(node: Aggregate, stands: Callable[[int, Node], Node]) -> Aggregate:
    skipped = (stands(number, node.length) for number in range(1, len(node.filters) + 1))
    filters = (
        goals.all_of(test, goals.negated(skip)) for test, skip in zip(node.filters, skipped, strict=True)
    )
    return replace(node, filters=tuple(filters))


def _is(length: Node, sign: Sign, count: int) -> Node:
    return goals.compared(length, sign, Fraction(count))
