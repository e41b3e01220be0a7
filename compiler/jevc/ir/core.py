"""The scalar core: booleans, exact numbers, symbols, comparisons and if-then-else.

It is all that the evaluator and the solver ever see. Equal expressions are one object, so what a
policy and its mutants have in common is worked out once.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, Any, Literal, TypeVar
from weakref import WeakValueDictionary

if TYPE_CHECKING:
    from jevc.ir.nodes import Variable

T = TypeVar("T")
Sign = Literal["=", "!=", "<", "<=", ">", ">="]
# The month of a day, and the first day and the length of a month, as jevc.ir.gregorian counts them.
Monthly = Literal["month", "first", "length"]
# "count" counts the conditions that hold.
# "/" by zero gives its dividend. "given" is its first operand, which counts only where its second holds.
Primitive = (
    Literal["not", "and", "or", "if", "given", "count", "+", "*", "/", "negate", "floor"] | Sign | Monthly
)


class _Arithmetic:
    """Lets an operator's meaning be written as a formula."""

    operands: tuple[Expression, ...]

    def __add__(self: Any, other: Expression | Fraction | int) -> Expression:
        return apply("+", self, other)

    def __sub__(self: Any, other: Expression | Fraction | int) -> Expression:
        return apply("+", self, -other)

    def __mul__(self: Any, other: Expression | Fraction | int) -> Expression:
        return apply("*", self, other)

    def __truediv__(self: Any, other: Expression | Fraction | int) -> Expression:
        return apply("/", self, other)

    def __floordiv__(self: Any, other: int) -> Expression:
        return floor(self / other)

    def __mod__(self: Any, other: int) -> Expression:
        whole: Expression = self // other * other
        return apply("+", self, -whole)

    def __neg__(self: Any) -> Expression:
        return apply("negate", self)


@dataclass(frozen=True, eq=False)
class Scalar(_Arithmetic):
    value: bool | Fraction | str
    operands = ()


@dataclass(frozen=True, eq=False)
class Input(_Arithmetic):
    """The value of a fact or a param."""

    variable: Variable
    operands = ()


@dataclass(frozen=True, eq=False)
class Chosen(_Arithmetic):
    """Whether a variable has the value of this number in its domain."""

    variable: Variable
    index: int
    operands = ()


@dataclass(frozen=True, eq=False, repr=False)
class Operation(_Arithmetic):
    primitive: Primitive
    operands: tuple[Expression, ...]


Expression = Scalar | Input | Chosen | Operation

_MADE: WeakValueDictionary[Hashable, Expression] = WeakValueDictionary()


def _made(form: Callable[..., Expression], *parts: Hashable) -> Expression:
    key = form, type(parts[0]), *parts  # the type tells true from 1
    return _MADE.get(key) or _MADE.setdefault(key, form(*parts))


def scalar(value: bool | Fraction | str) -> Expression:
    return _made(Scalar, value)


def read(variable: Variable) -> Expression:
    return _made(Input, variable)


def chosen(variable: Variable, index: int) -> Expression:
    return _made(Chosen, variable, index)


def apply(primitive: Primitive, *operands: Expression | Fraction | int) -> Expression:
    parts = tuple(part if isinstance(part, _Arithmetic) else scalar(Fraction(part)) for part in operands)
    return _made(Operation, primitive, parts)


TRUE, FALSE = scalar(True), scalar(False)


def all_of(*claims: Expression) -> Expression:
    parts = [claim for claim in claims if claim is not TRUE]
    return apply("and", *parts) if len(parts) > 1 else parts[0] if parts else TRUE


def any_of(*claims: Expression) -> Expression:
    parts = [claim for claim in claims if claim is not FALSE]
    return apply("or", *parts) if len(parts) > 1 else parts[0] if parts else FALSE


def floor(number: Expression) -> Expression:
    return apply("floor", number)


def fold(root: Expression, known: dict[Expression, T], compute: Callable[[Expression, list[T]], T]) -> T:
    """Compute each expression under the root that `known` lacks, from the results for its operands.

    It does not recurse, since a table lowers to a chain that is as deep as the table is long.
    """
    stack = [] if root in known else [(root, iter(root.operands))]
    while stack:
        top, operands = stack[-1]
        for operand in operands:
            if operand not in known:
                stack.append((operand, iter(operand.operands)))
                break
        else:
            stack.pop()
            known[top] = compute(top, [known[operand] for operand in top.operands])
    return known[root]
