"""2048: which swipe merges the most tiles, and then leaves the most ready to merge?"""

from jevc.cases.worlds.arcade.moves import Move, rivals
from jevc.cases.worlds.board import Cell, cells
from jevc.chance import Dice
from jevc.situation import Situation

Tiles = dict[Cell, int]

SIDE = 4
CELLS = cells(SIDE, SIDE)
_ROWS = [[(row, column) for column in range(SIDE)] for row in range(SIDE)]
_COLUMNS = [[(row, column) for row in range(SIDE)] for column in range(SIDE)]
# For each swipe, the lines of cells, each starting at the edge that the tiles slide to.
LINES = {
    "up": _COLUMNS,
    "down": [line[::-1] for line in _COLUMNS],
    "left": _ROWS,
    "right": [line[::-1] for line in _ROWS],
}


def draw(dice: Dice) -> Situation | None:
    tiles = _play(dice, turns=dice.integer(15, 60))
    moves = []
    for direction in LINES:
        after = _swipe(tiles, direction)
        if after != tiles:
            merges, pairs = len(tiles) - len(after), _pairs(after)
            facts = {"direction": direction, "merges": merges, "pairs": pairs}
            moves.append(Move(direction, facts, (merges, pairs)))
    board = [[tiles.get(cell, ".") for cell in row] for row in _ROWS]
    return rivals({"board": board}, moves)


def _play(dice: Dice, turns: int) -> Tiles:
    """A position from a game of random swipes."""
    tiles = _spawn(dice, _spawn(dice, {}))
    for _ in range(turns):
        after = _swipe(tiles, dice.choice(list(LINES)))
        if after != tiles:
            tiles = _spawn(dice, after)
    return tiles


def _spawn(dice: Dice, tiles: Tiles) -> Tiles:
    return tiles | {
        dice.choice([cell for cell in CELLS if cell not in tiles]): 4 if dice.chance(1, 10) else 2
    }


def _swipe(tiles: Tiles, direction: str) -> Tiles:
    after = {}
    for line in LINES[direction]:
        waiting = [tiles[cell] for cell in line if cell in tiles]
        for cell in line:
            if not waiting:
                break
            after[cell] = waiting.pop(0)
            if waiting and waiting[0] == after[cell]:
                after[cell] += waiting.pop(0)
    return after


def _pairs(tiles: Tiles) -> int:
    """How many pairs of equal tiles share a side."""
    return sum(
        tiles.get(other) == tile
        for (row, column), tile in tiles.items()
        for other in ((row + 1, column), (row, column + 1))
    )
