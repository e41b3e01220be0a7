"""The client for OpenAI-compatible chat completions."""

import json
import re
from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel, Field

from jevc.eval.models.failures import Rejection, TransientError
from jevc.eval.models.service import Api, Service
from jevc.eval.models.usage import Metered
from jevc.eval.replies.reasoning import split_reasoning
from jevc.formats.items.answers import ToolCall

API = Api("/chat/completions", "https://api.openai.com/v1", "OPENAI_BASE_URL", "OPENAI_API_KEY")

_CUT_OFF = ("length", "max_tokens", "max_output_tokens", "model_length", "model_context_window_exceeded")
_FILTERED = ("content_filter", "safety", "recitation", "prohibited_content", "sensitive", "refusal")
_BROKEN_OFF = ("error", "abort", "network_error", "insufficient_system_resource")


class Candidate(BaseModel):
    token: str
    logprob: float | None = None


class Position(BaseModel):
    top_logprobs: list[Candidate] | None = None


class Logprobs(BaseModel):
    content: list[Position] | None = None


class Function(BaseModel):
    name: str | None = None
    arguments: Any = None  # JSON in a string; some servers send the object itself


class Call(BaseModel):
    function: Function = Function()


class Message(BaseModel):
    content: str | list[Any] | None = None
    refusal: str | None = None
    tool_calls: list[Call] | None = None
    # Servers differ in where they put the reasoning.
    reasoning_content: Any = None
    reasoning: Any = None
    reasoning_details: Any = None

    def parts(self, *, thoughts: bool) -> list[Any]:
        parts = self.content if isinstance(self.content, list) else [self.content]
        return [part for part in parts if _is_thought(part) == thoughts]


def _is_thought(part: Any) -> bool:
    return isinstance(part, dict) and part.get("type") in ("thinking", "reasoning")


def _text_of(part: Any) -> str:
    match part:
        case list():
            return "".join(map(_text_of, part))
        case dict():
            return _text_of(part.get("text") or part.get("thinking") or part.get("summary"))
    # Half of a surrogate pair, as a cut may leave, cannot be saved or shown.
    return part.encode(errors="replace").decode() if isinstance(part, str) else ""


class Choice(BaseModel):
    message: Message = Message()
    logprobs: Logprobs | None = None
    finish_reason: str | None = None
    error: Any = None


class Completion(Metered):
    choices: list[Choice] = Field(min_length=1)

    @property
    def content(self) -> str:
        return _text_of(self.choices[0].message.parts(thoughts=False))

    @property
    def reasoning(self) -> str:
        """That which came apart from the content."""
        said = self.choices[0].message
        places = said.reasoning_content, said.reasoning, said.reasoning_details, said.parts(thoughts=True)
        return next(filter(None, (_text_of(place).strip() for place in places)), "")

    @property
    def text(self) -> str:
        """The answer, without the reasoning that led to it."""
        return split_reasoning(self.content)[1]

    @property
    def calls(self) -> list[ToolCall]:
        def as_text(arguments: Any) -> str:
            return json.dumps(arguments, default=str) if isinstance(arguments, dict) else _text_of(arguments)

        called = (call.function for call in self.choices[0].message.tool_calls or ())
        return [ToolCall(name=_text_of(each.name), arguments=as_text(each.arguments)) for each in called]

    @property
    def finish_reason(self) -> str | None:
        return self.choices[0].finish_reason

    @property
    def cut_off(self) -> bool:
        return (self.finish_reason or "").lower() in _CUT_OFF

    @property
    def broken_off(self) -> bool:
        return (self.finish_reason or "").lower() in _BROKEN_OFF or bool(self.choices[0].error)

    @property
    def declined(self) -> bool:
        filtered = (self.finish_reason or "").lower().startswith(_FILTERED)
        return filtered or bool(self.choices[0].message.refusal)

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

    def complete(
        self, prompt: str, *, max_tokens: int, system: str = "", extra: Mapping[str, Any] = {}
    ) -> Completion:
        """Try once."""
        budget_name = self._budget_name
        messages = [{"role": "system", "content": system}] * bool(system) + [
            {"role": "user", "content": prompt}
        ]
        body = {"model": self._model, "messages": messages, budget_name: max_tokens}
        try:
            return self.service.post(body | dict(extra), Completion)
        except Rejection as refusal:
            # Reasoning models take only the newer name, which many other servers pass over.
            if budget_name == "max_tokens" and re.search("support.*max_completion_tokens", refusal.said):
                self._budget_name = "max_completion_tokens"
                raise TransientError(refusal.kind, str(refusal), wait=0) from None
            raise
