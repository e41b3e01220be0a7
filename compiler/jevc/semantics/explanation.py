"""Why a policy gives a record its answer, in the spec's own terms."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from jevc.ir import nodes
from jevc.ir.amounts import AmountQuestion
from jevc.ir.kinds import Kind
from jevc.ir.nodes import Node, Table, is_otherwise
from jevc.ir.policy import Policy, Question
from jevc.ir.traversal import children
from jevc.semantics.batch import Batch
from jevc.semantics.lookups.headings import takes
from jevc.semantics.values import Values

_MARKS = {True: "true", False: "false", None: "?"}


@dataclass(frozen=True)
class Step:
    depth: int
    mark: str  # true, false, ? where a fact is lacking, or the points that were added
    text: str


class Reasons:
    """For a batch of one record."""

    def __init__(self, policy: Policy, batch: Batch) -> None:
        self._batch, self._source = batch, policy.source
        self._values = values = Values(policy, batch)
        self._truth, self._value, self._meaning = values.truth, values.text, values.meaning
        self._told: set[Node] = set()

    def answer(self, question: Question) -> str | None:
        """The id of the answer, if no fact that is lacking stands in the way."""
        if not self._values.is_known(question.table):
            return None
        if isinstance(question, AmountQuestion):
            return self._value(question.table)
        symbol = self._values.symbol(question.table)
        return next(answer.id for answer in question.answers if answer.symbol == symbol)

    def deciding_line(self, question: Question) -> int | None:
        """The line of the first arm that holds, if that is known."""
        for arm in question.table.arms:
            if (truth := self._truth(arm.condition)) is not False:
                return self._source.line(arm.span.start) if truth else None
        return None

    def steps(self, question: Question) -> list[Step]:
        """The arms up to the first that holds, each with its conditions. A `let` is worked out once."""
        self._told.clear()
        steps, line = list(self._table(question.table, 0)), self.deciding_line(question)
        for arm in question.table.arms if isinstance(question, AmountQuestion) else ():
            if self._source.line(arm.span.start) == line and not isinstance(arm.value, nodes.Constant):
                working = f"{question.key} = {self._spelled(arm.value)} = {self._value(arm.value)}"
                steps.append(Step(0, "", working + self._inputs(arm.value)))
        return steps

    def _table(self, table: Table, depth: int) -> Iterator[Step]:
        is_open = False
        for arm in table.arms:
            truth = self._truth(arm.condition)
            is_open |= truth is None
            yield from self._arm(arm, "?" if is_open and is_otherwise(arm) else _MARKS[truth], depth)
            if truth:
                return

    def _points(self, points: nodes.Points, depth: int) -> Iterator[Step]:
        for arm in points.arms:
            truth, added = self._truth(arm.condition), self._value(arm.value)
            signed = added if added[0] in "-?" else f"+{added}"
            yield from self._arm(arm, signed if truth else _MARKS[truth], depth)

    def _lookup(self, table: nodes.Lookup, depth: int) -> Iterator[Step]:
        """The row and the column that the record falls in."""
        places = []
        for axis, line in zip(table.axes, nodes.LINES, strict=False):
            truths = [self._truth(takes(axis, place)) for place in range(len(axis.headings))]
            key = f"  [{self._spelled(axis.key)} = {self._value(axis.key)}]"
            if truths.count(True) == 1:
                places.append(truths.index(True))
                span = axis.headings[places[-1]].span
                heading = f"line {self._source.line(span.start)}: the {line} {self._source.quote(span)}"
                yield Step(depth, _MARKS[True], heading + key)
            else:
                yield Step(depth, _MARKS[None], f"no one {line}{key}")
            yield from self._workings(axis.key, depth + 1)
        if len(places) == len(table.axes):
            cell = table.rows[places[0]][places[1] if places[1:] else 0]
            if not isinstance(cell, nodes.Constant):
                yield Step(depth, "", f"the cell {self._spelled(cell)}{self._inputs(cell)}")
                yield from self._workings(cell, depth + 1)

    def _arm(self, arm: nodes.Arm, mark: str, depth: int) -> Iterator[Step]:
        heading = f"line {self._source.line(arm.span.start)}: {self._source.quote(arm.span)}"
        if is_otherwise(arm):
            yield Step(depth, mark, heading)
        elif self._is_smallest(arm.condition):
            yield Step(depth, mark, heading + self._inputs(arm.condition))
            yield from self._workings(arm.condition, depth + 1)
        else:
            yield Step(depth, mark, heading)
            yield from self._parts(arm.condition, depth + 1)
        if self._truth(arm.condition):
            yield from self._workings(arm.value, depth + 1)

    def _is_smallest(self, node: Node) -> bool:
        """A comparison or a bool fact. `x in 18..25` is one, though it is made of two."""
        if isinstance(node, nodes.Junction):
            return all(
                isinstance(p, nodes.Compare) and p.left.span.start < p.span.start for p in node.operands
            )
        if isinstance(node, nodes.Not):
            return isinstance(node.operand, nodes.Read)
        return not isinstance(node, nodes.Unless | nodes.Term | nodes.Pick)

    def _parts(self, node: Node, depth: int) -> Iterator[Step]:
        for part in [node] if isinstance(node, nodes.Term | nodes.Pick) else children(node):
            yield from self._condition(part, depth)

    def _condition(self, node: Node, depth: int) -> Iterator[Step]:
        mark = _MARKS[self._truth(node)]
        if isinstance(node, nodes.Term | nodes.Pick):
            yield from self._named(node, mark, depth)
        elif self._is_smallest(node):
            yield Step(depth, mark, self._spelled(node) + self._inputs(node))
            yield from self._workings(node, depth + 1)
        else:
            yield Step(depth, mark, self._spelled(node))
            yield from self._parts(node, depth + 1)

    def _named(self, node: nodes.Term | nodes.Pick, mark: str, depth: int) -> Iterator[Step]:
        """A `let` or a pick, with what it stands for."""
        name, body = self._spelled(node), self._meaning(node)
        if body in self._told or isinstance(body, nodes.Constant):
            yield Step(depth, mark, name)
            return
        self._told.add(body)
        if isinstance(body, nodes.Lookup):
            yield Step(depth, mark, name + f" = {self._value(body)}" * (node.kind is not Kind.BOOL))
            yield from self._lookup(body, depth + 1)
        elif isinstance(body, nodes.Points | Table):
            yield Step(depth, mark, name + f" = {self._value(body)}" * (node.kind is not Kind.BOOL))
            yield from (
                self._points(body, depth + 1)
                if isinstance(body, nodes.Points)
                else self._table(body, depth + 1)
            )
        elif node.kind is not Kind.BOOL:
            yield Step(
                depth, mark, f"{name} = {self._spelled(body)} = {self._value(body)}{self._inputs(body)}"
            )
            yield from self._workings(body, depth + 1)
        elif self._is_smallest(body):
            yield Step(depth, mark, f"{name}: {self._spelled(body)}{self._inputs(body)}")
            yield from self._workings(body, depth + 1)
        else:
            yield Step(
                depth,
                mark,
                name + f": {self._spelled(body)}" * (not isinstance(body, nodes.Term | nodes.Pick)),
            )
            yield from self._parts(body, depth + 1)

    def _workings(self, node: Node, depth: int) -> Iterator[Step]:
        """How the named values and the counts in a comparison come about."""
        if isinstance(node, nodes.Term | nodes.Pick):
            body = self._meaning(node)
            if body not in self._told and not isinstance(body, nodes.Constant):
                yield from self._named(
                    node, _MARKS[self._truth(node)] if node.kind is Kind.BOOL else "", depth
                )
        elif isinstance(node, nodes.Aggregate):
            yield from self._elements(node, depth)
        elif _counts(node):
            yield from self._parts(node, depth)
        elif not isinstance(node, nodes.Place):
            for part in children(node):
                yield from self._workings(part, depth)

    def _elements(self, node: nodes.Aggregate, depth: int) -> Iterator[Step]:
        """What each element adds to an aggregate, and why."""
        length = self._batch.value(node.element.list, 0)
        for index in range(length if isinstance(length, int) else 0):
            name, value, test = (
                f"{node.element.list.name}[{index + 1}]",
                node.values[index],
                node.filters[index],
            )
            parts = [test] * (test is not nodes.TRUE) + [value] * (self._truth(test) is not False)
            for part in filter(lambda part: part is not nodes.TRUE, parts):
                first, *rest = self._share(part, depth)
                yield replace(first, text=f"{name}: {'if ' * (part is test)}{first.text}")
                yield from rest

    def _share(self, part: Node, depth: int) -> Iterator[Step]:
        if part.kind is Kind.BOOL:
            yield from self._condition(part, depth)
        elif isinstance(part, nodes.Term) and part.body not in self._told:
            yield from self._named(part, "", depth)
        else:
            yield Step(
                depth, "", f"{self._source.quote(part.span)} = {self._value(part)}{self._inputs(part)}"
            )
            yield from self._workings(part, depth + 1)

    def _inputs(self, node: Node) -> str:
        """The value of each name in a comparison. That of a bool fact is its mark."""
        names = {self._spelled(name): self._value(name) for name in _names(node) if name is not node}
        return f"  [{', '.join(f'{name} = {value}' for name, value in names.items())}]" * bool(names)

    def _spelled(self, node: Node) -> str:
        if isinstance(node, nodes.Read | nodes.Pick):
            return f"count({node.variable.name})" if node.variable.fields else node.variable.name
        if isinstance(node, nodes.Term) and not node.arguments:
            return node.name
        return self._source.quote(node.span)


def _counts(node: Node) -> bool:
    return isinstance(node, nodes.Apply) and node.operands[0].kind is Kind.BOOL


def _names(node: Node) -> Iterator[Node]:
    if isinstance(node, nodes.Read | nodes.Term | nodes.Pick | nodes.Local | nodes.Aggregate):
        yield from [node] * (node.kind is not Kind.BOOL)
    elif not _counts(node):
        for part in children(node):
            yield from _names(part)
