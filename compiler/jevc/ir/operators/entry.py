"""What the passes need to know of an operator. An entry that lacks a part fails on import."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from jevc.ir import core
from jevc.ir.bounds import Bounds
from jevc.ir.kinds import Kind
from jevc.ir.nodes import NOWHERE, Apply, Compare, Constant, Junction, Node


@dataclass(frozen=True)
class Setting:
    """A last argument that is a small whole number as typed, such as the decimal places of `round`."""

    default: int | None  # None: it must be given
    allowed: range
    meaning: str  # for the message
    example: str


@dataclass(frozen=True)
class Typing:
    operands: tuple[Kind, ...]
    result: Kind
    repeats: bool = False  # any number of further operands may follow, of the last kind
    setting: Setting | None = None
    steps: str | None = None  # its numbers count these, such as "day", and so must be whole
    values: tuple[str, ...] = ()  # of a result that is a `one of` value


@dataclass(frozen=True)
class Precondition:
    """The operator has no value where one operand compares so with another, or with zero."""

    operand: int
    sign: core.Sign
    other: int | None
    subject: str  # in the messages: "<subject> can be <fault>"
    fault: str
    hint: str


@dataclass(frozen=True)
class Use:
    """One use of an operator, with its operands already in words."""

    parts: Sequence[str]
    bracketed: Sequence[bool]  # each part that stands in brackets of its own
    is_value: Sequence[bool]  # each part that the text shows as one number or date
    bounds: Sequence[Bounds]
    constants: Sequence[int]


Words = Callable[[Use], str] | str  # a string takes the parts by their numbers: "{0} plus {1}"


@dataclass(frozen=True, kw_only=True)
class Wording:
    words: Words  # an operand that is not one name or number comes in brackets
    # "shared": its operands and its result have one unit. The others scale a unit, or drop it.
    unit: Literal["shared", "product", "quotient", "none"]
    convention: str | None  # what a reader could not know; a rule that uses it states each line once


@dataclass(frozen=True)
class Mutator:
    """One way to misread an operator."""

    kind: str
    # What a model does that misreads it so. {whole} is the use as typed, and {part} the misread operand.
    sentence: str
    replacements: Callable[[Apply], Iterable[tuple[int, Node]]]  # each with the place of that operand


@dataclass(frozen=True, kw_only=True, eq=False)
class Operator:
    """`bounds` and `meaning` take the operands, and then the setting if there is one."""

    name: str  # as it is typed; entries with one name differ in the kinds of their operands
    typing: Typing
    requires: Precondition | None
    bounds: Callable[..., Bounds]
    meaning: Callable[..., core.Expression]  # in the core, for which each engine has its own code
    wording: Wording
    mutators: tuple[Mutator, ...]
    # Its boundaries that no comparison shows, such as a month's end. Each is a condition, and the way
    # (1 or -1) in which one step of the operator's value must change an answer there.
    edges: Callable[[Apply], Iterable[tuple[Node, int]]] = lambda _: ()


def phrase(words: Words, convention: str | None = None) -> Wording:
    """For a function that hands on no unit."""
    return Wording(words=words, unit="none", convention=convention)


def call(entry: Operator, *operands: Node | int) -> Apply:
    """For a mutator or an edge to build with, as are the next two."""
    return Apply(NOWHERE, entry.typing.result, entry, tuple(map(_node, operands)))


def holds(left: Node, sign: core.Sign, right: Node | int) -> Node:
    return Compare(NOWHERE, Kind.BOOL, sign, left, _node(right))


def both(first: Node, second: Node) -> Node:
    return Junction(NOWHERE, Kind.BOOL, "and", (first, second))


def _node(part: Node | int) -> Node:
    return Constant(NOWHERE, Kind.NUMBER, Fraction(part)) if isinstance(part, int) else part
