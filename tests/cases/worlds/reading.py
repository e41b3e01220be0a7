"""Reads items back from their text, as a model would have to."""

import re
from dataclasses import dataclass

from tests.cases.situations.compiled import bundled

# Larger than in the benchmark, so that more positions are checked.
COUNTS = {
    "grids/grids.jev": 1000,
    "small_games/sudoku.jev": 200,
    "small_games/connect_four.jev": 168,
    "small_games/maze.jev": 200,
    "small_games/minesweeper.jev": 100,
    "small_games/nim.jev": 400,
    "small_games/tic_tac_toe.jev": 360,
    "browser/browser.jev": 600,
}


@dataclass
class Asked:
    state: str
    text: str
    options: dict[str, str]
    gold: str

    @property
    def yes(self):
        return {"true": True, "false": False}[self.gold]

    @property
    def board(self):
        """(row, column) from (1, 1) at the top left -> symbol."""
        drawn = [line.replace("| ", "") for line in self.state.split("\n\n")[-1].splitlines()]
        rows = [line.split() for line in drawn if re.fullmatch(r"\S( \S)+", line)]
        return {(r, c): symbol for r, row in enumerate(rows, 1) for c, symbol in enumerate(row, 1)}

    @property
    def player(self):
        return re.search(r"It is (\w)'s turn", self.state)[1]

    def fitting(self, is_right):
        """The ids of the options whose description passes a test."""
        return [option for option, description in self.options.items() if is_right(description)]


def asked(path, key):
    found = [
        Asked(item.state, item.questions[key].instructions, item.questions[key].criteria, item.gold(key))
        for item in bundled(path, COUNTS[path])
        if key in item.questions
    ]
    assert len(found) >= 40
    return found


def numbers(text):
    return tuple(map(int, re.findall(r"\d+", text)))
