"""Which values can be compared, and the node that each comparison becomes."""

import operator
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from jevc.ir import moments
from jevc.ir.bounds import bounds_of, symbols
from jevc.ir.core import Sign
from jevc.ir.declared import empty_range
from jevc.ir.domains import Options
from jevc.ir.kinds import Kind, spell
from jevc.ir.nodes import MIRROR, Compare, Constant, Junction, Local, Member, Node, Not, Pick, Term
from jevc.ir.scope import Scope
from jevc.ir.traversal import walk
from jevc.syntax.diagnostics import Mistake, shortened, suggest
from jevc.syntax.source import Span

_ORDER: dict[str, Callable[[int, int], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_LISTED_VALUES = 8


@dataclass(frozen=True)
class Comparer:
    scope: Scope

    def alike(self, nodes: Sequence[Node]) -> Kind:
        first = nodes[0]
        for node in nodes[1:]:
            if node.kind is not first.kind:
                message = f"{self.scope.described(node)}, but {self.scope.described(first)}"
                raise Mistake(message, node.span, self._respelling(node, first.kind))
        return first.kind

    def chain(self, signs: Sequence[Sign], operands: Sequence[Node], span: Span) -> Node:
        if len(signs) == 1:
            return self._compare(signs[0], operands[0], operands[1], span)
        if {sign[0] for sign in signs} not in ({"<"}, {">"}):
            raise Mistake("a chain of comparisons must run one way", span, "join them with `and`")
        links = zip(signs, operands, operands[1:], strict=False)
        parts = tuple(self._compare(sign, a, b, Span(a.span.start, b.span.end)) for sign, a, b in links)
        return Junction(span, Kind.BOOL, "and", parts)

    def in_list(self, subject: Node, values: Sequence[Node], span: Span, *, negated: bool) -> Node:
        constants = [value for value in values if isinstance(value, Constant)]
        if subject.kind is Kind.SYMBOL and len(constants) == len(values):
            members = self.scope.each(constants, lambda constant: self._value_of(subject, constant))
            return Member(span, Kind.BOOL, subject, tuple(dict.fromkeys(members)), negated)
        parts = self.scope.each(values, lambda v: self._compare("!=" if negated else "=", subject, v, v.span))
        return parts[0] if len(parts) == 1 else Junction(span, Kind.BOOL, "and" if negated else "or", parts)

    def in_range(self, subject: Node, low: Node, high: Node, span: Span, *, negated: bool) -> Node:
        ends = (
            self._compare("<" if negated else ">=", subject, low, low.span),
            self._compare(">" if negated else "<=", subject, high, high.span),
        )
        varies = any(isinstance(node, Local) for node in walk(low, high))  # from call to call
        if subject.kind is not Kind.SYMBOL and not varies and bounds_of(low).low > bounds_of(high).high:
            raise empty_range(Span(low.span.start, high.span.end))
        return Junction(span, Kind.BOOL, "or" if negated else "and", ends)

    def _compare(self, sign: Sign, left: Node, right: Node, span: Span) -> Node:
        for answer, level, turned in ((left, right, sign), (right, left, MIRROR[sign])):
            if answer in self.scope.scales and isinstance(level, Constant):
                return self._on_scale(turned, answer, level, span)
        kind = self.alike((left, right))
        if kind.is_numeric:
            return Compare(span, Kind.BOOL, sign, left, right)
        if sign in _ORDER:
            hint = 'list the values: x in ("a", "b")' if kind is Kind.SYMBOL else ""
            raise Mistake(
                f"`{sign}` compares numbers, dates or times, and {self.scope.described(left)}", span, hint
            )
        subject, other = (right, left) if isinstance(left, Constant) else (left, right)
        if kind is Kind.BOOL and isinstance(other, Constant):
            return replace(subject, span=span) if other.value == (sign == "=") else Not(span, kind, subject)
        if kind is Kind.SYMBOL and isinstance(other, Constant):
            return Member(span, Kind.BOOL, subject, (self._value_of(subject, other),), sign == "!=")
        if kind is Kind.SYMBOL:
            self._need_common_value(left, right, span)
        return Compare(span, Kind.BOOL, sign, left, right)

    def _on_scale(self, sign: Sign, answer: Node, level: Constant, span: Span) -> Node:
        """In an expectation, a score may be compared by the order of its levels."""
        scale = self.scope.scales[answer]
        place = scale.index(self._value_of(answer, level))
        if sign not in _ORDER:
            return Member(span, Kind.BOOL, answer, (scale[place],), sign == "!=")
        levels = tuple(level for other, level in enumerate(scale) if _ORDER[sign](other, place))
        return Member(span, Kind.BOOL, answer, levels)

    def _value_of(self, subject: Node, constant: Constant) -> str:
        quote = self.scope.source.quote
        value = constant.value if isinstance(constant.value, str) else quote(constant.span)
        known = {level: level for level in self.scope.scales.get(subject, ())} or symbols(subject)
        if value not in known and not _is_given(subject):
            worded = next((f"write {spell(key)}" for key, words in known.items() if words == value), "")
            listed = ", ".join(map(spell, list(known)[:_LISTED_VALUES]))
            listed = f"its values are {listed}{', ...' if len(known) > _LISTED_VALUES else ''}"
            message = f"{shortened(spell(value))} is not a value of {shortened(quote(subject.span))}"
            raise Mistake(message, constant.span, worded or suggest(value, known, '"') or listed)
        return value

    def _need_common_value(self, left: Node, right: Node, span: Span) -> None:
        for subject, other in ((left, right), (right, left)):
            if _is_spelled(other) and not _is_spelled(subject):
                for constant in walk(other):
                    if isinstance(constant, Constant):
                        self._value_of(subject, constant)
        if not (symbols(left).keys() & symbols(right).keys() or _is_given(left) or _is_given(right)):
            both = f"{self.scope.quoted(left)} and {self.scope.quoted(right)}"
            raise Mistake(f"{both} have no value in common", span)

    def _respelling(self, node: Node, wanted: Kind) -> str:
        """How to type a value that was meant to be of the wanted kind."""
        typed = self.scope.source.quote(node.span)
        if wanted in moments.EXAMPLES and re.fullmatch(r"[0-9./-]+|\".*\"", typed):
            return f"{wanted.value} is written {moments.EXAMPLES[wanted]}, without quotes"
        if conversion := moments.conversion(node.kind, wanted) or moments.conversion(wanted, node.kind):
            return conversion
        if not isinstance(node, Constant):
            return ""
        if wanted is Kind.SYMBOL:
            return f'write "{typed}", in quotes'
        if wanted is Kind.BOOL:
            return "write true or false"
        return "write a number, without quotes" if node.kind is Kind.SYMBOL else ""


def _is_given(node: Node) -> bool:
    """Whether it is a string that a call gives, so that another call may give another."""
    return isinstance(node, Local) and _is_spelled(node)


def _is_spelled(root: Node) -> bool:
    """Whether the node only stands for strings that the author typed as values."""
    return all(
        isinstance(node, Constant | Term | Local)
        or (isinstance(node, Pick) and isinstance(node.variable.domain, Options))
        for node in walk(root)
    )
