"""Steps up, down, left and right."""

from jevc.worlds.board import SIDES, Cell, moved


def neighbours(cell: Cell) -> dict[str, Cell]:
    return {side: moved(cell, step) for side, step in SIDES.items()}


def manhattan(a: Cell, b: Cell) -> int:
    return abs(a[0] - b[0]) + abs(a[1] - b[1])
