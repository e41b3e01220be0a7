"""Which misreadings explain a model's errors.

A misreading is a candidate when the model gives its wrong answer more often on the questions that expose
it than on like questions that do not. Noise, or a fondness for one answer, raises both rates alike.
An exact test decides what is listed, and a likelihood ratio decides the order.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

from jevc.eval.scoring.outcome import Outcome, habits
from jevc.eval.scoring.significance import Contrast, log_arrangements, log_likelihood_ratio, p_value
from jevc.formats.items.meta import MisreadingNote, PolicyNote

FALSE_ALARMS = 0.02  # the most that noise alone may get any finding, over all skills and misreadings
ENOUGH = 1e9  # ways to deal out the exposed questions: with fewer, a little noise would hide a real slip
CLOSE = 2.0  # log likelihoods this near leave two explanations of the same errors open
PARTIAL = 2 / 3  # of the share on which a model that made just this slip would follow it
EXAMPLES = 5
MOST_OUTCOMES = 20_000  # different ones of a spec; past them, further batches of answers are left out


@dataclass
class Evidence:
    """A model's answers to the rows of one spec in one skill."""

    spec: str
    counts: Counter[Outcome] = field(default_factory=Counter)
    errors: dict[Outcome, list[str]] = field(default_factory=dict)  # a few ids of each
    is_cut: bool = False  # it had no room for the later answers

    def add(self, outcome: Outcome, item_id: str, count: int = 1) -> None:
        """The id is that of the first of `count` such answers."""
        if self.wants_example(outcome):
            self.errors.setdefault(outcome, []).append(item_id)
        self.counts[outcome] += count

    def wants_example(self, outcome: Outcome) -> bool:
        return outcome.answer != outcome.gold and self.counts[outcome] < EXAMPLES

    def tried(self) -> int:
        return len({index for outcome in self.counts for index, _ in outcome.misread})


@dataclass(frozen=True)
class Finding:
    spec: str
    policy: PolicyNote
    index: int  # in policy.misreadings
    alike: list[MisreadingNote]  # those that explain the same errors about as well
    exposed: int
    followed: int
    elsewhere: float | None  # the error rate on the questions that no finding touches
    examples: list[str]
    rival: str | None = None  # the sentence of a pattern that explains its errors at least as well
    more_items: int | None = None  # how many would tell it from what fits about as well

    @property
    def misreading(self) -> MisreadingNote:
        return self.policy.misreadings[self.index]

    @property
    def passages(self) -> list[str]:
        """The words of the owner's document that were misread."""
        return self.policy.quotes(self.misreading)

    @property
    def expected(self) -> float:
        """How many exposed questions would follow it, if the model erred there no more than elsewhere."""
        return self.exposed * (1 - (self.elsewhere or 0))

    @property
    def is_followed(self) -> bool:
        return self.followed >= PARTIAL * self.expected

    @property
    def is_partial(self) -> bool:
        return bool(self.rival) or not self.is_followed


class _Matching(IntEnum):
    """What the questions that are compared have in common. Each adds to the one before."""

    QUESTION = 1
    GOLD = 2
    EDGE = 3


class _Stratum(NamedTuple):
    """The questions on which `wrong` would be a wrong answer. None stands for any gold, or any edge."""

    key: str
    wrong: str
    gold: str | None = None
    edge: bool | None = None


@dataclass
class _Candidate:
    exposed: Counter[_Stratum] = field(default_factory=Counter)
    followed: Counter[_Stratum] = field(default_factory=Counter)
    outcomes: list[tuple[Outcome, str]] = field(default_factory=list)  # each with its wrong answer

    @property
    def is_mostly_followed(self) -> bool:
        return 2 * self.followed.total() > self.exposed.total()

    def errors(self) -> set[Outcome]:
        return {outcome for outcome, wrong in self.outcomes if outcome.answer == wrong}


class _Answers:
    """How often each answer was given, by question, gold and edge."""

    def __init__(self, counts: Mapping[Outcome, int]) -> None:
        self._given: dict[tuple[str, str | None, bool | None], Counter[str]] = defaultdict(Counter)
        for (key, gold, edge, answer, *_), count in counts.items():
            for kind in ((key, gold, edge), (key, gold, None), (key, None, None)):
                self._given[kind][answer] += count

    def among(self, stratum: _Stratum) -> tuple[int, int]:
        """How many such questions there are, and how many got the wrong answer."""
        given = self._given[stratum.key, stratum.gold, stratum.edge]
        if stratum.gold is not None:
            return given.total(), given[stratum.wrong]
        right = self._given[stratum.key, stratum.wrong, None]
        return given.total() - right.total(), given[stratum.wrong] - right[stratum.wrong]


