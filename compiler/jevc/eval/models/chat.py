"""The client for OpenAI-compatible chat completions."""

import re
from typing import Any

from pydantic import BaseModel, Field, field_validator

from jevc.eval.models.failures import Rejection, TransientError
from jevc.eval.models.service import Api, Service
from jevc.eval.models.usage import Metered

API = Api("/chat/completions", "https://api.openai.com/v1", "OPENAI_BASE_URL", "OPENAI_API_KEY")

# Some servers leave a model's reasoning in the text, and some templates open the tag themselves.
_THOUGHTS = re.compile(
    r"\A\s*<think>.*?(</think>|\Z)|\A(?:(?!<think>).)*?^</think>", re.DOTALL | re.MULTILINE
)


class Candidate(BaseModel):
    token: str
    logprob: float | None = None


class Position(BaseModel):
    top_logprobs: list[Candidate] | None = None


class Logprobs(BaseModel):
    content: list[Position] | None = None


class Message(BaseModel):
    content: str | None = None
    refusal: str | None = None

    @field_validator("content", mode="before")
    @classmethod
    def _join_parts(cls, content: Any) -> Any:
        if not isinstance(content, list):
            return content
        return "".join(str(part.get("text") or "") for part in content if isinstance(part, dict))


class Choice(BaseModel):
    message: Message = Message()
    logprobs: Logprobs | None = None
    finish_reason: str | None = None


class Completion(Metered):
    choices: list[Choice] = Field(min_length=1)

    @property
    def text(self) -> str:
        """The answer, without the reasoning that led to it."""
        return _THOUGHTS.sub("", self.choices[0].message.content or "", count=1).strip()

    @property
    def finish_reason(self) -> str | None:
        return self.choices[0].finish_reason

    @property
    def declined(self) -> bool:
        return self.finish_reason == "content_filter" or bool(self.choices[0].message.refusal)

    @property
    def candidates(self) -> list[Candidate]:
        """The likeliest first tokens, if the server gave them."""
        logprobs = self.choices[0].logprobs
        return logprobs.content[0].top_logprobs or [] if logprobs and logprobs.content else []


class Chat:
    def __init__(self, service: Service, model: str) -> None:
        self.service = service
        self._model = model
        self._budget_name = "max_tokens"

    def complete(self, prompt: str, *, max_tokens: int, **parameters: Any) -> Completion:
        """Try once."""
        budget_name = self._budget_name
        body = {"model": self._model, "messages": [{"role": "user", "content": prompt}]}
        try:
            return self.service.post(body | {budget_name: max_tokens} | parameters, Completion)
        except Rejection as refusal:
            # Reasoning models take only the newer name, which many other servers pass over.
            if budget_name == "max_tokens" and re.search("support.*max_completion_tokens", refusal.said):
                self._budget_name = "max_completion_tokens"
                raise TransientError(refusal.kind, str(refusal), wait=0) from None
            raise
