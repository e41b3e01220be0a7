"""Pac-Man: which step leads nearest to a pellet without being caught by a ghost?"""

from jevc.cases.worlds.arcade.moves import Move, rivals
from jevc.cases.worlds.board import Cell, cells, distances, neighbours, picture
from jevc.chance import Dice
from jevc.situation import Situation

HEIGHT, WIDTH = 7, 9
HORIZON = 9  # the longest way that a reader is asked to count


def draw(dice: Dice) -> Situation | None:
    corridors = _maze(dice)
    pac_man = dice.choice(sorted(corridors))
    away = distances(pac_man, corridors)
    if len(away) < len(corridors):
        return None
    others = sorted(corridors - {pac_man})
    chaser = dice.choice([cell for cell in others if away[cell] <= 3])  # near enough to matter
    second, *pellets = dice.sample([cell for cell in others if cell != chaser], dice.integer(3, 6))
    ghosts = (chaser, second)
    moves = []
    for direction, cell in neighbours(pac_man).items():
        if cell not in corridors:
            continue
        steps = distances(cell, corridors)
        ghost = max(min(steps[each] for each in ghosts) - 1, 0)  # the ghosts have moved too
        pellet = min(steps[each] for each in pellets)
        if pellet > HORIZON:
            return None
        facts = {"direction": direction, "ghost": ghost, "pellet": pellet}
        moves.append(Move(direction, facts, (1, -pellet) if ghost else (0,)))
    marks = {cell: "#" for cell in cells(HEIGHT, WIDTH) if cell not in corridors}
    marks |= dict.fromkeys(pellets, "o") | dict.fromkeys(ghosts, "G") | {pac_man: "P"}
    return rivals({"maze": picture(marks, HEIGHT, WIDTH)}, moves)


def _maze(dice: Dice) -> set[Cell]:
    """The open cells: a lattice of crossings inside a wall, with some links between them shut."""
    inner = [(row + 1, column + 1) for row, column in cells(HEIGHT - 2, WIDTH - 2)]
    crossings = {(row, column) for row, column in inner if row % 2 and column % 2}
    links = [(row, column) for row, column in inner if (row + column) % 2]
    return crossings | set(dice.sample(links, len(links) - dice.integer(1, 4)))
