"""A language model as a decision model, read from the odds of its first token or from what it writes."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from threading import Lock

from jevc.chance import digest
from jevc.errors import Notice
from jevc.eval.models.model import Case, Model, Reply, Settings
from jevc.eval.replies.reasoning import opens_reasoning
from jevc.eval.replies.responses import Response, groups, weigh, written_response
from jevc.formats.items.answers import WrittenReply
from jevc.formats.prompt import Prompt, PromptTemplate
from jevc.formats.system_prompt import SystemTemplate

# Below this, the model means to write something else first, and the labels' odds are noise.
LEAST_ON_LABELS = 0.25
REASONS_FIRST = "the model reasons before it answers"


@dataclass(frozen=True)
class FirstToken:
    weights: dict[str, float]  # the probability of each option's label, by answer id
    likeliest: str


class NoOdds(Exception):
    """The first token does not tell the answer. The message says why."""


class Prompted(Model):
    def __init__(self, settings: Settings) -> None:
        self.form = settings.form
        self._template = PromptTemplate(settings.prompt, self.form)
        self._system = SystemTemplate(settings.system) if settings.system else None
        self.takes_policy = bool(self._system and self._system.takes_policy)
        writes, system = (
            settings.sample or bool(self.form),
            ["system", self._system.source] if self._system else [],
        )
        self.setup = f"{digest(self._template.source, writes, *system, *settings.shape):016x}"
        self.max_tokens = settings.max_tokens
        self._gives_odds: bool | None = False if writes else None  # None is "not known yet"
        self._notify = settings.notify
        self._told: set[str] = set()
        self._telling = Lock()

    @abstractmethod
    def first_token(self, prompt: Prompt) -> FirstToken:
        """Or raise NoOdds."""

    @abstractmethod
    def write(self, prompt: Prompt) -> WrittenReply: ...

    @property
    def writes(self) -> bool:
        return self._gives_odds is False

    def decide(self, case: Case) -> Reply:
        responses = {key: self._answer(case, key) for key in case.questions}
        return Reply(
            {key: response.answer for key, response in responses.items()},
            {key: list(response.replies) for key, response in responses.items() if response.replies},
        )

    def first_prompts(self, case: Case) -> list[Prompt]:
        """The prompts of a case that depend on no earlier response."""
        return [
            self._prompt(case, key, group, written=self.writes or not group)
            for key, question in case.questions.items()
            for group in groups(question.kind.ids)
        ]

    def note_once(self, topic: str, text: str) -> None:
        with self._telling:
            if topic not in self._told:
                self._told.add(topic)
                self._notify(Notice("note", text))

    def _answer(self, case: Case, key: str) -> Response:
        ids, respond = case.questions[key].kind.ids, partial(self._respond, case, key)
        return respond(ids) if self.form else weigh(ids, respond)  # names do not run out, as letters do

    def _prompt(self, case: Case, key: str, ids: Sequence[str], *, written: bool = False) -> Prompt:
        render = partial(self._template.render, case.state, ids=ids, written=written)
        question, policy = case.questions[key], case.policies.get(key, "")
        return self._system.before(render, question, policy) if self._system else render(question)

    def _respond(self, case: Case, key: str, ids: Sequence[str]) -> Response:
        question, reason = case.questions[key], None
        if ids and not self.writes:  # an open question has no labels to weigh
            try:
                weights = _trusted(self.first_token(self._prompt(case, key, ids)))
            except NoOdds as error:
                reason = str(error)
            else:
                self._gives_odds = True
                return Response(weights)
        reply = self.write(self._prompt(case, key, ids, written=True))
        if reason:
            self._gives_odds = bool(self._gives_odds)  # one that has given odds before may give them again
            scope = "" if self.writes else " for some questions"
            self.note_once(f"written{scope}", f"switching to written answers{scope}: {reason}")
        return written_response(reply, key, question.kind, ids)


def _trusted(first: FirstToken) -> dict[str, float]:
    held = sum(first.weights.values())
    if held < LEAST_ON_LABELS or opens_reasoning(first.likeliest):
        raise NoOdds(
            f"the labels hold {held:.1%} of the first token's probability, "
            f"and the likeliest token is {first.likeliest!r:.40}"
        )
    return first.weights
