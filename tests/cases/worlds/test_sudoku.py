from itertools import combinations, islice

from tests.cases.worlds.reading import asked, numbers

SPEC = "small_games/sudoku.jev"


def claims(cell, digit):
    """What a digit in a cell uses up. A solution uses each thing once: an exact cover."""
    row, column = cell
    return {cell, ("row", row, digit), ("column", column, digit), ((row - 1) // 3, (column - 1) // 3, digit)}


def used(board):
    return set().union(*(claims(cell, int(symbol)) for cell, symbol in board.items() if symbol != "."))


def candidates(cell, taken):
    return tuple(digit for digit in range(1, 10) if taken.isdisjoint(claims(cell, digit)))


def solutions(empty, taken):
    if not empty:
        yield {}
        return
    cell = min(empty, key=lambda cell: len(candidates(cell, taken)))
    for digit in candidates(cell, taken):
        yield from ({cell: digit} | rest for rest in solutions(empty - {cell}, taken | claims(cell, digit)))


def only_solution(board):
    (solution,) = islice(solutions({cell for cell in board if board[cell] == "."}, used(board)), 2)
    return solution


def test_legal():
    for question in asked(SPEC, "legal"):
        digit, *cell = numbers(question.text)
        assert question.board[tuple(cell)] == "."
        assert question.yes == (digit in candidates(tuple(cell), used(question.board)))


def test_correct_asks_about_legal_digits_only():
    for question in asked(SPEC, "correct"):
        digit, *cell = numbers(question.text)
        assert digit in candidates(tuple(cell), used(question.board))
        assert question.yes == (only_solution(question.board)[tuple(cell)] == digit)


def test_digit():
    for question in asked(SPEC, "digit"):
        digit = only_solution(question.board)[numbers(question.text)]
        assert question.fitting(str(digit).__eq__) == [question.gold]


def test_candidates():
    for question in asked(SPEC, "candidates"):
        digits = candidates(numbers(question.text), used(question.board))
        assert question.fitting(", ".join(map(str, digits)).__eq__) == [question.gold]


def test_status():
    for question in asked(SPEC, "status"):
        board = question.board
        filled = [claims(cell, int(symbol)) for cell, symbol in board.items() if symbol != "."]
        repeats = any(one & other for one, other in combinations(filled, 2))
        assert len(board) == 81
        assert question.gold == ("broken" if repeats else "solved" if len(filled) == 81 else "unfinished")
