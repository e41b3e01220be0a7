"""Proves that a table's headings take every record once, and finds those that take none."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from jevc.ir.nodes import LINES, Axis, Lookup, Node, Read, is_otherwise
from jevc.ir.policy import Policy
from jevc.semantics import goals
from jevc.semantics.counterexamples import Example
from jevc.semantics.queries import GaveUp
from jevc.semantics.solver import Solver
from jevc.syntax.diagnostics import Diagnostic, shortened, warning
from jevc.syntax.source import Span


def faults(policy: Policy, solver: Solver, table: Lookup, counts: Sequence[Node]) -> Iterator[Diagnostic]:
    """`counts` says for which records this instance of the table is read."""

    def possible(goal: Node) -> bool:
        return solver.possible(goals.all_of(goal, *counts))

    for axis, line in zip(table.axes, LINES, strict=False):
        for goal, error, note in _faults(policy, possible, axis, line, table.span):
            with suppress(GaveUp):
                if example := Example.find(policy, solver, goals.all_of(goal, *counts)):
                    key = shortened(policy.source.quote(axis.key.span))
                    value = f"then {example.value(key, axis.key)}"
                    notes = f"{note} if {example.condition}", *[value] * (not isinstance(axis.key, Read))
                    error = replace(error, notes=notes)
            yield error


def _faults(
    policy: Policy, possible: Callable[[Node], bool], axis: Axis, line: str, span: Span
) -> Iterator[tuple[Node, Diagnostic, str]]:
    """Each fault: where it shows, its error, and the words that lead to an example."""
    tests = [heading.condition for heading in axis.headings if not is_otherwise(heading)]
    gap = goals.negated(goals.any_of(*tests))
    if len(tests) == len(axis.headings) and possible(gap):
        message = f"this table has a gap: some records fall in no {line}"
        yield gap, Diagnostic(message, span, f"add a {line}, or end with `otherwise`"), f"no {line} holds"

    def overlap(count: int) -> bool:
        return possible(goals.several(tests[:count]))

    if overlap(len(tests)):
        later = bisect_left(range(len(tests)), True, key=lambda place: overlap(place + 1))
        earlier = next(p for p in range(later) if possible(goals.all_of(tests[p], tests[later])))
        other = shortened(policy.source.quote(axis.headings[earlier].span))
        hint = "a record must fall under one heading only"
        error = Diagnostic(f"this heading overlaps `{other}`", axis.headings[later].span, hint)
        yield goals.all_of(tests[earlier], tests[later]), error, "both hold"


def dead_lines(nodes: Iterable[Node], never: Callable[[Node], bool]) -> Iterator[Diagnostic]:
    """A table may be used with several keys. Its row is dead if none of them falls in it."""
    uses: dict[tuple[Span, str], list[Node]] = defaultdict(list)
    for table in (node for node in nodes if isinstance(node, Lookup)):
        for axis, line in zip(table.axes, LINES, strict=False):
            for place, heading in enumerate(axis.headings):
                uses[heading.span, line].append(takes(axis, place))
    for (span, line), claims in uses.items():
        if all(map(never, claims)):
            yield warning(f"this {line} is dead", span, "no record falls in it")


def takes(axis: Axis, place: int) -> Node:
    """That the record falls under this heading."""
    if not is_otherwise(axis.headings[place]):
        return axis.headings[place].condition
    return goals.negated(goals.any_of(*(heading.condition for heading in axis.headings[:-1])))
