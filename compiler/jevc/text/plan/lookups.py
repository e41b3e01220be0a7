"""Plans a `table by` as a table."""

from collections.abc import Callable

from jevc.ir import nodes as ir
from jevc.ir.bounds import symbols
from jevc.ir.core import Sign
from jevc.ir.kinds import Kind
from jevc.text.plan import tree
from jevc.text.plan.planner import Planner


def grid(
    name: tree.Name, table: ir.Lookup, planner: Planner, value: Callable[[ir.Node], tree.Part]
) -> tree.Grid:
    axes = [_axis(axis, planner) for axis in table.axes]
    return tree.Grid(name, axes, [[value(cell) for cell in row] for row in table.rows])


def _axis(axis: ir.Axis, planner: Planner) -> tree.Axis:
    """The headings of a condition are clauses, which name the key themselves."""
    if axis.key.kind is Kind.BOOL:
        last = ir.Junction(ir.NOWHERE, Kind.BOOL, "or", tuple(h.condition for h in axis.headings[:-1]))
        clauses = [
            planner.clause(last, False) if ir.is_otherwise(h) else planner.clause(h.condition)
            for h in axis.headings
        ]
        return tree.Axis(None, clauses)
    headings = [
        tree.Heading([] if ir.is_otherwise(h) else _bands(h.condition, axis.key, planner))
        for h in axis.headings
    ]
    return tree.Axis(planner.noun(axis.key), headings, axis.key.kind)


def _bands(test: ir.Node, key: ir.Node, planner: Planner) -> list[tree.Band]:
    if isinstance(test, ir.Junction):
        parts = [band for part in test.operands for band in _bands(part, key, planner)]
        return parts if test.operator == "or" else [[limit for band in parts for limit in band]]
    if isinstance(test, ir.Member):
        sign: Sign = "!=" if test.negated else "="
        return [[(sign, tree.Symbol(value, symbols(key)))] for value in test.values]
    assert isinstance(test, ir.Compare)
    limit = planner.noun(test.right, planner.unit(key))
    return [
        [(test.operator, limit._replace(known=symbols(key)) if isinstance(limit, tree.Symbol) else limit)]
    ]
