"""What explains the failures so far, and what each explanation expects of cases that were never asked."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest

import numpy as np

from jevc.chance import Mask
from jevc.eval.scoring.diagnosis import Evidence, Finding, diagnose
from jevc.eval.scoring.outcome import outcome_of
from jevc.eval.scoring.sample import SIZE, Answered
from jevc.formats.items.meta import PolicyNote
from jevc.hunt.ledger import Ledger, Trial
from jevc.hunt.supply import Supply
from jevc.patterns.answers import Answers, Explanation
from jevc.patterns.contest import Contest
from jevc.patterns.search import Search, slip_of
from jevc.semantics.batch import joined

_FRESH = 300
# Children of failures: how strange, and how many. The stranger they are, the less they lean on a parent.
_BROODS = ((80, 300), (50, 150), (15, 350))
_RIVALS = 4


@dataclass(frozen=True)
class Suspect:
    """An explanation that won its contest."""

    contest: Contest
    explanation: Explanation
    finding: Finding | None  # if it is a slip

    @property
    def own(self) -> Mask:
        """The rows on which it expects an error, and no better one does."""
        earlier = self.contest.winners[: self.contest.winners.index(self.explanation)]
        return self.explanation.exposed & ~_exposed(self.contest.answers, earlier)

    @property
    def clear(self) -> Mask:
        """The rows on which nothing expects an error, but perhaps a habit, which covers nearly all."""
        others = [each for each in self.contest.winners if not each.is_habit]
        return ~_exposed(self.contest.answers, [self.explanation, *others])


class Survey:
    def __init__(
        self, ledger: Ledger, supply: Supply, note: PolicyNote, *, with_candidates: bool = True
    ) -> None:
        asked = ledger.trials[:: -(-len(ledger.trials) // (2 * SIZE))]
        self.trials = [*asked, *(_candidates(ledger, supply) if with_candidates else ())]
        self._asked, self._note = len(asked), note
        evidence = Evidence("")
        for trial in asked:
            for key, id in trial.answered().answers.items():
                if id is not None and (gold := trial.item.gold(key)) is not None:
                    evidence.add(outcome_of(trial.item, key, gold, id), trial.item.id)
        findings = diagnose(evidence, note, evidence.tried())
        search = Search([trial.item for trial in self.trials], ledger.policy)
        self.suspects = [
            Suspect(contest, winner, dict(zip(slips, findings, strict=True)).get(winner))
            for contest, slips in search.contests([trial.answered() for trial in self.trials], findings)
            for winner in contest.winners
        ]
        self.suspects.sort(key=lambda each: -each.contest.weight(each.explanation))

    def where(self, suspect: Suspect, rows: Mask) -> list[Trial]:
        return [self.trials[row] for row in suspect.contest.answers.rows[rows].tolist()]

    def unasked(self, suspect: Suspect, rows: Mask) -> list[Trial]:
        return [trial for trial in self.where(suspect, rows) if trial.answers is None]

    def separating(self) -> Iterator[Trial]:
        """Cases on a suspect's edges, and those of which a rival expects something else, each in turn."""
        lists = []
        for suspect in self.suspects:
            winner, answers, alike = suspect.explanation, suspect.contest.answers, []
            for note in suspect.finding.alike if suspect.finding else ():
                alike.append(slip_of(answers, self._note.misreadings.index(note)))
            lists += [self.unasked(suspect, rows) for rows in winner.unsettled]
            for rival in suspect.contest.rivals(winner, alike)[:_RIVALS]:
                sides = winner.exposed & ~rival.exposed, rival.exposed & ~winner.exposed
                lists += [self.unasked(suspect, side) for side in sides]
        return in_turns(lists)

    def later_answers(self, suspect: Suspect, *, alone: bool) -> Answers:
        """With those that came in since the survey was made, or those `alone`."""
        answered = [
            Answered(trial.item, {}) if alone and row < self._asked else trial.answered()
            for row, trial in enumerate(self.trials)
        ]
        return Answers(answered, suspect.contest.answers.key)


def in_turns(lists: Sequence[Sequence[Trial]]) -> Iterator[Trial]:
    return iter(dict.fromkeys(trial for turn in zip_longest(*lists) for trial in turn if trial))


def _candidates(ledger: Ledger, supply: Supply) -> list[Trial]:
    """Those that owe least to a failure come first."""
    batches, failures = [supply.fresh(_FRESH)], joined([trial.case for trial in ledger.failures])
    for strangeness, size in _BROODS:
        parents = failures.take(np.arange(size) * len(failures) // size)
        children, owners = supply.children(parents, strangeness)
        batches.append(children.take(np.unique(owners, return_index=True)[1]))
    batch = joined(batches)
    return ledger.worded(batch.take(ledger.is_new(batch)))


def _exposed(answers: Answers, explanations: Sequence[Explanation]) -> Mask:
    exposed = np.zeros(len(answers), bool)
    for explanation in explanations:
        exposed |= explanation.exposed
    return exposed
