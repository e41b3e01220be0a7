import z3

from tests.cases.worlds.reading import asked, numbers

SPEC = "small_games/minesweeper.jev"


def possibilities(board):
    """A function that says which of "mine" (True) and "no mine" the digits allow in a cell."""
    mines = {cell: z3.Bool(str(cell)) for cell in board if board[cell] == "?"}
    solver = z3.SimpleSolver()
    for (row, column), symbol in board.items():
        near = [(mine, 1) for (r, c), mine in mines.items() if abs(r - row) <= 1 and abs(c - column) <= 1]
        if symbol != "?":
            solver.add(z3.PbEq(near, int(symbol)) if near else symbol == "0")
    return lambda cell: {mined for mined in (True, False) if solver.check(mines[cell] == mined) == z3.sat}


def test_the_digits_settle_whether_there_is_a_mine():
    for question in asked(SPEC, "mine"):
        assert possibilities(question.board)(numbers(question.text)) == {question.yes}


def test_one_cell_on_offer_is_certain_to_be_safe():
    for question in asked(SPEC, "safe_cell"):
        allowed = possibilities(question.board)
        safe = [option for option, words in question.options.items() if allowed(numbers(words)) == {False}]
        assert safe == [question.gold]
