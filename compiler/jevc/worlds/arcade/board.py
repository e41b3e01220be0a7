"""Cells of a board, counted from 0 at the top left."""

from collections.abc import Mapping

Cell = tuple[int, int]  # row, column

DIRECTIONS: Mapping[str, Cell] = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}


def cells(height: int, width: int) -> list[Cell]:
    return [(row, column) for row in range(height) for column in range(width)]


def neighbours(cell: Cell) -> dict[str, Cell]:
    return {name: (cell[0] + down, cell[1] + right) for name, (down, right) in DIRECTIONS.items()}


def manhattan(a: Cell, b: Cell) -> int:
    return abs(a[0] - b[0]) + abs(a[1] - b[1])


def picture(height: int, width: int, marks: Mapping[Cell, str]) -> list[list[str]]:
    """The rows from top to bottom, with a dot in each cell that has no mark."""
    return [[marks.get((row, column), ".") for column in range(width)] for row in range(height)]
