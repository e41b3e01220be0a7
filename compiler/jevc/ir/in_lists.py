"""The values that a careless reader might take to be in an `in` list."""

from dataclasses import replace
from fractions import Fraction

from jevc.ir.bounds import symbols
from jevc.ir.kinds import Kind, spell
from jevc.ir.nodes import Compare, Constant, Junction, Member, Node

_MOST = 2


def near_misses(node: Node) -> list[tuple[str, Node]]:
    """A few values from beside the listed ones: each as it is spelled, with the list that holds it too."""
    if isinstance(node, Member) and len(node.values) > 1:
        known = list(symbols(node.subject))
        listed = [place for place, value in enumerate(known) if value in node.values] or [0]
        others = [place for place, value in enumerate(known) if value not in node.values]
        others.sort(key=lambda other: min(abs(other - place) for place in listed))
        return [(spell(known[i]), replace(node, values=(*node.values, known[i]))) for i in others[:_MOST]]
    if isinstance(node, Junction) and (whole := _whole_numbers(node)):
        least, greatest = min(whole), max(whole)
        found: list[tuple[str, Node]] = []
        for value, (test, beside) in ((least - 1, whole[least]), (greatest + 1, whole[greatest])):
            extra = replace(test, right=replace(beside, value=value))
            found.append((str(value), replace(node, operands=(*node.operands, extra))))
        return found
    return []


def _whole_numbers(junction: Junction) -> dict[Fraction, tuple[Compare, Constant]]:
    """If the junction was typed as a list of whole numbers: each with its test."""
    found, first = {}, junction.operands[0]
    for test in junction.operands:
        match test, first:
            case Compare(operator="=" | "!=", right=Constant(value=Fraction() as value) as listed), Compare():
                if test.left is not first.left or listed.kind is not Kind.NUMBER or value.denominator != 1:
                    return {}
                found[value] = test, listed
            case _:
                return {}
    return found
