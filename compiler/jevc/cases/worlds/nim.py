"""Nim in which the last object wins. The player to move loses exactly when the heaps' xor is zero."""

from functools import reduce
from operator import xor
from typing import Literal, get_args

from jevc.chance import Dice
from jevc.situation import Gold, Situation

Task = Literal["winning", "move"]

_NAMES = "ABCDE"
_OFFERED = 6


def draw(dice: Dice, *, task: Task | None = None) -> Situation | None:
    name: Task = task or dice.choice(get_args(Task))
    heaps = {heap: dice.integer(1, 9) for heap in _NAMES[: dice.integer(3, 5)]}
    balance = reduce(xor, heaps.values())
    gold = _winning(balance) if name == "winning" else _move(dice, heaps, balance)
    if gold is None:
        return None
    # Winning moves tend to be large, so a move is balanced by its rank in size among those on offer.
    label = sorted(gold.options).index(str(gold.answer)) if gold.options else gold.answer
    return Situation(facts={"heaps": heaps}, golds=(gold,), subtask=name, label=str(label))


def _winning(balance: int) -> Gold | None:
    # An odd total always wins, and so does a single heap above 7: those need no thought.
    return Gold(question="winning", answer=balance != 0) if balance in (0, 2, 4, 6) else None


def _move(dice: Dice, heaps: dict[str, int], balance: int) -> Gold | None:
    # Like a winning move, every move on offer leaves an even total.
    moves = [
        (heap, take) for heap, size in heaps.items() for take in range(1, size + 1) if take % 2 == balance % 2
    ]
    good = [(heap, take) for heap, take in moves if heaps[heap] - take == heaps[heap] ^ balance]
    bad = [move for move in moves if move not in good]
    if not good or len(bad) < _OFFERED - 1:
        return None
    offered = [dice.choice(good), *dice.sample(bad, _OFFERED - 1)]
    options = {f"take_{take}_from_{heap}": {"heap": heap, "take": take} for heap, take in offered}
    return Gold(question="move", answer=next(iter(options)), options=options)
