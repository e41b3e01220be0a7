"""How a table is misread: for some records, the reader takes another row or column.

A changed heading would leave a gap or an overlap, which no reader believes in. So headings are never
mutated as other conditions are, and each slip here says which line is read instead.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction

from jevc.ir.bounds import bounds_of
from jevc.ir.nodes import (
    LINES,
    NOWHERE,
    TRUE,
    Arm,
    Axis,
    Compare,
    Junction,
    Lookup,
    Node,
    Table,
    is_otherwise,
)
from jevc.semantics import goals
from jevc.semantics.lookups.headings import takes
from jevc.syntax.source import Span


def mutations(table: Lookup) -> Iterator[tuple[str, int, Span, Node]]:
    """A neighbour's place is twice that of the heading, plus 1 for the next line and 0 for the one before.

    The place of an end is that of its comparison in `table.tests`.
    """
    for number, axis in enumerate(table.axes):
        lines = _Lines(table, number)
        for place, heading in enumerate(axis.headings):
            for other in (place - 1, place + 1):
                if lines.differ(place, other):
                    misread = lines.misread((takes(axis, place), other))
                    yield f"neighbouring_{LINES[number]}", 2 * place + (other > place), heading.span, misread
    for position, (number, place, test) in enumerate(table.tests):
        lines, axis = _Lines(table, number), table.axes[number]
        if not isinstance(test, Compare) or (beyond := _across(axis, place, test)) is None:
            continue
        on_it = replace(test, operator="=")
        if "=" in test.operator:
            yield "end_excluded", position, test.span, lines.misread((on_it, beyond))
        elif is_otherwise(axis.headings[beyond]):  # any other neighbour includes this end, and has the slip
            yield "end_included", position, test.span, lines.misread((on_it, place))


def flips(table: Lookup) -> Iterator[tuple[Node, Node]]:
    """Each test in the headings, with the table as it would be if that test went the other way."""
    for number, place, test in table.tests:
        lines, axis = _Lines(table, number), table.axes[number]
        other = _across(axis, place, test) if isinstance(test, Compare) else None
        if other is None:
            nearest = sorted(range(len(axis.headings)), key=lambda line: abs(line - place))
            other = next((line for line in nearest if lines.differ(place, line)), place)
        held = axis.headings[place].condition
        flipped = _with_flipped(held, test)
        leaves = goals.all_of(held, goals.negated(flipped))
        yield test, lines.misread((leaves, other), (flipped, place))


def _with_flipped(heading: Node, test: Node) -> Node:
    if isinstance(heading, Junction):
        return replace(heading, operands=tuple(_with_flipped(part, test) for part in heading.operands))
    return goals.negated(test) if heading is test else heading


@dataclass(frozen=True)
class _Lines:
    """The rows of a table, or its columns."""

    table: Lookup
    axis: int

    def differ(self, place: int, other: int) -> bool:
        typed = self.table.spellings
        exists = 0 <= other < len(self.table.axes[self.axis].headings)
        return exists and typed[self._cells(place)] != typed[self._cells(other)]

    def misread(self, *detours: tuple[Node, int]) -> Node:
        """Where one of the conditions holds, its line is read. The rest is the true table, and its work."""
        arms = (Arm(NOWHERE, self._line(place), condition) for condition, place in detours)
        return Table(self.table.span, self.table.kind, (*arms, Arm(NOWHERE, self.table, TRUE)))

    def _line(self, place: int) -> Node:
        table, cells = self.table, self._cells(place)
        if len(table.axes) == 1:
            return table.cells[place]
        across = (table.axes[1 - self.axis],)
        return replace(table, axes=across, cells=table.cells[cells], spellings=table.spellings[cells])

    def _cells(self, place: int) -> slice:
        width = self.table.width
        return slice(place, None, width) if self.axis else slice(place * width, (place + 1) * width)


def _across(axis: Axis, place: int, end: Compare) -> int | None:
    """The line that lies beyond this end of a heading. A limit that varies counts as its least value."""
    if end.operator in ("=", "!="):
        return None
    way, facing = (1, (">", ">=", "=")) if "<" in end.operator else (-1, ("<", "<=", "="))
    limit = bounds_of(end.right).low
    beyond = [
        (distance, "=" not in test.operator, other)
        for other, heading in enumerate(axis.headings)
        for test in heading.tests
        if other != place and isinstance(test, Compare) and test.operator in facing
        if (distance := way * (bounds_of(test.right).low - limit)) >= 0
    ]
    if is_otherwise(axis.headings[-1]):
        # Only a heading that holds the very next value comes before `otherwise`.
        step = bounds_of(axis.key).stride if "=" in end.operator else None
        furthest = (step, False) if step else (Fraction(0), "=" in end.operator)
        return min(beyond)[2] if beyond and min(beyond)[:2] <= furthest else len(axis.headings) - 1
    return min(beyond)[2] if beyond else None
