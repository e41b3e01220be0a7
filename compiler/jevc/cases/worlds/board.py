"""Square cells, shared by the worlds that are played on them."""

from collections.abc import Container, Mapping
from itertools import product

Cell = tuple[int, int]  # row and column, from 0 at the top left

SIDES = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}
CORNERS = {"up_left": (-1, -1), "up_right": (-1, 1), "down_left": (1, -1), "down_right": (1, 1)}


def cells(height: int, width: int) -> list[Cell]:
    return list(product(range(height), range(width)))


def moved(cell: Cell, step: Cell, times: int = 1) -> Cell:
    return cell[0] + step[0] * times, cell[1] + step[1] * times


def neighbours(cell: Cell) -> dict[str, Cell]:
    return {side: moved(cell, step) for side, step in SIDES.items()}


def manhattan(a: Cell, b: Cell) -> int:
    return abs(a[0] - b[0]) + abs(a[1] - b[1])


def distances(start: Cell, floor: Container[Cell]) -> dict[Cell, int]:
    """The fewest steps to each cell of the floor that can be reached."""
    steps, queue = {start: 0}, [start]
    for cell in queue:
        for to in neighbours(cell).values():
            if to in floor and to not in steps:
                steps[to] = steps[cell] + 1
                queue.append(to)
    return steps


def picture(marks: Mapping[Cell, object], height: int, width: int, blank: str = ".") -> list[str]:
    """One string a row, from the top, with one character a cell."""
    return ["".join(str(marks.get((row, column), blank)) for column in range(width)) for row in range(height)]


def place(cell: Cell) -> dict[str, int]:
    """A cell as a reader counts: from 1."""
    return {"row": cell[0] + 1, "column": cell[1] + 1}


def cell_id(cell: Cell) -> str:
    return "r{row}c{column}".format_map(place(cell))
