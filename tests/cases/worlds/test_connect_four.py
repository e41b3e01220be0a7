from collections import Counter

from tests.cases.worlds.reading import asked, numbers

SPEC = "small_games/connect_four.jev"
OTHER = {"X": "O", "O": "X"}


def has_four(board, player):
    """The board as one string with a border, in which every line is a slice."""
    text = "".join(board.get((row, column), "|") for row in range(1, 7) for column in range(1, 9))
    return any(player * 4 in text[start::stride] for stride in (1, 7, 8, 9) for start in range(stride))


def after_each_move(board, player):
    lowest = {column: row for row, column in sorted(board) if board[row, column] == "."}
    return {column: board | {(row, column): player} for column, row in lowest.items()}


def winning_columns(board, player):
    return [column for column, after in after_each_move(board, player).items() if has_four(after, player)]


def test_win_now():
    for question in asked(SPEC, "win_now"):
        assert question.yes == bool(winning_columns(question.board, question.player))


def test_one_column_wins_or_else_one_blocks():
    kinds = Counter()
    for question in asked(SPEC, "move"):
        board, player = question.board, question.player
        moves = after_each_move(board, player)
        wins = winning_columns(board, player)
        good = wins or [column for column in moves if not winning_columns(moves[column], OTHER[player])]
        assert sorted(numbers(text)[0] for text in question.options.values()) == sorted(moves)
        assert good == list(numbers(question.options[question.gold]))
        kinds[bool(wins)] += 1
    assert min(kinds[True], kinds[False]) > 20


def test_positions_come_from_unfinished_games():
    for question in asked(SPEC, "win_now") + asked(SPEC, "move"):
        board, discs = question.board, Counter(question.board.values())
        assert discs["X"] - discs["O"] == (question.player == "O")
        assert not has_four(board, "X") and not has_four(board, "O")
        assert all(board.get((row + 1, column)) != "." for row, column in board if board[row, column] != ".")
