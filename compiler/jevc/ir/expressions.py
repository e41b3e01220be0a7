"""Type-checks an expression, and gives the node for it."""

from collections.abc import Iterable
from typing import assert_never, cast

from jevc import limits
from jevc.ir import calls, moments
from jevc.ir.aggregates import aggregate
from jevc.ir.comparisons import Comparer
from jevc.ir.core import Sign
from jevc.ir.declared import literal
from jevc.ir.kinds import Kind
from jevc.ir.lets import Calls
from jevc.ir.nodes import Constant, Junction, Node, Not, Read, Unless
from jevc.ir.operators.arithmetic import NEGATE
from jevc.ir.operators.reductions import REDUCTIONS
from jevc.ir.scope import Place, Reported, Scope
from jevc.ir.sizes import SizeCheck, too_deep
from jevc.syntax import ast, times
from jevc.syntax.diagnostics import Mistake, warning
from jevc.syntax.source import Span


class Checker:
    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.sizes = SizeCheck()
        self.comparer = Comparer(scope)
        self._calls = Calls(scope)
        self._depth = self._repeated = 0

    def check(self, expression: ast.Expression, place: Place, kind: Kind | None = None) -> Node:
        self._depth += 1
        try:
            if self._depth > limits.NESTING:
                raise too_deep(expression.span)
            if self.scope.locals:
                self._count_repeat(expression)
            node = self.sizes.passed(self._node(expression, place))
        finally:
            self._depth -= 1
        if kind and node.kind is not kind:
            hint = calls.COUNTING if node.kind is Kind.BOOL else moments.conversion(node.kind, kind)
            if kind is Kind.BOOL:
                listed = 'for several values, write x in ("a", "b")'
                hint = listed if isinstance(node, Constant) else "compare it with a value"
            raise Mistake(f"expected {kind.value}, but {self.scope.described(node)}", node.span, hint)
        return node

    def _count_repeat(self, expression: ast.Expression) -> None:
        self._repeated += 1
        if self._repeated == limits.REPEATED_SIZE + 1:
            message = f"written out for each element and call, this passes {limits.REPEATED_SIZE:,} parts"
            raise Mistake(message, expression.span, "shorten a list, or go over it fewer times")
        if self._repeated > limits.REPEATED_SIZE:
            raise Reported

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
                return calls.applied(NEGATE, (operand,), span) if sign == "-" else operand
            case ast.Junction():
                return self._junction(expression, place)
            case ast.Comparison():
                signs = cast(tuple[Sign, ...], expression.operators)
                return self.comparer.chain(signs, self.each(expression.operands, place), span)
            case ast.InList():
                subject, *values = self.each((expression.subject, *expression.values), place)
                return self.comparer.in_list(subject, values, span, negated=expression.negated)
            case ast.InRange():
                subject, low, high = self.each((expression.subject, expression.low, expression.high), place)
                return self.comparer.in_range(subject, low, high, span, negated=expression.negated)
            case ast.Arithmetic(operator="+" | "-" as sign, left=start, right=ast.Duration() as duration):
                return self._shifted(sign, start, duration, span, place)
            case ast.Arithmetic(operator="+", left=ast.Duration() as duration, right=start):
                return self._shifted("+", start, duration, span, place)
            case ast.Duration():
                self.check(expression.count, place)
                raise moments.stray_duration(expression, self.scope.source)
            case ast.Arithmetic():
                left, right = self.each((expression.left, expression.right), place)
                return calls.infix(expression.operator, left, right, span)
            case ast.Call():
                return self._call(expression, place)
            case ast.Aggregate():
                return aggregate(expression, self.scope, lambda part, kind: self.check(part, place, kind))
            case ast.Number() | ast.Date() | ast.String() | ast.Boolean():
                raise AssertionError("a literal is a constant")
            case _:
                assert_never(expression)

    def _shifted(self, sign: str, start: ast.Expression, by: ast.Duration, span: Span, place: Place) -> Node:
        moment, count = self.each((start, by.count), place)
        return calls.shifted(f"{sign} {times.UNITS[by.unit]}", moment, count, span, self.scope)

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

    def _call(self, call: ast.Call, place: Place) -> Node:
        if self.scope.parameters(call.function):
            return self._calls.term(call, lambda argument: self.check(argument, place))
        if (fact := self.scope.list_named(call.arguments[0])) and call.function.text in REDUCTIONS:
            if call.function.text == "count" and len(call.arguments) == 1:
                return Read(call.span, Kind.NUMBER, fact.length)
            value = f"x.{fact.length.fields[0].name}".removesuffix(".")
            hint = f"write {call.function.text}({value} for x in {fact.length.name})"
            raise Mistake(
                f"`{call.function.text}` needs to be told what to take of each element", call.span, hint
            )
        if call.function.text != "drawn":
            return calls.function(call, lambda parts, kind: self.each(parts, place, kind), self.comparer)
        if len(call.arguments) > 1:
            raise Mistake("`drawn` takes one argument", call.span)
        return self.scope.drawn(call, place)
