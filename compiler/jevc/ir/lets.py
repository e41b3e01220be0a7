"""Calls of a `let` that takes arguments. Its body is checked anew for each, with their types and bounds."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import replace

from jevc.ir.kinds import Kind
from jevc.ir.nodes import Constant, Element, Local, Node, Read, Term, Variable
from jevc.ir.scope import Scope
from jevc.syntax import ast
from jevc.syntax.diagnostics import Mistake, warning

Argument = Node | Element


class Calls:
    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self._first: dict[str, tuple[ast.Call, list[Kind | Variable]]] = {}  # which fixes the types
        self._used: dict[str, set[str]] = {}  # the names in each let's body
        self._terms: dict[Hashable, Term] = {}

    def term(self, call: ast.Call, check: Callable[[ast.Expression], Node]) -> Term:
        scope, name = self._scope, call.function.text
        parameters = scope.parameters(call.function)
        names = [parameter.text for parameter in parameters]
        scope.used.add(name)
        if len(call.arguments) != len(names):
            message = f"`{name}` takes {len(names)} argument{'s' * (len(names) > 1)}"
            raise Mistake(message, call.span, f"write {name}({', '.join(names)})")
        scope.refuse_as_locals(parameters)
        arguments = scope.each(call.arguments, lambda typed: self._element(typed) or check(typed))
        self._check_types(call, arguments)
        key = name, *map(_identity, arguments)
        if name not in self._used:
            self._used[name] = used = set(_names(scope.declared[name][1]))
            for unused in (parameter for parameter in parameters if parameter.text not in used):
                scope.report(warning(f"`{name}` never uses `{unused.text}`", unused.span))
        if key not in self._terms:
            term = scope.defined(call.function, dict(zip(names, renamed(arguments), strict=True)))[name]
            assert isinstance(term, Term)
            self._terms[key] = term
        given = tuple(pair for pair in zip(names, arguments, strict=True) if pair[0] in self._used[name])
        return replace(self._terms[key], span=call.span, arguments=given)

    def _element(self, typed: ast.Expression) -> Element | None:
        """An element of a list of plain values is passed as its value."""
        local = self._scope.locals.get(typed.text) if isinstance(typed, ast.Name) else None
        return local if isinstance(local, Element) and local.list.fields[0].name else None

    def _check_types(self, call: ast.Call, arguments: tuple[Argument, ...]) -> None:
        types = [argument.list if isinstance(argument, Element) else argument.kind for argument in arguments]
        first, wanted = self._first.setdefault(call.function.text, (call, types))
        for typed, mine, theirs in zip(call.arguments, types, wanted, strict=True):
            if mine is not theirs:
                line = self._scope.source.line(first.span.start)
                hint = f"line {line} gives it {_described(theirs)}, and all calls must agree"
                raise Mistake(f"this gives `{call.function.text}` {_described(mine)}", typed.span, hint)


def _names(typed: object) -> Iterator[str]:
    if isinstance(typed, ast.Name):
        yield typed.text.partition(".")[0]
    elif isinstance(typed, ast.Let):
        yield from _names(typed.value)
    elif isinstance(typed, tuple | ast.Node):
        for part in typed if isinstance(typed, tuple) else vars(typed).values():
            yield from _names(part)


def _described(type_: Kind | Variable) -> str:
    return type_.value if isinstance(type_, Kind) else f"an element of `{type_.name}`"


def renamed(arguments: Sequence[Argument]) -> list[Argument]:
    """Inside the let, its elements are the only ones that have names."""
    lists = [argument.list if isinstance(argument, Element) else None for argument in arguments]
    return [
        replace(argument, others=lists[:place].count(argument.list))
        if isinstance(argument, Element)
        else argument
        for place, argument in enumerate(arguments)
    ]


def _identity(argument: Argument) -> Hashable:
    """Calls with the same arguments share one body. A condition is a clause of its own wherever it stands."""
    match argument:
        case Element():
            return argument.list, argument.index
        case Local():
            return _identity(argument.body)
        case Constant():
            return argument.kind, argument.value
        case Read() if argument.kind is not Kind.BOOL and not argument.variable.fields:
            return argument.variable
    return argument
