"""The coordinate tasks and game_rules, solved again from the text of their items."""

import json
import re
from collections import Counter
from functools import cache
from math import dist

import pytest

import jevc
from jevc import assets
from jevc.formats.items.row import Item

pytestmark = pytest.mark.slow


@cache
def items(path):
    return [Item.model_validate(row) for row in jevc.compile(assets.SPECS / f"{path}.jev").to_pylist()]


def points(text):
    return [(int(x), int(y)) for x, y in re.findall(r"\((-?\d+), (-?\d+)\)", text)]


def distance(text, a, b):
    return abs(a[0] - b[0]) + abs(a[1] - b[1]) if "Manhattan" in text else dist(a, b)


def steps(text, start):
    """Where each step of one unit ends."""
    x, y = start
    up = {"upward": 1, "downward": -1}[re.search(r"y grows (\w+)", text)[1]]
    return {"left": (x - 1, y), "right": (x + 1, y), "up": (x, y + up), "down": (x, y - up)}


def only_least(values):
    (least,) = [name for name, value in values.items() if value == min(values.values())]
    return least


def which_side(text):
    a, b = points(text)
    toward = {name for name, end in steps(text, b).items() if dist(end, a) < dist(b, a)}
    (vertical,), (horizontal,) = toward & {"up", "down"}, toward & {"left", "right"}
    return f"{'above' if vertical == 'up' else 'below'}_{horizontal}"


def nearer(text):
    p, a, b = points(text)
    return only_least({"a": distance(text, p, a), "b": distance(text, p, b)})


def inside_rectangle(text):
    (left, low), (right, high), p = points(text)
    inset = {"inside": 0, "outside": 1}[re.search(r"counts as (\w+)", text)[1]]
    xs, ys = range(left + inset, right - inset + 1), range(low + inset, high - inset + 1)
    return p in [(x, y) for x in xs for y in ys]


def within_distance(text):
    return distance(text, *points(text)) <= int(re.search(r"at most (\d+)", text)[1])


def best_step(text):
    you, target = points(text)
    return only_least({name: dist(end, target) for name, end in steps(text, you).items()})


def step_closer(text):
    you, target = points(text)
    return dist(steps(text, you)[re.search(r"one unit (\w+)", text)[1]], target) < dist(you, target)


TASKS = [which_side, nearer, inside_rectangle, within_distance, best_step, step_closer]


@pytest.mark.parametrize("solve", TASKS)
def test_coordinates_follow_from_the_text_and_every_answer_is_as_frequent(solve):
    golds = Counter()
    for item in items(f"coordinates/{solve.__name__}"):
        ((key, question),) = item.questions.items()
        assert item.skill == "games_spatial/spatial_coordinates"
        assert item.gold(key) == str(solve(f"{item.state}\n{question.instructions}")).lower()
        golds[item.gold(key)] += 1
    assert golds.total() == 70 and golds.keys() == set(question.kind.ids)
    assert max(golds.values()) - min(golds.values()) <= 1


@pytest.mark.parametrize(
    ("task", "convention"),
    [
        ("which_side", "upward"),
        ("nearer", "Manhattan"),
        ("inside_rectangle", "as inside"),
        ("within_distance", "Manhattan"),
        ("best_step", "upward"),
        ("step_closer", "upward"),
    ],
)
def test_the_convention_varies_and_does_not_give_the_answer_away(task, convention):
    golds = {True: Counter(), False: Counter()}
    for item in items(f"coordinates/{task}"):
        ((key, question),) = item.questions.items()
        golds[convention in item.state][item.gold(key)] += 1
    assert min(each.total() for each in golds.values()) >= 20
    guessed = sum(max(each.values()) for each in golds.values()) / 70
    assert guessed < 1 / len(question.kind.ids) + 0.15


def number(pattern, rule):
    return int(re.search(pattern, rule)[1])


def dino(record, rules):
    ticks = number(r"(\d+) times", rules["jump"])
    duck_room, run_room = map(int, re.findall(r"(\d+) cm", rules["duck"]))
    room = record.get("bird_altitude_cm", 0)
    if record["distance_m"] / record["speed_m_per_tick"] > ticks or room >= run_room:
        return {"run"}
    return {"duck" if room >= duck_room else "jump"}


def breakout(record, rules):
    """Flies the ball one unit at a time."""
    wall = number(r"(\d+) minus the projected x", rules["right"]) // 2
    reach = number(r"the offset is \D+(\d+)", rules["right"].split("\n\n")[-2])
    x, speed = record["ball_x"], record["ball_dx_per_tick"]
    way = 1 if speed > 0 else -1
    for _ in range(abs(speed) * record["ticks_to_land"]):
        way = way if 0 <= x + way <= wall else -way
        x += way
    if abs(x - record["paddle_x"]) <= reach:
        return {"stay"}
    return {"left" if x < record["paddle_x"] else "right"}


def pac_man(record, rules):
    ghosts = {way: record[f"ghost_distance_{way}"] for way in rules if not record[f"wall_{way}"]}
    dangerous = range(record["power_steps_left"], number(r"(\d+) steps or", rules["up"]))
    return {way for way, ghost in ghosts.items() if ghost not in dangerous}


def whac_a_mole(record, rules):
    shielded, plain = map(int, re.findall(r"(\d+) ms", rules["left"]))
    swing, targets = (shielded, ("mole", "bomb")) if record["shield"] else (plain, ("mole",))
    holes = {hole for hole in rules if record[f"{hole}_hole"] in targets}
    return {hole for hole in holes if record[f"{hole}_ms_until_hidden"] >= swing}


@pytest.mark.parametrize("solve", [dino, breakout, pac_man, whac_a_mole])
def test_game_rules_follow_from_the_text_and_every_move_is_as_often_right(solve):
    found = items(f"game_rules/{solve.__name__}")
    right = Counter()
    for item in found:
        rules = {key: question.instructions for key, question in item.questions.items()}
        good = {key for key in rules if item.gold(key) == "true"}
        assert good == solve(json.loads(item.state), rules)
        assert item.pick and 0 < len(good) < len(rules)
        right.update(good)
    assert len(found) == 80 and right.keys() == rules.keys()
    assert max(right.values()) - min(right.values()) <= 1
    split = "seen_game" if solve is dino else "unseen_game"
    assert {(item.skill, item.split) for item in found} == {("games_spatial/game_rules", split)}
