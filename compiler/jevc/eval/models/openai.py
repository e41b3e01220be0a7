"""`openai:NAME`: a chat server, read from the odds of its first token, or else from what it writes."""

import math
import re
from itertools import takewhile
from typing import Any

from jevc.eval.models.chat import API, Chat, Completion
from jevc.eval.models.failures import Refusal, Rejection, with_retries
from jevc.eval.models.model import Settings
from jevc.eval.models.prompted import Prompted, Response
from jevc.eval.models.service import Service
from jevc.formats.prompt import Prompt, spelling

WRITING_BUDGET = 4096  # a reasoning model spends most of it before it answers

_DECORATION = re.compile(r"""[*`"'“”‘’()\[\]{}$#]|\\boxed|</?answer>""")
_BREAK = re.compile(r"[.,:;!](?:\s|$)|\s[-–—]\s")
_ANNOUNCED = re.compile(r"\banswer(?:\s+is\b:?|\s*:)\s*(.+)", re.IGNORECASE)


class OpenAi(Prompted):
    def __init__(self, name: str, settings: Settings) -> None:
        super().__init__(settings)
        self._chat = Chat(Service(API, settings.base_url, timeout=settings.timeout), name)
        # What the server turns out to take. None is "not known yet".
        self._gives_odds: bool | None = False if settings.sample else None
        self._takes_temperature = True

    def respond(self, prompt: Prompt) -> Response:
        if self._gives_odds is not False:
            response = self._from_odds(prompt)
            if response is not None:
                self._gives_odds = True
                return response
        response = self._from_text(prompt)
        # A gateway that has given odds before may give them again.
        self._gives_odds = bool(self._gives_odds)
        return response

    def close(self) -> None:
        self._chat.service.close()

    def _from_odds(self, prompt: Prompt) -> Response | None:
        try:
            completion = self._complete(prompt, max_tokens=1, logprobs=True, top_logprobs=20)
        except Rejection as refusal:
            # A server with no odds to give may object to them, or to a budget of one token.
            if re.search(r"(?i)log.?prob|max_\w*tokens(?!_exceeded)", refusal.said) and not self._gives_odds:
                return None
            raise
        if not completion.candidates:
            return None
        ids = {spelling(option.label): option.id for option in prompt.options}
        weights = dict.fromkeys(ids.values(), 0.0)
        for candidate in completion.candidates:
            if candidate.logprob is not None and spelling(candidate.token) in ids:
                weights[ids[spelling(candidate.token)]] += math.exp(min(candidate.logprob, 0.0))
        return Response(weights)

    def _from_text(self, prompt: Prompt) -> Response:
        steady = {"temperature": 0} if self._takes_temperature else {}
        try:
            completion = self._complete(prompt, max_tokens=WRITING_BUDGET, **steady)
        except Rejection as refusal:
            if not (steady and "temperature" in refusal.said.lower()):
                raise
            self._takes_temperature = False
            return self._from_text(prompt)
        chosen = written_answer(completion.text, prompt)
        return Response({option.id: float(option.id == chosen) for option in prompt.options}, sampled=True)

    def _complete(self, prompt: Prompt, **parameters: Any) -> Completion:
        completion = with_retries(lambda: self._chat.complete(prompt.text, **parameters))
        if completion.declined:
            raise Refusal("filtered", "the model, or its content filter, declined to answer")
        return completion


def written_answer(text: str, prompt: Prompt) -> str | None:
    """The id of the one option that a text announces, or opens or ends with. "A driver..." is not A."""
    # A level's id is an index that the model never saw.
    names = {_bare(o.id): o.id for o in prompt.options if o.text.startswith(o.id)}
    names |= {_bare(option.text): option.id for option in prompt.options}
    names |= {_bare(option.label): option.id for option in prompt.options}
    names.pop("", None)

    def named(line: str) -> set[str]:
        phrases = [line] if _bare(line) in names else _BREAK.split(line)
        return {names[phrase] for phrase in takewhile(names.__contains__, map(_bare, phrases))}

    text = _DECORATION.sub("", re.sub(r"\b([A-Z])\) ", r"\1. ", text))
    lines = [line for line in text.splitlines() if line.strip()] or [""]
    found = named(["", *_ANNOUNCED.findall(text)][-1]) or named(lines[0]) | named(lines[-1])
    return found.pop() if len(found) == 1 else None


def _bare(phrase: str) -> str:
    return _DECORATION.sub("", phrase).casefold().strip(" \t.").removeprefix("option ")
