"""A language model as a decision model: each question is put to it as one ballot, or as several."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil

from jevc.chance import digest
from jevc.eval.models.model import Case, Model, Reply, Settings
from jevc.formats.items.row import ItemQuestion
from jevc.formats.prompt import LETTERS, Ballot, Prompt


@dataclass(frozen=True)
class Vote:
    weights: dict[str, float]  # by answer id, in any scale; none above zero if the model gave no label
    sampled: bool = False

    @property
    def blank(self) -> bool:
        return not any(self.weights.values())


class Prompted(Model):
    def __init__(self, settings: Settings) -> None:
        self._prompt = Prompt(settings.prompt)
        self.setup = f"{digest(self._prompt.source, settings.sample):016x}"

    @abstractmethod
    def vote(self, ballot: Ballot) -> Vote: ...

    def decide(self, case: Case) -> Reply:
        votes = {key: self._weigh(case.state, q, q.kind.ids) for key, q in case.questions.items()}
        answers = {key: {"probabilities": vote.weights} for key, vote in votes.items() if not vote.blank}
        return Reply(answers, sampled=any(vote.sampled for vote in votes.values()))

    def first_ballots(self, case: Case) -> list[Ballot]:
        """The ballots of a case that depend on no earlier vote."""
        return [
            self._prompt.ballot(case.state, question, heat)
            for question in case.questions.values()
            for heat in _heats(question.kind.ids)
        ]

    def _weigh(self, state: str, question: ItemQuestion, ids: Sequence[str]) -> Vote:
        """With more options than letters there are heats, and then a final between their winners.

        Longer labels would share their first token, which is all that a chat server gives odds for.
        An option keeps its odds against its heat's winner, and the winners get theirs from the final.
        """
        votes = [self.vote(self._prompt.ballot(state, question, heat)) for heat in _heats(ids)]
        if len(votes) == 1:
            return votes[0]
        heats = {max(v.weights, key=v.weights.__getitem__): v.weights for v in votes if not v.blank}
        if not heats:
            return votes[0]
        final = self._weigh(state, question, list(heats))
        weights = {
            id: final.weights.get(winner, 0.0) * weight / heat[winner]
            for winner, heat in heats.items()
            for id, weight in heat.items()
        }
        return Vote(weights, sampled=any(vote.sampled for vote in (*votes, final)))


def _heats(ids: Sequence[str]) -> list[Sequence[str]]:
    """As few runs of the options as the letters allow, of nearly equal length."""
    count = ceil(len(ids) / len(LETTERS))
    return [ids[len(ids) * n // count : len(ids) * (n + 1) // count] for n in range(count)]
