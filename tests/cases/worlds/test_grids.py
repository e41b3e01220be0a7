import re

import pytest

from tests.cases.worlds.reading import asked, numbers

SPEC = "grids/grids.jev"


def two_cells(question):
    board = question.board
    letters = re.findall(r"\b[A-Z]\b", question.text)
    (first,), (second,) = ([cell for cell in board if board[cell] == letter] for letter in letters)
    return first, second


def test_relative_position():
    for question in asked(SPEC, "relative"):
        (row, column), (from_row, from_column) = two_cells(question)
        height = "same row" if row == from_row else "higher up" if row < from_row else "lower down"
        side = "same column" if column == from_column else "left" if column < from_column else "right"
        fits = [id_ for id_, words in question.options.items() if height in words.lower() and side in words]
        assert fits == [question.gold]


def test_adjacency():
    for question in asked(SPEC, "adjacent"):
        (a, b), (c, d) = two_cells(question)
        assert question.yes == (abs(a - c) + abs(b - d) == 1)


def test_empty_cell():
    for question in asked(SPEC, "empty"):
        assert question.yes == (question.board[numbers(question.text)] == ".")


@pytest.mark.parametrize(("key", "axis"), [("row_count", 0), ("column_count", 1)])
def test_counts(key, axis):
    for question in asked(SPEC, key):
        (line,) = numbers(question.text)
        walls = [cell for cell, symbol in question.board.items() if symbol == "#" and cell[axis] == line]
        assert question.fitting(str(len(walls)).__eq__) == [question.gold]


def test_grids_are_as_large_as_they_say():
    sizes = set()
    for question in asked(SPEC, "empty"):
        assert max(question.board) == numbers(question.state)[:2]
        sizes.add(max(question.board))
    assert sizes == {(side, side) for side in range(5, 10)}
