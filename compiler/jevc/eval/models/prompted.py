"""A language model as a decision model: each question is put to it as one prompt, or as several."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil

from jevc.chance import digest
from jevc.eval.models.model import Case, Model, Reply, Settings
from jevc.formats.items.row import ItemQuestion
from jevc.formats.prompt import LETTERS, Prompt, PromptTemplate


@dataclass(frozen=True)
class Response:
    weights: dict[str, float]  # by answer id, in any scale; none above zero if the model gave no label
    sampled: bool = False

    @property
    def blank(self) -> bool:
        return not any(self.weights.values())


class Prompted(Model):
    def __init__(self, settings: Settings) -> None:
        self._template = PromptTemplate(settings.prompt)
        self.setup = f"{digest(self._template.source, settings.sample):016x}"

    @abstractmethod
    def respond(self, prompt: Prompt) -> Response: ...

    def decide(self, case: Case) -> Reply:
        responses = {key: self._weigh(case.state, q, q.kind.ids) for key, q in case.questions.items()}
        answers = {key: {"probabilities": r.weights} for key, r in responses.items() if not r.blank}
        return Reply(answers, sampled=any(response.sampled for response in responses.values()))

    def first_prompts(self, case: Case) -> list[Prompt]:
        """The prompts of a case that depend on no earlier response."""
        return [
            self._template.render(case.state, question, group)
            for question in case.questions.values()
            for group in _groups(question.kind.ids)
        ]

    def _weigh(self, state: str, question: ItemQuestion, ids: Sequence[str]) -> Response:
        """With more options than letters there are groups, and then a final between their winners.

        Longer labels would share their first token, which is all that a chat server gives odds for.
        An option keeps its odds against its group's winner, and the winners get theirs from the final.
        """
        responses = [self.respond(self._template.render(state, question, group)) for group in _groups(ids)]
        if len(responses) == 1:
            return responses[0]
        groups = {max(r.weights, key=r.weights.__getitem__): r.weights for r in responses if not r.blank}
        if not groups:
            return responses[0]
        final = self._weigh(state, question, list(groups))
        weights = {
            id: final.weights.get(winner, 0.0) * weight / group[winner]
            for winner, group in groups.items()
            for id, weight in group.items()
        }
        return Response(weights, sampled=any(response.sampled for response in (*responses, final)))


def _groups(ids: Sequence[str]) -> list[Sequence[str]]:
    """As few runs of the options as the letters allow, of nearly equal length."""
    count = ceil(len(ids) / len(LETTERS))
    return [ids[len(ids) * n // count : len(ids) * (n + 1) // count] for n in range(count)]
