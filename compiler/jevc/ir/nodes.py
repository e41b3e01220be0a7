"""Checked expressions. A node is one place in the spec, so nodes compare by identity."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from typing import Literal, assert_never

from jevc.ir.domains import Domain
from jevc.ir.kinds import Kind
from jevc.syntax.source import Span


@dataclass(frozen=True)
class Wording:
    says: str | None = None
    negated: str | None = None
    called: str | None = None
    unit: str | None = None

    def noun(self, name: str) -> str:
        return self.called or "the " + (" ".join(name.replace("_", " ").split()) or name)


@dataclass(frozen=True, eq=False)
class Variable:
    """A fact or a param."""

    name: str
    span: Span
    is_fact: bool
    domain: Domain
    wording: Wording
    guard: Node | None = field(default=None, repr=False)
    rivals: tuple[str, ...] = ()  # the earlier names of the same pick, which it must differ from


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


@dataclass(frozen=True, eq=False, repr=False)
class Term(_Node):
    """A use of a `let`."""

    name: str
    wording: Wording
    body: Node


@dataclass(frozen=True, eq=False, repr=False)
class Pick(_Node):
    """A use of a param that changes the rule's shape: a pick, a bool or a `one of`."""

    variable: Variable
    options: tuple[Node, ...]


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


@dataclass(frozen=True, eq=False, repr=False)
class Unless(_Node):
    body: Node
    exception: Node


@dataclass(frozen=True, eq=False, repr=False)
class Compare(_Node):
    operator: str  # = != < <= > >=
    left: Node
    right: Node


@dataclass(frozen=True, eq=False, repr=False)
class Member(_Node):
    subject: Node
    values: tuple[str, ...]
    negated: bool = False


# What each comparison turns into when it is denied, and when its sides change places.
NEGATION = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "=": "!=", "!=": "="}
MIRROR = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "=": "=", "!=": "!="}

Function = Literal["+", "-", "*", "/", "negate", "abs", "min", "max", "floor", "ceil", "round", "count"]


@dataclass(frozen=True, eq=False, repr=False)
class Apply(_Node):
    function: Function
    operands: tuple[Node, ...]
    digits: int = 0  # of `round`


@dataclass(frozen=True, eq=False, repr=False)
class Arm:
    span: Span
    value: Node
    condition: Node  # the constant true, for `otherwise`


@dataclass(frozen=True, eq=False, repr=False)
class Points(_Node):
    arms: tuple[Arm, ...]


@dataclass(frozen=True, eq=False, repr=False)
class Table(_Node):
    """The first arm that holds gives the value. Tables are proved complete, so the last one is not tested."""

    arms: tuple[Arm, ...]
    # A misread table names the true one, so that the work on the arms that they share is done once.
    origin: Table | None = None

    @cached_property
    def changed(self) -> range:
        """The places from the first to the last arm in which a misread table differs from its origin."""
        assert self.origin
        places = [place for place, arm in enumerate(self.origin.arms) if arm is not self.arms[place]]
        return range(places[0], places[-1] + 1)


Node = (
    Constant
    | Read
    | Term
    | Pick
    | Drawn
    | Not
    | Junction
    | Unless
    | Compare
    | Member
    | Apply
    | Points
    | Table
)


def children(node: Node) -> tuple[Node, ...]:
    match node:
        case Constant() | Read() | Drawn():
            return ()
        case Term():
            return (node.body,)
        case Pick():
            return node.options
        case Not():
            return (node.operand,)
        case Junction() | Apply():
            return node.operands
        case Unless():
            return node.body, node.exception
        case Compare():
            return node.left, node.right
        case Member():
            return (node.subject,)
        case Points() | Table():
            return tuple(part for arm in node.arms for part in (arm.value, arm.condition))
        case _:
            assert_never(node)


def with_children(node: Node, changes: dict[int, Node]) -> Node:
    """A copy of the node in which the children at the given places are new."""
    if isinstance(node, Points | Table):
        arms = list(node.arms)
        for place, child in changes.items():
            arm = arms[place // 2]
            arms[place // 2] = replace(arm, condition=child) if place % 2 else replace(arm, value=child)
        return with_arms(node, tuple(arms))
    parts = tuple(changes.get(place, child) for place, child in enumerate(children(node)))
    match node:
        case Constant() | Read() | Drawn():
            return node
        case Term():
            return replace(node, body=parts[0])
        case Pick():
            return replace(node, options=parts)
        case Not():
            return replace(node, operand=parts[0])
        case Junction() | Apply():
            return replace(node, operands=parts)
        case Unless():
            return replace(node, body=parts[0], exception=parts[1])
        case Compare():
            return replace(node, left=parts[0], right=parts[1])
        case Member():
            return replace(node, subject=parts[0])
        case _:
            assert_never(node)


def with_arms(node: Points | Table, arms: tuple[Arm, ...]) -> Points | Table:
    if isinstance(node, Points):
        return Points(node.span, node.kind, arms)
    return Table(node.span, node.kind, arms, node.origin or node)


def walk(*roots: Node) -> Iterator[Node]:
    """Every node under the roots, once, and after all of its children."""
    seen: set[Node] = set()
    stack = [(root, False) for root in reversed(roots)]
    while stack:
        node, finished = stack.pop()
        if finished:
            yield node
        elif node not in seen:
            seen.add(node)
            stack.append((node, True))
            stack += [(child, False) for child in reversed(children(node))]


def variables_in(roots: Iterable[Node]) -> list[Variable]:
    found: list[Variable] = []
    for node in walk(*roots):
        if isinstance(node, Read | Pick):
            found.append(node.variable)
        elif isinstance(node, Drawn):
            found += [variable for variable, _ in node.choices]
    return list(dict.fromkeys(found))


def is_condition(node: Node) -> bool:
    """Whether the node is a smallest yes-or-no part of a rule: a comparison or a bool fact."""
    return isinstance(node, Compare | Member) or (isinstance(node, Read) and node.kind is Kind.BOOL)


def is_otherwise(arm: Arm) -> bool:
    return isinstance(arm.condition, Constant) and arm.condition.value is True


def is_defined(term: Term) -> bool:
    """A defined term is stated once; any other `let` is written out in place."""
    return bool(term.wording.says or term.wording.called) or isinstance(term.body, Points | Table)
