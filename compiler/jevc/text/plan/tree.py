"""What a plan is made of: noun phrases, clauses and passages. Picks and negations are resolved."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from jevc.ir.core import Sign
from jevc.ir.kinds import Kind
from jevc.ir.nodes import Element, Node, Place, Read, Term, Variable
from jevc.ir.operators.entry import Use, Words
from jevc.ir.policy import Question

Joint = Literal["and", "or"]


class Name(NamedTuple):
    node: Read | Term  # a fact or a defined term
    # The values that a term is called with, by parameter. In its own definition they are None.
    arguments: Sequence[tuple[str, Part | None]] = ()

    @property
    def elements(self) -> list[Element]:
        """Those that it is about."""
        given = [self.node.element] if isinstance(self.node, Read) else [x for _, x in self.node.arguments]
        return [element for element in given if isinstance(element, Element)]

    @property
    def named(self) -> Variable | Term:
        return self.node if isinstance(self.node, Term) else self.node.variable


class Parameter(NamedTuple):
    name: str


class Position(NamedTuple):
    place: Place


class Reduction(NamedTuple):
    function: str  # count sum min max
    element: Element
    value: NounPhrase | None  # None for a count
    filter: Clause
    kind: Kind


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


class Sum(NamedTuple):
    first: NounPhrase
    rest: Sequence[tuple[Literal["plus", "minus"], NounPhrase]]


class Share(NamedTuple):
    rate: NounPhrase  # a percentage
    amount: NounPhrase


class Excess(NamedTuple):
    amount: NounPhrase
    limit: NounPhrase


class Each(NamedTuple):
    """A price times a count or a measure."""

    price: NounPhrase
    step: str | Value | Operation | Reduction  # one thing, so much of a unit, a period, or an element
    amount: NounPhrase | None = None  # None where the step names it
    beyond: NounPhrase | None = None  # so many are free
    part: Literal["", "pro rata", "up", "down"] = ""  # what a part of a step counts as, if there can be one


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
    subject: Name | Parameter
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


class Quantified(NamedTuple):
    quantifier: Literal["some", "every", "no"]
    element: Element
    filter: Clause
    clause: Clause


NounPhrase = (
    Name
    | Parameter
    | Position
    | Reduction
    | Value
    | Symbol
    | Operation
    | Sum
    | Share
    | Excess
    | Each
    | Distance
    | Count
    | Bracketed
    | Verbatim
)
Atom = Statement | Limits | Comparison | Membership | Verbatim
Clause = Atom | Equivalence | Coordination | Quantified | bool  # a bool: the params settle it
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
    exceptions: Mapping[int, Clause]  # of the arms that state one apart
    fallback: int | None
    values: Sequence[Part]  # of all the arms of a term, or of a question that asks for an amount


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


class ForEach(NamedTuple):
    elements: Sequence[Element]  # stands before the definitions of the terms that are about them


class Numbering(NamedTuple):
    place: Place
    key: NounPhrase | None


class Vacuity(NamedTuple):
    element: Element  # says that a claim about every one of none is true


class Default(NamedTuple):
    fact: Read


ListPlan = ForEach | Numbering | Vacuity | Default
Plan = Definition | ListPlan | PointsHeading | PointsLine | Rules | Grid | Gloss | str  # str: a convention
