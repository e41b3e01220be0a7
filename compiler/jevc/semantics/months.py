"""The calendar, in a form that Z3 can reason about.

The usual formulas divide by 146097, 1461 and 153, and Z3 gives up on the plainest claims about them.
So the core's three functions of months are left uninterpreted, and each month that a query mentions
gets axioms. They fix the functions exactly, for any year, and leave Z3 cases to try in place of divisions.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from itertools import accumulate
from typing import Any, NamedTuple, get_args
from weakref import WeakSet

import z3

from jevc.ir.core import Monthly

Z3 = Any

# Here a year starts in March, so that its leap day comes last.
_MARCH, _FIRST_OF_MARCH = 2, -305  # of the year 0
_LENGTHS = (31, 30, 31, 30, 31, 31, 30, 31, 30, 31, 31)
_STARTS = (0, *accumulate(_LENGTHS))
_LIKELY_CYCLES = range(1880 // 4, 2140 // 4)
_LIKELY_ERAS = range(-2, 27)  # the years 1 to 9999, with room on both sides

_IN_USE: WeakSet[z3.Context] = WeakSet()  # so that a policy with no calendar pays nothing


class _Parts(NamedTuple):
    """Of one month."""

    first: Z3
    length: Z3
    year: Z3
    place: Z3  # in its year
    cycle: Z3  # of four years
    phase: Z3  # the year's place in its cycle
    start: Z3  # the days of its year before it
    dropped: Z3
    february: Z3  # the length of its year's February
    era: Z3  # of 400 years
    century: Z3  # in its era
    rest: Z3  # the cycle's place in its century


def _splits(number: Z3, values: range) -> list[Z3]:
    """These are always true. They have Z3 try cases, where its search for whole numbers would get lost."""
    return [z3.Or(number <= value, number >= value + 1) for value in values[:-1]]


def _cases(number: Z3, values: range) -> list[Z3]:
    return [number >= values[0], number <= values[-1], *_splits(number, values)]


def _function(name: str, context: z3.Context) -> Z3:
    return z3.Function(name, z3.IntSort(context), z3.IntSort(context))


def monthly(primitive: Monthly, operand: Z3) -> Z3:
    _IN_USE.add(operand.ctx)
    return _function(primitive, operand.ctx)(z3.simplify(operand))


def _dropped(cycle: Z3) -> Z3:
    """The leap days that the centuries before this cycle left out."""
    return cycle / 25 - cycle / 100


def _closed(primitive: str, x: Z3) -> Z3:
    """As a formula, which is quick to work out for a known operand."""
    if primitive == "length":
        return _closed("first", x + 1) - _closed("first", x)
    if primitive == "first":
        year, month = (x - _MARCH) / 12, (x - _MARCH) % 12
        return 365 * year + year / 4 - _dropped(year / 4) + (153 * month + 2) / 5 + _FIRST_OF_MARCH
    century = (4 * (x - _FIRST_OF_MARCH) + 3) / 146_097
    days = x - _FIRST_OF_MARCH + _dropped(25 * century)
    year = (4 * days + 3) / 1_461
    return 12 * year + (5 * (days - 365 * year - year / 4) + 2) / 153 + _MARCH


class Months:
    """Keeps track of the months that one solver has axioms for."""

    def __init__(self, context: z3.Context) -> None:
        self._context = context
        self._known: dict[int, Z3] = {}  # by Z3's ids, as are the caches, which keep their terms alive
        self._mentions: dict[int, tuple[Z3, dict[int, Z3]]] = {}
        self._computed: dict[int, tuple[Z3, Z3]] = {}
        self._axioms: dict[tuple[int, int], Z3] = {}

    @contextmanager
    def scope(self) -> Iterator[None]:
        known = dict(self._known)
        try:
            yield
        finally:
            self._known = known

    def axioms(self, facts: Sequence[Z3]) -> Iterator[Z3]:
        """What the solver lacks for these facts."""
        for fact in facts if self._context in _IN_USE else ():
            for key, month in self._mentioned(fact).items():
                if key not in self._known:
                    self._known[key] = month
                    for other_key, other in self._known.items():
                        if (key, other_key) not in self._axioms:
                            self._axioms[key, other_key] = (
                                self._definition(month) if other is month else self._order(month, other)
                            )
                        yield self._axioms[key, other_key]

    def computed(self, term: Z3) -> Z3:
        """The term with formulas for the functions, so that it has a value without any axiom."""
        if self._context not in _IN_USE:
            return term
        if term.get_id() not in self._computed:
            self._computed[term.get_id()] = term, z3.substitute_funs(term, *self._formulas)
        return self._computed[term.get_id()][1]

    @cached_property
    def _formulas(self) -> list[tuple[Z3, Z3]]:
        x = z3.Var(0, z3.IntSort(self._context))
        return [(_function(name, self._context), _closed(name, x)) for name in get_args(Monthly)]

    def _mentioned(self, root: Z3) -> dict[int, Z3]:
        stack = [(root, root.get_id(), False)]
        while stack:
            term, key, is_ready = stack.pop()
            if key in self._mentions:
                continue
            parts = [(part, part.get_id(), False) for part in term.children()]
            if not is_ready:
                stack += [(term, key, True), *parts]
                continue
            found = {k: month for _, part, _ in parts for k, month in self._mentions[part][1].items()}
            if len(parts) == 1 and (name := term.decl().name()) in get_args(Monthly):
                month = term if name == "month" else term.arg(0)
                found[month.get_id()] = month
            self._mentions[key] = term, found
        return self._mentions[root.get_id()][1]

    def _parts(self, month: Z3) -> _Parts:
        first, length = (_function(name, self._context)(month) for name in ("first", "length"))
        others = (z3.Int(f"{name} {month.get_id()}", self._context) for name in _Parts._fields[2:])
        return _Parts(first, length, *others)

    def _definition(self, month: Z3) -> Z3:
        any_month, template = self._template
        parts = self._parts(month)
        axiom = z3.substitute(template, *zip(self._parts(any_month), parts, strict=True), (any_month, month))
        if month.decl().name() != "month":
            return axiom
        return z3.And(axiom, parts.first <= month.arg(0), month.arg(0) < parts.first + parts.length)

    @cached_property
    def _template(self) -> tuple[Z3, Z3]:
        month = z3.Int("any month", self._context)
        first, length, year, place, cycle, phase, start, dropped, february, era, century, rest = self._parts(
            month
        )
        is_near = z3.And(cycle >= 1800 // 4, cycle < 2196 // 4)
        ends_a_century = z3.Or(cycle == 1896 // 4, cycle == 2096 // 4)
        return month, z3.And(
            month == 12 * year + place + _MARCH,
            year == 4 * cycle + phase,
            first == 365 * year + cycle + start - dropped + _FIRST_OF_MARCH,
            *_cases(place, range(12)),
            *_cases(phase, range(4)),
            *(z3.Implies(place >= n, start >= days) for n, days in enumerate(_STARTS)),
            *(z3.Implies(place <= n, start <= days) for n, days in enumerate(_STARTS)),
            *(
                z3.Implies(z3.And(place >= n, place <= n), z3.And(length >= days, length <= days))
                for n, days in enumerate([*_LENGTHS, february])
            ),
            z3.If(
                is_near,
                z3.And(
                    dropped == z3.If(cycle < 1900 // 4, 14, z3.If(cycle < 2100 // 4, 15, 16)),
                    february == z3.If(z3.And(phase >= 3, z3.Not(ends_a_century)), 29, 28),
                ),
                z3.And(
                    cycle == 100 * era + 25 * century + rest,
                    *_splits(era, _LIKELY_ERAS),
                    *_cases(century, range(4)),
                    *_cases(rest, range(25)),
                    dropped == 3 * era + century,
                    february == z3.If(z3.And(phase >= 3, z3.Or(rest < 24, century >= 3)), 29, 28),
                ),
            ),
            # The rest follows from those, and spares Z3 from finding it out.
            length >= 28,
            length <= 31,
            5 * start - 153 * place >= -2,
            5 * start - 153 * place <= 2,
            *_splits(cycle, _LIKELY_CYCLES),
        )

    def _order(self, month: Z3, other: Z3) -> Z3:
        """What follows for two months: they do not overlap, and they agree if they are the same."""
        a, b = self._parts(month), self._parts(other)
        claims = [
            z3.Implies(month < other, a.first + a.length <= b.first),
            z3.Implies(other < month, b.first + b.length <= a.first),
            z3.Or(month < other, other < month, z3.And(a.first == b.first, a.length == b.length)),
        ]
        if z3.is_int_value(apart := z3.simplify(other - month)):
            years, rest = divmod(apart.as_long(), 12)
            claims.append(b.year - a.year == z3.If(a.place >= 12 - rest, years + 1, years))
            cycles, rest = divmod(apart.as_long(), 48)
            claims.append(b.cycle - a.cycle == z3.If(12 * a.phase + a.place >= 48 - rest, cycles + 1, cycles))
        return z3.And(claims)
