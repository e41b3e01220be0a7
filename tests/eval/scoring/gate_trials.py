"""`python -m tests.eval.scoring.gate_trials` prints the figures on `--against` in docs/scoring.md."""

import random
from pathlib import Path

import pyarrow as pa

import jevc
from jevc.assets import SPECS
from jevc.eval.scoring.changes import Changes
from jevc.formats.items.read import as_items

RETURNS = Path(__file__).parent / "gate" / "returns.jev"
TRIALS = 500


def simulated(items, dice, noise, *, by_block=False, slip=None):
    """The right answers of a model that answers `noise` percent of the items, or of the blocks, at random."""
    lost, counts = {}, {}
    for item in items:
        guesses = lost.setdefault(
            (item.skill, item.group) if by_block else item.id, dice.random() * 100 < noise
        )
        right = 0
        for key, question in item.questions.items():
            reading = item.meta.misread[key].get(slip, item.gold(key))
            answer = dice.choice(question.kind.ids) if guesses else reading
            right += answer == item.gold(key)
        counts[item.id] = (right,)
    return counts


def false_alarms(table, noise, trials, *, by_block=False, slip=None):
    """The trials that fail. They are no false alarms where the newer model makes a `slip`."""
    items, dice, failed = list(as_items(table)), random.Random(0), 0
    for _ in range(trials):
        old, new = (simulated(items, dice, noise, by_block=by_block, slip=each) for each in (None, slip))
        changes = Changes(None)
        for item in (item for item in items if any(item.targets.values())):
            changes.compare(item.id, item.skill, item.group, old[item.id], new[item.id])
        failed += any(test.is_worse for test in changes.tests)
    return failed


if __name__ == "__main__":
    returns = jevc.compile(RETURNS)
    three = pa.concat_tables(
        jevc.compile(SPECS / f"{name}.jev", items=150) for name in ("admission", "rental")
    )
    for name, table, by_block in (
        ("returns", returns, False),
        ("returns", returns, True),
        ("3 skills", three, False),
    ):
        rates = [false_alarms(table, noise, TRIALS, by_block=by_block) / TRIALS for noise in (2, 10, 30, 100)]
        print(name, "by block" * by_block, *(f"{rate:.1%}" for rate in rates), flush=True)
    misreadings = next(as_items(returns)).meta.policy.misreadings
    (slip,) = [number for number, note in enumerate(misreadings) if note.kind == "end_excluded"]
    print(
        "one slip", *(f"{false_alarms(returns, n, TRIALS, slip=slip) / TRIALS:.1%}" for n in (0, 2, 10, 30))
    )
