"""What a cell may mean."""

from dataclasses import dataclass

from jevc.ir.kinds import Value


class BadCell(Exception):
    """The message goes on from the cell's text: "is not a number"."""


@dataclass(frozen=True, slots=True)
class Readings:
    """A cell whose meaning hangs on a convention: its value under each one that can read it."""

    by_convention: dict[str, Value]
    likely: str | None = None  # the only one that gives an int fact a whole number in its range
