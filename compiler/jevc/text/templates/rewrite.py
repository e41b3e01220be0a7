"""Checks a template's tree, and puts the meter into it."""

from decimal import Decimal
from difflib import get_close_matches
from typing import Any

from jinja2 import nodes, pass_context
from jinja2.runtime import Context
from jinja2.visitor import NodeTransformer

from jevc.text.templates import vocabulary
from jevc.text.templates.meter import TemplateFault, exact, size, spend, turn, weighed
from jevc.text.templates.printing import joined, printed

_FORBIDDEN: dict[type, str] = {
    nodes.Include: "include",
    nodes.Import: "import",
    nodes.FromImport: "import",
    nodes.Extends: "extends",
    nodes.Block: "block",
    nodes.ScopedEvalContextModifier: "autoescape",
}


# Jinja works out what it can of an output while compiling, but never a filter that takes the context.
@pass_context
def _print(_context: Context, value: Any) -> str:
    text = value if type(value) is str else printed(value)
    spend(len(text))
    return text


# No template can spell these names.
METER_FILTERS: dict[str, vocabulary.Function] = {
    "<print>": _print,
    "<turn>": turn,
    "<weigh>": weighed,
    "<decimal>": Decimal,
    "<join>": lambda parts: weighed(joined(parts)),
}


def _through(name: str, node: nodes.Node) -> nodes.Filter:
    return nodes.Filter(node, name, [], [], None, None, lineno=node.lineno)


def _turn(node: nodes.Node) -> nodes.Filter:
    operations = sum(1 for _ in node.find_all(nodes.Node))
    return _through("<turn>", nodes.Const(operations, lineno=node.lineno))


def _check_name(kind: str, name: str, known: dict[str, vocabulary.Function]) -> None:
    if name not in known:
        hint = "".join(f' (did you mean "{near}"?)' for near in get_close_matches(name, known, 1, 0.75))
        raise TemplateFault(f'a template has no {kind} named "{name}"{hint}')


class Metering(NodeTransformer):
    def generic_visit(self, node: nodes.Node, *arguments: Any, **options: Any) -> nodes.Node:
        if type(node) in _FORBIDDEN:
            raise TemplateFault(f"a template cannot use {{% {_FORBIDDEN[type(node)]} %}}")
        node = super().generic_visit(node)
        match node:
            case nodes.Name(name="self"):
                raise TemplateFault('a template cannot use the name "self"')
            case nodes.Filter():
                _check_name("filter", node.name, vocabulary.FILTERS)
            case nodes.Test():
                _check_name("test", node.name, vocabulary.TESTS)
            case nodes.Const(value=float()):
                # So that `gpa >= 3.1` holds for a gpa of 3.1.
                return _through("<decimal>", nodes.Const(str(exact(node.value)), lineno=node.lineno))
            case nodes.Const():
                size(node.value)
            case nodes.Output():
                node.nodes = [_through("<print>", child) for child in node.nodes]
            case nodes.Concat():
                return _through("<join>", nodes.List(node.nodes, lineno=node.lineno))
            case nodes.List() | nodes.Dict() | nodes.Tuple(ctx="load") | nodes.Getitem(arg=nodes.Slice()):
                return _through("<weigh>", node)
            case nodes.Compare() | nodes.Operand():
                node.expr = _through("<weigh>", node.expr)
            case nodes.Pair():
                node.key = _through("<weigh>", node.key)
            case nodes.For(test=nodes.Node() as test):
                node.test = nodes.And(_turn(node), test, lineno=node.lineno)
            case nodes.For() | nodes.Macro() | nodes.CallBlock():
                node.body.insert(0, nodes.ExprStmt(_turn(node), lineno=node.lineno))
            case nodes.FilterBlock():
                # As a block that is set and then printed, its text is paid for like any other.
                held = nodes.AssignBlock(nodes.Name("_filtered", "store"), node.filter, node.body)
                shown = nodes.Output([_through("<print>", nodes.Name("_filtered", "load"))])
                return nodes.Scope([held, shown]).set_lineno(node.lineno)
        if isinstance(node, nodes.Call | nodes.Filter | nodes.Test) and node.dyn_args:
            node.dyn_args = _through("<weigh>", node.dyn_args)
        return node
