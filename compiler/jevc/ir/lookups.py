"""Checks a `table by`: its shape, its headings against its keys, and its cells against one another."""

import re
from typing import Literal, cast

from jevc import limits
from jevc.ir.core import Sign
from jevc.ir.expressions import Checker
from jevc.ir.kinds import Kind
from jevc.ir.nodes import Axis, Compare, Constant, Heading, Junction, Lookup, Node
from jevc.ir.scope import Reported
from jevc.syntax import ast
from jevc.syntax.diagnostics import Diagnostic, Mistake
from jevc.syntax.source import Span

_AS_A_HEADING = re.compile(r"(\w+)($|\((?!s\))| ?[-+*,.]| / [0-9])")


def lookup(table: ast.Lookup, checker: Checker) -> Node:
    scope = checker.scope
    rows = [line for line in table.lines if isinstance(line, ast.Row)]
    keys = scope.attempt(lambda: checker.each(table.keys, "rule"))
    headings = [tuple(row.heading for row in rows), *_columns(table, rows)]
    if max(map(len, headings)) > limits.ARMS:
        raise Mistake(f"a table may have at most {limits.ARMS:,} rows, and as many columns", table.span)
    _check_titles(table, checker)
    for row in rows:
        _check_length(row, headings[1:], checker)
    typed = [cell for row in rows for cell in row.cells]
    cells = scope.attempt(lambda: checker.each(typed, "rule"))
    axes = scope.each(zip(keys or (), headings, strict=False), lambda axis: _axis(*axis, checker))
    if not keys or not cells or {len(row.cells) for row in rows} != {len(headings[1]) if axes[1:] else 1}:
        raise Reported
    spellings = tuple(scope.source.quote(cell.span) for cell in typed)
    return checker.sizes.passed(Lookup(table.span, checker.comparer.alike(cells), axes, cells, spellings))


def _columns(table: ast.Lookup, rows: list[ast.Row]) -> list[tuple[ast.Heading, ...]]:
    columns = [line for line in table.lines if isinstance(line, ast.Columns)]
    if len(table.keys) > 2:
        hint = "for a third, write a table for each of its values, and choose among them in another"
        raise Mistake("a table has one key or two", table.keys[2].span, hint)
    if not rows:
        raise Mistake("this table has no rows", table.span, "add indented lines such as: | <= 50 | 0 |")
    if columns and len(table.keys) == 1:
        hint = "name the columns' key too: table by ROWS, COLUMNS"
        raise Mistake("a table by one key has no headings for columns", columns[0].span, hint)
    if not columns and len(table.keys) == 2:
        hint = 'put a line above it whose first cell is empty: |   | "a" | "b" |'
        raise Mistake("a table by two keys starts with the headings of its columns", rows[0].span, hint)
    return [line.headings for line in columns]


def _check_titles(table: ast.Lookup, checker: Checker) -> None:
    """Titles are ignored, so a row must never be taken for them."""
    keys = [checker.scope.source.quote(key.span) for key in table.keys]
    for line in table.lines:
        title = line.titles[0] if isinstance(line, ast.Titles | ast.Columns) else ""
        start = _AS_A_HEADING.match(title)
        if start and title not in keys and (start[1] in checker.scope.names or start[2] == "("):
            row = "take out the rule line below" if isinstance(line, ast.Titles) else "add the columns above"
            hint = f"for a row, {row}; for titles, use other words"
            raise Mistake("this line could be a row, or the titles of the columns", line.span, hint)


def _check_length(row: ast.Row, columns: list[tuple[ast.Heading, ...]], checker: Checker) -> None:
    found, wanted = len(row.cells), len(columns[0]) if columns else 1
    if found != wanted:
        message = f"this row has {found} value{'s' * (found != 1)} after its heading, and needs {wanted}"
        hint = "one for each column" if columns else "a table by one key has one value in each row"
        checker.scope.report(Diagnostic(message, row.span, hint))


def _axis(key: Node, headings: tuple[ast.Heading, ...], checker: Checker) -> Axis:
    def heading(typed: ast.Heading) -> Heading:
        if typed.tests:
            tests = checker.scope.each(_alternatives(typed), lambda test: _test(key, test, checker))
            return Heading(typed.span, _joined("or", tests, typed.span))
        if typed is not headings[-1]:
            raise Mistake("`otherwise` is the last heading", typed.span, "it takes what the others leave")
        return Heading(typed.span, Constant(typed.span, Kind.BOOL, True))

    return Axis(key, checker.scope.each(headings, heading))


def _alternatives(heading: ast.Heading) -> list[ast.Test | list[ast.Expression]]:
    """A heading of strings alone is one test, as an `in` list is."""
    strings: list[ast.Expression] = [test for test in heading.tests if isinstance(test, ast.String)]
    return [strings] if len(strings) == len(heading.tests) else list(heading.tests)


def _test(key: Node, test: ast.Test | list[ast.Expression], checker: Checker) -> Node:
    comparer = checker.comparer
    if isinstance(test, list):
        span = Span(test[0].span.start, test[-1].span.end)
        if key.kind is not Kind.SYMBOL:
            comparer.alike((key, checker.check(test[0], "rule")))
        return comparer.in_list(key, checker.each(test, "rule"), span, negated=False)
    if isinstance(test, ast.Interval):
        low, high = checker.each((test.low, test.high), "rule")
        return comparer.in_range(key, low, high, test.span, negated=False)
    if isinstance(test, ast.Limits):
        ends = zip(cast(tuple[Sign, ...], test.operators), checker.each(test.values, "rule"), strict=True)
        return _joined("and", tuple(_compared(key, *end, test.span, checker) for end in ends), test.span)
    if checker.scope.source.quote(test.span) == checker.scope.source.quote(key.span):
        hint = "if this line holds titles, put a rule line under it: |---|---|"
        raise Mistake("this heading is the key itself", test.span, hint)
    return _compared(key, "=", checker.check(test, "rule"), test.span, checker)


def _compared(key: Node, sign: Sign, value: Node, span: Span, checker: Checker) -> Node:
    """Elsewhere `x = true` is `x` itself. A heading needs a test of its own, apart from its key."""
    test = checker.comparer.chain([sign], (key, value), span)
    return Compare(span, Kind.BOOL, sign, key, value) if key.kind is Kind.BOOL else test


def _joined(operator: Literal["and", "or"], tests: tuple[Node, ...], span: Span) -> Node:
    return Junction(span, Kind.BOOL, operator, tests) if tests[1:] else tests[0]
