"""The IR's expressions, shaped as the author wrote them. A node is one place in the spec."""

from __future__ import annotations

from dataclasses import dataclass, field
from fractions import Fraction
from typing import TYPE_CHECKING, Literal

from jevc.ir.core import Sign
from jevc.ir.domains import Domain
from jevc.ir.kinds import Kind, Value
from jevc.syntax.source import Span

if TYPE_CHECKING:
    from jevc.ir.operators.entry import Operator
    from jevc.ir.operators.reductions import Reduction


@dataclass(frozen=True)
class Wording:
    says: str | None = None
    negated: str | None = None
    called: str | None = None
    unit: str | None = None
    tells: tuple[str, ...] = ()  # a fact's sentences in a message; of a bool, where it is true
    denies: tuple[str, ...] = ()  # and where it is false

    def noun(self, name: str) -> str:
        return self.called or "the " + (" ".join(name.replace("_", " ").replace(".", "'s ").split()) or name)


@dataclass(frozen=True)
class Slot:
    """One field of one element of a list."""

    list: str
    index: int
    field: str  # empty in a list of plain values

    @property
    def name(self) -> str:
        return f"{self.list}[{self.index + 1}]" + f".{self.field}" * bool(self.field)


@dataclass(frozen=True, eq=False)
class Variable:
    """A fact or a param. A list is one for its length, and one for each slot that it has room for."""

    name: str
    span: Span
    is_fact: bool
    domain: Domain
    wording: Wording
    guard: Node | None = field(default=None, repr=False)
    rivals: tuple[str, ...] = ()  # the earlier names of the same pick, which it must differ from
    default: Value | None = None  # what it is where a record leaves it out
    fields: tuple[Variable, ...] = ()  # of a list, as they are declared
    slot: Slot | None = None

    @property
    def path(self) -> tuple[str | int, ...]:
        """Where it stands in a record's JSON."""
        if slot := self.slot:
            return (*slot.list.split("."), slot.index, *filter(None, slot.field.split(".")))
        return tuple(self.name.split("."))

    @property
    def root(self) -> str:
        """The name under which a template finds it."""
        return str(self.path[0])


@dataclass(frozen=True)
class Element:
    """What the name after `for` stands for."""

    list: Variable
    index: int
    others: int = 0  # how many elements of this list already have a name there


@dataclass(frozen=True, eq=False, repr=False)
class _Node:
    span: Span
    kind: Kind


@dataclass(frozen=True, eq=False, repr=False)
class Constant(_Node):
    value: bool | Fraction | str
    digits: int = 0  # as typed: 3.0 keeps its zero


@dataclass(frozen=True, eq=False, repr=False)
class Read(_Node):
    variable: Variable
    element: Element | None = None  # whose field it is


@dataclass(frozen=True, eq=False, repr=False)
class Term(_Node):
    """A use of a `let`. One that takes arguments has a body for each call."""

    name: str
    wording: Wording
    body: Node
    arguments: tuple[tuple[str, Node | Element], ...] = ()  # for the wording; the body holds them too


@dataclass(frozen=True, eq=False, repr=False)
class Local(_Node):
    """A use of a let's parameter, or of the name that `for` gives to an element's place."""

    name: str
    body: Node


@dataclass(frozen=True, eq=False, repr=False)
class Place(_Node):
    """An element's number, from 1, once its list is ordered. Ties keep the list's order."""

    element: Element
    length: Node
    keys: tuple[Node, ...]  # one for each slot; none where the list keeps its order
    descending: bool

    @property
    def order(self) -> tuple[Variable, Span | None]:
        """Equal for all the places that one numbering gives."""
        return self.element.list, self.span if self.keys else None


@dataclass(frozen=True, eq=False, repr=False)
class Aggregate(_Node):
    """`sum(VALUE for ... if FILTER)` and the like, with a value and a filter for each slot."""

    reduction: Reduction
    element: Element  # the first; the wording states the rule for that one
    length: Node
    values: tuple[Node, ...]
    filters: tuple[Node, ...]


@dataclass(frozen=True, eq=False, repr=False)
class Pick(_Node):
    """A use of a param that changes the rule's shape: a pick, a bool or a `one of`."""

    variable: Variable
    options: tuple[Node, ...]
    origin: Pick | None = None  # of a mutant; see Table


@dataclass(frozen=True, eq=False, repr=False)
class Drawn(_Node):
    choices: tuple[tuple[Variable, int], ...]  # true when any of these picks has that option
    name: str = ""


@dataclass(frozen=True, eq=False, repr=False)
class Not(_Node):
    operand: Node


