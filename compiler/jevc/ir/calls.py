"""Finds the entry that a sign or a function's name stands for, and checks its operands."""

from collections.abc import Callable, Sequence
from fractions import Fraction

from jevc.ir import moments
from jevc.ir.bounds import ZERO, Bounds, bounds_of
from jevc.ir.comparisons import Comparer
from jevc.ir.declared import literal
from jevc.ir.kinds import Kind
from jevc.ir.nodes import NEGATION, Apply, Node
from jevc.ir.operators import OPERATORS
from jevc.ir.operators.entry import Operator, Precondition, Setting, Typing
from jevc.ir.operators.reductions import REDUCTIONS
from jevc.ir.scope import Scope
from jevc.syntax import ast, times
from jevc.syntax.diagnostics import Mistake, suggest
from jevc.syntax.source import Span

COUNTING = "count(...) counts the conditions that hold"
_FUNCTIONS = [*dict.fromkeys(entry.name for entry in OPERATORS if entry.name.isidentifier()), "drawn"]
_NUMBERS = ("no", "one", "two", "three", "four", "five")

Check = Callable[[Sequence[ast.Expression], Kind | None], tuple[Node, ...]]


def infix(sign: str, left: Node, right: Node, span: Span) -> Apply:
    for entry in OPERATORS:
        if entry.name == sign and entry.typing.operands == (left.kind, right.kind):
            return applied(entry, (left, right), span)
    hint = moments.ARITHMETIC.get(left.kind) or moments.ARITHMETIC.get(right.kind, "")
    message = f"`{sign}` does not apply to {left.kind.value} and {right.kind.value}"
    raise Mistake(message, span, COUNTING if Kind.BOOL in (left.kind, right.kind) else hint)


def shifted(name: str, start: Node, count: Node, span: Span, scope: Scope) -> Apply:
    """`name` is the sign and the unit, such as "+ months"."""
    entries = {entry.typing.operands[0]: entry for entry in OPERATORS if entry.name == name}
    unit = name[2:]
    if start.kind not in entries:
        message = f"{unit} move {' or '.join(kind.value for kind in entries)}, but {scope.described(start)}"
        hint = f"leave `{unit}` out, and give the fact a `unit`" if start.kind is Kind.NUMBER else ""
        raise Mistake(
            message,
            span,
            "declare a `datetime` for a day with its time" if start.kind in moments.TICKS else hint,
        )
    if count.kind is not Kind.NUMBER:
        raise Mistake(f"expected a number of {unit}, but {scope.described(count)}", count.span)
    return applied(entries[start.kind], (start, count), span)


def function(call: ast.Call, check: Check, comparer: Comparer) -> Apply:
    name, arguments = call.function.text, call.arguments
    entries = [entry for entry in OPERATORS if entry.name == name]
    if not entries:
        hint = times.FUNCTIONS.get(name.lower()) or suggest(name, _FUNCTIONS)
        if name in REDUCTIONS:
            raise Mistake(
                f"`{name}` goes over a list", call.function.span, f"write {name}(... for x in LIST)"
            )
        if name in ("len", "length", "size"):
            hint = "the length of a list is count(LIST)"
        hint = hint or "the functions are " + ", ".join(_FUNCTIONS)
        raise Mistake(f"there is no function `{name}`", call.function.span, hint)
    typing = entries[0].typing  # the entries of one name take the same number of arguments
    _check_count(call, typing)
    count = len(arguments) if typing.repeats else len(typing.operands)
    kinds = {kind for entry in entries for kind in entry.typing.operands}
    operands = check(arguments[:count], kinds.pop() if len(kinds) == 1 else None)
    constants = (_setting(name, typing.setting, arguments[count:]),) if typing.setting else ()
    for entry in entries:
        wanted = entry.typing.operands
        if all(node.kind is wanted[min(place, len(wanted) - 1)] for place, node in enumerate(operands)):
            return applied(entry, operands, call.span, constants)
    if all(len(set(entry.typing.operands)) == 1 for entry in entries):
        comparer.alike(operands)
    hint = moments.conversion(operands[0].kind, entries[0].typing.operands[0])
    raise Mistake(f"`{name}` takes {_either(list(map(_taken, entries)))}", call.span, hint)


def applied(
    entry: Operator, operands: tuple[Node, ...], span: Span, constants: tuple[int, ...] = ()
) -> Apply:
    node = Apply(span, entry.typing.result, entry, operands, constants)
    for operand in operands if entry.typing.steps else ():
        if operand.kind is Kind.NUMBER and bounds_of(operand).denominator != 1:
            message = f"{node.kind.value} moves by whole {entry.typing.steps}s"
            raise Mistake(message, operand.span, "round this with floor or ceil")
    if (needed := entry.requires) and not margin(node, needed).may_be(NEGATION[needed.sign]):
        raise Mistake(f"{needed.subject} is {needed.fault}", operands[needed.operand].span)
    return node


def margin(node: Apply, needed: Precondition) -> Bounds:
    """The difference of the two things that a precondition compares."""
    other = ZERO if needed.other is None else bounds_of(node.operands[needed.other])
    return bounds_of(node.operands[needed.operand]) - other


def _check_count(call: ast.Call, typing: Typing) -> None:
    most = len(typing.operands) + bool(typing.setting)
    fewest = most - bool(typing.setting and typing.setting.default is not None)
    if len(call.arguments) < fewest or (len(call.arguments) > most and not typing.repeats):
        counts = " or ".join(_NUMBERS[fewest : most + 1])
        message = f"`{call.function.text}` takes {counts} argument{'s' * (most > 1)}"
        raise Mistake(message + " or more" * typing.repeats, call.span)


def _either(words: Sequence[str]) -> str:
    return " or ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


def _taken(entry: Operator) -> str:
    kinds = entry.typing.operands
    if len(kinds) > 1 and len(set(kinds)) == 1:
        return kinds[0].value.removeprefix("a ") + "s"
    return " and ".join(kind.value for kind in kinds)


def _setting(name: str, setting: Setting, given: Sequence[ast.Expression]) -> int:
    if not given and setting.default is not None:
        return setting.default
    value = constant.value if (constant := literal(given[0])) and constant.kind is Kind.NUMBER else None
    if not isinstance(value, Fraction) or value.denominator != 1 or int(value) not in setting.allowed:
        message = f"`{name}` takes {setting.meaning}, as a small whole number"
        raise Mistake(message, given[0].span, f"such as {setting.example}")
    return int(value)
