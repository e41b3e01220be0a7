from functools import cache
from itertools import combinations

from jevc.cases.worlds import tic_tac_toe
from tests.cases.worlds.reading import asked, numbers

SPEC = "small_games/tic_tac_toe.jev"
# Three cells are in a line exactly when they add up to 15 in a magic square.
MAGIC = ((2, 7, 6), (9, 5, 1), (4, 3, 8))
ALL = frozenset(range(1, 10))


@cache
def result(mine, theirs):
    """For the player to move: 1, 0 or -1."""
    if any(sum(three) == 15 for three in combinations(theirs, 3)):
        return -1
    return max((-result(theirs, mine | {number}) for number in ALL - mine - theirs), default=0)


def hands(question):
    marks = {
        MAGIC[row - 1][column - 1]: mark for (row, column), mark in question.board.items() if mark != "."
    }
    mine = frozenset(number for number in marks if marks[number] == question.player)
    theirs = frozenset(marks) - mine
    assert len(theirs) - len(mine) == (question.player == "O")
    return mine, theirs


def test_outcome():
    for question in asked(SPEC, "outcome"):
        other = "O" if question.player == "X" else "X"
        words = {1: f"{question.player} wins", 0: "A draw", -1: f"{other} wins"}[result(*hands(question))]
        assert question.options[question.gold] == words


def test_one_move_is_best():
    for question in asked(SPEC, "move"):
        mine, theirs = hands(question)
        cells = {option: numbers(words) for option, words in question.options.items()}
        taken = {option: MAGIC[row - 1][column - 1] for option, (row, column) in cells.items()}
        assert set(taken.values()) == ALL - mine - theirs
        results = {option: -result(theirs, mine | {taken[option]}) for option in taken}
        assert [option for option in results if results[option] == max(results.values())] == [question.gold]


def test_the_game_has_5478_positions_and_is_a_draw():
    positions, newest = set(), {tic_tac_toe.EMPTY}
    while newest:
        positions |= newest
        newest = {after for board in newest for after in tic_tac_toe.moves(board).values()}
    assert len(positions) == 5478
    assert tic_tac_toe.value(tic_tac_toe.EMPTY) == 0
