"""The unit that each number is shown in. Where that is in doubt, it has none."""

from collections import Counter
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field

from jevc.ir import nodes as ir
from jevc.ir import traversal
from jevc.ir.bounds import Bounds, bounds_of
from jevc.ir.kinds import Kind
from jevc.ir.operators.arithmetic import ADD, DIVIDE, MULTIPLY, SUBTRACT
from jevc.ir.operators.functions import CEIL, COUNT, FLOOR, MAX, MIN
from jevc.text import nouns
from jevc.text.plan.draw import Draw, is_settled
from jevc.text.plan.measures import (
    BARE,
    PRICE,
    RATE,
    Unit,
    agreed,
    counted,
    declared,
    is_money,
    is_percent,
    noun_of,
    one_of,
)
from jevc.text.plan.tree import Clause


@dataclass
class Known:
    """What only the whole policy tells, and what all its planners share."""

    units: dict[Hashable, Unit] = field(default_factory=dict)  # by a term's name, or a parameter's key
    parameters: dict[ir.Node, Hashable] = field(default_factory=dict)  # the key of each use of one
    arguments: dict[Hashable, list[ir.Node]] = field(default_factory=dict)  # from all of its calls
    things: Counter[str | None] = field(default_factory=Counter)  # how many names count each thing
    bounds: dict[Hashable, Bounds] = field(default_factory=dict)  # of all the instances of a clause
    comparisons: dict[tuple[ir.Node, bool], Clause] = field(default_factory=dict)  # that no pick changes


def clause_of(node: ir.Node) -> Hashable:
    return node.span, type(node).__name__, node.kind


def alternatives(node: ir.Node) -> list[ir.Node]:
    """The values that it chooses among, or adds up."""
    match node:
        case ir.Table() | ir.Points():
            return [arm.value for arm in node.arms]
        case ir.Lookup():
            return list(node.cells)
        case ir.Pick():
            return list(node.options)
        case ir.Aggregate() if node.values[0].kind is not Kind.BOOL:
            return [node.values[0]]
    return []


