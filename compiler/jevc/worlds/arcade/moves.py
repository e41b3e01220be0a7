"""Turns the moves of a position into a situation: one yes-or-no question for each."""

from collections.abc import Sequence
from dataclasses import dataclass

from jevc.chance import Dice
from jevc.situation import Facts, Gold, Situation


@dataclass(frozen=True)
class Move:
    key: str
    facts: Facts  # which move it is, and what it leads to
    merit: tuple[int, ...]  # higher is better; a later number only breaks a tie


def rivals(dice: Dice, position: Facts, moves: Sequence[Move], *, labelled: bool = True) -> Situation | None:
    """Ask of each move whether it is a best one, unless all are equally good.

    The label is a best move's key, so that the compiler makes each key win equally often. A game in
    which some keys are seldom legal goes without, since those would then win whenever they appear.
    """
    top = max((move.merit for move in moves), default=())
    best = [move.key for move in moves if move.merit == top]
    if len(best) == len(moves):
        return None
    golds = tuple(
        Gold(question="move", key=move.key, answer=move.key in best, facts={"move": move.facts})
        for move in dice.shuffled(moves)
    )
    return Situation(
        facts={**position, "moves": [move.facts for move in moves]},
        golds=golds,
        label=dice.choice(best) if labelled else "",
    )
