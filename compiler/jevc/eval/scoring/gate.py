"""The conditions that a model must meet to be released."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple, Self

from jevc.errors import JevcError
from jevc.eval.scoring.changes import Changes, OldAnswers, Test, in_all_skills
from jevc.eval.scoring.predictors import Baseline
from jevc.eval.scoring.scores import Scores, score
from jevc.formats.items.row import Item

LISTED = 20  # ids or names in one message


class Check(NamedTuple):
    flag: str
    passed: bool
    message: str


@dataclass(frozen=True)
class ErrorBound:
    mistake: str  # GOLD:ANSWER. It stays whole, since a name may hold a colon.
    rate: Fraction

    @classmethod
    def of(cls, text: str) -> Self:
        mistake, _, rate = (part.strip() for part in text.rpartition("="))
        try:
            bound = cls(mistake, Fraction(str(float(rate.removesuffix("%")))) / (100 if "%" in rate else 1))
        except ValueError:
            bound = None
        if not (bound and ":" in mistake and 0 <= bound.rate <= 1):
            raise JevcError(
                f'--max-error "{text}" is not GOLD:ANSWER=RATE with a rate from 0 to 1, '
                "as in decline:refund=0.01"
            )
        return bound

    def check(self, scores: Scores) -> Check:
        """Over all tries of the questions that offer both answers. A tie or a gap is not counted at all."""
        confusions = [pair for skill in scores.skills.values() for pair in skill.tally.every_confusion()]
        gold, answer = self._names({labels for labels, _ in confusions})
        given: Counter[str | None] = Counter()
        for labels, counts in confusions:
            if answer in labels:
                given.update({said: n for (due, said), n in counts.items() if due == gold})
        if not given:
            raise JevcError(f"--max-error {self.mistake}: no question that offers both has the gold {gold}")
        made, total = given[answer], given.total() - given[None]
        if not total:
            return Check("--max-error", False, f"{scores.model} answers no question whose gold is {gold}")
        passed = made <= self.rate * total
        return Check(
            "--max-error",
            passed,
            f"{scores.model} answers {answer} in {made:,} of its {total:,} answers where the gold is {gold} "
            f"({made / total:.2%}), {'within' if passed else 'above'} "
            f"--max-error {self.mistake}={float(self.rate):g}",
        )

    def _names(self, offered: set[tuple[str, ...]]) -> tuple[str, str]:
        mistake = self.mistake
        splits = [
            (mistake[:at].strip(), mistake[at + 1 :].strip()) for at, c in enumerate(mistake) if c == ":"
        ]
        for gold, answer in splits:
            if gold == answer:
                raise JevcError(f"--max-error {mistake} names a right answer, and not a mistake")
            if any(gold in labels and answer in labels for labels in offered):
                return gold, answer
        known = sorted({label for labels in offered for label in labels})
        unknown = [name for name in splits[0] if name not in known]
        hint = f"The answers are: {_listed(known)}" if known else "An open question has no answers to name."
        lack = f'the answer "{unknown[0]}"' if unknown else "both of these answers"
        raise JevcError(f"--max-error {mistake}: no question has {lack}. " + hint)


@dataclass(frozen=True)
class Gate:
    min_accuracy: float | None = None
    against: OldAnswers | None = None
    fail_on_finding: bool = False
    max_errors: Sequence[ErrorBound] = ()

    @property
    def is_set(self) -> bool:
        return self != Gate()

    def rehearse(self, items: Iterable[Item]) -> None:
        """Raise whatever `checks` would, before a model is paid for its answers."""
        if self.is_set:
            self.checks(*score(items, [Baseline("oracle")], self.against))

    def checks(self, scores: Scores) -> list[Check]:
        """A JevcError says that a condition does not fit the items, so that it could never fail."""
        return list(self._checks(scores))

    def _checks(self, scores: Scores) -> Iterator[Check]:
        if self.min_accuracy is not None:
            yield _accuracy(scores, self.min_accuracy)
        if scores.changes:
            yield _against(scores.model, scores.changes)
        if self.fail_on_finding:
            yield _findings(scores)
        yield from (bound.check(scores) for bound in self.max_errors)


def _accuracy(scores: Scores, least: float) -> Check:
    overall = scores.overall()
    if overall is None:
        message = "no question has a target, so there is no accuracy to hold to --min-accuracy"
        return Check("--min-accuracy", False, message)
    passed = overall.value >= least - 1e-12  # a mean of sums may fall a hair short of an exact bar
    side = "not below" if passed else "below"
    message = f"{scores.model} has accuracy {overall.value:.6g}, {side} --min-accuracy {least:g}"
    return Check("--min-accuracy", passed, message)


def _against(model: str, changes: Changes) -> Check:
    old, worse = changes.old, [test for test in changes.tests if test.is_worse]
    lines = [
        f"{model} is {'' if worse else 'not '}significantly worse than {old.name}, "
        f"on the {changes.compared:,} items compared",
        *map(_outcome, dict.fromkeys([changes.tests[0], *worse])),
    ]
    first = [id for test in reversed(worse) if test.skill for id in changes.broke[test.skill]]
    if broke := list(dict.fromkeys([*first, *in_all_skills(changes.broke)])):
        lines.append(f"Broke: {_listed(broke)}" + " (--json lists all)" * (len(broke) > LISTED))
    gaps = {
        f"Items that only {old.name} has, which count as wrong now": changes.only_old,
        f"Items that {old.name} lacks, which are left out": changes.only_new,
        f"Items that {old.name} leaves unanswered, which count as wrong there": old.unanswered,
    }
    lines += [f"{what}: {count:,}" for what, count in gaps.items() if count]
    if not changes.can_fail:
        lines.append(f"No model could fail this test: {old.name} is right in too few blocks of these items")
    return Check("--against", not worse, "\n  ".join(lines))


def _outcome(test: Test) -> str:
    return (
        f"In {test.skill or 'all'}: {test.broke:,} broke and {test.fixed:,} were fixed "
        f"(p = {test.p_value:.2g}; it fails at {test.level:.2g} or less)"
    )


def _findings(scores: Scores) -> Check:
    skills = scores.skills.values()
    if not any(skill.policies for skill in skills):
        raise JevcError(
            "--fail-on-finding needs items that were compiled from a policy, with their `meta` column"
        )
    if not any(skill.policies and skill.tally.tried for skill in skills):
        return Check(
            "--fail-on-finding", False, f"{scores.model} answers no question that exposes a misreading"
        )
    firm = [finding for skill in skills for finding in skill.findings if not finding.is_partial]
    lines = [
        f"{scores.model} has {len(firm) or 'no'} firm finding{'s' * (len(firm) > 1)}",
        *(f"{found.policy.file}:{found.misreading.line}: {found.misreading.text}" for found in firm),
    ]
    return Check("--fail-on-finding", not firm, "\n  ".join(lines))


def _listed(names: Sequence[str]) -> str:
    return ", ".join(names[:LISTED]) + f" and {len(names) - LISTED:,} more" * (len(names) > LISTED)
