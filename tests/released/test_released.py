"""What a release wrote and offered. Add to these files; never change them."""

import inspect
import json
from pathlib import Path

import pytest
import typer

import jevc as package
from jevc.cli.app import app

HERE = Path(__file__).parent


def surface():
    """Each public name with its arguments, and each command with its flags."""
    found = {}
    for name in package.__all__:
        thing = getattr(package, name)
        is_built_by_users = inspect.isfunction(thing) or name in ("Gold", "Situation")
        found[f"jevc.{name}"] = list(inspect.signature(thing).parameters) if is_built_by_users else []
    waiting = [("jevc", typer.main.get_command(app))]
    while waiting:
        name, command = waiting.pop()
        found[name] = [flag for option in command.params for flag in option.opts if flag.startswith("-")]
        waiting += [(f"{name} {word}", below) for word, below in getattr(command, "commands", {}).items()]
    return found


def test_every_released_name_and_flag_is_still_there():
    released, now = json.loads((HERE / "surface.json").read_text()), surface()
    assert {
        name: [part for part in parts if part in now[name]] for name, parts in released.items()
    } == released


def test_a_stored_spec_decides_as_it_did():
    record = {
        "price": 45,
        "sent": "2026-02-01",
        "arrived": "2026-02-09",
        "service": "standard",
        "damaged": False,
    }
    records = [
        record,
        record | {"arrived": "2026-02-08"},
        record | {"damaged": True},
        record | {"price": None},
    ]
    decided = package.decide(HERE / "parcel.jev", records, params={"free_from": 45, "window": 7})
    assert [row["answers"]["remedy"] for row in decided] == ["postage", "nothing", "refund", None]


@pytest.mark.parametrize("name", ["items.parquet", "items.jsonl"])
def test_stored_items_and_answers_open_whole(jevc, name):
    items = package.load_items(HERE / name)
    assert [item.meta.policy.file for item in items] == ["parcel.jev"] * 12
    assert jevc("verify", HERE / name).status == 0
    scores = json.loads(jevc("score", HERE / name, HERE / "answers.jsonl", "--json").out)["skills"]
    assert (scores["shipping/parcel"]["n"], scores["shipping/parcel"]["accuracy"]) == (
        6,
        pytest.approx(1 / 3),
    )


def test_a_stored_arena_verifies(jevc):
    run = jevc("arena", "verify", HERE / "arena.json")
    assert (run.status, "Judged pairs: 3 of 3" in run.out) == (0, True)