def diagnose(evidence: Evidence, policy: PolicyNote, tried: int) -> list[Finding]:
    """The findings, best first. `tried` counts the misreadings of the whole run."""
    unexplained = dict(evidence.counts)
    found = []
    while best := _best_explanation(unexplained, policy, FALSE_ALARMS / max(tried, 1)):
        found.append(best)
        unexplained = _untouched(unexplained, best[0][0])
    errors = sum(count for outcome, count in unexplained.items() if outcome.answer != outcome.gold)
    return [
        Finding(
            spec=evidence.spec,
            policy=policy,
            index=index,
            alike=[policy.misreadings[other] for other in alike],
            exposed=candidate.exposed.total(),
            followed=candidate.followed.total(),
            elsewhere=errors / sum(unexplained.values()) if unexplained else None,
            examples=_examples(candidate, evidence),
        )
        for (index, *alike), candidate in found
    ]


def _best_explanation(
    counts: Mapping[Outcome, int], policy: PolicyNote, level: float
) -> tuple[list[int], _Candidate] | None:
    """The best fit among the misreadings that chance does not explain, then its close rivals."""
    answers = _Answers(counts)
    candidates = {
        index: candidate
        for index, candidate in sorted(_candidates(counts).items())
        if candidate.followed and 0 <= index < len(policy.misreadings)
    }
    # Where its amount is not offered, a slip leads to the nearest option. That accuses no slip, but it
    # tells apart two whose amounts are offered on the same few questions.
    has_nearest = any(outcome.nearest for outcome in counts)
    wider = _candidates(counts, with_nearest=True) if has_nearest else candidates
    fits = {
        index: log_likelihood_ratio(_contrasts(wider[index], answers, _Matching.QUESTION))
        for index in candidates
    }
    for index in sorted(fits, key=lambda index: -fits[index]):
        best = candidates[index]
        if _is_significant(index, best, counts, None if has_nearest else answers, level):
            close = [other for other in fits if other != index and abs(fits[index] - fits[other]) < CLOSE]
            shared = {
                other: sum(counts[o] for o in candidates[other].errors() & best.errors()) for other in close
            }
            return [index, *(other for other in close if 2 * shared[other] > best.followed.total())], best
    return None


def _untouched(counts: Mapping[Outcome, int], index: int) -> dict[Outcome, int]:
    """The questions on which a misreading gives the gold."""
    return {o: count for o, count in counts.items() if index not in dict(o.misread + o.nearest)}


def _is_significant(
    index: int, candidate: _Candidate, counts: Mapping[Outcome, int], answers: _Answers | None, level: float
) -> bool:
    answers = answers or _Answers({o: count for o, count in counts.items() if index not in dict(o.nearest)})
    if p_value(_fair_contrasts(candidate, answers)) > level:
        return False
    exposed = {(outcome, wrong): counts[outcome] for outcome, wrong in candidate.outcomes}
    return all(
        p_value(habit) <= level
        if log_arrangements(habit) >= math.log(ENOUGH)
        else candidate.is_mostly_followed
        for habit in habits(exposed, _untouched(counts, index))
    )


def _candidates(counts: Mapping[Outcome, int], *, with_nearest: bool = False) -> dict[int, _Candidate]:
    candidates: dict[int, _Candidate] = defaultdict(_Candidate)
    for outcome, count in counts.items():
        for index, wrong in outcome.misread + outcome.nearest * with_nearest:
            if wrong != outcome.gold:
                candidate, stratum = (
                    candidates[index],
                    _Stratum(outcome.key, wrong, outcome.gold, outcome.edge),
                )
                candidate.outcomes.append((outcome, wrong))
                candidate.exposed[stratum] += count
                if outcome.answer == wrong:
                    candidate.followed[stratum] += count
    return candidates


def _fair_contrasts(candidate: _Candidate, answers: _Answers) -> list[Contrast]:
    """Set the exposed questions against the most alike, where those are enough for a test.

    So a model that is shaky on every threshold, or drifts to the next level, is not blamed on a clause.
    """
    for matching in (_Matching.EDGE, _Matching.GOLD):
        contrasts = _contrasts(candidate, answers, matching)
        if log_arrangements(contrasts) >= math.log(ENOUGH):
            return contrasts
    # It takes in nearly all of a gold, as swapped arms do. Other golds are no fair match for a mere drift.
    # Open golds rarely repeat, and there a drift has a test of its own.
    is_safe = candidate.is_mostly_followed or all(outcome.open for outcome, _ in candidate.outcomes)
    return _contrasts(candidate, answers, _Matching.QUESTION) if is_safe else contrasts


def _contrasts(candidate: _Candidate, answers: _Answers, matching: _Matching) -> list[Contrast]:
    exposed: Counter[_Stratum] = Counter()
    followed: Counter[_Stratum] = Counter()
    for kind, count in candidate.exposed.items():
        stratum = _Stratum(
            kind.key,
            kind.wrong,
            kind.gold if matching >= _Matching.GOLD else None,
            kind.edge if matching >= _Matching.EDGE else None,
        )
        exposed[stratum] += count
        followed[stratum] += candidate.followed[kind]
    return [Contrast(*answers.among(stratum), exposed[stratum], followed[stratum]) for stratum in exposed]


def _examples(candidate: _Candidate, evidence: Evidence) -> list[str]:
    ids = {item_id for outcome in candidate.errors() for item_id in evidence.errors[outcome]}
    return sorted(ids, key=lambda item_id: (len(item_id), item_id))[:EXAMPLES]
