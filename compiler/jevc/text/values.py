"""Numbers and dates as text, and the holes that stand for params' values until they are drawn."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from fractions import Fraction

from jevc.ir.kinds import Kind, decimal, places
from jevc.ir.nodes import Node

_PLURAL = re.compile(r"\[([^\[\]|]*)\|([^\[\]|]*)\]")
CURRENCY = "[$€£¥₹]"
MARK = "\0"  # no spec can hold it


@dataclass(frozen=True)
class Hole:
    """A piece of text that follows one number: the number itself in its unit, or a word's ending."""

    node: Node
    pattern: str  # may hold {} and [day|days]
    digits: int

    def filled(self, number: Fraction) -> str:
        pattern = inflected(self.pattern, singular=abs(number) == 1 and not self.digits)
        if "{}" not in pattern:
            return pattern
        if self.node.kind is Kind.DATE:
            return pattern.replace("{}", date.fromordinal(int(number)).isoformat())
        is_money = bool(re.search(CURRENCY, pattern))
        digits = format(
            decimal(abs(number), max(self.digits, places(number) or 0)), ",f" if is_money else "f"
        )
        sign = "-" * (number < 0)
        return sign + pattern.replace("{}", digits) if is_money else pattern.replace("{}", sign + digits)


class Holes:
    """Numbers the holes of a policy, so that a text can name them."""

    def __init__(self) -> None:
        self.all: list[Hole] = []
        self._numbers: dict[Hole, int] = {}

    def mark(self, hole: Hole) -> str:
        if hole not in self._numbers:
            self._numbers[hole] = len(self.all)
            self.all.append(hole)
        return f"{MARK}{self._numbers[hole]}{MARK}"


def inflected(text: str, *, singular: bool) -> str:
    return _PLURAL.sub(r"\1" if singular else r"\2", text)


def split_plurals(text: str) -> list[str]:
    """The text in pieces, of which every second is a `[day|days]`."""
    return re.split(r"(\[[^\[\]|]*\|[^\[\]|]*\])", text)


def listed(words: Sequence[str], joint: str) -> str:
    return f" {joint} ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


def denied(words: Sequence[str]) -> str:
    """What follows "is", where the subject is none of these."""
    if len(words) == 2:
        return f"neither {words[0]} nor {words[1]}"
    return f"not {words[0]}" if len(words) == 1 else f"none of {listed(words, 'and')}"
