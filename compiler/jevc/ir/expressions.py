"""Type-checks an expression, and gives the node for it."""

from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction
from typing import assert_never, get_args

from jevc import limits
from jevc.ir.bounds import bounds_of
from jevc.ir.comparisons import Comparer
from jevc.ir.declared import literal
from jevc.ir.kinds import Kind
from jevc.ir.nodes import Apply, Constant, Function, Junction, Node, Not, Unless
from jevc.ir.scope import Place, Scope
from jevc.ir.sizes import Ruler, too_deep
from jevc.syntax import ast, times
from jevc.syntax.diagnostics import Mistake, suggest, warning

# Function -> the fewest and the most arguments.
FUNCTIONS = {
    "abs": (1, 1),
    "min": (2, None),
    "max": (2, None),
    "floor": (1, 1),
    "ceil": (1, 1),
    "round": (1, 2),
    "count": (1, None),
    "drawn": (1, 1),
}
_APPLIED: dict[str, Function] = {name: name for name in get_args(Function)}
_ARGUMENTS = {1: "one argument", 2: "one or two arguments", None: "two arguments or more"}
_DATE_ARITHMETIC = {
    (Kind.DATE, "-", Kind.DATE): Kind.NUMBER,
    (Kind.DATE, "-", Kind.NUMBER): Kind.DATE,
    (Kind.DATE, "+", Kind.NUMBER): Kind.DATE,
    (Kind.NUMBER, "+", Kind.DATE): Kind.DATE,
}
_COUNT = "count(...) counts the conditions that hold"


class Checker:
    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.ruler = Ruler()
        self.comparer = Comparer(scope)
        self._depth = 0

    def check(self, expression: ast.Expression, place: Place, kind: Kind | None = None) -> Node:
        self._depth += 1
        try:
            if self._depth > limits.NESTING:
                raise too_deep(expression.span)
            node = self.ruler.passed(self._node(expression, place))
        finally:
            self._depth -= 1
        if kind and node.kind is not kind:
            hint = _COUNT if node.kind is Kind.BOOL else ""
            if kind is Kind.BOOL:
                listed = 'for several values, write x in ("a", "b")'
                hint = listed if isinstance(node, Constant) else "compare it with a value"
            raise Mistake(f"expected {kind.value}, but {self.scope.described(node)}", node.span, hint)
        return node

    def each(
        self, expressions: Iterable[ast.Expression], place: Place, kind: Kind | None = None
    ) -> tuple[Node, ...]:
        return self.scope.each(expressions, lambda expression: self.check(expression, place, kind))

    def _node(self, expression: ast.Expression, place: Place) -> Node:
        span = expression.span
        if constant := literal(expression):
            return constant
        match expression:
            case ast.Name():
                return self.scope.use(expression, place)
            case ast.Parenthesised():
                return self.scope.moved(self.check(expression.inner, place), span)
            case ast.Unary(operator="not"):
                return Not(span, Kind.BOOL, self.check(expression.operand, place, Kind.BOOL))
            case ast.Unary(operator=sign):
                operand = self.check(expression.operand, place, Kind.NUMBER)
                return Apply(span, Kind.NUMBER, "negate", (operand,)) if sign == "-" else operand
            case ast.Junction():
                return self._junction(expression, place)
            case ast.Comparison():
                return self.comparer.chain(expression.operators, self.each(expression.operands, place), span)
            case ast.InList():
                subject, *values = self.each((expression.subject, *expression.values), place)
                return self.comparer.in_list(subject, values, span, negated=expression.negated)
            case ast.InRange():
                subject, low, high = self.each((expression.subject, expression.low, expression.high), place)
                return self.comparer.in_range(subject, low, high, span, negated=expression.negated)
            case ast.Arithmetic():
                return self._arithmetic(expression, place)
            case ast.Call():
                return self._call(expression, place)
            case ast.Number() | ast.Date() | ast.String() | ast.Boolean():
                raise AssertionError("a literal is a constant")
            case _:
                assert_never(expression)

    def _junction(self, junction: ast.Junction, place: Place) -> Node:
        operands = self.each(junction.operands, place, Kind.BOOL)
        if junction.operator == "unless":
            if len(operands) > 2:
                hint = "write (a unless b) unless c, or a unless (b unless c)"
                raise Mistake("a second `unless` needs parentheses", junction.span, hint)
            return Unless(junction.span, Kind.BOOL, *operands)
        if bare := next((part for part in junction.operands if isinstance(part, ast.Junction)), None):
            hint = "this is read as one group; put parentheses around it to say so"
            self.scope.report(warning("`and` and `or` are mixed without parentheses", bare.span, hint))
        return Junction(junction.span, Kind.BOOL, "and" if junction.operator == "and" else "or", operands)

    def _arithmetic(self, sum_: ast.Arithmetic, place: Place) -> Node:
        left, right = operands = self.each((sum_.left, sum_.right), place)
        sign = sum_.operator
        numbers = left.kind is right.kind is Kind.NUMBER
        kind = Kind.NUMBER if numbers else _DATE_ARITHMETIC.get((left.kind, sign, right.kind))
        if kind is None:
            message = f"`{sign}` does not apply to {left.kind.value} and {right.kind.value}"
            hint = "date - date is days, and date + days is a date" if left.kind is Kind.DATE else ""
            raise Mistake(message, sum_.span, _COUNT if Kind.BOOL in (left.kind, right.kind) else hint)
        days = left if left.kind is Kind.NUMBER else right
        if kind is Kind.DATE and bounds_of(days).denominator != 1:
            raise Mistake("a date moves by whole days", days.span, "round this with floor or ceil")
        if sign == "/" and bounds_of(right).magnitude == 0:
            raise Mistake("this divisor is zero", right.span)
        return Apply(sum_.span, kind, _APPLIED[sign], operands)

    def _call(self, call: ast.Call, place: Place) -> Node:
        name, arguments = call.function.text, call.arguments
        if name not in FUNCTIONS:
            hint = times.FUNCTIONS.get(name.lower()) or suggest(name, FUNCTIONS)
            hint = hint or "the functions are " + ", ".join(FUNCTIONS)
            raise Mistake(f"there is no function `{name}`", call.function.span, hint)
        fewest, most = FUNCTIONS[name]
        if not fewest <= len(arguments) <= (most or len(arguments)):
            raise Mistake(f"`{name}` takes {_ARGUMENTS[most]}", call.span)
        if name == "drawn":
            return self.scope.drawn(call, place)
        if name == "round":
            rounded = Apply(call.span, Kind.NUMBER, "round", self.each(arguments[:1], place, Kind.NUMBER))
            return replace(rounded, digits=_digits(arguments[1])) if arguments[1:] else rounded
        if name in ("min", "max"):
            operands = self.each(arguments, place)
            if self.comparer.alike(operands) not in (Kind.NUMBER, Kind.DATE):
                raise Mistake(f"`{name}` takes numbers or dates", call.span)
            return Apply(call.span, operands[0].kind, _APPLIED[name], operands)
        operands = self.each(arguments, place, Kind.BOOL if name == "count" else Kind.NUMBER)
        return Apply(call.span, Kind.NUMBER, _APPLIED[name], operands)


def _digits(expression: ast.Expression) -> int:
    value = constant.value if (constant := literal(expression)) and constant.kind is Kind.NUMBER else None
    if not isinstance(value, Fraction) or value.denominator != 1 or abs(value) > limits.NUMBER_DIGITS:
        message = "`round` takes the decimal places to keep, as a small whole number"
        raise Mistake(message, expression.span, "such as round(x, 2)")
    return int(value)
