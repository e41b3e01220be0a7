"""Seeded trials of the diagnosis on amounts, as a choice and open.

`python -m tests.eval.scoring.amount_trials` prints the figures in docs/amounts.md.
"""

import sys
from collections import Counter
from datetime import date
from decimal import Decimal
from functools import cache
from pathlib import Path

import jevc
from jevc.chance import Dice
from jevc.eval.scoring.diagnosis import Evidence, diagnose
from jevc.eval.scoring.outcome import outcome_of
from jevc.formats.items.read import items_from_table
from tests.cases.options.pickers import SPECS
from tests.eval.scoring.trials import NOISE_LEVELS


@cache
def number(text):
    return (
        date.fromisoformat(text).toordinal()
        if "-" in text[1:]
        else Decimal(text.replace("$", "").replace(",", ""))
    )


def shifted(text, by):
    return str(date.fromordinal(number(text) + by) if "-" in text[1:] else number(text) + by)


@cache
def compiled(path, is_open):
    return [item for item in items_from_table(jevc.compile(path, open=is_open)) if item.variant is None]


class Bench:
    """The open form gives each slip's amount on every item, so the choice's `meta` is not taken on trust."""

    def __init__(self, path, is_open):
        self.name, self.is_open, items = path.stem, is_open, compiled(path, is_open)
        (key,) = items[0].questions
        self.policy = items[0].meta.policy
        self.questions = [outcome_of(item, key, item.gold(key), "") for item in items]
        self.amounts = [(twin.gold(key), twin.meta.misread[key]) for twin in compiled(path, True)]
        self.tried = sorted({slip for _, wrong in self.amounts for slip in wrong})
        # A slip that gives one amount on every item cannot be told from a fondness for that amount.
        self.slips = [s for s in self.tried if len({wrong.get(s, gold) for gold, wrong in self.amounts}) > 1]
        self.reading = cache(self._reading)

    def _reading(self, slip):
        amounts = [wrong.get(slip, gold) for gold, wrong in self.amounts]
        return amounts if self.is_open else list(map(nearest, self.questions, amounts))

    def stray(self, question, dice):
        """Any option; or else a near miss, or another item's gold."""
        if not self.is_open:
            return dice.choice("abcd")
        return dice.choice(
            [shifted(question.gold, dice.choice([-10, -1, 1, 10])), dice.choice(self.questions).gold]
        )

    def findings(self, answers, noise=0, dice=None):
        evidence = Evidence(self.name)
        for question, answer in zip(self.questions, answers, strict=True):
            given = self.stray(question, dice) if noise and dice.chance(noise, 100) else answer
            evidence.add(question._replace(answer=given), "")
        return diagnose(evidence, self.policy, len(self.tried))

    def misses(self, trials):
        missed = Counter()
        for trial in range(trials):
            slip = self.slips[trial % len(self.slips)]
            found = self.findings(self.reading(slip), 10, Dice(self.name, slip, trial))
            if not found or self.reading(found[0].index) != self.reading(slip):
                missed[slip] += 1
        return missed

    def false_alarms(self, trials):
        noises = [NOISE_LEVELS[trial % len(NOISE_LEVELS)] for trial in range(trials)]
        return sum(
            bool(self.findings(self.reading(None), n, Dice(self.name, t))) for t, n in enumerate(noises)
        )

    def blamed_habits(self):
        """Those that are blamed on a slip that answers otherwise on more than one item in twenty."""
        return [
            name
            for name, given in self._habits().items()
            for found in self.findings(given)
            if 20 * sum(a != b for a, b in zip(given, self.reading(found.index), strict=True)) > len(given)
        ]

    def _habits(self):
        """Models that read nothing, or that are out by the same on every item."""
        usual = Counter(gold for gold, _ in self.amounts).most_common(1)[0][0]
        if self.is_open:
            late = [shifted(question.gold, 3) for question in self.questions]
            return {"the commonest": [usual] * len(late), "three too many": late}
        ranks = {f"rank {rank}": [q.options[rank][0] for q in self.questions] for rank in range(4)}
        return ranks | {
            "a": ["a"] * len(self.questions),
            "the commonest": [nearest(q, usual) for q in self.questions],
        }


def nearest(question, amount):
    return min(question.options, key=lambda option: abs(number(option[1]) - number(amount)))[0]


if __name__ == "__main__":
    for path in list(map(Path, sys.argv[2:])) or SPECS:
        for is_open in (False, True):
            bench, trials = Bench(path, is_open), int(sys.argv[1]) if sys.argv[1:] else 200
            missed, alarms = bench.misses(trials), bench.false_alarms(trials)
            print(
                f"{path.stem}, {'open' if is_open else 'choice'}:",
                f"named first {1 - missed.total() / trials:.1%}; noise alone {alarms / trials:.1%};",
                f"habits blamed {bench.blamed_habits()}; missed",
                {f"{n} {bench.policy.misreadings[n].kind}": times for n, times in missed.most_common(4)},
                flush=True,
            )
