"""Seeded trials of the diagnosis on the bundled rule specs, and on the specs beside this file.

`python -m tests.eval.scoring.trials` prints the table in docs/diagnosis.md.
test_trials.py runs a smaller one.
"""

import sys
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import jevc
from jevc.assets import SPECS
from jevc.chance import Dice
from jevc.eval.scoring.diagnosis import Evidence, Outcome, diagnose
from jevc.formats.items.meta import PolicyNote
from jevc.formats.items.read import items_from_table

OWN_SPECS = {path.stem: path for path in sorted(Path(__file__).parent.glob("*.jev"))}
RULE_SPECS = ("admission", "agent_rules", "authority", "fraud_points", "rental", *OWN_SPECS)
NOISE_LEVELS = (2, 10, 30, 100)  # percent


@dataclass(frozen=True)
class Bench:
    name: str
    policy: PolicyNote
    questions: list[tuple[Outcome, dict[int, str], tuple[str, ...]]]  # with its wrong answers and its options
    tried: int  # in the whole file, its missing-fact pairs too

    def reading(self, slip):
        return [wrong.get(slip, outcome.gold) for outcome, wrong, _ in self.questions]

    def findings(self, slip, noise, dice):
        """What is found in a model that makes one slip, or none, and gives `noise` percent random answers."""
        evidence = Evidence(self.name)
        for (outcome, _, options), answer in zip(self.questions, self.reading(slip), strict=True):
            evidence.add(
                outcome._replace(answer=dice.choice(options) if dice.chance(noise, 100) else answer), ""
            )
        return diagnose(evidence, self.policy, self.tried)

    def kinds(self):
        kinds = defaultdict(list)
        for slip in sorted({slip for _, wrong, _ in self.questions for slip in wrong}):
            kinds[self.policy.misreadings[slip].kind].append(slip)
        return kinds

    def misses(self, slips, trials):
        """How often each of the slips was missed, in trials that take them in turn."""
        missed = Counter()
        for trial in range(trials):
            slip = slips[trial % len(slips)]
            found = self.findings(slip, 10, Dice(self.name, slip, trial))
            if not found or self.reading(found[0].index) != self.reading(slip):
                missed[slip] += 1
        return missed

    def false_alarms(self, noise, trials):
        return sum(
            bool(self.findings(None, noise, Dice(self.name, "noise", noise, trial)))
            for trial in range(trials)
        )


@cache
def compiled(name):
    return list(items_from_table(jevc.compile(jevc.load_spec(OWN_SPECS.get(name, SPECS / f"{name}.jev")))))


@cache
def bench(name):
    items = compiled(name)
    questions = []
    for item in items:
        for key, question in item.questions.items() if item.skill == f"rules/{name}" else ():
            wrong, gold = item.meta.misread.get(key, {}), item.gold(key)
            outcome = Outcome(key, gold, bool(item.meta.edge), gold, tuple(wrong.items()))
            questions.append((outcome, wrong, question.kind.ids))
    tried = {(item.skill, slip) for item in items for wrong in item.meta.misread.values() for slip in wrong}
    return Bench(name, next(item.meta.policy for item in items if item.meta.policy), questions, len(tried))


def main(trials):
    """Print the rates. True if all of them meet the bar."""
    met = True
    for name in RULE_SPECS:
        each = bench(name)
        named = {
            kind: 1 - each.misses(slips, trials).total() / trials for kind, slips in each.kinds().items()
        }
        alarms = {noise: each.false_alarms(noise, trials) / trials for noise in NOISE_LEVELS}
        print(f"{name}: {sum(map(len, each.kinds().values()))} misreadings")
        print("  named first:", ", ".join(f"{kind} {rate:.1%}" for kind, rate in sorted(named.items())))
        print(
            "  noise alone:",
            ", ".join(f"{rate:.1%} at {noise}%" for noise, rate in alarms.items()),
            flush=True,
        )
        met &= min(named.values()) >= 0.95 and max(alarms.values()) <= 0.05
    return met


if __name__ == "__main__":
    sys.exit(0 if main(int(sys.argv[1]) if sys.argv[1:] else 400) else 1)
