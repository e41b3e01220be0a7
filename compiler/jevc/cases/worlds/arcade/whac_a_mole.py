"""Whac-A-Mole: which mole first, when the hammer takes time to travel and the moles do not wait?"""

from dataclasses import dataclass

from jevc.cases.worlds.arcade.moves import Move, rivals
from jevc.cases.worlds.board import Cell, cells, manhattan, picture
from jevc.chance import Dice
from jevc.situation import Situation

SIDE = 3


@dataclass(frozen=True)
class Mole:
    cell: Cell
    hole: str
    points: int
    last_tick: int  # the last on which it can be hit


def draw(dice: Dice) -> Situation | None:
    # The middle hole is best more often than a corner, so no name stays in one place.
    holes = dict(zip(dice.shuffled(cells(SIDE, SIDE)), "ABCDEFGHJ", strict=True))
    hammer, *taken = dice.sample(list(holes), 4)
    moles = [
        Mole(cell, hole, dice.integer(1, 3), dice.integer(1, 5))
        for cell, hole in holes.items()
        if cell in taken
    ]
    moves = []
    for mole in moles:
        total = _total(hammer, 0, mole, moles)
        moves.append(Move(f"hole_{mole.hole}", {"hole": mole.hole, "total": total}, (total,)))
    return rivals({"holes": picture(holes, SIDE, SIDE), "hammer": holes[hammer], "moles": moles}, moves)


def _total(hammer: Cell, tick: int, target: Mole, moles: list[Mole]) -> int:
    """The most points to be had by going for the target next."""
    tick += manhattan(hammer, target.cell)
    rest = [mole for mole in moles if mole != target]
    later = max((_total(target.cell, tick, mole, rest) for mole in rest), default=0)
    return later + (target.points if tick <= target.last_tick else 0)
