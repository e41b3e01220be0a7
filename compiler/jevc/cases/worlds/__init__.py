"""Worlds: small simulators that draw a situation and work out its gold.

A world is a function `draw(dice, *, setting=...)` that returns a Situation, or None to be called again.
"""

import inspect
from collections.abc import Callable
from importlib.metadata import EntryPoint, entry_points

from jevc.errors import JevcError
from jevc.situation import Situation

World = Callable[..., Situation | None]

ENTRY_POINT_GROUP = "jevc.worlds"

BUILT_IN = {
    "2048": "jevc.cases.worlds.arcade.game_2048:draw",
    "breakout": "jevc.cases.worlds.arcade.breakout:draw",
    "browser": "jevc.cases.worlds.browser.errand:draw",
    "connect_four": "jevc.cases.worlds.connect_four:draw",
    "dino": "jevc.cases.worlds.arcade.dino:draw",
    "grids": "jevc.cases.worlds.grids:draw",
    "knife_hit": "jevc.cases.worlds.arcade.knife_hit:draw",
    "maze": "jevc.cases.worlds.maze:draw",
    "minesweeper": "jevc.cases.worlds.minesweeper:draw",
    "nim": "jevc.cases.worlds.nim:draw",
    "pac_man": "jevc.cases.worlds.arcade.pac_man:draw",
    "snake": "jevc.cases.worlds.arcade.snake:draw",
    "sudoku": "jevc.cases.worlds.sudoku:draw",
    "tetris": "jevc.cases.worlds.arcade.tetris:draw",
    "tic_tac_toe": "jevc.cases.worlds.tic_tac_toe:draw",
    "whac_a_mole": "jevc.cases.worlds.arcade.whac_a_mole:draw",
}


def names() -> list[str]:
    return sorted({*BUILT_IN, *entry_points(group=ENTRY_POINT_GROUP).names})


def load(name: str) -> World:
    """The world of that name. A package cannot take a built-in name, so the benchmark stays what it is."""
    if name in BUILT_IN:
        targets = [BUILT_IN[name]]
    else:
        targets = sorted({point.value for point in entry_points(group=ENTRY_POINT_GROUP, name=name)})
    if not targets:
        raise JevcError(f'there is no world "{name}"')
    if len(targets) > 1:
        raise JevcError(f'the world "{name}" is registered twice: as {" and as ".join(targets)}')
    try:
        world: World = EntryPoint(name, targets[0], ENTRY_POINT_GROUP).load()
    except Exception as error:
        raise JevcError(f'cannot load the world "{name}" from {targets[0]}: {error}') from error
    if not inspect.isroutine(world):
        raise JevcError(f'the world "{name}" must be a function, and {targets[0]} is not')
    return world
