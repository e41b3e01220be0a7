"""Snake: which move starts a shortest way to the food, while the body follows the head?"""

from jevc.cases.worlds.arcade.moves import Move, rivals
from jevc.cases.worlds.board import Cell, cells, manhattan, neighbours, picture
from jevc.chance import Dice
from jevc.situation import Situation

Snake = tuple[Cell, ...]  # head first

HORIZON = 8  # the most further moves that a reader is asked to search


def draw(dice: Dice) -> Situation | None:
    size = dice.integer(6, 8)
    snake = _grow(dice, size, length=dice.integer(5, 10))
    if snake is None:
        return None
    food = dice.choice([cell for cell in cells(size, size) if cell not in snake])
    moves = []
    for direction, cell in neighbours(snake[0]).items():
        if cell == snake[1]:
            continue
        crash = _crash(snake, cell, size)
        steps = None if crash else _steps_to_food((cell, *snake[:-1]), food, size)
        if not crash and steps is None:
            return None
        merit = (0,) if steps is None else (1, -steps)
        moves.append(Move(direction, {"direction": direction, "crash": crash, "steps": steps}, merit))
    marks = {cell: str(index) for index, cell in enumerate(snake)} | {snake[0]: "H", food: "F"}
    return rivals({"board": picture(marks, size, size), "tail": len(snake) - 1}, moves)


def _grow(dice: Dice, size: int, length: int) -> Snake | None:
    """Lay a snake down from its tail, as play would have."""
    snake: Snake = (dice.choice(cells(size, size)),)
    while len(snake) < length:
        free = [cell for cell in _ways(snake, size) if cell not in snake]
        if not free:
            return None
        snake = (dice.choice(free), *snake)
    return snake


def _crash(snake: Snake, cell: Cell, size: int) -> str | None:
    if not (0 <= cell[0] < size and 0 <= cell[1] < size):
        return "wall"
    return "body" if cell in snake[:-1] else None  # the tail leaves as the head arrives


def _ways(snake: Snake, size: int) -> list[Cell]:
    return [cell for cell in neighbours(snake[0]).values() if not _crash(snake, cell, size)]


def _steps_to_food(snake: Snake, food: Cell, size: int) -> int | None:
    """By iterative deepening; None if the food lies beyond the horizon or cannot be reached."""

    def reaches(snake: Snake, steps: int) -> bool:
        if manhattan(snake[0], food) > steps:
            return False
        return snake[0] == food or any(reaches((cell, *snake[:-1]), steps - 1) for cell in _ways(snake, size))

    return next((steps for steps in range(HORIZON + 1) if reaches(snake, steps)), None)