class Units(Draw):
    def __init__(self, choices: Mapping[str, int] | None, known: Known) -> None:
        super().__init__(choices)
        self._known = known
        self._units: dict[ir.Node, Unit] = {}
        self._fractions: dict[ir.Node, bool] = {}

    def bounds(self, node: ir.Node) -> Bounds:
        """The text words one element or one call, and must hold for the others."""
        return self._known.bounds.get(clause_of(node)) or bounds_of(node)

    def unit(self, node: ir.Node) -> Unit:
        """The one that it has of itself, wherever it stands."""
        if node not in self._units:
            unit = declared(node) or (self._derived(node) if node.kind is Kind.NUMBER else None)
            self._units[node] = unit
        return self._units[node]

    def measure(self, node: ir.Node) -> Unit:
        """Its unit, for the other side of a comparison. A percentage may be compared with 100 * a / b."""
        return None if is_percent(unit := self.unit(node)) else unit

    def chosen(self, node: ir.Node, offered: Unit) -> Unit:
        """A number's own unit wins, except in a product, where "15%" or "2k" would not be 15 or 2."""
        own = self.unit(node)
        if offered == BARE and not PRICE.fullmatch(own or ""):
            return BARE
        is_named = declared(node) or declared(self.resolved(node)) or self.is_value(node)
        return own or offered if is_named else agreed([own, offered])

    def _derived(self, node: ir.Node) -> Unit:
        if inner := self._step(node):
            return self.unit(inner)
        if isinstance(node, ir.Term | ir.Local):
            unit = self._known.units.get(
                node.name if isinstance(node, ir.Term) else self._known.parameters.get(node)
            )
            return None if unit == BARE else unit
        if not isinstance(node, ir.Apply):
            return agreed(map(self.unit, alternatives(node)))
        if node.operator in (FLOOR, CEIL) and self.operands(node.operands[0], DIVIDE):
            return None  # how many times one thing goes into another
        if node.operator.wording.unit == "shared":
            return agreed(self.unit(part) for part in node.operands if part.kind is Kind.NUMBER)
        if share := self.percentage(node):
            return unit if is_money(unit := self.unit(share[1])) else None
        if node.operator.wording.unit == "none":
            return None
        a, b = node.operands
        pairs = [(a, b), (b, a)] if node.operator is MULTIPLY else [(a, b)]
        return next(filter(None, (self._scaled(node, *pair) for pair in pairs)), None)

    def _scaled(self, node: ir.Apply, scaled: ir.Node, factor: ir.Node) -> Unit:
        """A plain factor keeps only money, since 60 * hours is minutes, and 100 * dollars is cents."""
        price, unit = PRICE.fullmatch(self.unit(scaled) or ""), self.unit(scaled)
        if node.operator is MULTIPLY and self.is_quantity(factor):
            is_allowance = self.is_value(scaled) and one_of(unit) and not self.unit(factor)
            return price[1] if price else unit if is_allowance else None
        if node.operator is MULTIPLY and self._is_fraction(factor):
            return unit if is_money(unit) else None
        is_plain = is_settled(factor) and not self.unit(factor) and self.bounds(factor).magnitude % 10 != 0
        return unit if is_money(unit) and is_plain else None

    def offers(self, node: ir.Apply, unit: Unit) -> list[tuple[ir.Node, Unit]]:
        """The operands that the text shows, each with the unit that it has if the whole has this one."""
        if step := node.operator.typing.steps:
            return [
                (part, f"{{}} [{step}|{step}s]" if part.kind is Kind.NUMBER else None)
                for part in node.operands
            ]
        if node.operator.wording.unit == "shared":
            return [(part, unit if part.kind is node.kind else None) for part in node.operands]
        if share := self.percentage(node):
            return [(share[0], "{}%"), (share[1], self._whole(share[1], unit))]
        if share := self.share(node, unit):
            return [(share[0], RATE), (share[1], self._whole(share[1], unit))]
        if priced := self.priced(node, unit):
            return [
                (priced[0], None if PRICE.fullmatch(self.unit(priced[0]) or "") else unit),
                (priced[1], None),
            ]
        return [
            (part, None if one_of(self.unit(part)) and not self.is_value(part) else BARE)
            for part in node.operands
        ]

    def _whole(self, amount: ir.Node, unit: Unit) -> Unit:
        is_alike = self.is_fixed(amount) or self._is_money(amount)
        return unit if is_alike and is_money(unit) and not self.unit(amount) else None

    def percentage(self, node: ir.Apply) -> tuple[ir.Node, ir.Node] | None:
        """The 15 and the amount in `amount * 15 / 100`, however that is ordered."""
        pairs = []
        if node.operator is DIVIDE and self.is_number(node.operands[1], 100):
            factors = self.operands(node.operands[0], MULTIPLY)
            pairs = [factors, factors[::-1]] if factors else []
        elif node.operator is MULTIPLY:
            for rate, amount in (node.operands, node.operands[::-1]):
                if (parts := self.operands(rate, DIVIDE)) and self.is_number(parts[1], 100):
                    pairs.append((parts[0], amount))
        for rate, amount in pairs:
            is_marked = self.unit(rate) == "{}%" and self._is_written(rate)
            is_plain = self.is_value(rate) and not self.unit(rate) and self._is_money(amount)
            if (is_marked or is_plain) and not is_percent(self.unit(amount)):
                return rate, amount
        return None

    def _is_written(self, node: ir.Node) -> bool:
        """Whether the rule itself shows each value that it can have."""
        parts = alternatives(node.body) if isinstance(node := self.resolved(node), ir.Term) else []
        return self.is_value(node) or (bool(parts) and all(map(self.is_value, parts)))

    def share(self, node: ir.Apply, unit: Unit) -> tuple[ir.Node, ir.Node] | None:
        """The rate and the amount. `0.03 * age` is no share, and neither is 0.45 dollars for each mile."""
        for rate, amount in (node.operands, node.operands[::-1]) if node.operator is MULTIPLY else ():
            own = self.unit(amount)
            is_amount = self._is_money(amount) or (is_money(unit) and self.is_fixed(amount) and not own)
            is_amount |= bool(one_of(own)) and agreed([own, unit or BARE]) != BARE
            if is_amount and self._is_fraction(rate) and self.bounds(rate).denominator > 1:
                return rate, amount
        return None

    def _is_fraction(self, node: ir.Node) -> bool:
        """Whether each value that it can have is written in the rule, with no unit, and is from 0 to 1."""
        if node not in self._fractions:
            self._fractions[node] = self.unit(node) in (None, RATE) and self._has_fractions(
                self.resolved(node)
            )
        return self._fractions[node]

    def _has_fractions(self, node: ir.Node) -> bool:
        if self.is_value(node):
            return 0 <= bounds_of(node).low <= bounds_of(node).high <= 1
        parts = [*self.operands(node, MIN, MAX)] or [] if isinstance(node, ir.Apply) else alternatives(node)
        if (terms := self.operands(node, ADD, SUBTRACT)) and self.is_number(terms[0], 1):
            parts = [terms[1]]
        elif isinstance(node, ir.Term):
            parts = [node.body]
        elif isinstance(node, ir.Local):
            parts = self._known.arguments.get(self._known.parameters.get(node), [])
        is_choice = not isinstance(node, ir.Points | ir.Aggregate)
        return is_choice and bool(parts) and all(map(self._is_fraction, parts))

    def _is_money(self, node: ir.Node) -> bool:
        """By its unit, or else by its name."""
        if unit := self.unit(node):
            return is_money(unit)
        if isinstance(node := self.resolved(node), ir.Apply):
            return node.operator.wording.unit == "shared" and any(map(self._is_money, node.operands))
        return nouns.is_money(noun_of(node)) or any(map(self._is_money, alternatives(node)))

    def priced(self, node: ir.Apply, unit: Unit) -> tuple[ir.Node, ir.Node] | None:
        """The price and the quantity."""
        for price, quantity in (node.operands, node.operands[::-1]) if node.operator is MULTIPLY else ():
            own = self.unit(price)
            if (
                not self.is_quantity(quantity)
                or self.is_value(quantity)
                or (not own and self.is_quantity(price))
            ):
                continue
            fits = (is_money(unit) or one_of(unit)) and agreed([own, unit]) != BARE
            differs = not self.unit(quantity) or agreed([self.unit(quantity), unit]) == BARE
            if PRICE.fullmatch(own or "") or (fits and differs and not self._counts(quantity, unit)):
                return price, quantity
        return None

    def _counts(self, node: ir.Node, unit: Unit) -> bool:
        """Whether it is itself a number of these, as `days_late` is of days."""
        return bool(one_of(unit)) and any(
            nouns.head(counted(part) or "") == one_of(unit) for part in traversal.walk(node)
        )

    def thing(self, node: ir.Node) -> str | None:
        """What it counts, if that word alone leads a reader to it."""
        is_own = isinstance(node, ir.Term) and not node.arguments
        is_own |= isinstance(node, ir.Read) and not node.element and "." not in node.variable.name
        return thing if is_own and self._known.things[thing := counted(node)] == 1 else None

    def is_quantity(self, node: ir.Node) -> bool:
        """Whether it surely counts or measures something, and so is no sum of money."""
        if unit := self.unit(node):
            return bool(one_of(unit))
        match node := self.resolved(node):
            case ir.Apply() if node.operator is COUNT or node.operands[0].kind is not Kind.NUMBER:
                return True
            case ir.Apply() if node.operator in (FLOOR, CEIL) and (
                parts := self.operands(node.operands[0], DIVIDE)
            ):
                return self.is_value(parts[1])
            case ir.Apply():
                return node.operator.wording.unit == "shared" and any(map(self.is_quantity, node.operands))
            case ir.Aggregate():
                return node.values[0].kind is Kind.BOOL or self.is_quantity(node.values[0])
        return bool(counted(node))
