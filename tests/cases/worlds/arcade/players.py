"""A second solver for each game. It sees only the rendered state, and shares no code with the worlds.

Each returns, by question key, the words that must describe a legal move, and its rank (lower is better).
"""

import re
from collections import deque
from itertools import cycle, groupby, islice, pairwise, permutations

STEPS = {"up": -1j, "down": 1j, "left": -1, "right": 1}
LOST = (float("inf"),)


def pictures(state):
    """Each run of lines that hold nothing but marks."""
    mark = r"(?:\d+|[.#=oA-Z])"
    runs = groupby(state.splitlines(), lambda line: bool(re.fullmatch(rf" *{mark}(?: +{mark})*", line)))
    return [[line.split() for line in lines] for is_picture, lines in runs if is_picture]


def plane(rows):
    return {complex(x, y): mark for y, row in enumerate(rows) for x, mark in enumerate(row)}


def where(board, marks):
    return [place for place, mark in board.items() if mark in marks]


def numbers(pattern, state):
    return [int(group) for group in re.search(pattern, state).groups()]


def snake(state):
    """Breadth first, over whole bodies."""
    board = plane(*pictures(state))
    body = tuple(place for mark in "H123456789" for place in where(board, mark))
    assert all(abs(a - b) == 1 for a, b in pairwise(body))
    moves = {}
    for name, step in STEPS.items():
        head = body[0] + step
        if head == body[1]:
            continue
        if head not in board or head in body[:-1]:
            moves[name] = ["its body" if head in board else "the wall"], LOST
            continue
        front, count = {(head, *body[:-1])}, 1
        while not any(board[each[0]] == "F" for each in front):
            assert front
            front = {(each[0] + step, *each[:-1]) for each in front for step in STEPS.values()}
            front = {each for each in front if each[0] in board and each[0] not in each[1:]}
            count += 1
        moves[name] = [f"move {count} "], (count,)
    return moves


def dino(state):
    """Paints the track and the dino's trail, and looks for a shared cell."""

    def levels(low, high):
        return range(int(low), int(high or low) + 1)

    (speed,) = numbers(r"covers (\d+) metres a tick", state)
    found = re.findall(r"at (\d+) metres, which fills levels (\d)-(\d)", state)
    track = {(int(far), level) for far, *span in found for level in levels(*span)}
    moves = {}
    for name, energy, shape in re.findall(r"- (\w+) costs (\d) energy\..* fills (.*)", state):
        spans = islice(cycle(re.findall(r"(\d)(?:-(\d))?", shape)), 6)
        trail = [(speed * tick, level) for tick, span in enumerate(spans, 1) for level in levels(*span)]
        hits = track.intersection(trail)
        told = [f"spends {energy} energy", "hits an obstacle" if hits else "hits no obstacle"]
        moves[name] = told, LOST if hits else (int(energy),)
    return moves


def breakout(state):
    """Unfolds the side walls: the ball flies straight through mirrored copies of the board."""
    (rows,) = pictures(state)
    width = len(rows[0])
    vertical, horizontal = re.search(r"heading (\w+) and to the (\w+)", state).groups()
    (ball,) = where(plane(rows), "O")
    x, y = int(ball.real), int(ball.imag)
    dx, dy = STEPS[horizontal], int(STEPS[vertical].imag)
    fold = [*range(width - 1), *range(width - 1, 0, -1)]
    while y < len(rows) - 1:
        ahead = fold[(x + dx) % len(fold)]
        if y + dy < 0:
            dy = 1
        elif rows[y + dy][ahead] == "#":
            rows[y + dy][ahead], dy = ".", -dy
        else:
            x, y = x + dx, y + dy
    middle = rows[-1].index("=") + 1
    assert 4 <= middle <= width - 5
    shifts = {"left": -3, "stay": 0, "right": 3}
    gaps = {name: abs(middle + shift - fold[x % len(fold)]) for name, shift in shifts.items()}
    assert min(gaps.values()) <= 1
    return {name: ([f"distance of {gap} from"], (gap,)) for name, gap in gaps.items()}


def whac_a_mole(state):
    """Tries every order of the moles."""
    places = {mark: place for place, mark in plane(*pictures(state)).items()}
    totals = {}
    for order in permutations(re.findall(r"hole (\w): points (\d), last tick (\d)", state)):
        at, tick, total = places[re.search(r"hammer is at hole (\w)", state)[1]], 0, 0
        for hole, points, last in order:
            way, at = places[hole] - at, places[hole]
            tick += abs(way.real) + abs(way.imag)
            total += int(points) * (tick <= int(last))
        totals.setdefault(f"hole_{order[0][0]}", []).append(total)
    return {key: ([f"scored is {max(each)}"], (-max(each),)) for key, each in totals.items()}


