"""Connect Four, one move deep: win at once, or stop the other side from doing so."""

from typing import Literal, get_args

from jevc.cases.worlds.board import Cell, moved, picture
from jevc.chance import Dice
from jevc.situation import Gold, Situation

Task = Literal["win_now", "move"]
Board = dict[Cell, str]

_HEIGHT, _WIDTH = 6, 7
_LINES = ((0, 1), (1, 0), (1, 1), (1, -1))
_TRIES = 40


def draw(dice: Dice, *, task: Task | None = None) -> Situation | None:
    name: Task = task or dice.choice(get_args(Task))
    # Both are fixed before play, or a fuller board would hint at a win.
    discs, can_win = dice.integer(10, 26), dice.chance(1, 2)
    player, opponent = "XO" if discs % 2 == 0 else "OX"
    for _ in range(_TRIES):
        board = _play(dice, discs)
        if not board or bool(wins := _wins(board, player)) != can_win:
            continue
        if name == "win_now":
            gold = Gold(question=name, answer=can_win)
        else:
            drops = _drops(board)
            best = wins or [cell for cell in drops if not _wins(board | {cell: player}, opponent)]
            if len(best) != 1 or not (wins or _wins(board, opponent)):
                continue
            options = {f"column_{column + 1}": {"column": column + 1} for _, column in drops}
            gold = Gold(question=name, answer=f"column_{best[0][1] + 1}", options=options)
        facts = {"rows": picture(board, _HEIGHT, _WIDTH), "player": player, "opponent": opponent}
        return Situation(facts=facts, golds=(gold,), subtask=name, label=str(gold.answer))
    return None


def _play(dice: Dice, discs: int) -> Board | None:
    """A game of random moves that nobody has won."""
    board: Board = {}
    for turn in range(discs):
        player = "XO"[turn % 2]
        cell = next(
            (cell for cell in dice.shuffled(_drops(board)) if not _connects(board, cell, player)), None
        )
        if cell is None:
            return None
        board[cell] = player
    return board


def _drops(board: Board) -> list[Cell]:
    """Where a disc would land in each column that has room."""
    rows = [_HEIGHT - 1] * _WIDTH
    for _, column in board:
        rows[column] -= 1
    return [(row, column) for column, row in enumerate(rows) if row >= 0]


def _wins(board: Board, player: str) -> list[Cell]:
    return [cell for cell in _drops(board) if _connects(board, cell, player)]


def _connects(board: Board, cell: Cell, player: str) -> bool:
    for line in _LINES:
        ahead, behind = 1, -1
        while board.get(moved(cell, line, ahead)) == player:
            ahead += 1
        while board.get(moved(cell, line, behind)) == player:
            behind -= 1
        if ahead - behind > 4:
            return True
    return False
