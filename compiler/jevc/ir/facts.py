"""Facts with more shape than one value: lists, groups and defaults."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from jevc import limits
from jevc.ir.declared import Report, domain_of, empty_range, literal, wording_of
from jevc.ir.domains import Domain, Lengths
from jevc.ir.kinds import Kind, Value
from jevc.ir.nodes import NOWHERE, Compare, Constant, Junction, Node, Read, Slot, Variable
from jevc.syntax import ast
from jevc.syntax.diagnostics import Diagnostic, Mistake


@dataclass(frozen=True)
class ListFact:
    length: Variable
    slots: tuple[Mapping[str, Variable], ...]  # for each element that there is room for, by field

    @property
    def variables(self) -> list[Variable]:
        return [self.length, *(variable for slot in self.slots for variable in slot.values())]


def list_fact(
    name: ast.Name, declaration: ast.Variable, guard: Node | None, room: int, report: Report
) -> ListFact:
    """It has room for its longest list, or for `room` elements if that is more."""
    declared, phrases = declaration.type, declaration.phrases
    assert isinstance(declared, ast.ListType)
    if declaration.role != "fact":
        raise Mistake("only a fact can be a list", declared.span, "a param has one value in each item")
    if declaration.default:
        raise Mistake(
            "a list has no `default`", declaration.default.span, "a field of its elements may have one"
        )
    if declared.of and declaration.fields:
        hint = "take out `of TYPE`, or the fields"
        raise Mistake("a list of plain values has no fields", declaration.fields[0].span, hint)
    lines = declaration.fields
    if declared.of:  # `called` names the list, and the other phrases are about each value
        own = tuple(phrase for phrase in phrases if phrase.part != "called")
        lines = (ast.Variable(name.span, "field", (replace(name, text=""),), declared.of, None, None, own),)
        phrases = tuple(phrase for phrase in phrases if phrase not in own)
    elif not lines:
        hint = "write `list 1..4 of int 0..9`, or put a line `NAME: TYPE` below for each field"
        raise Mistake("this list does not say what it holds", declared.span, hint)
    for phrase in phrases:
        if phrase.part not in ("called", "tells", "per"):
            raise Mistake(
                f"a list has no `{phrase.part}`", phrase.span, "put it after the field that it is for"
            )
    fields = tuple(field for line in lines for field in _fields(line, report))
    refuse_clashes(fields)
    lengths = _lengths(declared)
    length = Variable(
        name.text, name.span, True, lengths, wording_of(phrases, None, report), guard, fields=fields
    )
    if int(lengths.high) * len(fields) > limits.SLOTS:
        raise Mistake(f"a spec's lists may hold at most {limits.SLOTS:,} values in all", declared.span)
    return ListFact(length, tuple(_slot(length, index) for index in range(max(int(lengths.high), room))))


def _lengths(declared: ast.ListType) -> Lengths:
    def count(end: ast.Expression, least: int) -> int:
        if not (
            isinstance(end, ast.Number) and end.text.isdigit() and least <= int(end.text) <= limits.ELEMENTS
        ):
            raise Mistake(f"expected a number of elements from {least} to {limits.ELEMENTS}", end.span)
        return int(end.text)

    low, high = count(declared.low, 0), count(declared.high, 1)
    if low > high:
        raise empty_range(declared.span)
    return Lengths(Fraction(low), Fraction(1), high - low + 1)


def _fields(line: ast.Variable, report: Report) -> Iterator[Variable]:
    assert not isinstance(line.type, ast.ListType)  # the grammar has no list in a list
    if isinstance(line.type, ast.PickType):
        raise Mistake("`pick` is for params", line.type.span, "a field with a few values is a `one of`")
    domain = domain_of(line.type, report)
    wording, default = wording_of(line.phrases, domain.kind, report), default_of(line, domain)
    return (Variable(name.text, name.span, True, domain, wording, default=default) for name in line.names)


def _slot(length: Variable, index: int) -> dict[str, Variable]:
    guard = has_element(length, index + 1)
    guard = Junction(NOWHERE, Kind.BOOL, "and", (length.guard, guard)) if length.guard else guard
    slots = [(field, Slot(length.name, index, field.name)) for field in length.fields]
    return {field.name: replace(field, name=slot.name, guard=guard, slot=slot) for field, slot in slots}


def has_element(length: Variable, number: int) -> Node:
    least = Constant(NOWHERE, Kind.NUMBER, Fraction(number))
    return Compare(NOWHERE, Kind.BOOL, ">=", Read(NOWHERE, Kind.NUMBER, length), least)


def default_of(declaration: ast.Variable, domain: Domain) -> Value | None:
    if (typed := declaration.default) is None:
        return None
    if domain.kind is None:
        raise Mistake("a name or a code has no `default`", typed.span)
    if (constant := literal(typed)) is None or constant.kind is not domain.kind:
        raise Mistake(f"expected {domain.kind.value}, such as {domain.label(0)}", typed.span)
    value = constant.value
    index = domain.index_of(constant.kind.value_of(value) if isinstance(value, Fraction) else value)
    if index is None:
        raise Mistake("the fact cannot have this value", typed.span, domain.allowed)
    return domain.value(index)


def refuse_clashes(variables: Sequence[Variable]) -> None:
    if clash := next(clashes(variables), None):
        raise Mistake(clash.message, clash.span, clash.hint)


def clashes(variables: Sequence[Variable]) -> Iterator[Diagnostic]:
    """Each name has one place in the record's JSON, so none can be both a value and a group."""
    first = {variable.name: variable for variable in reversed(variables)}
    for variable in variables:
        if first[variable.name] is not variable:
            yield Diagnostic(f"`{variable.name}` is declared twice", variable.span)
        parts = variable.name.split(".")
        for group in filter(first.__contains__, (".".join(parts[:end]) for end in range(1, len(parts)))):
            yield Diagnostic(
                f"`{group}` cannot be both a group and a value", variable.span, "rename one of them"
            )


@dataclass(frozen=True)
class Branch:
    """A list in a record's tree."""

    length: Variable
    elements: dict[str | int, "Tree"]


Tree = Variable | Branch | dict[str | int, "Tree"]


def tree_of(variables: Iterable[Variable], *, grouped: bool = True) -> dict[str | int, Tree]:
    """The variables as a record's JSON nests them. Without `grouped`, a dotted name stays one key."""
    tree: dict[str | int, Tree] = {}
    for variable in variables:
        *above, key = variable.path
        if not grouped:
            name = variable.slot.list if variable.slot else variable.name
            *above, key = name, *variable.path[name.count(".") + 1 :]
        members = tree
        for step in above:
            part = members.setdefault(step, {})
            assert not isinstance(part, Variable)
            members = part.elements if isinstance(part, Branch) else part
        members[key] = Branch(variable, {}) if variable.fields else variable
    return tree
