"""Plans arithmetic as a policy puts it: a sum, a share of an amount, or a price for each of something."""

from __future__ import annotations

from fractions import Fraction
from typing import TYPE_CHECKING, Literal

from jevc.ir import nodes as ir
from jevc.ir.bounds import bounds_of
from jevc.ir.domains import Range
from jevc.ir.kinds import Kind, places
from jevc.ir.operators.arithmetic import ADD, DIVIDE, SUBTRACT
from jevc.ir.operators.calendar import DAYS_BETWEEN
from jevc.ir.operators.entry import Operator, Use
from jevc.ir.operators.functions import ABS, CEIL, FLOOR, MAX
from jevc.text.plan import tree
from jevc.text.plan.measures import BARE, Unit, agreed, is_money, one_of

if TYPE_CHECKING:
    from jevc.text.plan.planner import Planner

_PERIODS = {
    "business_days": "business day",
    "minutes": "minute",
    "months": "whole month",
    "years": "whole year",
}


def planned(node: ir.Apply, unit: Unit, planner: Planner) -> tree.NounPhrase:
    offers = planner.offers(node, unit)
    if node.operator in (ADD, SUBTRACT):
        return _sum(node, unit, planner)
    if node.operator is ABS and (ends := _difference(node.operands[0], planner, DAYS_BETWEEN)):
        return tree.Distance([operand(end, unit, planner) for end in ends], ends[0].kind)
    if ends := _excess(node, planner):
        return tree.Excess(*(operand(end, unit, planner) for end in ends))
    if planner.percentage(node) or planner.share(node, unit):
        return tree.Share(*(operand(*offer, planner) for offer in offers))
    if planner.priced(node, unit) and (each := _each(*offers[0], offers[1][0], planner)):
        return each
    return _operation(node, unit, planner)


def _operation(node: ir.Apply, unit: Unit, planner: Planner) -> tree.Operation:
    offered = dict(planner.offers(node, unit))
    operands = [_part(part, offered[part], node, planner) for part in node.operands]
    use = Use(
        [f"{{{place}}}" for place in range(len(operands))],
        [isinstance(part, tree.Bracketed) for part in operands],
        [*map(planner.is_value, node.operands)],
        [*map(planner.bounds, node.operands)],
        node.constants,
    )
    return tree.Operation(node.operator.wording.words, use, operands)


def value(node: ir.Node, unit: Unit) -> tree.Value:
    if isinstance(node, ir.Constant):
        return tree.Value(node, unit, node.digits)
    if isinstance(node, ir.Read) and isinstance(node.variable.domain, Range):
        return tree.Value(node, unit, node.variable.domain.digits)
    return tree.Value(node, unit, places(bounds_of(node).stride or Fraction(1)) or 0)


def operand(node: ir.Node, unit: Unit, planner: Planner) -> tree.NounPhrase:
    """In brackets, unless it is one name or number."""
    noun = planner.noun(node, unit)
    return tree.Bracketed(noun) if _is_compound(node, planner) and not planner.is_count(node) else noun


def _is_compound(node: ir.Node, planner: Planner) -> bool:
    return isinstance(planner.resolved(node), ir.Apply | ir.Aggregate) and not planner.is_value(node)


def _part(part: ir.Node, unit: Unit, whole: ir.Apply, planner: Planner) -> tree.Part:
    if part.kind is Kind.BOOL:
        return planner.clause(part)
    step = whole.operator.typing.steps
    if step and unit and planner.is_value(part) and step not in (planner.unit(part) or step):
        return value(planner.resolved(part), unit)  # 12 * years is a count of months
    if part.kind is not Kind.NUMBER and _ends_in_a_date(whole, planner) and _ends_in_a_date(part, planner):
        return planner.noun(part, unit)
    return operand(part, unit, planner)


def _ends_in_a_date(node: ir.Node, planner: Planner) -> bool:
    """Such phrases nest without brackets: "the year of the date 2 days after the sale"."""
    if not isinstance(node := planner.resolved(node), ir.Apply) or node.operator.wording.unit != "none":
        return False
    return all(planner.is_value(part) for part in node.operands if part.kind is Kind.NUMBER)