def knife_hit(state):
    """Turns a ring whose first place faces the player."""
    (slots,) = numbers(r"has (\d+) slots", state)
    knives = re.search(r"hold a knife: (.*)", state)[1].split(", ")
    (facing,) = numbers(r"faces you now: (\d+)", state)
    (flight,) = numbers(r"to arrive: (\d+)", state)
    way, spin = re.search(r"goes (up|down) by (\d+)", state).groups()
    ring = deque(str(slot) in knives for slot in range(slots))
    ring.rotate(-facing)
    moves = {}
    for tick in range(1, flight + 3):
        ring.rotate(-int(spin) if way == "up" else int(spin))
        if tick >= flight:
            gap = next(step for step in range(slots) if ring[step] or ring[-step])
            moves[f"wait_{tick - flight}"] = [f"gap of {gap}"], (-gap,)
    return moves


def game_2048(state):
    """Merges by runs of equal tiles, on a board turned so that every swipe goes left."""
    (rows,) = pictures(state)
    moves = {}
    for name in ("left", "down", "right", "up"):
        after, merges = [], 0
        for row in rows:
            line = []
            for tile, run in groupby(mark for mark in row if mark != "."):
                doubles, single = divmod(len(list(run)), 2)
                line += [str(2 * int(tile))] * doubles + [tile] * single
                merges += doubles
            after.append([*line, *"...."][:4])
        pairs = sum(a == b != "." for line in [*after, *zip(*after, strict=True)] for a, b in pairwise(line))
        if after != rows:
            moves[name] = (
                [f"makes {some(merges, 'merge')} and leaves {some(pairs, 'pair')}"],
                (-merges, -pairs),
            )
        rows = [list(column) for column in zip(*rows[::-1], strict=True)]
    return moves


def tetris(state):
    """Rows are bit masks, and the piece rests where its underside meets the skyline."""
    piece, well = (
        [sum(1 << x for x, mark in enumerate(row) if mark == "#") for row in picture[::-1]]
        for picture in pictures(state)
    )
    full = 0b111111
    assert sum(row.bit_count() for row in piece) == 4 and full not in well
    moves = {}
    for left in range(6 - max(piece).bit_length() + 1):
        meetings = [
            y - up + 1 for y, row in enumerate(well) for up, part in enumerate(piece) if row & part << left
        ]
        rows = well + [0] * 4
        for y, part in enumerate(piece, max([0, *meetings])):
            rows[y] |= part << left
        cleared = rows.count(full)
        rows = [row for row in rows if row not in (0, full)]
        roof = holes = 0
        for row in rows[::-1]:
            holes += (roof & ~row).bit_count()
            roof |= row
        told = [
            f"clears {cleared} of the rows,",
            f"count of {holes} and a height of {len(rows)}",
        ]
        moves[f"column_{left + 1}"] = told, (-cleared, holes, len(rows))
    return moves


def pac_man(state):
    """Floods the maze from each ghost's every next cell, and from the pellets."""
    board = plane(*pictures(state))
    corridors = set(where(board, ".oGP"))

    def distance(sources, goal):
        wet = set(sources)
        for steps in range(len(corridors)):
            if goal in wet:
                return steps
            wet |= {place + step for place in wet for step in STEPS.values()} & corridors
        raise AssertionError("the maze is in two parts")

    (start,) = where(board, "P")
    ghosts = {ghost + step for ghost in where(board, "G") for step in (0, *STEPS.values())} & corridors
    moves = {}
    for name, step in STEPS.items():
        if start + step in corridors:
            ghost, pellet = distance(ghosts, start + step), distance(where(board, "o"), start + step)
            told = [f"is {some(ghost, 'step')} from the nearest ghost and {some(pellet, 'step')} from"]
            moves[name] = told, (pellet,) if ghost else LOST
    return moves


def some(number, noun):
    return f"{number} {noun}" + "s" * (number != 1)


PLAYERS = {
    "snake": snake,
    "dino": dino,
    "breakout": breakout,
    "whac_a_mole": whac_a_mole,
    "knife_hit": knife_hit,
    "2048": game_2048,
    "tetris": tetris,
    "pac_man": pac_man,
}
