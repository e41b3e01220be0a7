"""Numbers, dates and `one of` values as noun phrases and formulas."""

from collections.abc import Callable, Mapping
from datetime import date
from fractions import Fraction

from jevc.ir.bounds import bounds_of, symbols
from jevc.ir.domains import Range
from jevc.ir.kinds import Kind, places
from jevc.ir.nodes import Apply, Constant, Node, Pick, Read, Term, children, is_defined, variables_in
from jevc.syntax.source import Source
from jevc.text import units
from jevc.text.names import Names, is_plural
from jevc.text.values import Hole, Holes, inflected, listed, split_plurals

_WORDS = {"+": "plus", "-": "minus", "*": "times", "/": "divided by"}
_ROUNDINGS = ("floor", "ceil", "round")
_OPEN = (*_WORDS, *_ROUNDINGS, "negate")  # these have no parentheses of their own
_DAYS = "{} [day|days]"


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
        if not isinstance(node, Apply) or node.function == "count":
            return None
        if node.function in ("*", "/"):
            # Only a plain factor keeps a unit, and a percentage of something is no percentage.
            a, b = node.operands
            scaled, factor = (b, a) if node.function == "*" and self.unit(b) else (a, b)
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
            case Apply(function="abs") if pair := self._difference(node.operands[0]):
                a, b = (self.noun(part, unit) for part in pair)
                days = " in days" * (pair[0].kind is Kind.DATE)
                return f"the absolute difference{days} between {a} and {b}"
            case Apply() if node.function == "count" or all(map(self._is_simple, node.operands)):
                return self._in_words(node, unit)
            case Apply():
                return self._formula(node, unit)
        return self._source.quote(node.span)

    def symbol(self, value: str, subject: Node) -> str:
        return self._names.values([value], symbols(subject))[0]

    def _difference(self, node: Node) -> tuple[Node, ...] | None:
        node = self.drawn(node)
        is_plain = isinstance(node, Apply) and node.function == "-" and not self.is_value(node)
        return children(node) if is_plain and all(map(self._is_simple, children(node))) else None

    def _is_simple(self, node: Node) -> bool:
        return self.is_value(node) or not isinstance(self.drawn(node), Apply)

    def _operand_unit(self, node: Apply, operand: Node, unit: str | None) -> str | None:
        if node.kind is Kind.DATE and operand.kind is Kind.NUMBER:
            return _DAYS
        return None if operand.kind is Kind.DATE else units.BARE if node.function in ("*", "/") else unit

    def _in_words(self, node: Apply, unit: str | None) -> str:
        if node.function == "count":
            conditions = "; ".join(f"[{self._condition(part)}]" for part in node.operands)
            return f"(how many of these hold: {conditions})"
        parts = [self.noun(part, self._operand_unit(node, part, unit)) for part in node.operands]
        a, b = parts[0], parts[-1]
        if is_day_count(node):
            return f"the number of days from {b} to {a}"
        if node.kind is Kind.DATE and node.function in ("+", "-"):
            days_first = node.operands[0].kind is Kind.NUMBER
            day, days = (b, a) if days_first else (a, b)
            if self.is_value(node.operands[not days_first]):
                return f"the date {days} {'after' if node.function == '+' else 'before'} {day}"
            return f"{day} {_WORDS[node.function]} {days} (in days)"
        match node.function:
            case "negate":
                return f"the negative of {a}"
            case "abs":
                return f"the absolute value of {a}"
            case "min" | "max":
                ends = (
                    (("earlier", "earliest"), ("later", "latest"))
                    if node.kind is Kind.DATE
                    else (("smaller", "smallest"), ("larger", "largest"))
                )
                return f"the {ends[node.function == 'max'][len(parts) > 2]} of {listed(parts, 'and')}"
            case "floor" | "ceil" | "round":
                return f"{a} (rounded {', '.join(filter(None, _rounding(node)))})"
        return f"{a} {_WORDS[node.function]} {b}"

    def _formula(self, node: Apply, unit: str | None) -> str:
        nested = node.function in _OPEN
        parts = [
            self._in_formula(
                part,
                self._operand_unit(node, part, unit),
                bare=not nested or (place == 0 and self._chains(node, part)),
            )
            for place, part in enumerate(node.operands)
        ]
        if is_day_count(node):
            return f"the number of days from {parts[1]} to {parts[0]}"
        if node.function in _WORDS:
            return f" {node.function} ".join(parts)
        if node.function in _ROUNDINGS:
            way, doubt = _rounding(node)
            return f"the result of rounding {parts[0]} {way}" + f" ({doubt})" * bool(doubt)
        if node.function == "negate":
            return f"-{parts[0]}" if parts[0].startswith("(") else f"-({parts[0]})"
        return f"{node.function}({', '.join(parts)})"

    def _chains(self, node: Apply, left: Node) -> bool:
        """a + b - c and a * b * c need no parentheses."""
        left = self.drawn(left)
        if not isinstance(left, Apply) or self.is_value(left) or is_day_count(left) or is_day_count(node):
            return False
        return {node.function, left.function} <= {"+", "-"} or node.function == left.function == "*"

    def _in_formula(self, part: Node, unit: str | None, *, bare: bool) -> str:
        unit, node = units.chosen(self.unit(part), unit), self.drawn(part)
        if self.is_value(node):
            return (
                f"({self.noun(node, unit)})"
                if bounds_of(node).low < 0 and not bare
                else self.noun(node, unit)
            )
        if not isinstance(node, Apply) or node.function == "count":
            return self.noun(node)
        closed = bare or node.function not in _OPEN
        return self._formula(node, unit) if closed else f"({self._formula(node, unit)})"


def is_day_count(node: Node) -> bool:
    return isinstance(node, Apply) and node.kind is Kind.NUMBER and node.operands[0].kind is Kind.DATE


def _is_settled(node: Node) -> bool:
    """Whether the params alone fix this number, with no condition and no defined term."""
    if isinstance(node, Read):
        return not node.variable.is_fact
    plain = isinstance(node, Constant | Pick | Apply) or (isinstance(node, Term) and not is_defined(node))
    return plain and node.kind is not Kind.BOOL and all(map(_is_settled, children(node)))


def _rounding(node: Apply) -> tuple[str, str]:
    """Which way it goes, and what settles the case that a reader may doubt."""
    signed = bounds_of(node.operands[0]).low < 0
    if node.function == "round":
        if node.digits > 0:
            target = f"{node.digits} decimal place{'s' * (node.digits > 1)}"
        else:
            target = f"the nearest {10**-node.digits}" if node.digits else "the nearest whole number"
        return f"to {target}", f"with halves going {'to the greater number' if signed else 'up'}"
    way, infinity = ("down", "minus") if node.function == "floor" else ("up", "plus")
    return f"{way} to a whole number", f"towards {infinity} infinity" * signed