def _sum(node: ir.Apply, unit: Unit, planner: Planner) -> tree.Sum:
    first, last = node.operands
    inner = planner.resolved(first)
    sign: Literal["plus", "minus"] = "plus" if node.operator is ADD else "minus"
    if isinstance(inner, ir.Apply) and inner.operator in (ADD, SUBTRACT) and not planner.is_value(inner):
        start = _sum(inner, planner.chosen(first, unit), planner)
    else:
        start = tree.Sum(operand(first, unit, planner), [])
    term = operand(last, unit, planner)
    return tree.Sum(start.first, [*start.rest, (sign, term)])


def _difference(node: ir.Node, planner: Planner, *others: Operator) -> tuple[ir.Node, ...]:
    return () if planner.is_value(node) else planner.operands(node, SUBTRACT, *others)


def _excess(node: ir.Node, planner: Planner) -> tuple[ir.Node, ...]:
    """The a and b of `max(0, a - b)`."""
    other = _at_least_zero(node, planner)
    return _difference(other, planner) if other else ()


def _at_least_zero(node: ir.Node, planner: Planner) -> ir.Node | None:
    """The x of `max(0, x)`."""
    parts = planner.operands(node, MAX)
    pairs = (parts, parts[::-1]) if len(parts) == 2 else ()
    return next((other for zero, other in pairs if planner.is_number(zero, 0)), None)


def _period_name(node: ir.Apply) -> str | None:
    return "day" if node.operator is DAYS_BETWEEN else _PERIODS.get(node.operator.name)


def _period(quantity: ir.Node, planner: Planner) -> tree.Operation | None:
    """One of the days, or the like, between two dates."""
    clipped = _at_least_zero(quantity, planner)
    node = planner.resolved(clipped or quantity)
    if not isinstance(node, ir.Apply) or not (name := _period_name(node)):
        return None
    if not clipped and planner.bounds(node).low < 0:
        return None
    # "Each day from one date to another" might count both of them.
    words = "day by which {0} is later than {1}" if name == "day" else f"{name} from {{0}} to {{1}}"
    if name != "day" and planner.bounds(node).low < 0:  # the convention calls such a count negative
        words += " (none if the second is the earlier)"
    return _operation(node, None, planner)._replace(words=words)


def _each(price: ir.Node, unit: Unit, quantity: ir.Node, planner: Planner) -> tree.Each | None:
    """Not for a quantity that may be negative, of which "for each" would leave a doubt."""
    shown, each = planner.chosen(price, unit), planner.noun(price, unit)
    # "The daily rate for each day" could be taken for the rate alone.
    if not planner.is_value(price) or not (is_money(shown) or one_of(shown)):
        return None
    if period := _period(quantity, planner):
        return tree.Each(each, period)
    part: Literal["", "pro rata", "up", "down"] = ""
    step: str | tree.Value | None = None
    if rounded := planner.operands(quantity, FLOOR, CEIL):
        part, quantity = "up" if planner.operands(quantity, CEIL) else "down", rounded[0]
        if (ratio := planner.operands(quantity, DIVIDE)) and planner.is_value(ratio[1]):
            quantity, size = ratio[0], planner.resolved(ratio[1])
            if bounds_of(size).low <= 0 or agreed([planner.unit(size), planner.unit(quantity)]) == BARE:
                return None
            step = value(size, planner.unit(quantity))
    ends, measure = _excess(quantity, planner), planner.unit(quantity)
    bounds = planner.bounds(planner.resolved(quantity))
    if bounds.low < 0 and not ends:
        return None
    part = part or ("pro rata" if bounds.denominator > 1 else "")
    count, beyond = planner.resolved(ends[0] if ends else quantity), None
    if ends:
        beyond = operand(ends[1], measure, planner)
    if not part and (thing := planner.thing(count)) and (not ends or planner.bounds(ends[1]).low >= 0):
        return tree.Each(each, thing, None, beyond)
    if not (part or ends) and isinstance(found := planner.noun(count), tree.Reduction) and not found.value:
        return tree.Each(each, found)
    if ends and not part and isinstance(count, ir.Apply) and (period_name := _period_name(count)):
        return tree.Each(each, period_name, operand(count, None, planner), beyond)
    step = step or one_of(measure)
    if not step or not (one_of(measure) or is_money(measure)):
        return None
    return tree.Each(each, step, operand(count, measure, planner), beyond, part)
