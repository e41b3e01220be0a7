from math import inf

from tests.cases.worlds.reading import asked

SPEC = "small_games/maze.jev"
STEPS = {"One step up": (-1, 0), "One step down": (1, 0), "One step left": (0, -1), "One step right": (0, 1)}


def shortest(board, cell, trail=()):
    """The fewest steps to the goal, by trying every walk that does not cross itself."""
    if board[cell] == "#" or cell in trail:
        return inf
    if board[cell] == "G":
        return 0
    return 1 + min(shortest(board, (cell[0] + a, cell[1] + b), (*trail, cell)) for a, b in STEPS.values())


def start(board):
    return next(cell for cell in board if board[cell] == "S")


def test_reachable():
    for question in asked(SPEC, "reachable"):
        assert question.yes == (shortest(question.board, start(question.board)) < inf)


def test_one_first_step_is_best():
    for question in asked(SPEC, "step"):
        board = question.board
        row, column = start(board)
        lengths = {words: shortest(board, (row + a, column + b)) for words, (a, b) in STEPS.items()}
        best = [words for words in lengths if lengths[words] == min(lengths.values())]
        assert best == [question.options[question.gold]]


def test_the_number_of_walls_does_not_tell_whether_the_goal_is_reachable():
    walls = {True: set(), False: set()}
    for question in asked(SPEC, "reachable"):
        walls[question.yes].add(question.state.count("#"))
    assert walls[True] == walls[False]
