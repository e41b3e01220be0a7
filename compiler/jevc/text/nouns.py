"""Numbers, dates and `one of` values as noun phrases and formulas."""

from collections.abc import Callable, Mapping
from datetime import date
from fractions import Fraction

from jevc.ir.bounds import bounds_of, symbols
from jevc.ir.domains import Range
from jevc.ir.kinds import Kind, places
from jevc.ir.nodes import Apply, Constant, Node, Pick, Read, Term, children, is_defined, variables_in
from jevc.ir.operators.arithmetic import SUBTRACT
from jevc.ir.operators.calendar import DAYS_BETWEEN
from jevc.ir.operators.entry import Use, Words
from jevc.ir.operators.functions import ABS, COUNT
from jevc.syntax.source import Source
from jevc.text import units
from jevc.text.names import Names, is_plural
from jevc.text.values import Hole, Holes, inflected, split_plurals


class Nouns:
    """`choices` gives each pick's option. Without it, params stand under their names."""

    def __init__(
        self,
        source: Source,
        choices: Mapping[str, int] | None,
        holes: Holes,
        names: Names,
        condition: Callable[[Node], str],
    ) -> None:
        self._source = source
        self._choices = choices
        self._holes = holes
        self._names = names
        self._condition = condition

    def drawn(self, node: Node) -> Node:
        """The node that stands here once picks are made and plain lets are written out."""
        if isinstance(node, Pick) and self._choices is not None:
            return self.drawn(node.options[self._choices[node.variable.name]])
        return self.drawn(node.body) if isinstance(node, Term) and not is_defined(node) else node

    def is_value(self, node: Node) -> bool:
        """Whether the text shows one number or date here: a constant, a param, or arithmetic on params."""
        node = self.drawn(node)
        if not node.kind.is_numeric or not _is_settled(node):
            return False
        if not isinstance(node, Apply):
            return True
        bounds = bounds_of(node)
        on_calendar = node.kind is Kind.NUMBER or 1 <= bounds.low <= bounds.high <= date.max.toordinal()
        return (
            bool(variables_in([node]))
            and bounds.stride is not None
            and places(bounds.stride) is not None
            and on_calendar
        )

    def following(self, pattern: str, value: Node) -> str:
        """The pattern with the value in its {}, and each [day|days] in agreement with it."""
        node = self.drawn(value)
        if isinstance(node, Constant) and isinstance(node.value, Fraction):
            return Hole(node, pattern, node.digits).filled(node.value)
        if self._choices is None:
            return inflected(pattern, singular=False).replace("{}", self._source.quote(node.span))
        domain = node.variable.domain if isinstance(node, Read) else None
        digits = (
            domain.digits if isinstance(domain, Range) else places(bounds_of(node).stride or Fraction(1)) or 0
        )
        return self._holes.mark(Hole(node, pattern, digits))

    def agreeing(self, text: str, value: Node) -> str:
        return "".join(
            self.following(part, value) if i % 2 else part for i, part in enumerate(split_plurals(text))
        )

    def clause(self, node: Node) -> str | None:
        """The `says` of a fact or a defined term."""
        node = self.drawn(node)
        if not isinstance(node, Term) and not (isinstance(node, Read) and node.variable.is_fact):
            return None
        named = node if isinstance(node, Term) else node.variable
        says = named.wording.says
        return says and says + self._names.tag(says, named.name)

    def being(self, node: Node, unit: str | None = None) -> str:
        """The noun with its "is" or "are"."""
        noun, drawn = self.noun(node, unit), self.drawn(node)
        if isinstance(drawn, Read) and not drawn.variable.is_fact and self._choices is not None:
            noun = f"{self._names.noun(drawn)} (here {noun})"  # "1 is at least 2" would look like a slip
        return f"{noun} {'are' if isinstance(drawn, Read | Term) and is_plural(noun) else 'is'}"

    def unit(self, node: Node) -> str | None:
        own = (
            node.wording
            if isinstance(node, Term)
            else node.variable.wording
            if isinstance(node, Read | Pick)
            else None
        )
        if own and own.unit:
            return own.unit
        if isinstance(node, Pick) and self._choices is not None:
            return self.unit(node.options[self._choices[node.variable.name]])
        if isinstance(node, Term) and not is_defined(node):
            return self.unit(node.body)
        if not isinstance(node, Apply) or node.operator.wording.unit == "none":
            return None
        if node.operator.wording.unit != "shared":
            # Only a plain factor keeps a unit, and a percentage of something is no percentage.
            a, b = node.operands
            scaled, factor = (b, a) if node.operator.wording.unit == "product" and self.unit(b) else (a, b)
            is_plain = _is_settled(factor) and not self.unit(factor)
            return self.unit(scaled) if is_plain and not units.is_percent(self.unit(scaled)) else None
        return next(filter(None, map(self.unit, node.operands)), None)

    def noun(self, node: Node, unit: str | None = None) -> str:
        """`unit` is for a bare number that stands here."""
        unit, node = units.chosen(self.unit(node), unit), self.drawn(node)
        if self.is_value(node):
            return self.following(unit or "{}", node)
        match node:
            case Constant():
                return str(node.value)
            case Read() | Term():
                return self._names.noun(node)
            case Apply() if node.operator is ABS and (pair := self._difference(node.operands[0])):
                a, b = (self.noun(part, unit) for part in pair)
                days = " in days" * (pair[0].kind is Kind.DATE)
                return f"the absolute difference{days} between {a} and {b}"
            case Apply() if all(map(self._is_simple, node.operands)):
                return self._in_words(node, unit)
            case Apply():
                return self._formula(node, unit)
        return self._source.quote(node.span)

    def symbol(self, value: str, subject: Node) -> str:
        return self._names.values([value], symbols(subject))[0]

    def _difference(self, node: Node) -> tuple[Node, ...] | None:
        node = self.drawn(node)
        is_plain = (
            isinstance(node, Apply) and node.operator in (SUBTRACT, DAYS_BETWEEN) and not self.is_value(node)
        )
        return children(node) if is_plain and all(map(self._is_simple, children(node))) else None

    def _is_simple(self, node: Node) -> bool:
        return self.is_value(node) or not isinstance(self.drawn(node), Apply)

    def _operand_unit(self, node: Apply, operand: Node, unit: str | None) -> str | None:
        if operand.kind is not Kind.NUMBER:
            return None
        if step := node.operator.typing.steps:
            return f"{{}} [{step}|{step}s]"
        return unit if node.operator.wording.unit == "shared" else units.BARE

    def _said(self, words: Words, node: Apply, parts: list[tuple[str, bool]]) -> str:
        texts, bracketed = zip(*parts, strict=True)
        if isinstance(words, str):
            return words.format(*texts)
        are_values, bounds = list(map(self.is_value, node.operands)), list(map(bounds_of, node.operands))
        return words(Use(texts, bracketed, are_values, bounds, node.constants))

    def _in_words(self, node: Apply, unit: str | None) -> str:
        parts = [
            self._condition(part)
            if part.kind is Kind.BOOL
            else self.noun(part, self._operand_unit(node, part, unit))
            for part in node.operands
        ]
        return self._said(node.operator.wording.words, node, [(part, False) for part in parts])

    def _formula(self, node: Apply, unit: str | None) -> str:
        is_closed = node.operator.wording.binding == "closed"
        parts = [
            self._in_formula(
                part,
                self._operand_unit(node, part, unit),
                bare=is_closed or (place == 0 and self._chains(node, part)),
            )
            for place, part in enumerate(node.operands)
        ]
        return self._said(node.operator.wording.formula, node, parts)

    def _chains(self, node: Apply, left: Node) -> bool:
        """a + b - c and a * b * c need no parentheses."""
        left, binding = self.drawn(left), node.operator.wording.binding
        if not isinstance(left, Apply) or self.is_value(left):
            return False
        return binding != "open" and left.operator.wording.binding == binding

    def _in_formula(self, part: Node, unit: str | None, *, bare: bool) -> tuple[str, bool]:
        """The operand, and whether it stands in brackets."""
        unit, node = units.chosen(self.unit(part), unit), self.drawn(part)
        if self.is_value(node):
            text, is_open = self.noun(node, unit), bounds_of(node).low < 0
        elif isinstance(node, Apply) and node.operator is not COUNT:
            text, is_open = self._formula(node, unit), node.operator.wording.binding != "closed"
        else:
            return self.noun(node), isinstance(node, Apply)
        return (f"({text})", True) if is_open and not bare else (text, False)


def _is_settled(node: Node) -> bool:
    """Whether the params alone fix this number, with no condition and no defined term."""
    if isinstance(node, Read):
        return not node.variable.is_fact
    plain = isinstance(node, Constant | Pick | Apply) or (isinstance(node, Term) and not is_defined(node))
    return plain and node.kind is not Kind.BOOL and all(map(_is_settled, children(node)))
