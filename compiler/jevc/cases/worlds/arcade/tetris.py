"""Tetris: in which column should a piece, already turned, be dropped?"""

from jevc.cases.worlds.arcade.moves import Move, rivals
from jevc.cases.worlds.board import Cell, picture
from jevc.chance import Dice
from jevc.situation import Situation

Blocks = frozenset[Cell]  # here rows count upward, from 0 at the floor

WIDTH = 6
TALLEST = 5  # the highest stack that a position starts with
SHAPES = ("####", "##/##", "###/.#.", "###/#..", "###/..#", "##./.##", ".##/##.")


def draw(dice: Dice) -> Situation | None:
    stack = _play(dice, pieces=dice.integer(3, 8))
    if not 2 <= _height(stack) <= TALLEST:
        return None
    # Play leaves its deep gaps at the walls, which would favour the outer columns.
    shift = dice.integer(0, WIDTH - 1)
    stack = frozenset((row, (column + shift) % WIDTH) for row, column in stack)
    piece = _piece(dice)
    moves = []
    for column in _columns(piece):
        after, cleared = _drop(stack, piece, column)
        holes, height = _holes(after), _height(after)
        if holes > 9:  # a second digit would mark a bad move by its length
            return None
        facts = {"column": column + 1, "cleared": cleared, "holes": holes, "height": height}
        moves.append(Move(f"column_{column + 1}", facts, (cleared, -holes, -height)))
    position = {"well": _picture(stack, WIDTH), "piece": _picture(piece, _width(piece))}
    return rivals(position, moves)


def _play(dice: Dice, pieces: int) -> Blocks:
    """The stack left by a player who never turns a piece, but avoids holes."""
    stack: Blocks = frozenset()
    for _ in range(pieces):
        piece = _piece(dice)
        stacks = [_drop(stack, piece, column)[0] for column in dice.shuffled(_columns(piece))]
        stack = min(stacks, key=lambda after: _holes(after) + _height(after))
    return stack


def _piece(dice: Dice) -> Blocks:
    rows = dice.choice(SHAPES).split("/")
    blocks = [
        (row, column) for row, marks in enumerate(rows) for column, mark in enumerate(marks) if mark == "#"
    ]
    for _ in range(dice.integer(0, 3)):
        top = max(row for row, _ in blocks)
        blocks = [(column, top - row) for row, column in blocks]
    return frozenset(blocks)


def _columns(piece: Blocks) -> range:
    """Where the piece's left edge can be."""
    return range(WIDTH - _width(piece) + 1)


def _drop(stack: Blocks, piece: Blocks, left: int) -> tuple[Blocks, int]:
    """The stack once the piece has landed and full rows have gone, and how many went."""

    def at(level: int) -> Blocks:
        return frozenset((row + level, column + left) for row, column in piece)

    level = _height(stack)
    while level > 0 and not at(level - 1) & stack:
        level -= 1
    stack |= at(level)
    full = [row for row in range(_height(stack)) if all((row, column) in stack for column in range(WIDTH))]
    kept = ((row - sum(gone < row for gone in full), column) for row, column in stack if row not in full)
    return frozenset(kept), len(full)


def _holes(stack: Blocks) -> int:
    return len({(below, column) for row, column in stack for below in range(row)} - stack)


def _height(blocks: Blocks) -> int:
    return max((row + 1 for row, _ in blocks), default=0)


def _width(blocks: Blocks) -> int:
    return max(column + 1 for _, column in blocks)


def _picture(blocks: Blocks, width: int) -> list[str]:
    return picture(dict.fromkeys(blocks, "#"), _height(blocks), width)[::-1]
