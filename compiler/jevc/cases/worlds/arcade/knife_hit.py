"""Knife Hit: how long to wait, so that the knife lands well clear of those in the spinning log?"""

from jevc.cases.worlds.arcade.moves import Move, rivals
from jevc.chance import Dice
from jevc.situation import Situation

WAITS = range(3)


def draw(dice: Dice) -> Situation | None:
    slots = dice.choice((12, 16, 18))
    knives = sorted(dice.sample(range(slots), dice.integer(2, 4)))
    facing = dice.integer(0, slots - 1)
    spin = dice.integer(1, 5) * dice.choice((1, -1))
    flight = dice.integer(1, 2)
    moves = []
    for wait in WAITS:
        slot = (facing + spin * (wait + flight)) % slots
        gap = min(min((slot - knife) % slots, (knife - slot) % slots) for knife in knives)
        moves.append(Move(f"wait_{wait}", {"wait": wait, "gap": gap}, (gap,)))
    position = {"slots": slots, "knives": knives, "facing": facing, "spin": spin, "flight": flight}
    return rivals(position, moves, label_by=dice)
