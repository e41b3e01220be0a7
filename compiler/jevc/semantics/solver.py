"""Asks Z3 about all records and all draws of the params at once."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache

import z3

from jevc.chance import Dice
from jevc.ir.bounds import bounds_of
from jevc.ir.core import Expression, any_of
from jevc.ir.nodes import Node, Variable
from jevc.ir.policy import Policy
from jevc.semantics import goals
from jevc.semantics.encode import Z3, Encoder, Unknown
from jevc.semantics.queries import GaveUp, Queries

Point = dict[str, int]  # one record with its params: each name's place in its domain


class Solver:
    """`fixed` holds the params that the user set. With `pinned`, goals see what the evaluator sees."""

    def __init__(
        self,
        policy: Policy,
        *,
        fixed: Mapping[str, int] | None = None,
        assumed: bool = True,
        pinned: bool = False,
    ) -> None:
        self._policy = policy
        self._context = z3.Context()
        self._places = {v.name: z3.Int(f"v{i}", self._context) for i, v in enumerate(policy.variables)}
        unknowns = {name: Unknown(term) for name, term in self._places.items()}
        self._hidden = Encoder(self._context, policy.codes, unknowns)
        self._shown = (
            Encoder(self._context, policy.codes, unknowns, pinned=True) if policy.guards else self._hidden
        )
        self._encoder = self._shown if pinned else self._hidden
        self._unsplit = Encoder(self._context, policy.codes, unknowns, pinned=pinned, splits=False)
        self._queries = Queries(self._context)
        self._elsewhere: dict[object, Z3] = {}
        places, encoder = self._places, self._encoder  # the cache must not keep the solver alive
        self._equation = lru_cache(20_000)(lambda name, place: places[name] == encoder.integer(place))
        self._add_ranges()
        self._queries.add(*self._equal(fixed or {}))
        if assumed:
            self._queries.add(*map(self._hidden.term, policy.assumptions))

    def _add_ranges(self) -> None:
        for variable in self._policy.variables:
            place = self._places[variable.name]
            self._queries.add(place >= 0, place < variable.domain.size)
            self._queries.add(*(place != self._places[rival] for rival in variable.rivals))

    def _equal(self, point: Mapping[str, int]) -> list[Z3]:
        return [self._equation(name, place) for name, place in point.items()]

    def _away_from(self, point: Point) -> Z3:
        key = tuple(point.items())
        if key not in self._elsewhere:
            self._elsewhere[key] = z3.Not(z3.And(z3.BoolVal(True, self._context), *self._equal(point)))
        return self._elsewhere[key]

    def possible(self, goal: Node | Expression, *, brief: bool = False) -> bool:
        term = self._encoder.term(goal)
        if not self._encoder.has_split:
            return self._queries.possible(term, brief=brief)
        # Digits settle what turns on the values. Whole products settle algebra, such as (a + 1) * b > a * b.
        forms = term, self._unsplit.term(goal)
        *tries, last = [(form, is_brief) for is_brief in (True, False)[: 2 - brief] for form in forms]
        for form, is_brief in tries:
            with suppress(GaveUp):
                return self._queries.possible(form, brief=is_brief)
        return self._queries.possible(last[0], brief=last[1])

    def refuted(self, claims: Sequence[Expression]) -> list[bool]:
        """For each, whether a brief query shows it to be impossible. It is quick where most are."""
        with suppress(GaveUp):
            if not claims or not self.possible(any_of(*claims), brief=True):
                return [True] * len(claims)
        half = len(claims) // 2
        return self.refuted(claims[:half]) + self.refuted(claims[half:]) if half else [False]

    def least(self, number: Node, goal: Node) -> Fraction:
        """The least value, from 0 up, that a number with a stride takes where the goal holds."""
        bounds = bounds_of(number)
        assert bounds.stride is not None
        if not bounds.stride:
            return Fraction(0)
        low, high, reach = 0, int(bounds.high / bounds.stride), 2
        with self._queries.given(self._encoder.term(goal)):
            while low < high:
                middle = min((low + high) // 2, low + reach)  # the answer is mostly small
                if self.possible(goals.compared(number, "<=", middle * bounds.stride)):
                    high = middle
                else:
                    low, reach = middle + 1, reach * 4
        return low * bounds.stride

    def find(
        self,
        goal: Node | Expression,
        dice: Dice,
        *,
        at: Mapping[str, int] | None = None,
        avoid: Iterable[Point] = (),
    ) -> Point | None:
        """A point that meets the goal. The dice and the truth of each query fix it; Z3's choices do not."""
        away = [self._away_from(point) for point in avoid]
        variables = dice.shuffled([v for v in self._policy.variables if v.name not in (at or {})])
        rolls = {v: Dice(dice.integer(0, 2**62)) for v in variables}
        wishes = {v: rolls[v].integer(0, v.domain.size - 1) for v in variables}
        facts = [*self._equal(at or {}), *away]
        found = self._settle(goal, facts, wishes, lambda v: self._anywhere(v, wishes[v], rolls[v]))
        return None if found is None else {**(at or {}), **found}

    def example(self, goal: Node) -> Point | None:
        """A point that meets the goal, with each value as near to an ordinary one as may be."""
        return self._settle(goal, [], {v: v.domain.ordinary for v in self._policy.variables}, self._nearest)

    def reads_absent(self, node: Node, facts: Sequence[Variable]) -> bool:
        """Whether the node's value can depend on one of these facts while it is not in the record.

        An absent fact may be anything at all, since a reader knows no ranges.
        """
        present = {name: Unknown(term) for name, term in self._places.items()}
        unknowns = dict(present)
        for fact in facts:
            assert fact.guard
            anything = z3.Int(f"any {fact.name}", self._context)
            unknowns[fact.name] = Unknown(
                z3.If(self._shown.term(fact.guard), self._places[fact.name], anything)
            )
        # Both sides keep their products whole, so that the solver sees where they are the same.
        one = Encoder(self._context, self._policy.codes, present, splits=False)
        other = Encoder(self._context, self._policy.codes, unknowns, splits=False)
        return self._queries.possible(one.compare("!=", one.term(node), other.term(node)))

    def _settle(
        self,
        goal: Node | Expression,
        facts: list[Z3],
        wishes: Mapping[Variable, int],
        instead: Callable[[Variable], int],
    ) -> Point | None:
        """Each variable in turn gets its wish, if the earlier ones allow it. One query may grant many."""
        point: Point = {}
        waiting, run = list(wishes), 1
        term = self._encoder.term(goal)
        if self._encoder.has_split and not self.possible(goal):
            return None
        with self._queries.given(term, *facts):
            if not self._queries.possible():
                return None
            while waiting:
                settled = {variable.name: wishes[variable] for variable in waiting[:run]}
                if self._queries.possible(*self._equal(settled)):
                    run += 1 + run // 2
                elif len(settled) > 1:
                    run = len(settled) // 2
                    continue
                else:
                    settled = {waiting[0].name: instead(waiting[0])}
                self._queries.add(*self._equal(settled))
                point |= settled
                del waiting[: len(settled)]
        return point

    def _anywhere(self, variable: Variable, pivot: int, dice: Dice) -> int:
        """The pivot is not possible. Search at random, halving the range, until a value is."""
        place, low, high = self._places[variable.name], 0, variable.domain.size - 1
        if high == 1:
            return 1 - pivot
        self._queries.possible(with_example=True)
        some = self._queries.example(place)
        if not self._queries.possible(place != some):
            return some  # the only one
        while True:
            halves = dice.shuffled([(low, pivot - 1), (pivot + 1, high)])
            first_is_open = halves[0][0] <= halves[0][1] and self._queries.possible(
                place >= halves[0][0], place <= halves[0][1]
            )
            low, high = halves[0 if first_is_open else 1]
            pivot = dice.integer(low, high)
            if self._queries.possible(place == pivot):
                return pivot

    def _nearest(self, variable: Variable) -> int:
        usual = variable.domain.ordinary
        place, low, high = self._places[variable.name], 1, variable.domain.size
        while low < high:
            middle = (low + high) // 2
            if self._queries.possible(place >= usual - middle, place <= usual + middle):
                high = middle
            else:
                low = middle + 1
        return usual + low if self._queries.possible(place == usual + low) else usual - low
