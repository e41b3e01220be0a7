"""Dino: run, duck or jump, so as to hit nothing and spend the least energy."""

from dataclasses import dataclass

from jevc.cases.worlds.arcade.moves import Move, rivals
from jevc.chance import Dice
from jevc.situation import Situation

TICKS = 6  # how long a move lasts


@dataclass(frozen=True)
class Action:
    energy: int
    height: int  # how many levels the dino fills
    lift: tuple[int, ...] = (0,) * TICKS  # how many levels lie under its feet after each tick


@dataclass(frozen=True)
class Obstacle:
    kind: str
    distance: int
    bottom: int  # the levels that it fills, from 1 at the ground
    top: int


ACTIONS = {
    "run": Action(energy=0, height=3),
    "duck": Action(energy=1, height=1),
    "jump": Action(energy=2, height=3, lift=(2, 3, 4, 3, 2, 0)),
}


def draw(dice: Dice) -> Situation | None:
    speed = dice.integer(2, 6)
    ticks = sorted(dice.sample(range(1, TICKS + 4), dice.integer(1, 3)))
    obstacles = [_obstacle(dice, speed * tick) for tick in ticks]
    moves = []
    for name, action in ACTIONS.items():
        hit = _hits(action, speed, obstacles)
        facts = {"action": name, "energy": action.energy, "hit": hit}
        moves.append(Move(name, facts, (0,) if hit else (1, -action.energy)))
    return rivals({"speed": speed, "obstacles": obstacles}, moves, label_by=dice)


def _obstacle(dice: Dice, distance: int) -> Obstacle:
    if dice.chance(1, 3):
        return Obstacle("cactus", distance, bottom=1, top=dice.integer(2, 4))
    bottom = dice.integer(1, 5)
    return Obstacle("bird", distance, bottom, top=bottom + 1)


def _hits(action: Action, speed: int, obstacles: list[Obstacle]) -> bool:
    for tick, lift in enumerate(action.lift, start=1):
        feet, head = lift + 1, lift + action.height
        for obstacle in obstacles:
            if obstacle.distance == speed * tick and obstacle.bottom <= head and feet <= obstacle.top:
                return True
    return False
