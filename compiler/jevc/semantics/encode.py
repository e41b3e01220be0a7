"""A policy's nodes as Z3 terms.

This shares the tree with the evaluator and nothing else, or their agreement would prove nothing.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from typing import Any, assert_never

import z3

from jevc.ir.domains import Flag, OneOf, Range
from jevc.ir.nodes import (
    Apply,
    Compare,
    Constant,
    Drawn,
    Junction,
    Member,
    Node,
    Not,
    Pick,
    Points,
    Read,
    Table,
    Term,
    Unless,
    Variable,
)

Z3 = Any  # a Z3 term

_TESTS: dict[str, Callable[[Z3, Z3], Z3]] = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


@dataclass(frozen=True, eq=False)
class Ratio:
    """unit * above / below, in integers, which keeps a comparison of ratios linear.

    The unit is kept out of the terms and as large as possible: the solver need not discover that
    a sum of tens is never 15.
    """

    unit: Fraction
    above: Z3 | int
    below: Z3 | int = 1  # always above zero


@dataclass(frozen=True)
class Unknown:
    """The integer that stands for a variable: its place in its domain, or a count of `unit`s."""

    term: Z3
    unit: Fraction | None = None


class Encoder:
    """With `pinned`, a fact whose guard fails reads as its first value."""

    def __init__(
        self,
        context: z3.Context,
        codes: Mapping[str, int],
        unknowns: Mapping[str, Unknown],
        *,
        pinned: bool = False,
    ) -> None:
        self._context = context
        self._codes = codes
        self._unknowns = unknowns
        self._pinned = pinned
        self._terms: dict[Node | Variable, Z3] = {}
        self._tables: dict[Table, tuple[list[Z3], list[Z3]]] = {}
        self._integers: dict[int, Z3] = {}

    def term(self, node: Node) -> Z3:
        if node not in self._terms:
            self._terms[node] = self._encode(node)
        return self._terms[node]

    def integer(self, value: Z3 | int) -> Z3:
        if not isinstance(value, int):
            return value
        if value not in self._integers:
            self._integers[value] = z3.IntVal(value, self._context)
        return self._integers[value]

    def _encode(self, node: Node) -> Z3:
        match node:
            case Constant(value=bool(truth)):
                return z3.BoolVal(truth, self._context)
            case Constant(value=str(symbol)):
                return self.integer(self._codes[symbol])
            case Constant(value=value):
                return _constant(Fraction(value))
            case Read():
                return self._read(node.variable)
            case Term():
                return self.term(node.body)
            case Pick():
                chosen = self._unknowns[node.variable.name].term
                term = self.term(node.options[-1])
                for index in reversed(range(len(node.options) - 1)):
                    term = self._if(chosen == self.integer(index), self.term(node.options[index]), term)
                return term
            case Drawn():
                return z3.Or([self._unknowns[pick.name].term == index for pick, index in node.choices])
            case Not():
                return z3.Not(self.term(node.operand))
            case Junction():
                return (z3.And if node.operator == "and" else z3.Or)(
                    [self.term(part) for part in node.operands]
                )
            case Unless():
                return z3.And(self.term(node.body), z3.Not(self.term(node.exception)))
            case Compare():
                return self.compare(node.operator, self.term(node.left), self.term(node.right))
            case Member():
                tests = [self.term(node.subject) == self.integer(self._codes[value]) for value in node.values]
                among = z3.Or(tests) if tests else z3.BoolVal(False, self._context)
                return z3.Not(among) if node.negated else among
            case Apply():
                return self._apply(node)
            case Points():
                nothing = _constant(Fraction(0))
                return reduce(
                    _add, (self._if(self.term(a.condition), self.term(a.value), nothing) for a in node.arms)
                )
            case Table():
                return self._table(node)
            case _:
                assert_never(node)

    def compare(self, test: str, left: Z3, right: Z3) -> Z3:
        if isinstance(left, Ratio):
            _, mine, theirs = _in_one_unit(left, right)
            left, right = self.integer(_times(mine, right.below)), self.integer(_times(theirs, left.below))
        return _TESTS[test](left, right)

    def _read(self, variable: Variable) -> Z3:
        if variable not in self._terms:
            unknown = self._unknowns[variable.name]
            term = self._value(variable, unknown)
            if variable.guard and self._pinned:
                term = self._if(
                    self.term(variable.guard), term, self._value(variable, Unknown(self.integer(0)))
                )
            self._terms[variable] = term
        return self._terms[variable]

    def _value(self, variable: Variable, unknown: Unknown) -> Z3:
        domain, place = variable.domain, unknown.term
        match domain:
            case Flag():
                return place >= 1
            case Range():
                return (
                    Ratio(unknown.unit, place)
                    if unknown.unit
                    else _add(Ratio(domain.step, place), _constant(domain.low))
                )
            case OneOf():
                codes = [self._codes[value] for value in domain.values]
                if codes == list(range(codes[0], codes[0] + len(codes))):
                    return place + codes[0]
                return reduce(
                    lambda rest, i: z3.If(place == i, codes[i], rest),
                    range(1, len(codes)),
                    self.integer(codes[0]),
                )
        raise TypeError(f"no rule reads {variable.name}")

    def _if(self, test: Z3, chosen: Z3, other: Z3) -> Z3:
        if not isinstance(chosen, Ratio):
            return z3.If(test, chosen, other)
        unit, mine, theirs = _in_one_unit(chosen, other)
        plain = isinstance(chosen.below, int) and isinstance(other.below, int)
        below = 1 if plain else z3.If(test, self.integer(chosen.below), self.integer(other.below))
        return Ratio(unit, z3.If(test, self.integer(mine), self.integer(theirs)), below)

    def _table(self, table: Table) -> Z3:
        true = table.origin or table
        if true not in self._tables:
            onwards = [self.term(true.arms[-1].value)]
            for arm in true.arms[-2::-1]:
                onwards.insert(0, self._if(self.term(arm.condition), self.term(arm.value), onwards[0]))
            reached = [z3.BoolVal(True, self._context)]
            for arm in true.arms[:-1]:
                reached.append(z3.And(reached[-1], z3.Not(self.term(arm.condition))))
            self._tables[true] = onwards, reached
        onwards, reached = self._tables[true]
        if table is true:
            return onwards[0]
        places = table.changed
        term = onwards[places.stop] if places.stop < len(onwards) else None
        for arm in reversed(table.arms[places.start : places.stop]):
            value = self.term(arm.value)
            term = value if term is None else self._if(self.term(arm.condition), value, term)
        return self._if(reached[places.start], term, onwards[0])

    def _apply(self, node: Apply) -> Ratio:
        parts = [self.term(operand) for operand in node.operands]
        a, b = parts[0], parts[-1]
        match node.function:
            case "count":
                return Ratio(
                    Fraction(1), z3.Sum([z3.If(part, self.integer(1), self.integer(0)) for part in parts])
                )
            case "+":
                return _add(a, b)
            case "-":
                return _add(a, _scaled(b, Fraction(-1)))
            case "*":
                return Ratio(a.unit * b.unit, _times(a.above, b.above), _times(a.below, b.below))
            case "/":
                return self._divide(a, b)
            case "negate":
                return _scaled(a, Fraction(-1))
            case "abs":
                return Ratio(a.unit, z3.If(self.integer(a.above) < 0, -a.above, a.above), a.below)
            case "min" | "max":
                keeps = "<=" if node.function == "min" else ">="
                best: Ratio = reduce(lambda x, y: self._if(self.compare(keeps, x, y), x, y), parts)
                return best
            case "floor":
                return self._floor(a)
            case "ceil":
                return _scaled(self._floor(_scaled(a, Fraction(-1))), Fraction(-1))
            case "round":
                shift = Fraction(10) ** node.digits
                return _scaled(self._floor(_add(_scaled(a, shift), _constant(Fraction(1, 2)))), 1 / shift)
            case _:
                assert_never(node.function)

    def _divide(self, a: Ratio, b: Ratio) -> Ratio:
        """A zero divisor counts as 1."""
        if isinstance(b.above, int) and isinstance(b.below, int):
            return _scaled(a, 1 / (b.unit * b.above or Fraction(1)))
        divisor = self.integer(b.above)
        above = _times(a.above, b.below)
        quotient = Ratio(
            a.unit / b.unit,
            z3.If(divisor < 0, -above, above),
            _times(a.below, z3.If(divisor < 0, -divisor, divisor)),
        )
        total: Ratio = self._if(divisor == 0, a, quotient)
        return total

    def _floor(self, a: Ratio) -> Ratio:
        above, below = _times(a.above, a.unit.numerator), _times(a.below, a.unit.denominator)
        if isinstance(above, int) and isinstance(below, int):
            return Ratio(Fraction(1), above // below)
        # Z3's integer division rounds down when the divisor is above zero.
        return Ratio(Fraction(1), self.integer(above) / self.integer(below))


def _constant(value: Fraction) -> Ratio:
    return Ratio(abs(value), 1 if value > 0 else -1) if value else Ratio(Fraction(1), 0)


def _is(term: Z3 | int, value: int) -> bool:
    return isinstance(term, int) and term == value


def _times(a: Z3 | int, b: Z3 | int) -> Z3 | int:
    if _is(a, 0) or _is(b, 0):
        return 0
    return b if _is(a, 1) else a if _is(b, 1) else a * b


def _scaled(a: Ratio, factor: Fraction) -> Ratio:
    return Ratio(a.unit * abs(factor), a.above if factor > 0 else -a.above, a.below)


def _in_one_unit(a: Ratio, b: Ratio) -> tuple[Fraction, Z3 | int, Z3 | int]:
    units = [part.unit for part in (a, b) if not _is(part.above, 0)] or [a.unit]
    unit = Fraction(math.gcd(*(u.numerator for u in units)), math.lcm(*(u.denominator for u in units)))
    return unit, _times(a.above, int(a.unit / unit)), _times(b.above, int(b.unit / unit))


def _add(a: Ratio, b: Ratio) -> Ratio:
    unit, mine, theirs = _in_one_unit(a, b)
    mine, theirs = _times(mine, b.below), _times(theirs, a.below)
    return Ratio(unit, mine if _is(theirs, 0) else mine + theirs, _times(a.below, b.below))
