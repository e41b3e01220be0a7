"""Reading an ASCII grid. The answer is drawn first and the grid built round it, so its look tells nothing."""

from collections.abc import Callable
from functools import partial
from typing import Literal, get_args

from jevc.cases.worlds.board import CORNERS, SIDES, Cell, cells, moved, picture, place
from jevc.chance import Dice
from jevc.situation import Facts, Gold, Situation

Task = Literal["relative", "empty", "row_count", "column_count", "adjacent"]
Marks = dict[Cell, str]

_LETTERS = "ABCDEFGHKMNPRSTUWZ"
_COUNTS_OFFERED = 4


def draw(dice: Dice, *, task: Task | None = None) -> Situation:
    size = dice.integer(5, 9)
    name: Task = task or dice.choice(get_args(Task))
    marks, gold = _TASKS[name](dice, size)
    facts = {"size": size, "rows": picture(marks, size, size)}
    # A count is balanced by its rank among those on offer: some counts are on offer more often than others.
    label = list(gold.options or ()).index(str(gold.answer)) if name.endswith("count") else gold.answer
    return Situation(facts=facts, golds=(gold,), subtask=name, label=str(label))


def _relative(dice: Dice, size: int) -> tuple[Marks, Gold]:
    directions = dice.choice([SIDES, CORNERS])
    direction = dice.choice(list(directions))
    down, right = directions[direction]
    offset = (down * dice.integer(1, size - 2), right * dice.integer(1, size - 2))
    marks, letters = _two_letters(dice, size, offset)
    options: dict[str, Facts] = {name: {} for name in directions}
    return marks, Gold(question="relative", answer=direction, facts=letters, options=options)


def _adjacent(dice: Dice, size: int) -> tuple[Marks, Gold]:
    touching = dice.chance(1, 2)
    if touching:
        offset = dice.choice(list(SIDES.values()))
    elif dice.chance(1, 3):
        offset = dice.choice(list(CORNERS.values()))
    else:
        near = [moved(cell, (-3, -3)) for cell in cells(7, 7)]
        offset = dice.choice([(down, right) for down, right in near if 2 <= abs(down) + abs(right) <= 3])
    marks, letters = _two_letters(dice, size, offset)
    return marks, Gold(question="adjacent", answer=touching, facts=letters)


def _empty(dice: Dice, size: int) -> tuple[Marks, Gold]:
    marks = {cell: "#" for cell in cells(size, size) if dice.chance(1, 2)}
    cell = dice.choice(cells(size, size))
    return marks, Gold(question="empty", answer=cell not in marks, facts=place(cell))


def _count(line: str, dice: Dice, size: int) -> tuple[Marks, Gold]:
    """Every line is filled in the same way, so the one that is asked about does not stand out."""
    marks = {}
    offered = range(least := dice.integer(0, size - 5), least + _COUNTS_OFFERED)
    counts = [dice.choice(offered) for _ in range(size)]
    for index, count in enumerate(counts):
        for along in dice.sample(range(size), count):
            marks[(index, along) if line == "row" else (along, index)] = "#"
    free = [cell for cell in cells(size, size) if cell not in marks]
    marks |= zip(dice.sample(free, 4), dice.sample(_LETTERS, 4), strict=True)
    asked = dice.integer(0, size - 1)
    return marks, Gold(
        question=f"{line}_count",
        answer=str(counts[asked]),
        facts={line: asked + 1},
        options={str(count): {"count": count} for count in offered},
    )


def _two_letters(dice: Dice, size: int, offset: Cell) -> tuple[Marks, dict[str, str]]:
    """A grid of walls and letters, in which the first letter lies at `offset` from the second."""
    board = cells(size, size)
    second = dice.choice([cell for cell in board if all(0 <= at < size for at in moved(cell, offset))])
    pair = [moved(second, offset), second]
    others = dice.sample([cell for cell in board if cell not in pair], dice.integer(1, 4))
    letters = dice.sample(_LETTERS, 2 + len(others))
    marks = {cell: "#" for cell in board if dice.chance(1, 6)}
    marks |= zip(pair + others, letters, strict=True)
    return marks, {"first": letters[0], "second": letters[1]}


_TASKS: dict[Task, Callable[[Dice, int], tuple[Marks, Gold]]] = {
    "relative": _relative,
    "empty": _empty,
    "row_count": partial(_count, "row"),
    "column_count": partial(_count, "column"),
    "adjacent": _adjacent,
}
