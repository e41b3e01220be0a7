"""Tic-tac-toe, solved by minimax. A board is nine characters, row by row."""

from functools import cache
from typing import Literal, get_args

from jevc.cases.worlds.board import cell_id, place
from jevc.chance import Dice
from jevc.situation import Gold, Situation

Task = Literal["outcome", "move"]

EMPTY = "." * 9

_LINES = ((0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6))
_OUTCOMES = {1: "x_wins", 0: "draw", -1: "o_wins"}


def draw(dice: Dice, *, task: Task | None = None) -> Situation | None:
    name: Task = task or dice.choice(get_args(Task))
    board = EMPTY
    for _ in range(dice.integer(2, 6 if name == "outcome" else 5)):
        board = dice.choice(list(moves(board).values()))
        if _is_won(board):
            return None
    if name == "outcome":
        gold = Gold(question=name, answer=_OUTCOMES[value(board)])
    else:
        best = [square for square, after in moves(board).items() if value(after) == value(board)]
        if len(best) > 1:
            return None
        options = {cell_id(divmod(square, 3)): place(divmod(square, 3)) for square in moves(board)}
        gold = Gold(question=name, answer=cell_id(divmod(best[0], 3)), options=options)
    facts = {"rows": [board[:3], board[3:6], board[6:]], "player": _player(board)}
    return Situation(facts=facts, golds=(gold,), subtask=name, label=str(gold.answer))


def moves(board: str) -> dict[int, str]:
    """The board after each legal move, by square."""
    if _is_won(board):
        return {}
    mark = _player(board)
    return {
        square: board[:square] + mark + board[square + 1 :] for square in range(9) if board[square] == "."
    }


@cache
def value(board: str) -> int:
    """With perfect play: 1 if X wins, -1 if O wins, 0 for a draw."""
    x_to_move = _player(board) == "X"
    if _is_won(board):
        return -1 if x_to_move else 1
    values = [value(after) for after in moves(board).values()]
    return max(values, default=0) if x_to_move else min(values, default=0)


def _player(board: str) -> str:
    return "X" if board.count(".") % 2 else "O"


def _is_won(board: str) -> bool:
    return any(board[a] == board[b] == board[c] != "." for a, b, c in _LINES)
