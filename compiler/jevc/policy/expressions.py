"""Type-checks an expression, and gives the node for it."""

import operator
from collections.abc import Callable, Iterable
from dataclasses import replace
from fractions import Fraction
from typing import assert_never, cast

from jevc import limits
from jevc.policy.declared import literal
from jevc.policy.domains import Options, spell
from jevc.policy.extents import extent, symbols
from jevc.policy.nodes import (
    Apply,
    Compare,
    Constant,
    Function,
    Junction,
    Kind,
    Member,
    Node,
    Not,
    Pick,
    Term,
    Unless,
    children,
    walk,
)
from jevc.policy.scope import Place, Scope
from jevc.syntax import tree
from jevc.syntax.diagnostics import Mistake, suggest, warning
from jevc.syntax.source import Span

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
_ORDER: dict[str, Callable[[int, int], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_DATE_ARITHMETIC = {
    (Kind.DATE, "-", Kind.DATE): Kind.NUMBER,
    (Kind.DATE, "-", Kind.NUMBER): Kind.DATE,
    (Kind.DATE, "+", Kind.NUMBER): Kind.DATE,
    (Kind.NUMBER, "+", Kind.DATE): Kind.DATE,
}


class Checker:
    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self._depth = 0
        self._measures: dict[Node, tuple[int, int]] = {}

    def check(self, expression: tree.Expression, place: Place, kind: Kind | None = None) -> Node:
        self._depth += 1
        try:
            if self._depth > limits.NESTING:
                raise _too_deep(expression.span)
            node = self.measured(self._node(expression, place))
        finally:
            self._depth -= 1
        if kind and node.kind is not kind:
            hint = "compare it with a value" if kind is Kind.BOOL else ""
            hint = "count(...) counts the conditions that hold" if node.kind is Kind.BOOL else hint
            raise Mistake(
                f"expected {kind.value}, but {self._quoted(node)} is {node.kind.value}", node.span, hint
            )
        return node

    def each(
        self, expressions: Iterable[tree.Expression], place: Place, kind: Kind | None = None
    ) -> tuple[Node, ...]:
        return self.scope.each(expressions, lambda expression: self.check(expression, place, kind))

    def alike(self, nodes: tuple[Node, ...]) -> Kind:
        for node in nodes[1:]:
            if node.kind is not nodes[0].kind:
                message = f"{self._quoted(node)} is {node.kind.value}, but {self._quoted(nodes[0])} is {nodes[0].kind.value}"
                quoted = isinstance(node, Constant) and node.kind is Kind.SYMBOL
                hint = "write it without quotes" if quoted else ""
                raise Mistake(
                    message, node.span, "write true or false" if nodes[0].kind is Kind.BOOL else hint
                )
        return nodes[0].kind

    def measured(self, node: Node) -> Node:
        """Hold a new node to the limits."""
        depth, size = self._measure(node)
        if depth > limits.NESTING:
            raise _too_deep(node.span)
        if size > limits.WRITTEN_SIZE:
            raise Mistake(f"written out, this has more than {limits.WRITTEN_SIZE:,} parts", node.span)
        if node.kind is Kind.NUMBER:
            bounds = extent(node)
            if max(bounds.magnitude, bounds.denominator) > 10**limits.RESULT_DIGITS:
                raise Mistake(f"this can reach more than {limits.RESULT_DIGITS} digits", node.span)
        return node

    def _measure(self, node: Node) -> tuple[int, int]:
        if node not in self._measures:
            parts = [self._measure(child) for child in children(node)]
            self._measures[node] = 1 + max((d for d, _ in parts), default=0), 1 + sum(s for _, s in parts)
        return self._measures[node]

    def _node(self, expression: tree.Expression, place: Place) -> Node:
        span = expression.span
        if constant := literal(expression):
            return constant
        match expression:
            case tree.Name():
                return self.scope.use(expression, place)
            case tree.Parenthesised():
                return replace(self.check(expression.inner, place), span=span)
            case tree.Unary(operator="not"):
                return Not(span, Kind.BOOL, self.check(expression.operand, place, Kind.BOOL))
            case tree.Unary():
                operand = self.check(expression.operand, place, Kind.NUMBER)
                return (
                    Apply(span, Kind.NUMBER, "negate", (operand,)) if expression.operator == "-" else operand
                )
            case tree.Junction():
                return self._junction(expression, place)
            case tree.Comparison():
                return self._chain(expression, place)
            case tree.InList():
                return self._in_list(expression, place)
            case tree.InRange():
                return self._in_range(expression, place)
            case tree.Arithmetic():
                return self._arithmetic(expression, place)
            case tree.Call():
                return self._call(expression, place)
            case tree.Number() | tree.Date() | tree.String() | tree.Boolean():
                raise AssertionError("a literal is a constant")
            case _:
                assert_never(expression)

    def _junction(self, junction: tree.Junction, place: Place) -> Node:
        operands = self.each(junction.operands, place, Kind.BOOL)
        if junction.operator == "unless":
            if len(operands) > 2:
                hint = "write (a unless b) unless c, or a unless (b unless c)"
                raise Mistake("a second `unless` needs parentheses", junction.span, hint)
            return Unless(junction.span, Kind.BOOL, *operands)
        for bare in junction.operands:
            if isinstance(bare, tree.Junction):
                hint = "this is read as one group; put parentheses around it to say so"
                self.scope.report(warning("`and` and `or` are mixed without parentheses", bare.span, hint))
                break
        return Junction(junction.span, Kind.BOOL, "and" if junction.operator == "and" else "or", operands)

    def _chain(self, chain: tree.Comparison, place: Place) -> Node:
        operands = self.each(chain.operands, place)
        if len(operands) == 2:
            return self._compare(chain.operators[0], *operands, chain.span)
        if {sign[0] for sign in chain.operators} not in ({"<"}, {">"}):
            raise Mistake("a chain of comparisons must run one way", chain.span, "join them with `and`")
        links = zip(chain.operators, operands, operands[1:], strict=False)
        parts = tuple(self._compare(sign, a, b, Span(a.span.start, b.span.end)) for sign, a, b in links)
        return Junction(chain.span, Kind.BOOL, "and", parts)

    def _compare(self, sign: str, left: Node, right: Node, span: Span) -> Node:
        if (scale := self.scope.scales.get(left)) and isinstance(right, Constant):
            return self._on_scale(sign, left, right, scale, span)
        kind = self.alike((left, right))
        if kind in (Kind.NUMBER, Kind.DATE):
            return Compare(span, Kind.BOOL, sign, left, right)
        if sign in _ORDER:
            hint = 'list the values: x in ("a", "b")' if kind is Kind.SYMBOL else ""
            raise Mistake(
                f"`{sign}` compares numbers or dates, and {self._quoted(left)} is {kind.value}", span, hint
            )
        subject, other = (right, left) if isinstance(left, Constant) else (left, right)
        if kind is Kind.BOOL and isinstance(other, Constant):
            return replace(subject, span=span) if other.value == (sign == "=") else Not(span, kind, subject)
        if kind is Kind.SYMBOL and isinstance(other, Constant):
            return Member(span, Kind.BOOL, subject, (self._value_of(subject, other),), sign == "!=")
        if kind is Kind.SYMBOL:
            self._comparable(left, right, span)
        return Compare(span, Kind.BOOL, sign, left, right)

    def _on_scale(self, sign: str, answer: Node, level: Constant, scale: tuple[str, ...], span: Span) -> Node:
        """In an expectation, a score may be compared by the order of its levels."""
        place = scale.index(self._value_of(answer, level))
        if sign not in _ORDER:
            return Member(span, Kind.BOOL, answer, (scale[place],), sign == "!=")
        return Member(
            span, Kind.BOOL, answer, tuple(v for i, v in enumerate(scale) if _ORDER[sign](i, place))
        )

    def _value_of(self, subject: Node, constant: Constant) -> str:
        value = constant.value if isinstance(constant.value, str) else self.scope.source.quote(constant.span)
        known = {level: level for level in self.scope.scales.get(subject, ())} or symbols(subject)
        if value not in known:
            worded = next((f"write {spell(key)}" for key, words in known.items() if words == value), "")
            listed = "its values are " + ", ".join(map(spell, known)) if len(known) <= 8 else ""
            message = f"{spell(value)} is not a value of {self.scope.source.quote(subject.span)}"
            raise Mistake(message, constant.span, worded or suggest(value, known, '"') or listed)
        return value

    def _comparable(self, left: Node, right: Node, span: Span) -> None:
        for subject, other in ((left, right), (right, left)):
            if _is_spelled(other) and not _is_spelled(subject):
                for constant in walk(other):
                    if isinstance(constant, Constant):
                        self._value_of(subject, constant)
        if not symbols(left).keys() & symbols(right).keys():
            raise Mistake(f"{self._quoted(left)} and {self._quoted(right)} have no value in common", span)

    def _in_list(self, test: tree.InList, place: Place) -> Node:
        subject, *values = self.each((test.subject, *test.values), place)
        constants = [value for value in values if isinstance(value, Constant)]
        if subject.kind is Kind.SYMBOL and len(constants) == len(values):
            members = self.scope.each(constants, lambda constant: self._value_of(subject, constant))
            return Member(test.span, Kind.BOOL, subject, tuple(dict.fromkeys(members)), test.negated)
        parts = tuple(self._compare("!=" if test.negated else "=", subject, v, v.span) for v in values)
        return (
            parts[0]
            if len(parts) == 1
            else Junction(test.span, Kind.BOOL, "and" if test.negated else "or", parts)
        )

    def _in_range(self, test: tree.InRange, place: Place) -> Node:
        subject, low, high = self.each((test.subject, test.low, test.high), place)
        signs = ("<", ">") if test.negated else (">=", "<=")
        ends = (
            self._compare(signs[0], subject, low, low.span),
            self._compare(signs[1], subject, high, high.span),
        )
        if subject.kind is not Kind.SYMBOL and extent(low).low > extent(high).high:
            raise Mistake(
                "this range is empty: it ends before it starts", Span(low.span.start, high.span.end)
            )
        return Junction(test.span, Kind.BOOL, "or" if test.negated else "and", ends)

    def _arithmetic(self, sum_: tree.Arithmetic, place: Place) -> Node:
        left, right = operands = self.each((sum_.left, sum_.right), place)
        sign = cast(Function, sum_.operator)
        kind = (
            Kind.NUMBER
            if left.kind is right.kind is Kind.NUMBER
            else _DATE_ARITHMETIC.get((left.kind, sign, right.kind))
        )
        if kind is None:
            hint = (
                "count(...) counts the conditions that hold" if Kind.BOOL in (left.kind, right.kind) else ""
            )
            raise Mistake(
                f"`{sign}` does not apply to {left.kind.value} and {right.kind.value}", sum_.span, hint
            )
        days = left if left.kind is Kind.NUMBER else right
        if kind is Kind.DATE and extent(days).denominator != 1:
            raise Mistake("a date moves by whole days", days.span, "round this with floor or ceil")
        if sign == "/" and extent(right).magnitude == 0:
            raise Mistake("this divisor is zero", right.span)
        return Apply(sum_.span, kind, sign, operands)

    def _call(self, call: tree.Call, place: Place) -> Node:
        name, arguments = call.function.text, call.arguments
        if name not in FUNCTIONS:
            hint = suggest(name, FUNCTIONS) or "the functions are " + ", ".join(FUNCTIONS)
            raise Mistake(f"there is no function `{name}`", call.function.span, hint)
        fewest, most = FUNCTIONS[name]
        if not fewest <= len(arguments) <= (most or len(arguments)):
            wanted = (
                "one argument" if most == 1 else "one or two arguments" if most else "two arguments or more"
            )
            raise Mistake(f"`{name}` takes {wanted}", call.span)
        if name == "drawn":
            return self.scope.drawn(call, place)
        function = cast(Function, name)
        if name == "round":
            operand = self.check(arguments[0], place, Kind.NUMBER)
            return Apply(
                call.span, Kind.NUMBER, function, (operand,), _digits(arguments[1]) if arguments[1:] else 0
            )
        if name in ("min", "max"):
            operands = self.each(arguments, place)
            if self.alike(operands) not in (Kind.NUMBER, Kind.DATE):
                raise Mistake(f"`{name}` takes numbers or dates", call.span)
            return Apply(call.span, operands[0].kind, function, operands)
        return Apply(
            call.span,
            Kind.NUMBER,
            function,
            self.each(arguments, place, Kind.BOOL if name == "count" else Kind.NUMBER),
        )

    def _quoted(self, node: Node) -> str:
        return f"`{self.scope.source.quote(node.span)}`"


def _digits(expression: tree.Expression) -> int:
    value = constant.value if (constant := literal(expression)) and constant.kind is Kind.NUMBER else None
    if not isinstance(value, Fraction) or value.denominator != 1 or abs(value) > limits.NUMBER_DIGITS:
        raise Mistake("expected a small whole number: the decimal places to keep", expression.span)
    return int(value)


def _is_spelled(node: Node) -> bool:
    """Whether the node only stands for strings that the author typed as values."""
    if isinstance(node, Pick) and not isinstance(node.variable.domain, Options):
        return False
    return isinstance(node, Constant | Term | Pick) and all(map(_is_spelled, children(node)))


def _too_deep(span: Span) -> Mistake:
    return Mistake(f"operations are nested more than {limits.NESTING} deep", span)
