"""Seeded trials of the whole diagnosis on failures that are not on the list of slips.

`python -m tests.patterns.trials` prints the table in docs/diagnosis.md; test_trials.py runs a smaller one.
"""

import sys
from collections import Counter
from dataclasses import replace
from functools import cache
from pathlib import Path

import jevc
from jevc.chance import Dice
from jevc.dataset.stored import policy_in
from jevc.eval.scoring.diagnosis import Evidence, diagnose
from jevc.eval.scoring.outcome import outcome_of
from jevc.eval.scoring.sample import Answered
from jevc.formats.items.read import items_from_table
from jevc.patterns.answers import options_of
from jevc.patterns.search import Search
from tests.eval.scoring.trials import NOISE_LEVELS, RULE_SPECS, compiled
from tests.patterns import failures
from tests.patterns.failures import FAILURES, SHOPS

NOISE = 5  # percent
SETS = 5  # the trials take so many compiled sets in turn
SEED = 300  # of the first set
COMMON = list(FAILURES)[:6]  # these must be described. The others show on few items, or are two slips.


class Compiled:
    def __init__(self, name, items):
        self.name, self.items = name, items
        (self.key,) = items[0].questions
        self.note, self.options = items[0].meta.policy, list(options_of(items[0], self.key))
        self.golds = [item.gold(self.key) for item in items]
        self.search = Search(items, policy_in(self.note))

    def reading(self, slip):
        wrong = (item.meta.nearest.get(self.key, {}) | item.meta.misread[self.key] for item in self.items)
        return [each.get(slip, gold) for each, gold in zip(wrong, self.golds, strict=True)]

    def explained(self, answers, noise, dice):
        given = [dice.choice(self.options) if dice.chance(noise, 100) else answer for answer in answers]
        evidence = Evidence(self.name)
        for item, gold, answer in zip(self.items, self.golds, given, strict=True):
            evidence.add(outcome_of(item, self.key, gold, answer), item.id)
        answered = [
            Answered(item, {self.key: answer}) for item, answer in zip(self.items, given, strict=True)
        ]
        return self.search.explain(answered, diagnose(evidence, self.note, evidence.tried()))


class Bench(Compiled):
    def __init__(self, name, seed):
        table = jevc.compile(Path(__file__).with_name(f"{name}.jev"), seed=SEED + seed)
        super().__init__(name, list(items_from_table(table)))
        self.shop, self.records = SHOPS[name], list(map(failures.record_of, self.items))
        assert self.golds == self.answers(lambda shop, record, *_: failures.careful(shop, record), None)

    def answers(self, failure, dice, shop=None):
        given = (failure(shop or self.shop, record, self.options, dice) for record in self.records)
        return list(map(self.option, given, self.records, self.items))

    def option(self, answer, record, item):
        """An amount that is not on offer becomes the nearest that is."""
        if answer in self.options:
            return answer
        amount, offered = self.shop.amounts(record)[answer], options_of(item, self.key)
        return min(offered, key=lambda id: abs(float(offered[id].replace(",", "")) - amount))

    def describes(self, failure, pattern):
        """Whether it is of the right kind, names the right facts and no others, and has the right number."""
        shop, kind, facts, sentence = self.shop, pattern.kind, set(pattern.facts), pattern.sentence
        match failure:
            case failures.remembered:
                return kind == "value" and facts == {shop.window} and "were 30," in sentence
            case failures.angry:
                return kind == "region" and facts == {shop.anger[0]}
            case failures.cheap:
                return kind == "region" and facts == {shop.price}
            case failures.first_option:
                return kind == "position" and "first" in sentence
            case failures.overloaded:
                return kind == "load"
            case failures.mixed_up:
                return kind == "swap" and facts == set(shop.mixed)
            case failures.day_lost:
                return sentence.endswith("month's end, it answers as if that came to 1 less.")
            case failures.carry_dropped:
                return sentence.endswith("the ones, it answers as if that came to 10 less.")
        return False

    def is_made(self, failure, slip):
        """Whether it is one of the model's two slips, or answers as one of them does on every item."""
        alone = [replace(self.shop, slips={n: value}) for n, value in self.shop.slips.items()]
        own = [self.answers(failure, None, shop) for shop in alone] if failure is failures.two_slips else []
        return self.reading(slip) in own

    def trial(self, label, trial):
        """Whether the cause is described first, and whether anything firm names a wrong one."""
        failure, dice = FAILURES[label], Dice(self.name, label, trial)
        answers = self.answers(failure, dice)
        found = self.explained(answers, NOISE, dice)
        firm = [finding for finding in found.findings if not finding.is_partial]
        causes = [each for each in found.patterns if each.is_firm]
        accused = any(not self.is_made(failure, finding.index) for finding in firm) or any(
            not self.describes(failure, pattern) for pattern in causes
        )
        first = found.patterns[0] if found.patterns else None
        leads = first and self.describes(failure, first) and all(f.followed < first.wrong for f in firm)
        if failure is failures.two_slips:
            leads = found.findings and self.is_made(failure, found.findings[0].index)
        return bool(leads), accused, found


bench = cache(Bench)


def rates(name, label, trials, sets=SETS):
    counts = Counter()
    for trial in range(trials):
        leads, accused, _ = bench(name, trial % sets).trial(label, trial)
        counts.update(first=leads, accused=accused)
    return counts["first"] / trials, counts["accused"] / trials


def false_alarms(name, noise, trials, sets=SETS):
    benches = (bench(name, trial % sets) for trial in range(trials))
    found = (each.explained(each.golds, noise, Dice(name, noise, n)) for n, each in enumerate(benches))
    return sum(bool(each.findings or each.patterns) for each in found) / trials


def slips_kept(name, trials):
    """How often a listed slip, with 10% noise, is named first and firmly, ahead of every pattern."""
    each = Compiled(name, [item for item in compiled(name) if item.skill == f"rules/{name}"])
    slips, kept = sorted({slip for item in each.items for slip in item.meta.misread[each.key]}), 0
    for trial in range(trials):
        answers = each.reading(slips[trial * len(slips) // trials])
        found = each.explained(answers, 10, Dice(name, trial))
        for first in found.findings[:1]:
            leads = all(pattern.wrong < first.followed for pattern in found.patterns)
            kept += each.reading(first.index) == answers and not first.is_partial and leads
    return kept / trials


def main(trials):
    """Print the rates. True if all of them meet the bar."""
    met = True
    print("| failure |", " | ".join(SHOPS), "|  (described first / a wrong cause is firm)")
    for label in FAILURES:
        row = [rates(name, label, trials) for name in SHOPS]
        cells = (f"{first:.0%} / {wrong:.0%}" for first, wrong in row)
        print(f"| {label} |", " | ".join(cells), "|", flush=True)
        met &= all(wrong <= 0.05 and (first >= 0.9 or label not in COMMON) for first, wrong in row)
    for noise in (NOISE, *NOISE_LEVELS[2:]):
        alarms = [false_alarms(name, noise, trials) for name in SHOPS]
        print(f"| {noise}% noise alone |", " | ".join(f"{rate:.0%}" for rate in alarms), "|", flush=True)
        met &= max(alarms) <= 0.05
    kept = {name: slips_kept(name, trials) for name in RULE_SPECS}
    print("A listed slip is first and firm:", ", ".join(f"{name} {rate:.0%}" for name, rate in kept.items()))
    return met and min(kept.values()) >= 0.95


if __name__ == "__main__":
    sys.exit(0 if main(int(sys.argv[1]) if sys.argv[1:] else 40) else 1)
