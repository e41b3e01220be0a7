"""A spec as it was typed: no name is resolved and no type is checked."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from jevc.syntax.source import Span


@dataclass(frozen=True)
class Node:
    span: Span


@dataclass(frozen=True)
class Name(Node):
    text: str


@dataclass(frozen=True)
class Number(Node):
    text: str  # digits and perhaps a point; trailing zeros give the precision


@dataclass(frozen=True)
class Date(Node):
    text: str  # a date, a time of day or both


@dataclass(frozen=True)
class String(Node):
    text: str  # without quotes and escapes


@dataclass(frozen=True)
class Boolean(Node):
    value: bool


@dataclass(frozen=True)
class Unary(Node):
    operator: str  # not + -
    operand: Expression


@dataclass(frozen=True)
class Arithmetic(Node):
    operator: str  # + - * /
    left: Expression
    right: Expression


@dataclass(frozen=True)
class Duration(Node):
    count: Expression
    unit: str  # as typed: day days week ...


@dataclass(frozen=True)
class Junction(Node):
    operator: str  # and or unless
    operands: tuple[Expression, ...]


@dataclass(frozen=True)
class Comparison(Node):
    operators: tuple[str, ...]  # several in a chain: 18 <= age < 25
    operands: tuple[Expression, ...]


@dataclass(frozen=True)
class InList(Node):
    subject: Expression
    values: tuple[Expression, ...]
    negated: bool


@dataclass(frozen=True)
class InRange(Node):
    subject: Expression
    low: Expression
    high: Expression
    negated: bool


@dataclass(frozen=True)
class Call(Node):
    function: Name
    arguments: tuple[Expression, ...]


@dataclass(frozen=True)
class Parenthesised(Node):
    inner: Expression


@dataclass(frozen=True)
class Order(Node):
    key: Expression
    descending: bool


@dataclass(frozen=True)
class Aggregate(Node):
    """`sum(VALUE for ELEMENT, PLACE in LIST by KEY if FILTER)`"""

    function: Name
    value: Expression
    element: Name
    place: Name | None
    list: Name
    order: Order | None
    filter: Expression | None


Label = Name | String | Number | Boolean
Expression = (
    Label
    | Date
    | Duration
    | Unary
    | Arithmetic
    | Junction
    | Comparison
    | InList
    | InRange
    | Call
    | Parenthesised
    | Aggregate
)


@dataclass(frozen=True)
class NamedType(Node):
    kind: str  # bool city country person company


@dataclass(frozen=True)
class RangeType(Node):
    kind: Literal["int", "decimal", "date", "time", "datetime"]
    low: Expression
    high: Expression
    step: Expression | None


@dataclass(frozen=True)
class OneOfType(Node):
    values: tuple[tuple[String, String | None], ...]  # each with its `as` wording


@dataclass(frozen=True)
class CodeType(Node):
    pattern: String


@dataclass(frozen=True)
class PickType(Node):
    options: tuple[Expression, ...]


Type = NamedType | RangeType | OneOfType | CodeType | PickType


@dataclass(frozen=True)
class ListType(Node):
    low: Expression
    high: Expression
    of: Type | None  # None where the elements have fields


@dataclass(frozen=True)
class Phrase(Node):
    part: str  # says else called unit tells per
    text: String
    others: tuple[String, ...] = ()  # after commas

    @property
    def texts(self) -> tuple[String, ...]:
        return self.text, *self.others


@dataclass(frozen=True)
class Otherwise(Node):
    pass


@dataclass(frozen=True)
class ValueArm(Node):
    value: Expression
    condition: Expression | Otherwise | None
    citations: tuple[Phrase, ...] = ()  # they lie past its span


@dataclass(frozen=True)
class AnswerArm(Node):
    label: Label
    description: String | None
    condition: Expression | Otherwise | None
    citations: tuple[Phrase, ...] = ()  # they lie past its span


@dataclass(frozen=True)
class Levels(Node):
    labels: tuple[Label, ...]


@dataclass(frozen=True)
class Unstated(Node):
    pass


@dataclass(frozen=True)
class Setting(Node):
    """A header line."""

    key: str  # skill items missing license source split state document pick
    value: Name | String | Number | None


@dataclass(frozen=True)
class Origin(Node):
    """`world "snake" with size = 9`, or `dataset "bfcl"`."""

    kind: str
    name: String
    arguments: tuple[tuple[Name, Expression], ...]


@dataclass(frozen=True)
class Variable(Node):
    role: str  # fact param, or field for a part of a list's elements
    names: tuple[Name, ...]
    type: Type | ListType
    default: Expression | None
    guard: Expression | None
    phrases: tuple[Phrase, ...]
    fields: tuple[Variable, ...] = ()


@dataclass(frozen=True)
class ValueTable(Node):
    kind: str  # points first
    arms: tuple[ValueArm, ...]


@dataclass(frozen=True)
class Interval(Node):
    low: Expression
    high: Expression


@dataclass(frozen=True)
class Limits(Node):
    """`<= 5`, or `> 5 and <= 9`."""

    operators: tuple[str, ...]
    values: tuple[Expression, ...]


Test = Expression | Interval | Limits


@dataclass(frozen=True)
class Heading(Node):
    tests: tuple[Test, ...]  # any of them will do; `otherwise` has none


@dataclass(frozen=True)
class Row(Node):
    heading: Heading
    cells: tuple[Expression, ...]
    citation: Phrase | None


@dataclass(frozen=True)
class Columns(Node):
    titles: tuple[str, ...]  # the words in the corner, which mean nothing
    headings: tuple[Heading, ...]


@dataclass(frozen=True)
class Titles(Node):
    titles: tuple[str, ...]


@dataclass(frozen=True)
class Rule(Node):
    """Markdown's `|---|`."""


TableLine = Row | Columns | Titles | Rule


@dataclass(frozen=True)
class Lookup(Node):
    """A `table by`."""

    keys: tuple[Expression, ...]
    lines: tuple[TableLine, ...]


@dataclass(frozen=True)
class Let(Node):
    name: Name
    parameters: tuple[Name, ...]
    value: Expression | ValueTable | Lookup
    phrases: tuple[Phrase, ...]


@dataclass(frozen=True)
class QuestionDeclaration(Node):
    kind: Literal["noul", "choice", "score", "number", "date"]
    key: Name
    text: String
    lines: tuple[AnswerArm | Levels | Unstated | ValueArm | Phrase, ...]


@dataclass(frozen=True)
class Assume(Node):
    condition: Expression


@dataclass(frozen=True)
class Expect(Node):
    claim: Expression
    condition: Expression | None


@dataclass(frozen=True)
class Unreadable(Node):
    """A declaration with a syntax error. Its names are kept, so that their uses raise no more errors."""

    keyword: str
    names: tuple[str, ...]
    arms: tuple[ValueArm | AnswerArm, ...] = ()  # those that could be read, which may hold other mistakes


Declaration = Setting | Origin | Variable | Let | QuestionDeclaration | Assume | Expect | Unreadable


def children(value: object) -> Iterator[Node]:
    """The nodes right below a node, or in a tuple."""
    for part in value if isinstance(value, tuple) else vars(value).values():
        if isinstance(part, Node):
            yield part
        elif isinstance(part, tuple):
            yield from children(part)


def walk(*roots: Node) -> Iterator[Node]:
    """Every node, before its children. It does not recurse, as a long sum is a deep tree."""
    waiting = list(reversed(roots))
    while waiting:
        yield (node := waiting.pop())
        waiting += reversed(list(children(node)))
