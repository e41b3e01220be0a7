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


def rivals(position: Facts, moves: Sequence[Move], *, label_by: Dice | None = None) -> Situation | None:
    """Ask of each move whether it is a best one, unless all are equally good.

    With `label_by`, the label is a best move's key, so the compiler makes each key win equally often.
    That suits a game whose moves are always legal: a key that is seldom legal would win whenever it is.
    """
    top = max((move.merit for move in moves), default=())
    best = [move.key for move in moves if move.merit == top]
    if len(best) == len(moves):
        return None
    golds = tuple(
        Gold(question="move", key=move.key, answer=move.key in best, facts={"move": move.facts})
        for move in moves
    )
    return Situation(
        facts={**position, "moves": [move.facts for move in moves]},
        golds=golds,
        label=label_by.choice(best) if label_by else "",
    )
