"""Arithmetic on dates."""

from dataclasses import replace

from jevc.ir.kinds import Kind
from jevc.ir.operators.arithmetic import ADD, SUBTRACT
from jevc.ir.operators.entry import Operator, Typing, Use, Wording

_DAYS_FROM = "the number of days from {1} to {0}"

DAYS_BETWEEN = replace(
    SUBTRACT,
    typing=Typing((Kind.DATE, Kind.DATE), Kind.NUMBER),
    wording=Wording(
        words=_DAYS_FROM,
        formula=_DAYS_FROM,
        binding="open",
        unit="shared",
        convention="Days are counted by subtracting one date from the other: from one day to the next is "
        "1 day, and from a later date to an earlier one is a negative number of days.",
    ),
)


def _shift(sign: Operator, operands: tuple[Kind, Kind], way: str, verb: str) -> Operator:
    def words(use: Use) -> str:
        count = operands.index(Kind.NUMBER)
        day, days = use.parts[1 - count], use.parts[count]
        return f"the date {days} {way} {day}" if use.is_value[count] else f"{day} {verb} {days} (in days)"

    typing = Typing(operands, Kind.DATE, steps="day")
    return replace(sign, typing=typing, wording=replace(sign.wording, words=words))


ENTRIES = (
    DAYS_BETWEEN,
    _shift(ADD, (Kind.DATE, Kind.NUMBER), "after", "plus"),
    _shift(ADD, (Kind.NUMBER, Kind.DATE), "after", "plus"),
    _shift(SUBTRACT, (Kind.DATE, Kind.NUMBER), "before", "minus"),
)
