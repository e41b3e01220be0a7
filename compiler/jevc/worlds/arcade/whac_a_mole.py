"""Whac-A-Mole: which mole first, when the hammer takes time to travel and the moles do not wait?"""

from dataclasses import asdict, dataclass

from jevc.chance import Dice
from jevc.situation import Situation
from jevc.worlds.arcade.moves import Move, rivals
from jevc.worlds.arcade.steps import manhattan

SIDE = 3  # holes are numbered from 1, row by row


@dataclass(frozen=True)
class Mole:
    hole: int
    points: int
    last_tick: int  # the last on which it can be hit


def draw(dice: Dice) -> Situation | None:
    hammer, *holes = dice.sample(range(1, SIDE * SIDE + 1), 4)
    moles = [Mole(hole, dice.integer(1, 3), dice.integer(1, 5)) for hole in sorted(holes)]
    moves = []
    for mole in moles:
        total = _total(hammer, 0, mole, moles)
        moves.append(Move(f"hole_{mole.hole}", {"hole": mole.hole, "total": total}, (total,)))
    return rivals(dice, {"hammer": hammer, "moles": [asdict(mole) for mole in moles]}, moves)


def _total(hammer: int, tick: int, target: Mole, moles: list[Mole]) -> int:
    """The most points to be had by going for the target next."""
    tick += manhattan(divmod(hammer - 1, SIDE), divmod(target.hole - 1, SIDE))
    rest = [mole for mole in moles if mole != target]
    later = max((_total(target.hole, tick, mole, rest) for mole in rest), default=0)
    return later + (target.points if tick <= target.last_tick else 0)
