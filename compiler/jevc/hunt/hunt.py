"""The stages of a hunt: find a failure, steer towards more, shrink each kind, and confirm it.

Every step follows from the seed and the answers so far, so saved answers lead the same way again.
"""

import math
from dataclasses import dataclass
from itertools import islice

import pyarrow as pa

from jevc.dataset.pipeline import Options, searching
from jevc.dataset.render.note import note_of
from jevc.dataset.spec import Spec, policy_of
from jevc.errors import JevcError
from jevc.eval.scoring.diagnosis import PARTIAL, Finding
from jevc.hunt.breeding import Breeder
from jevc.hunt.ledger import Ask, Ledger, Trial
from jevc.hunt.shrinking import complexity, shrink
from jevc.hunt.supply import Supply
from jevc.hunt.survey import Survey, Suspect, in_turns
from jevc.ir.settings import refuse_unknown
from jevc.patterns.answers import Explanation
from jevc.semantics.proofs import placing_timeouts

# Shares of the budget that was left when the first failure came in.
_SURVEYS = (0.75, 0.6, 0.45)  # when so much is left, rival explanations are set against each other
_SEPARATING = 0.06
_CLOSING = 0.35  # when so much is left, the steering ends
_SHRINKING = 0.15
_ROUNDS = 25
_LEAST_ROUND = 12
_MOST_KINDS = 6
_CONFIRMING = 40  # fresh items for each kind, and as many to compare them with
_LEVEL = 0.05  # the chance that anything false is confirmed


@dataclass(frozen=True)
class Kind:
    """A kind of failure, and how it fared on items that played no part in finding it."""

    explanation: Explanation
    finding: Finding | None  # if it is a slip
    key: str
    fresh: int
    followed: int
    others: int  # fresh items on which no error was expected
    others_wrong: int
    is_confirmed: bool
    alike: list[str]  # the sentences of patterns that fit about as well
    simplest: Trial

    @property
    def is_followed(self) -> bool:
        return self.followed >= PARTIAL * self.fresh * (1 - self.others_wrong / max(self.others, 1))

    @property
    def is_partial(self) -> bool:
        """It names a cause, which the model follows only at times, or which another matches."""
        return self.explanation.kind in ("slip", "value", "swap") and (
            bool(self.alike) or not self.is_followed
        )


@dataclass(frozen=True)
class Catch:
    questions: int
    unanswered: int
    items: int
    failures: pa.Table
    kinds: list[Kind]  # the confirmed ones first
    simplest: Trial | None  # of all the failures, where no kind was confirmed
    ran_out: bool  # no new case could be found


def hunt(spec: Spec, options: Options, budget: int, ask: Ask) -> Catch:
    """Ask at most `budget` questions."""
    policy = policy_of(spec, "hunt")
    refuse_unknown(options.params, [policy])
    if budget < len(policy.questions):
        raise JevcError(
            f"an item of this spec has {len(policy.questions)} questions, so --budget is too small"
        )
    with placing_timeouts(policy):
        return _Hunt(spec, options, budget // len(policy.questions), ask).run()


class _Hunt:
    def __init__(self, spec: Spec, options: Options, items: int, ask: Ask) -> None:
        writer, generator = searching(policy_of(spec, "hunt"), options)
        self._ledger, self._supply = Ledger(writer, ask, items, options.seed), Supply(generator, options.seed)
        self._breeder = Breeder(self._ledger, self._supply, options.seed)
        self._note = note_of(writer.identity.policy, generator.targets.misreadings)
        self._round = max(_LEAST_ROUND, items // _ROUNDS)

    def run(self) -> Catch:
        ledger = self._ledger
        while ledger.left and not ledger.failures and self._breeder.round(self._round):
            pass
        kinds = self._pursue(ledger.left) if ledger.failures else []
        self._breed(0)
        answers = [id for trial in ledger.trials for id in trial.answered().answers.values()]
        is_explained = any(kind.is_confirmed for kind in kinds)
        return Catch(
            questions=len(answers),
            unanswered=answers.count(None),
            items=len(ledger.trials),
            failures=ledger.table(ledger.failures),
            kinds=sorted(kinds, key=lambda kind: not kind.is_confirmed),
            simplest=self._simplest(ledger.failures) if ledger.failures and not is_explained else None,
            ran_out=bool(ledger.left),
        )

    def _pursue(self, budget: int) -> list[Kind]:
        ledger = self._ledger
        for share in _SURVEYS:
            self._breed(int(share * budget))
            ledger.ask(islice(self._survey().separating(), int(_SEPARATING * budget)))
        self._breed(int(_CLOSING * budget))
        survey = self._survey(with_candidates=False)
        starts = [
            (self._simplest(survey.where(each, each.explanation.followed)), each.contest.answers.key)
            for each in survey.suspects[:_MOST_KINDS]
        ]
        any_failure = self._simplest(ledger.failures)
        shrink(ledger, starts or [(any_failure, any_failure.wrong[0])], math.ceil(_SHRINKING * budget))
        return self._confirm(self._survey())

    def _confirm(self, survey: Survey) -> list[Kind]:
        suspects = survey.suspects[:_MOST_KINDS]
        inside = [survey.unasked(each, each.own)[:_CONFIRMING] for each in suspects]
        outside = [survey.unasked(each, each.clear)[:_CONFIRMING] for each in suspects]
        self._ledger.ask(in_turns([*inside, list(in_turns(outside))]))
        return [self._kind(survey, suspect, _LEVEL / len(suspects)) for suspect in suspects]

    def _kind(self, survey: Survey, suspect: Suspect, level: float) -> Kind:
        fresh = survey.later_answers(suspect, alone=True)
        claim, own, clear = suspect.explanation.on(fresh), suspect.own, suspect.clear
        followed = suspect.explanation.on(survey.later_answers(suspect, alone=False)).followed
        return Kind(
            explanation=suspect.explanation,
            finding=suspect.finding,
            key=fresh.key,
            fresh=fresh.count(own),
            followed=fresh.count(own & claim.followed),
            others=fresh.count(clear),
            others_wrong=fresh.count(clear & fresh.wrong),
            is_confirmed=fresh.log_p_value(claim, fresh.everywhere & (own | clear)) <= math.log(level),
            alike=[each.sentence for each in suspect.contest.alike(suspect.explanation)],
            simplest=self._simplest(survey.where(suspect, followed & own) or survey.where(suspect, followed)),
        )

    def _breed(self, until: int) -> None:
        """Until so much of the budget is left."""
        while self._ledger.left > until and self._breeder.round(min(self._round, self._ledger.left - until)):
            pass

    def _survey(self, *, with_candidates: bool = True) -> Survey:
        return Survey(self._ledger, self._supply, self._note, with_candidates=with_candidates)

    def _simplest(self, failures: list[Trial]) -> Trial:
        return min(failures, key=lambda trial: complexity(self._ledger.policy, trial.case))
