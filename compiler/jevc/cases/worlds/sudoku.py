"""Sudoku. Every puzzle has one solution, and a cell that is asked for can be filled in one step."""

from itertools import combinations
from typing import Literal, get_args

from jevc.cases.worlds.board import Cell, cells, picture, place
from jevc.chance import Dice
from jevc.situation import Gold, Situation

Task = Literal["legal", "correct", "digit", "candidates", "status"]
Grid = dict[Cell, int]
Posed = tuple[Grid, Gold] | None

_DIGITS = range(1, 10)
_CELLS = cells(9, 9)
_UNITS = {
    (row, column): (
        [(row, other) for other in range(9)],
        [(other, column) for other in range(9)],
        [(row - row % 3 + down, column - column % 3 + right) for down, right in cells(3, 3)],
    )
    for row, column in _CELLS
}
_PEERS = {cell: {peer for unit in _UNITS[cell] for peer in unit} - {cell} for cell in _CELLS}


def draw(dice: Dice, *, task: Task | None = None) -> Situation | None:
    name: Task = task or dice.choice(get_args(Task))
    solution: Grid = {}
    _fill(dice, solution)
    if not (posed := _TASKS[name](dice, solution)):
        return None
    grid, gold = posed
    label = "" if name == "candidates" else str(gold.answer)
    return Situation(facts={"rows": picture(grid, 9, 9)}, golds=(gold,), subtask=name, label=label)


def _candidates(grid: Grid, cell: Cell) -> list[int]:
    taken = set(map(grid.get, _PEERS[cell]))
    return [digit for digit in _DIGITS if digit not in taken]


def _fill(dice: Dice, grid: Grid) -> bool:
    if len(grid) == len(_CELLS):
        return True
    cell = _CELLS[len(grid)]
    for digit in dice.shuffled(_candidates(grid, cell)):
        grid[cell] = digit
        if _fill(dice, grid):
            return True
        del grid[cell]
    return False


def _is_forced(grid: Grid, cell: Cell, digit: int) -> bool:
    """Whether no other digit fits the empty cell, or the digit fits nowhere else in one of its units."""
    return _candidates(grid, cell) == [digit] or any(
        all(other == cell or other in grid or digit not in _candidates(grid, other) for other in unit)
        for unit in _UNITS[cell]
    )


def _puzzle(dice: Dice, solution: Grid) -> tuple[Grid, list[Cell]]:
    """A puzzle and its empty cells. Only a digit that the rest force is taken out, so one solution stays."""
    grid = dict(solution)
    for cell in dice.sample(_CELLS, dice.integer(35, 55)):
        digit = grid.pop(cell)
        if not _is_forced(grid, cell, digit):
            grid[cell] = digit
    return grid, dice.shuffled([cell for cell in _CELLS if cell not in grid])


def _legal(dice: Dice, solution: Grid) -> Posed:
    grid, empty = _puzzle(dice, solution)
    cell = empty[0]
    # An illegal digit clashes in one unit only, so that row, column and box must all be read.
    clashes = dice.integer(0, 1)
    digits = [d for d in _DIGITS if sum(d in map(grid.get, unit) for unit in _UNITS[cell]) == clashes]
    if not digits:
        return None
    return grid, Gold(
        question="legal", answer=not clashes, facts=place(cell) | {"digit": dice.choice(digits)}
    )


def _correct(dice: Dice, solution: Grid) -> Posed:
    grid, empty = _puzzle(dice, solution)
    for cell in empty:
        # The wrong digit is a legal one, or this would be the question of `legal` again.
        rivals = [digit for digit in _candidates(grid, cell) if digit != solution[cell]]
        if rivals and _is_forced(grid, cell, solution[cell]):
            digit = solution[cell] if dice.chance(1, 2) else dice.choice(rivals)
            facts = place(cell) | {"digit": digit}
            return grid, Gold(question="correct", answer=digit == solution[cell], facts=facts)
    return None


def _digit(dice: Dice, solution: Grid) -> Posed:
    grid, empty = _puzzle(dice, solution)
    cell = next(cell for cell in empty if _is_forced(grid, cell, solution[cell]))
    options = {str(digit): {"digit": digit} for digit in _DIGITS}
    return grid, Gold(question="digit", answer=str(solution[cell]), facts=place(cell), options=options)


def _candidate_list(dice: Dice, solution: Grid) -> Posed:
    grid, empty = _puzzle(dice, solution)
    cell = next((cell for cell in empty if 2 <= len(_candidates(grid, cell)) <= 4), None)
    if cell is None:
        return None
    # All lists are equally long and come from one small pool, so the right one is not their average.
    right = tuple(_candidates(grid, cell))
    pool = sorted([*right, *dice.sample([digit for digit in _DIGITS if digit not in right], 2)])
    wrong = dice.sample([digits for digits in combinations(pool, len(right)) if digits != right], 5)
    options = {"_".join(map(str, digits)): {"digits": digits} for digits in [right, *wrong]}
    return grid, Gold(question="candidates", answer=next(iter(options)), facts=place(cell), options=options)


def _status(dice: Dice, solution: Grid) -> Posed:
    status = dice.choice(["solved", "unfinished", "broken"])
    grid = dict(solution)
    if status == "unfinished" or (status == "broken" and dice.chance(1, 2)):
        for cell in dice.sample(_CELLS, dice.integer(1, 20)):
            del grid[cell]
    if status == "broken":
        cell = dice.choice(list(grid))
        grid[cell] = dice.choice([digit for digit in _DIGITS if digit not in _candidates(grid, cell)])
    return grid, Gold(question="status", answer=status)


_TASKS = {
    "legal": _legal,
    "correct": _correct,
    "digit": _digit,
    "candidates": _candidate_list,
    "status": _status,
}
