"""Tool use: BFCL and When2Call."""

import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, Field, Json

from jevc.situation import Facts, Gold, Situation
from jevc.sources.rows import rows_of, unexpected

_NO_TOOL = "no_suitable_tool"
_ACTIONS = {
    "tool_call": "call_tool",
    "request_for_info": "ask",
    "direct": "answer",
    "cannot_answer": "decline",
}


class _Tool(BaseModel):
    name: str
    description: str
    parameters: dict[str, Any]

    def facts(self) -> Facts:
        parameters = json.dumps(self.parameters, ensure_ascii=False)
        return {"name": self.name, "description": self.description.strip(), "parameters": parameters}


class _Message(BaseModel):
    role: str
    content: str


class _Request(BaseModel):
    id: str
    question: list[list[_Message]]
    function: list[_Tool]


class _Answer(BaseModel):
    id: str
    ground_truth: list[dict[str, Any]]


def bfcl(
    multiple: Path,
    answers: Path,
    live_multiple: Path,
    live_answers: Path,
    irrelevance: Path,
    live_irrelevance: Path,
) -> Iterator[Situation]:
    yield from _answered("multiple", multiple, answers)
    yield from _answered("live_multiple", live_multiple, live_answers)
    for request in rows_of(irrelevance, _Request):
        if request.function:
            yield from _choice("irrelevance", request, _NO_TOOL)
    for request in rows_of(live_irrelevance, _Request):
        # Every answered row offers several tools, so a lone tool would give this answer away.
        if len(request.function) > 1:
            yield from _choice("live_irrelevance", request, _NO_TOOL)


def _answered(subtask: str, requests: Path, answers: Path) -> Iterator[Situation]:
    # An id's first number is the row's. The rest of one id differs between the two files.
    calls = {answer.id.partition("-")[0]: answer.ground_truth for answer in rows_of(answers, _Answer)}
    for request in rows_of(requests, _Request):
        row = request.id.partition("-")[0]
        if row not in calls:
            raise unexpected(answers, request.id, "it has no answer")
        called = {name for call in calls[row] for name in call}
        offered = {tool.name for tool in request.function}
        # An answer may lack the prefix of a dotted name.
        fitting = called & offered or {name for name in offered if name.rpartition(".")[2] in called}
        if len(called) == len(fitting) == 1:
            yield from _choice(subtask, request, fitting.pop())


def _choice(subtask: str, request: _Request, answer: str) -> Iterator[Situation]:
    options = {tool.name: tool.facts() for tool in request.function}
    options[_NO_TOOL] = {}
    messages = [message.model_dump() for turn in request.question for message in turn]
    if messages and len(options) == len(request.function) + 1:  # no two options share an id
        gold = Gold(question="tool", answer=answer, options=options)
        yield Situation(facts={"messages": messages}, golds=(gold,), subtask=subtask)


class _Replies(BaseModel):
    tool_call: str = ""


class _Turn(BaseModel):
    question: str
    correct_answer: Literal["tool_call", "request_for_info", "direct", "cannot_answer"]
    tools: list[Json[_Tool]]
    # These two tell the label, so they serve only to check it.
    answers: _Replies = Field(default_factory=_Replies)
    held_out_param: str | None = None


def when2call(path: Path) -> Iterator[Situation]:
    for turn in rows_of(path, _Turn):
        action = _ACTIONS[turn.correct_answer]
        if not turn.question.strip() or (action == "ask" and _still_states_it(turn)):
            continue
        facts = {"request": turn.question.strip(), "tools": _by_name(turn.tools)}
        yield Situation(facts=facts, golds=(Gold(question="action", answer=action),), label=action)


def _by_name(tools: Iterable[_Tool]) -> list[Facts]:
    """The source's order favours the tool that fits."""
    return [tool.facts() for tool in sorted(tools, key=lambda tool: tool.name)]


def _still_states_it(turn: _Turn) -> bool:
    """Whether the value that was to be cut from the request is still in it, so nothing need be asked."""
    try:
        value = json.loads(turn.answers.tool_call)["arguments"][turn.held_out_param]
    except (ValueError, KeyError, TypeError):
        return False
    return bool(value) and bool(re.search(rf"(?<!\w){re.escape(str(value))}(?!\w)", turn.question, re.I))
