"""The arena as one HTML page that needs nothing else."""

import math
from dataclasses import dataclass
from pathlib import Path

from jevc.assets import template
from jevc.eval.arena import leaderboard
from jevc.eval.arena.file import Arena
from jevc.eval.arena.leaderboard import Leaderboard
from jevc.files import replacing

WIDTH, HEIGHT = 960, 380
LEFT, RIGHT, TOP, BOTTOM = 60, WIDTH - 20, 16, HEIGHT - 44
LANE = 90  # a logarithmic scale has no place for free or unknown, so each has a lane beside it
LETTER, LINE = 6.8, 14  # about the room that a label's letter takes


@dataclass(frozen=True)
class Point:
    x: float
    y: float
    title: str
    frontier: bool  # no other model is both as good and as cheap
    label: str
    label_x: float
    label_y: float


@dataclass(frozen=True)
class Plot:
    points: list[Point]
    costs: list[tuple[float, str]]
    ratings: list[tuple[float, str]]
    lanes: list[tuple[float, str]]


def write_report(arena: Arena, path: Path, *, name: str, checksum: object, fault: str | None) -> None:
    page = template("arena.html.jinja").render(
        arena=arena,
        name=name,
        checksum=checksum,
        fault=fault,
        boards=leaderboard.boards(arena),
        answers={(answer.model_id, answer.question_id): answer for answer in arena.answers},
        leaderboard=leaderboard,
        plot=plot,
        frame={"width": WIDTH, "height": HEIGHT, "left": LEFT, "right": RIGHT, "top": TOP, "bottom": BOTTOM},
        lane=LANE,
    )
    with replacing(path) as scratch:
        scratch.write_text(page, "utf-8", "backslashreplace")


def plot(board: Leaderboard) -> Plot | None:
    """Rating against cost, for the models that have a rating."""
    rated = [(s, s.row.rating, s.row.display_cost_usd) for s in board.entries if s.row.rating is not None]
    if not rated:
        return None
    costs = [cost for _, _, cost in rated]
    free, unknown = 0 in costs, None in costs
    lanes = [(LEFT + LANE / 2, "free")] * free + [(RIGHT - LANE / 2, "unknown")] * unknown
    left, right = LEFT + 24 + LANE * free, RIGHT - 24 - LANE * unknown

    powers = [math.log10(cost) for cost in costs if cost] or [-2.0]
    low = math.floor(min(powers))
    high = max(math.ceil(max(powers)), low + 1)
    best, worst = max(rating for _, rating, _ in rated), min(rating for _, rating, _ in rated)
    step = next((step for step in (10, 20, 50, 100) if best - worst <= 7 * step), 200)
    bottom, top = math.floor(worst / step - 0.3) * step, math.ceil(best / step + 0.3) * step

    def across(power: float) -> float:
        return round(left + (right - left) * (power - low) / (high - low), 1)

    def up(rating: float) -> float:
        return round(BOTTOM - (BOTTOM - TOP) * (rating - bottom) / (top - bottom), 1)

    places = [
        (across(math.log10(cost)) if cost else lanes[-1 if cost is None else 0][0], up(rating))
        for _, rating, cost in rated
    ]
    taken = [(x - 5, x + 5, y) for x, y in places]
    points = []
    for (entry, rating, cost), (x, y) in zip(rated, places, strict=True):
        rivals = [(r, c) for _, r, c in rated if c is not None and (r, c) != (rating, cost)]
        frontier = cost is not None and not any(r >= rating and c <= cost for r, c in rivals)
        title = f"{entry.name}: {rating:.1f}, {leaderboard.dollars(cost)}"
        points.append(Point(x, y, title, frontier, *_label(entry.name, entry.ranks[0], x, y, taken)))
    return Plot(
        points,
        costs=[(across(p), f"${10.0**p:,.{max(-p, 0)}f}") for p in range(low, high + 1) if any(costs)],
        ratings=[(up(rating), str(rating)) for rating in range(bottom, top + 1, step)],
        lanes=lanes,
    )


def _label(
    name: str, rank: int, x: float, y: float, taken: list[tuple[float, float, float]]
) -> tuple[str, float, float]:
    """The name in a free place beside its point, which it then takes. In a crowd, only the rank."""
    for text in (name if len(name) <= 32 else f"{name[:31]}…", f"#{rank}"):
        width = len(text) * LETTER
        for dx, dy in ((9, 0), (-9 - width, 0), (-width / 2, -LINE), (-width / 2, LINE)):
            start, end, row = x + dx, x + dx + width, y + dy
            clear = not any(
                start < to and since < end and abs(row - at) < LINE - 1 for since, to, at in taken
            )
            if clear and start >= LEFT and end <= WIDTH:
                taken.append((start, end, row))
                return text, round(start, 1), round(row, 1)
    return "", x, y
