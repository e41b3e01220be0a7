"""How worked reasons write a value: by its name, or as a figure."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

from jevc.ir import nodes
from jevc.ir.kinds import Kind
from jevc.ir.nodes import Node, Slot, is_defined
from jevc.semantics.values import Values

_LEVELS = {"+": 1, "-": 1, "*": 2, "/": 2}  # how tightly each sign binds


class Figure(NamedTuple):
    """A value or a verdict, with the node that it speaks of, so that it can be checked."""

    node: Node
    text: str


Words = list[str | Figure]


class Formulas:
    """For one reply, in which no name stands for two values."""

    def __init__(self, values: Values, defaulted: Collection[str]) -> None:
        self._values, self._defaulted = values, defaulted
        self._namesakes: dict[str, dict[object, int]] = defaultdict(dict)

    def formula(self, node: Node, *, named: bool, least: int = 0) -> Words:
        """With the names of the facts and terms, or with their values. `least` is the level around it."""
        node = self.resolved(node)
        if not (isinstance(node, nodes.Apply) and self.is_formula(node)):
            if named and (name := self.name(node)):
                return [name]
            figure = self.figure(node)
            return ["(", figure, ")"] if least and figure.text.startswith("-") else [figure]
        sign, _, unit = node.operator.name.partition(" ")
        if sign not in _LEVELS:
            parts = [self.formula(part, named=named) for part in node.operands]
            return [f"{sign}(", *joined(parts, ", "), *(f", {n}" for n in node.constants), ")"]
        level, (*first, last) = _LEVELS[sign], node.operands
        words = [*self.formula(first[0], named=named, least=level), f" {sign} "] if first else [sign]
        count = self.formula(last, named=named, least=level + 1 if first else 3)
        words += [*count, f" {unit.removesuffix('s') if said(count) == '1' else unit}".rstrip()]
        return ["(", *words, ")"] if level < least else words

    def name(self, node: Node) -> str | None:
        """None for what the policy's text gives as a value."""
        match node:
            case nodes.Read() if node.variable.is_fact:
                name = node.variable.name
                return (
                    f"the number of {name}"
                    if node.variable.fields
                    else name + ", by default," * (name in self._defaulted)
                )
            case nodes.Term():
                says = node.wording.says or node.name.replace("_", " ")
                name = f'"{says}"' if node.kind is Kind.BOOL else node.wording.noun(node.name)
                given = [
                    _element(part)
                    if isinstance(part, nodes.Element)
                    else said(self.formula(part, named=True))
                    for _, part in node.arguments
                ]
                return name + f" for {' and '.join(given)}" * bool(given)
            case nodes.Place():
                noun = f"order of {node.element.list.name}"
                order = self._numbered(noun, node.span)  # a mutant's copy of an order is the same order
                return f"the place of {_element(node.element)}" + f" in the {order}" * (order != noun)
            case nodes.Aggregate():
                name, among = node.reduction.name, node.element.list.name
                noun = f'test "{name} of {among}"' if node.kind is Kind.BOOL else f"{name} over {among}"
                return f"the {self._numbered(noun, node)}"
        if self._values.is_fixed(node):
            return None
        noun = "condition" if node.kind is Kind.BOOL else "count of conditions"
        return f"the {self._numbered(noun, node)}"

    def figure(self, node: Node) -> Figure:
        if not self._values.is_known(node):
            return Figure(node, "not given" if isinstance(node, nodes.Read) else "unknown")
        return Figure(
            node, self._values.symbol(node) if node.kind is Kind.SYMBOL else self._values.text(node)
        )

    def is_formula(self, node: Node) -> bool:
        return isinstance(node, nodes.Apply) and node.operands[0].kind is not Kind.BOOL

    def resolved(self, node: Node) -> Node:
        """Past the names that the policy's text does not use."""
        while isinstance(node, nodes.Pick | nodes.Local) or (
            isinstance(node, nodes.Term) and not is_defined(node)
        ):
            node = self._values.meaning(node)
        return node

    def _numbered(self, noun: str, thing: object) -> str:
        """Of those that have no name of their own, the later ones are counted: "2nd sum over bags"."""
        known = self._namesakes[noun]
        count = known.setdefault(thing, len(known) + 1)
        ending = "th" if count % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(count % 10, "th")
        return f"{count}{ending} {noun}" if count > 1 else noun


def _element(element: nodes.Element) -> str:
    return Slot(element.list.name, element.index, "").name


def joined(parts: Sequence[Words], between: str) -> Words:
    return [word for part in parts for word in (between, *part)][1:]


def said(words: Words) -> str:
    return "".join(word if isinstance(word, str) else word.text for word in words)