@dataclass(frozen=True, eq=False, repr=False)
class Junction(_Node):
    operator: Literal["and", "or"]
    operands: tuple[Node, ...]
    origin: Junction | None = None  # of a mutant; see Table


@dataclass(frozen=True, eq=False, repr=False)
class Unless(_Node):
    body: Node
    exception: Node


@dataclass(frozen=True, eq=False, repr=False)
class Compare(_Node):
    operator: Sign
    left: Node
    right: Node


@dataclass(frozen=True, eq=False, repr=False)
class Member(_Node):
    subject: Node
    values: tuple[str, ...]
    negated: bool = False


# What each comparison turns into when it is denied, and when its sides change places.
NEGATION: dict[Sign, Sign] = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "=": "!=", "!=": "="}
MIRROR: dict[Sign, Sign] = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "=": "=", "!=": "!="}


@dataclass(frozen=True, eq=False, repr=False)
class Apply(_Node):
    operator: Operator
    operands: tuple[Node, ...]
    constants: tuple[int, ...] = ()  # the operator's setting, if it has one


@dataclass(frozen=True, eq=False, repr=False)
class Arm:
    span: Span
    value: Node
    condition: Node  # the constant true, for `otherwise`


@dataclass(frozen=True, eq=False, repr=False)
class Points(_Node):
    arms: tuple[Arm, ...]
    origin: Points | None = None  # of a mutant; see Table


@dataclass(frozen=True, eq=False, repr=False)
class Table(_Node):
    """The first arm that holds gives the value. Tables are proved complete, so the last one is not tested."""

    arms: tuple[Arm, ...]
    # A mutant names the true table, so that the work on the arms that they share is done once.
    origin: Table | None = None


@dataclass(frozen=True, eq=False, repr=False)
class Heading:
    span: Span
    condition: Node  # tests with the key on their left, perhaps joined; the constant true, for `otherwise`

    @property
    def parts(self) -> list[Node]:
        """Its tests, and the junctions that join them."""
        parts = [] if is_otherwise(self) else [self.condition]
        for part in parts:
            parts += part.operands if isinstance(part, Junction) else ()
        return parts

    @property
    def tests(self) -> list[Node]:
        return [part for part in self.parts if not isinstance(part, Junction)]


@dataclass(frozen=True, eq=False, repr=False)
class Axis:
    key: Node
    headings: tuple[Heading, ...]


LINES = ("row", "column")  # what the headings of each axis head


@dataclass(frozen=True, eq=False, repr=False)
class Lookup(_Node):
    """A `table by`. Every record is proved to fall under one heading of each axis."""

    axes: tuple[Axis, ...]  # the rows, and perhaps the columns
    cells: tuple[Node, ...]  # row by row
    spellings: tuple[str, ...]  # of the cells

    @property
    def width(self) -> int:
        return len(self.cells) // len(self.axes[0].headings)

    @property
    def rows(self) -> list[tuple[Node, ...]]:
        return [self.cells[start : start + self.width] for start in range(0, len(self.cells), self.width)]

    @property
    def tests(self) -> list[tuple[int, int, Node]]:
        """Each test in the headings, after the number of its axis and the place of its heading."""
        return [
            (number, place, test)
            for number, axis in enumerate(self.axes)
            for place, heading in enumerate(axis.headings)
            for test in heading.tests
        ]


@dataclass(frozen=True, eq=False, repr=False)
class Defined(_Node):
    """That the operand has a value: some arm holds, and no divisor is zero. No spec can say this."""

    operand: Node


Claim = Drawn | Not | Junction | Unless | Compare | Member | Defined  # these are always conditions
Node = Constant | Read | Term | Local | Place | Aggregate | Pick | Apply | Points | Table | Lookup | Claim

NOWHERE = Span(0, 0)
TRUE = Constant(NOWHERE, Kind.BOOL, True)
FALSE = Constant(NOWHERE, Kind.BOOL, False)


def is_condition(node: Node) -> bool:
    """Whether the node is a smallest yes-or-no part of a rule: a comparison or a bool fact."""
    return isinstance(node, Compare | Member) or (isinstance(node, Read) and node.kind is Kind.BOOL)


def is_otherwise(arm: Arm | Heading) -> bool:
    return isinstance(arm.condition, Constant) and arm.condition.value is True


def is_defined(term: Term) -> bool:
    """A defined term is stated once; any other `let` is written out in place."""
    is_named = term.wording.says or term.wording.called or term.arguments
    return bool(is_named) or isinstance(term.body, Points | Table | Lookup)
