"""Breakout: where must the paddle go to meet a ball that bounces off walls and bricks?"""

from jevc.cases.worlds.arcade.moves import Move, rivals
from jevc.cases.worlds.board import Cell, cells, picture
from jevc.chance import Dice
from jevc.situation import Situation

WIDTH = 11
BRICK_ROWS = 2
SHIFTS = {"left": -3, "stay": 0, "right": 3}  # the paddle is three wide, so these cover no column twice


def draw(dice: Dice) -> Situation | None:
    floor = dice.integer(6, 8)  # the paddle's row
    bricks = {cell for cell in cells(BRICK_ROWS, WIDTH) if dice.chance(3, 4)}
    ball = (dice.integer(BRICK_ROWS, floor - 2), dice.integer(0, WIDTH - 1))
    down, right = dice.choice((1, 1, -1)), dice.choice((1, -1))
    paddle = dice.integer(4, WIDTH - 5)  # its middle, with room to move either way
    landing = _landing(ball, down, right, bricks, floor)
    gaps = {name: abs(paddle + shift - landing) for name, shift in SHIFTS.items()}
    if min(gaps.values()) > 1:
        return None
    straight = ball[1] + right * (floor - ball[0])
    ignoring_bounces = min(SHIFTS, key=lambda name: abs(paddle + SHIFTS[name] - straight))
    if gaps[ignoring_bounces] <= 1 and dice.chance(3, 5):  # so that a bounce decides about half
        return None
    marks = dict.fromkeys(bricks, "#") | {(floor, paddle + side): "=" for side in (-1, 0, 1)} | {ball: "O"}
    position = {
        "board": picture(marks, floor + 1, WIDTH),
        "vertical": "down" if down > 0 else "up",
        "horizontal": "right" if right > 0 else "left",
    }
    moves = [Move(name, {"action": name, "gap": gap}, (-gap,)) for name, gap in gaps.items()]
    return rivals(position, moves, label_by=dice)


def _landing(ball: Cell, down: int, right: int, bricks: set[Cell], floor: int) -> int:
    """The column in which the ball enters the paddle's row."""
    while ball[0] < floor:
        ahead = (ball[0] + down, ball[1] + right)
        if not 0 <= ahead[1] < WIDTH:
            right = -right
        elif ahead[0] < 0 or ahead in bricks:
            down, bricks = -down, bricks - {ahead}
        else:
            ball = ahead
    return ball[1]
