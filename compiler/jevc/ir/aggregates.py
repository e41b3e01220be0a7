"""Checks `sum(VALUE for NAME in LIST)` and the like: once for each slot, with the name bound to it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from jevc.ir.kinds import Kind
from jevc.ir.nodes import TRUE, Aggregate, Element, Node, Place, Read
from jevc.ir.operators.reductions import REDUCTIONS
from jevc.ir.scope import Scope
from jevc.syntax import ast
from jevc.syntax.diagnostics import Mistake, suggest, warning

Check = Callable[[ast.Expression, Kind | None], Node]


def aggregate(typed: ast.Aggregate, scope: Scope, check: Check) -> Aggregate:
    name = typed.function.text
    if (reduction := REDUCTIONS.get(name)) is None:
        hint = suggest(name, REDUCTIONS) or "those that do are " + ", ".join(REDUCTIONS)
        raise Mistake(f"`{name}` does not go over a list", typed.function.span, hint)
    fact = scope.list_named(typed.list)
    if fact is None:
        scope.use(typed.list, "rule")
        raise Mistake(
            f"`{typed.list.text}` is no list", typed.list.span, "a list is `fact NAME: list 0..5 ...`"
        )
    scope.refuse_as_locals([typed.element, *filter(None, [typed.place])])
    length, outer = Read(typed.list.span, Kind.NUMBER, fact.length), scope.locals
    others = sum(isinstance(local, Element) and local.list is fact.length for local in outer.values())
    elements = [Element(fact.length, index, others) for index in range(len(fact.slots))]

    def each(part: ast.Expression, kind: Kind | None, places: list[Place] | None) -> tuple[Node, ...]:
        nodes = []
        for element in elements:
            named: dict[str, Node | Element] = {typed.element.text: element}
            named |= {typed.place.text: places[element.index]} if typed.place and places else {}
            with scope.within({**outer, **named}):
                nodes.append(check(part, kind))
        return tuple(nodes)

    places = _places(typed, elements, length, partial(each, kind=None, places=None), scope)
    filters = each(typed.filter, Kind.BOOL, places) if typed.filter else (TRUE,) * len(elements)
    if name == "count" and _is_the_element(typed) and fact.length.fields[0].domain.kind is not Kind.BOOL:
        return Aggregate(
            typed.span, Kind.NUMBER, reduction, elements[0], length, (TRUE,) * len(filters), filters
        )
    values = each(typed.value, None, places)
    if not reduction.takes(values[0].kind):
        message = f"`{name}` takes {reduction.wanted} for each element, but {scope.described(values[0])}"
        hint = {Kind.BOOL: "`count` counts the elements that meet a condition"}.get(values[0].kind, "")
        raise Mistake(message, typed.value.span, hint)
    return Aggregate(
        typed.span, reduction.result or values[0].kind, reduction, elements[0], length, values, filters
    )


def _is_the_element(typed: ast.Aggregate) -> bool:
    return isinstance(typed.value, ast.Name) and typed.value.text == typed.element.text


def _places(
    typed: ast.Aggregate,
    elements: list[Element],
    length: Read,
    each: Callable[[ast.Expression], tuple[Node, ...]],
    scope: Scope,
) -> list[Place]:
    order = typed.order
    first = Place((order or typed.list).span, Kind.NUMBER, elements[0], length, (), False)
    if order:
        if not typed.place:
            hint = f"name each element's place: for {typed.element.text}, place in {typed.list.text}"
            scope.report(warning("this order changes nothing", order.span, hint))
        first = replace(first, keys=each(order.key), descending=order.descending)
        if not first.keys[0].kind.is_numeric:
            message = f"a list is ordered by a number or a date, but {scope.described(first.keys[0])}"
            raise Mistake(message, order.key.span, "give each value a number, with `first`")
    return [replace(first, element=element) for element in elements]
