"""Chess puzzles: ChessBench's file, or any other with the columns of Lichess."""

from bisect import bisect_right
from collections.abc import Iterator
from pathlib import Path

from pydantic import BaseModel, Field

from jevc.cases.sources.rows import rows_of, unexpected
from jevc.errors import import_extra
from jevc.situation import Facts, Gold, Situation

import_extra("chess", "chess", "listing legal moves")

import chess  # noqa: E402

_BAND_STARTS = (1000, 1400, 1800, 2200)
_BANDS = ("under_1000", "1000_1399", "1400_1799", "1800_2199", "2200_up")


class _Puzzle(BaseModel):
    id: str = Field(alias="PuzzleId")
    fen: str = Field(alias="FEN")
    moves: str = Field(alias="Moves")
    rating: int = Field(alias="Rating")


def chessbench(path: Path) -> Iterator[Situation]:
    for puzzle in rows_of(path, _Puzzle):
        try:
            board = chess.Board(puzzle.fen)
            opponents, solvers, *_ = puzzle.moves.split()
            last_move = board.push_uci(opponents)
            best = board.parse_uci(solvers)
        except ValueError as error:
            raise unexpected(path, f"puzzle {puzzle.id}", f"its moves cannot be played ({error})") from None
        moves = sorted(board.legal_moves, key=chess.Move.uci)
        # Any mate counts as right, which a one-hot gold cannot say.
        if best not in moves or len(moves) < 2 or any(_mates(board, move) for move in moves if move != best):
            continue
        facts = {
            "fen": board.fen(),
            "side": chess.COLOR_NAMES[board.turn],
            "ranks": str(board).splitlines(),
            "last_move": last_move.uci(),
        }
        gold = Gold(
            question="move", answer=best.uci(), options={move.uci(): _facts(board, move) for move in moves}
        )
        yield Situation(facts=facts, golds=(gold,), subtask=_BANDS[bisect_right(_BAND_STARTS, puzzle.rating)])


def _mates(board: chess.Board, move: chess.Move) -> bool:
    board.push(move)
    mate = board.is_checkmate()
    board.pop()
    return mate


def _facts(board: chess.Board, move: chess.Move) -> Facts:
    """No algebraic notation: its marks for check and mate would point at the answer."""
    return {
        "piece": chess.PIECE_NAMES[board.piece_type_at(move.from_square) or 0],
        "origin": chess.square_name(move.from_square),
        "destination": chess.square_name(move.to_square),
        "promotion": chess.piece_name(move.promotion) if move.promotion else "",
        "castling": board.is_castling(move),
        "en_passant": board.is_en_passant(move),
    }
