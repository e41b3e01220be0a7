"""Mazes, solved by a breadth-first search from the goal."""

from typing import Literal, get_args

from jevc.cases.worlds.board import SIDES, Cell, cells, distances, moved, neighbours, picture
from jevc.chance import Dice
from jevc.situation import Gold, Situation

Task = Literal["reachable", "step"]


def draw(dice: Dice, *, task: Task | None = None) -> Situation | None:
    name: Task = task or dice.choice(get_args(Task))
    across = dice.integer(3, 5)
    size = 2 * across + 1
    rooms = [(2 * row + 1, 2 * column + 1) for row, column in cells(across, across)]
    floor = _carve(dice, rooms)
    start, goal = dice.sample(rooms, 2)
    if distances(goal, floor)[start] < 6:
        return None
    if name == "reachable":
        gold = _shut_a_door(dice, floor, rooms, start, goal)
    else:
        # A few more doors make loops, so that a step can reach the goal and still not be the best.
        walls = [
            cell for cell in cells(size - 1, size - 1) if min(cell) and sum(cell) % 2 and cell not in floor
        ]
        floor.update(dice.sample(walls, dice.integer(0, 2)))
        gold = _first_step(floor, start, goal)
    if gold is None:
        return None
    rows = picture(dict.fromkeys(floor, ".") | {start: "S", goal: "G"}, size, size, blank="#")
    return Situation(facts={"rows": rows}, golds=(gold,), subtask=name, label=str(gold.answer))


def _carve(dice: Dice, rooms: list[Cell]) -> set[Cell]:
    """The rooms, and the doors that join each two of them by exactly one path."""
    reached = [dice.choice(rooms)]
    floor = set(reached)
    while reached:
        room = dice.choice(reached[-3:])
        ways = [way for way in SIDES.values() if (to := moved(room, way, 2)) in rooms and to not in floor]
        if not ways:
            reached.remove(room)
            continue
        way = dice.choice(ways)
        reached.append(moved(room, way, 2))
        floor |= {moved(room, way), reached[-1]}
    return floor


def _shut_a_door(dice: Dice, floor: set[Cell], rooms: list[Cell], start: Cell, goal: Cell) -> Gold | None:
    """One door is shut whatever the answer, so the number of walls tells nothing."""
    from_start, from_goal = distances(start, floor), distances(goal, floor)
    doors = [door for door in sorted(floor.difference(rooms)) if min(from_start[door], from_goal[door]) > 1]
    on_path = [door for door in doors if from_start[door] + from_goal[door] == from_goal[start]]
    off_path = [door for door in doors if door not in on_path]
    if not on_path or not off_path:
        return None
    reachable = dice.chance(1, 2)
    floor.remove(dice.choice(off_path if reachable else on_path))
    return Gold(question="reachable", answer=reachable)


def _first_step(floor: set[Cell], start: Cell, goal: Cell) -> Gold | None:
    away = distances(goal, floor)
    steps = {name: away[to] for name, to in neighbours(start).items() if to in floor}
    best = [name for name, distance in steps.items() if distance < away[start]]
    return Gold(question="step", answer=best[0]) if len(best) == 1 and len(steps) > 1 else None
