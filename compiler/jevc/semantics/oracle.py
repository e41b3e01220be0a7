"""Asks Z3 about one record, some of whose facts may be unknown."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache
from typing import Literal

import z3

from jevc.ir import core
from jevc.ir.answers import Noul
from jevc.ir.domains import Range
from jevc.ir.kinds import Value, number_of, places
from jevc.ir.nodes import Variable
from jevc.ir.policy import Policy, Question
from jevc.ir.traversal import variables_in
from jevc.semantics.encode import Z3, Encoder, Ratio, Unknown
from jevc.semantics.goals import has_value
from jevc.semantics.lowering import lower
from jevc.semantics.queries import Queries

Values = Mapping[str, Value | None]  # facts and params; one that is absent or None is unknown
# What an unknown number may be: anything, anything in its range, or what the assumptions allow too.
Freedom = Literal["any", "range", "assumed"]
Derived = str | Fraction | None  # an answer's symbol or an amount, if there is just one

_SETUPS = 200  # each holds a solver


@dataclass(frozen=True)
class _Setup:
    """The policy encoded for one pattern of known and unknown values."""

    queries: Queries
    unknowns: dict[str, Unknown]
    encoder: Encoder
    declared: dict[str, Z3]  # each unknown's declaration, which Z3 is slow to look up
    changes: dict[Variable, Z3] = field(default_factory=dict)  # that another value changes an answer

    def equations(self, given: Mapping[str, Z3]) -> Iterator[Z3]:
        """Made without `==`, whose checks take most of its time."""
        for name, place in given.items():
            equal = z3.Z3_mk_eq(place.ctx_ref(), self.unknowns[name].term.ast, place.ast)
            yield z3.BoolRef(equal, place.ctx)


class Oracle:
    def __init__(self, policy: Policy) -> None:
        self._policy = policy
        self._context = z3.Context()
        self._symbols = list(policy.codes)
        self._read = variables_in(policy.tables)
        self._variables = variables_in([*policy.tables, *policy.assumptions])
        self._setups: dict[object, _Setup] = {}
        self._numeral = lru_cache(20_000)(self._encoded)
        self._answered = list(map(has_value, policy.tables))

    def answers(self, values: Values, freedom: Freedom = "range") -> list[Derived]:
        """Each question's answer, or None where the unknown facts leave it open or the record is in a gap."""
        setup, given = self._prepare(values, freedom)
        if all(variable.name in given for variable in self._read):
            terms = [setup.encoder.term(table) for table in self._policy.tables]
            model = z3.Model(self._context)
            for name, place in given.items():
                z3.Z3_add_const_interp(self._context.ref(), model.model, setup.declared[name].ast, place.ast)
            computed = setup.queries.months.computed
            return [
                self._answer(term, setup.encoder, lambda part: model.eval(computed(part)).as_long())
                if lower(answered) is core.TRUE
                or z3.is_true(model.eval(computed(setup.encoder.term(answered))))
                else None
                for term, answered in zip(terms, self._answered, strict=True)
            ]
        with setup.queries.given(*setup.equations(given)):
            return [
                self._only(setup, question, setup.encoder.term(answered))
                for question, answered in zip(self._policy.questions, self._answered, strict=True)
            ]

    def _answer(self, term: Z3, encoder: Encoder, value: Callable[[Z3], int]) -> str | Fraction:
        if isinstance(term, Ratio):
            return term.unit * value(encoder.integer(term.above)) / value(encoder.integer(term.below))
        return self._symbols[value(term)]

    def _only(self, setup: _Setup, question: Question, answered: Z3) -> Derived:
        queries, encoder = setup.queries, setup.encoder
        if isinstance(question.kind, Noul):  # to ask about both answers costs less than an example
            tests = {
                a.symbol: core.apply("=", lower(question.table), core.scalar(a.symbol))
                for a in question.answers
            }
            found = [
                symbol for symbol, test in tests.items() if queries.possible(answered, encoder.term(test))
            ]
            return found[0] if len(found) == 1 else None
        answer = encoder.term(question.table)
        if not queries.possible(answered, with_example=True):
            return None
        some = self._answer(answer, encoder, queries.example)
        is_other = encoder.compare("!=", answer, encoder.term(core.scalar(some)))
        return None if queries.possible(answered, is_other) else some

    def matters(self, fact: Variable, values: Values) -> bool:
        """Whether this unknown fact alone can change an answer, for some values of the other unknowns."""
        setup, given = self._prepare(values, "range")
        if fact not in setup.changes:
            twin, one = z3.Int("twin", self._context), setup.encoder
            other = Encoder(self._context, self._policy.codes, {**setup.unknowns, fact.name: Unknown(twin)})
            differences = [
                z3.And(
                    one.compare("!=", one.term(table), other.term(table)),
                    one.term(answered),
                    other.term(answered),
                )
                for table, answered in zip(self._policy.tables, self._answered, strict=True)
            ]
            setup.changes[fact] = z3.And(twin >= 0, twin < fact.domain.size, z3.Or(differences))
        return setup.queries.possible(setup.changes[fact], *setup.equations(given))

    def _relevant(self, freedom: Freedom) -> list[Variable]:
        return self._variables if freedom == "assumed" else self._read

    def _prepare(self, values: Values, freedom: Freedom) -> tuple[_Setup, dict[str, Z3]]:
        units: dict[str, Fraction | None] = {}
        given: dict[str, Z3] = {}
        for variable in self._relevant(freedom):
            value, slot = values.get(variable.name), variable.slot
            if slot and isinstance(length := values.get(slot.list), int) and slot.index >= length:
                value = variable.domain.value(0)  # no rule reads a slot past the end, so any value will do
            if value is not None:
                units[variable.name], given[variable.name] = self._numeral(variable, value)
        key = freedom, *((name, unit and unit.denominator) for name, unit in units.items())
        if key not in self._setups:
            if len(self._setups) == _SETUPS:
                del self._setups[next(iter(self._setups))]
            self._setups[key] = self._setup(units, freedom)
        return self._setups[key], given

    def _encoded(self, variable: Variable, value: Value) -> tuple[Fraction | None, Z3]:
        """A number as a count of some unit, and any other value as its place in the domain."""
        domain = variable.domain
        if isinstance(domain, Range):
            number = number_of(value)
            unit = Fraction(1, 10 ** max(domain.digits, places(number) or 0))
            return unit, z3.IntVal(int(number / unit), self._context)
        if (place := domain.index_of(value)) is None:
            raise ValueError(f"{value!r} is not a value of {variable.name}")
        return None, z3.IntVal(place, self._context)

    def _setup(self, known: Mapping[str, Fraction | None], freedom: Freedom) -> _Setup:
        queries, unknowns = Queries(self._context), {}
        for number, variable in enumerate(self._relevant(freedom)):
            term, domain = z3.Int(f"v{number}", self._context), variable.domain
            if variable.name in known:
                unknowns[variable.name] = Unknown(term, known[variable.name])
            elif freedom == "any" and isinstance(domain, Range):
                unknowns[variable.name] = Unknown(term, Fraction(1, 10**domain.digits))
            else:
                unknowns[variable.name] = Unknown(term)
                queries.add(term >= 0, term < domain.size)
        encoder = Encoder(self._context, self._policy.codes, unknowns)
        if freedom == "assumed" and any(variable.name not in known for variable in self._read):
            queries.add(*map(encoder.term, self._policy.assumptions))
        return _Setup(queries, unknowns, encoder, {name: u.term.decl() for name, u in unknowns.items()})
