"""`openai:NAME`: a chat server. What it will not take is found out from its refusals."""

import math
import re
from functools import partial
from typing import Any

from jevc.eval.models.chat import API, Chat, Completion
from jevc.eval.models.failures import Refusal, Rejection, TransientError, with_retries
from jevc.eval.models.model import Settings
from jevc.eval.models.prompted import REASONS_FIRST, FirstToken, NoOdds, Prompted
from jevc.eval.models.request_options import with_options
from jevc.eval.models.service import Service
from jevc.eval.models.structured import structured_parameters
from jevc.eval.models.usage import metered
from jevc.formats.items.answers import WrittenReply
from jevc.formats.prompt import Prompt, spelling

_BUDGET = r"max_\w*tokens(?!_exceeded)|(output|completion) tokens"
_LOGPROBS = r"log.?prob"
# For each parameter of a request for odds: the complaint about it, and the value to try next.
_SECOND_TRIES = {
    "top_logprobs": (rf"top.?{_LOGPROBS}|{_LOGPROBS}.*(\b5\b|\b20\b|too |exceed|range|maximum)", 5),
    "max_tokens": (_BUDGET, 16),
}


class OpenAi(Prompted):
    def __init__(self, name: str, settings: Settings) -> None:
        super().__init__(settings)
        self._chat = Chat(Service(API, settings.base_url, timeout=settings.timeout), name)
        self._for_odds = {"max_tokens": 1, "logprobs": True, "top_logprobs": 20}
        self._options = settings.option
        self._takes_temperature = "temperature" not in settings.option
        if settings.repeats > 1 and not (self.writes and settings.option.get("temperature", 0) != 0):
            self.note_once(
                "repeats",
                "each try takes the model's likeliest answer, so tries differ only as the server does. "
                "To sample, add --option temperature=1, with --sample, --tools or --json-schema.",
            )

    def first_token(self, prompt: Prompt) -> FirstToken:
        completion = self._with_odds(prompt)
        candidates = [(c.token, c.logprob) for c in completion.candidates if c.logprob is not None]
        if not candidates:
            raise NoOdds("the server gives no log-probabilities")
        if completion.reasoning:
            raise NoOdds(REASONS_FIRST)
        if len(candidates) == 1 and candidates[0][1] < math.log(0.99):
            self.note_once(
                "one token",
                "the server gives the probability of one token alone, so that answer gets "
                "probability 1, and Brier and ECE mean nothing",
            )
        ids = {spelling(option.label): option.id for option in prompt.options}
        weights = dict.fromkeys(ids.values(), 0.0)
        for token, logprob in candidates:
            if spelling(token) in ids:
                weights[ids[spelling(token)]] += math.exp(min(logprob, 0.0))
        return FirstToken(weights, likeliest=max(candidates, key=lambda candidate: candidate[1])[0])

    def write(self, prompt: Prompt) -> WrittenReply:
        steady = {"temperature": 0} if self._takes_temperature else {}
        try:
            asked = structured_parameters(prompt, self.form)
            completion = self._complete(prompt, max_tokens=self.max_tokens, **steady, **asked)
        except Rejection as refusal:
            if not (steady and "temperature" in refusal.said.lower()):
                raise
            self._takes_temperature = False
            self.note_once("temperature", f"asking at the server's own temperature, and not 0 ({refusal})")
            return self.write(prompt)
        spent = completion.tokens.get("completion_tokens", 0) >= self.max_tokens
        return WrittenReply(
            text=completion.content,
            reasoning=completion.reasoning,
            cut_off=completion.cut_off or (spent and not completion.finish_reason),
            max_tokens=self.max_tokens,
            form=self.form,
            calls=completion.calls,
        )

    def close(self) -> None:
        self._chat.service.close()

    def _with_odds(self, prompt: Prompt) -> Completion:
        asked = dict(self._for_odds)
        try:
            return self._complete(prompt, **asked)
        except Rejection as refusal:
            for name, (complaint, value) in _SECOND_TRIES.items():
                if asked[name] != value and re.search(complaint, refusal.said, re.IGNORECASE):
                    self._for_odds[name] = value
                    completion = self._with_odds(prompt)
                    self.note_once(name, f"asking with {name} {value}, and not {asked[name]} ({refusal})")
                    return completion
            if re.search(f"{_LOGPROBS}|{_BUDGET}", refusal.said, re.IGNORECASE):
                raise NoOdds(f"the server refuses a request for log-probabilities ({refusal})") from None
            raise

    def _complete(self, prompt: Prompt, *, max_tokens: int, **parameters: Any) -> Completion:
        extra = with_options(parameters, self._options)
        request = partial(
            self._chat.complete, prompt.text, max_tokens=max_tokens, system=prompt.system, extra=extra
        )

        def whole() -> Completion:
            completion = metered(request)
            if completion.broken_off:
                raise TransientError("broken_off", "the provider failed in mid-answer")
            return completion

        completion = with_retries(whole)
        if completion.declined:
            raise Refusal("filtered", "the model, or its content filter, declined to answer")
        return completion
