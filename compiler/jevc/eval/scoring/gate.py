"""The conditions that a model must meet to be released."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from jevc.errors import JevcError
from jevc.eval.scoring.changes import Changes, OldAnswers, Test, in_all_skills
from jevc.eval.scoring.error_bounds import ANY, ErrorBound
from jevc.eval.scoring.predictors import Baseline
from jevc.eval.scoring.scores import Scores, score
from jevc.formats.items.batch import in_batches
from jevc.formats.items.row import Item

LISTED = 20  # ids in one message


class Check(NamedTuple):
    flag: str
    passed: bool
    message: str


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
            self.checks(*score(in_batches(items), [Baseline("oracle")], self.against))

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
        yield from (_error_rate(scores, bound) for bound in self.max_errors)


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
    # Another explanation of the same errors is no reason to pass.
    rivals = [
        found.rival for skill in skills for found in skill.findings if found.rival and found.is_followed
    ]
    patterns = [p.sentence for skill in skills for p in skill.patterns if p.names_cause and p.is_followed]
    causes = list(dict.fromkeys(patterns + rivals))
    count = len(firm) + len(causes)
    lines = [f"{scores.model} has {count or 'no'} firm finding{'s' * (count > 1)}", *causes]
    for found in firm:
        lines.append(f"{found.policy.file}:{found.misreading.line}: {found.misreading.text}")
        lines += [f'  The document says: "{words}"' for words in found.passages]
    return Check("--fail-on-finding", not count, "\n  ".join(lines))


def _listed(names: Sequence[str]) -> str:
    return ", ".join(names[:LISTED]) + f" and {len(names) - LISTED:,} more" * (len(names) > LISTED)


def _error_rate(scores: Scores, bound: ErrorBound) -> Check:
    gold, answer, made, total = bound.count(scores)
    where = "" if gold == ANY else f" where the gold is {gold}"
    if not total:
        return Check("--max-error", False, f"{scores.model} answers no question{where}")
    passed, errs = made <= bound.rate * total, "errs" if answer == ANY else f"wrongly answers {answer}"
    return Check(
        "--max-error",
        passed,
        f"{scores.model} {errs} in {made:,} of its {total:,} "
        f"answers{where} ({made / total:.2%}), {'within' if passed else 'above'} "
        f"--max-error {bound.mistake}={float(bound.rate):g}",
    )
