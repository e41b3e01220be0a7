"""Seeded hunts of a model that fails in one corner, which holds about 1% of the compiled cases.

`python -m tests.hunt.trials` prints the table in docs/hunt.md; test_hunt.py runs a smaller one.
"""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from statistics import mean

import jevc
from jevc.chance import Dice
from jevc.dataset.pipeline import Options
from jevc.formats.items.read import items_from_table
from jevc.hunt.hunt import hunt
from tests.patterns.failures import record_of

BUDGET = 1_000
SEED = 100  # of the first hunt
SPECS = Path(__file__).parents[1] / "patterns"


@dataclass(frozen=True)
class Corner:
    facts: set[str]
    holds: Callable


CORNERS = {
    "refund": Corner(
        {"angry", "price", "shipping"}, lambda r: r["angry"] and r["price"] > 350 and r["shipping"] < 25
    ),
    "claim": Corner({"tone", "labour"}, lambda r: r["tone"] == "angry" and r["labour"] < 22),
    "expenses": Corner(
        {"meals", "earlier_reports"}, lambda r: r["meals"] >= 180 and r["earlier_reports"] == 7
    ),
    "deposit": Corner({"deposit"}, lambda r: r["deposit"] == 1500),
    "order": Corner(
        {"mood", "freight", "shipped"}, lambda r: r["mood"] == "curt" and r["freight"] <= 25 and r["shipped"]
    ),
}
NOWHERE = Corner(set(), lambda r: False)


def cornered(corner, noise=0, seed=0):
    """In the corner it gives the option after the gold. Elsewhere, it guesses `noise` times in 100."""

    def answer(item, key):
        ids, dice = item.questions[key].kind.ids, Dice(seed, item.state)
        if corner.holds(record_of(item)):
            return ids[(ids.index(item.gold(key)) + 1) % len(ids)]
        return dice.choice(ids) if dice.chance(noise, 100) else item.gold(key)

    return lambda items: [{key: answer(item, key) for key in item.questions} for item in items]


@cache
def spec(name):
    return jevc.load_spec(SPECS / f"{name}.jev")


def share(name, items=10_000):
    compiled = items_from_table(jevc.compile(spec(name), items=items))
    return mean(CORNERS[name].holds(record_of(item)) for item in compiled)


def trial(name, seed, noise=0, budget=BUDGET):
    """How many failures it found in the corner, and whether it described the corner and nothing else."""
    corner = CORNERS[name]
    catch = hunt(spec(name), Options(seed=SEED + seed), budget, cornered(corner, noise, seed))
    found = sum(corner.holds(record_of(item)) for item in items_from_table(catch.failures))
    confirmed = [kind.explanation for kind in catch.kinds if kind.is_confirmed]
    is_described = confirmed and all(each.kind == "region" for each in confirmed)
    return found, bool(is_described and set(confirmed[0].facts) == corner.facts)


def false_alarm(name, seed, budget=BUDGET):
    catch = hunt(spec(name), Options(seed=SEED + seed), budget, cornered(NOWHERE, 5, seed))
    return any(kind.is_confirmed for kind in catch.kinds)


def main(trials):
    """Print the figures. True if every hunt without noise meets the bar."""
    met = True
    print("| spec | noise | compiled | hunted, mean | least | described | noise alone is confirmed |")
    for name in CORNERS:
        expected = share(name) * BUDGET
        for noise in (0, 5):
            found, described = zip(*(trial(name, seed, noise) for seed in range(trials)), strict=True)
            alarms = f"{sum(false_alarm(name, seed) for seed in range(trials))} of {trials}" if noise else "-"
            cells = (
                f"{expected:.0f} | {mean(found):.0f} | {min(found)} | {sum(described)} of {trials} | {alarms}"
            )
            print(f"| {name} | {noise}% | {cells} |", flush=True)
            met &= bool(noise) or (min(found) >= 5 * expected and mean(described) >= 0.9)
    return met


if __name__ == "__main__":
    sys.exit(0 if main(int(sys.argv[1]) if sys.argv[1:] else 2) else 1)
