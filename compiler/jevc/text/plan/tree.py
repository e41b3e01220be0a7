"""What a plan is made of: noun phrases, clauses and passages. Picks and negations are resolved."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from jevc.ir.core import Sign
from jevc.ir.kinds import Kind
from jevc.ir.nodes import Node, Read, Term, Variable
from jevc.ir.operators.entry import Use, Words
from jevc.ir.policy import Question

Joint = Literal["and", "or"]


class Name(NamedTuple):
    node: Read | Term  # a fact or a defined term

    @property
    def named(self) -> Variable | Term:
        return self.node if isinstance(self.node, Term) else self.node.variable


class Value(NamedTuple):
    node: Node  # a number or date that the params alone fix
    unit: str | None  # may hold {} and [day|days]
    digits: int


class Symbol(NamedTuple):
    value: str
    known: Mapping[str, str]  # every value of its `one of`, with the author's wording


class Operation(NamedTuple):
    words: Words  # from the operator's entry
    use: Use  # its parts are the slots {0}, {1}, ...
    operands: Sequence[Part]


class Distance(NamedTuple):
    ends: Sequence[NounPhrase]
    kind: Kind


class Count(NamedTuple):
    clauses: Sequence[Clause]


class Bracketed(NamedTuple):
    inner: NounPhrase


class Verbatim(NamedTuple):
    node: Node  # a choice between shapes that has not been made, so it is shown as typed
    holds: bool = True


class Statement(NamedTuple):
    subject: Name
    holds: bool


class Limits(NamedTuple):
    subject: NounPhrase
    limits: Sequence[tuple[Sign, Value]]
    joint: Joint


class Comparison(NamedTuple):
    subject: NounPhrase
    sign: Sign
    other: NounPhrase
    kind: Kind


class Membership(NamedTuple):
    subject: NounPhrase
    values: Sequence[Symbol]
    holds: bool


class Equivalence(NamedTuple):
    sides: Sequence[Clause]
    holds: bool


class Coordination(NamedTuple):
    joint: Joint
    clauses: Sequence[Clause]


class Exclusion(NamedTuple):
    clause: Clause  # the exception of an `unless`, which must not hold


NounPhrase = Name | Value | Symbol | Operation | Distance | Count | Bracketed | Verbatim
Atom = Statement | Limits | Comparison | Membership | Verbatim
Clause = Atom | Equivalence | Coordination | Exclusion | bool  # a bool where the params alone settle it
Part = NounPhrase | Clause


class Definition(NamedTuple):
    term: Name
    meaning: Part
    in_percent: bool = False


class PointsHeading(NamedTuple):
    term: Name


class PointsLine(NamedTuple):
    subtracts: bool
    amount: NounPhrase
    condition: Clause


class Rules(NamedTuple):
    subject: Name | Question
    conditions: Mapping[int, Clause]  # of each arm that can apply, by its place in the table
    fallback: int | None
    values: Sequence[Part]  # of all a term's arms


Band = Sequence[tuple[Sign, NounPhrase]]  # limits that all hold


class Heading(NamedTuple):
    bands: Sequence[Band]  # any of them will do; with none, it takes what the other headings leave


class Axis(NamedTuple):
    key: NounPhrase | None
    headings: Sequence[Heading | Clause]
    kind: Kind = Kind.BOOL


class Grid(NamedTuple):
    term: Name
    axes: Sequence[Axis]
    cells: Sequence[Sequence[Part]]


class Gloss(NamedTuple):
    term: Name  # closes its definition, and ties its `says` to its noun


Plan = (
    Definition | PointsHeading | PointsLine | Rules | Grid | Gloss | str
)  # a str is an operator's convention
