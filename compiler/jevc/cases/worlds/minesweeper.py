"""Minesweeper. Gold comes from every layout that fits the visible numbers, never from the hidden one."""

from collections.abc import Iterator
from typing import Literal, get_args

from jevc.cases.worlds.board import CORNERS, SIDES, Cell, cell_id, cells, moved, picture, place
from jevc.chance import Dice
from jevc.situation import Gold, Situation

Task = Literal["mine", "safe_cell"]

_OFFERED = 6


def draw(dice: Dice, *, task: Task | None = None) -> Situation | None:
    name: Task = task or dice.choice(get_args(Task))
    size = dice.integer(5, 6)
    board = cells(size, size)
    around = {
        cell: [to for way in (SIDES | CORNERS).values() if (to := moved(cell, way)) in board]
        for cell in board
    }
    mines = set(dice.sample(board, dice.integer(size, size + 2)))
    numbers = _open_up(dice, around, mines)
    if not size * size // 3 <= len(numbers) <= size * size * 2 // 3:
        return None

    edge = [cell for cell in board if cell not in numbers and any(to in numbers for to in around[cell])]
    layouts = list(_layouts(edge, numbers, around))
    certain = [cell for cell in edge if all(cell in layout for layout in layouts)]
    safe = [cell for cell in edge if not any(cell in layout for layout in layouts)]
    risky = [cell for cell in edge if cell not in safe]
    if not certain or not safe or len(risky) < _OFFERED - 1:
        return None

    if name == "mine":
        mined = dice.chance(1, 2)
        gold = Gold(question=name, answer=mined, facts=place(dice.choice(certain if mined else safe)))
    else:
        offered = [dice.choice(safe), *dice.sample(risky, _OFFERED - 1)]
        options = {cell_id(cell): place(cell) for cell in offered}
        gold = Gold(question=name, answer=cell_id(offered[0]), options=options)
    facts = {"rows": picture(numbers, size, size, blank="?")}
    return Situation(facts=facts, golds=(gold,), subtask=name, label="" if gold.options else str(gold.answer))


def _open_up(dice: Dice, around: dict[Cell, list[Cell]], mines: set[Cell]) -> dict[Cell, int]:
    """The numbers on show after a few lucky clicks. As in the game, a 0 opens its neighbours."""
    numbers: dict[Cell, int] = {}
    queue = dice.sample([cell for cell in around if cell not in mines], dice.integer(3, 7))
    for cell in queue:
        if cell not in numbers:
            numbers[cell] = len(mines.intersection(around[cell]))
            if numbers[cell] == 0:
                queue.extend(around[cell])
    return numbers


def _layouts(
    undecided: list[Cell], owed: dict[Cell, int], around: dict[Cell, list[Cell]]
) -> Iterator[frozenset[Cell]]:
    """Every way to lay mines on the undecided cells that gives each number the mines it is still owed."""
    if not undecided:
        yield frozenset()
        return
    cell, *rest = undecided
    touched = [number for number in around[cell] if number in owed]
    room = {number: sum(to in rest for to in around[number]) for number in touched}
    if all(owed[number] <= room[number] for number in touched):
        yield from _layouts(rest, owed, around)
    if all(0 < owed[number] <= room[number] + 1 for number in touched):
        paid = owed | {number: owed[number] - 1 for number in touched}
        yield from (layout | {cell} for layout in _layouts(rest, paid, around))
