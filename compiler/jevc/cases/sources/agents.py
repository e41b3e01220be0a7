"""Tool use: BFCL and When2Call."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, Field, Json

from jevc.cases.sources.rows import deduplicated, rows_of, unexpected
from jevc.chance import digest
from jevc.situation import Facts, Gold, Situation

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
    """Half the rows of either answer offer one tool, so that their number does not say whether any fits."""
    whole = [
        *_answered("multiple", multiple, answers),
        *_answered("live_multiple", live_multiple, live_answers),
        *_unanswered("irrelevance", irrelevance, fewest_tools=1),  # none offers more
        *_unanswered("live_irrelevance", live_irrelevance, fewest_tools=2),
    ]
    # First, since a row with fewer tools would no longer match the one that contradicts it.
    return map(_alone_at_times, deduplicated(whole))


def _alone_at_times(situation: Situation) -> Situation:
    """Taking wrong tools away cannot change the gold, as adding tools to an irrelevance row could."""
    (gold,) = situation.golds
    if gold.answer == _NO_TOOL or digest(json.dumps(situation.facts)) % 2:
        return situation
    options = {name: tool for name, tool in (gold.options or {}).items() if name in (gold.answer, _NO_TOOL)}
    return replace(situation, golds=(replace(gold, options=options),), label="one tool")


def _unanswered(subtask: str, requests: Path, *, fewest_tools: int) -> Iterator[Situation]:
    for request in rows_of(requests, _Request):
        if len(request.function) >= fewest_tools:
            yield from _choice(subtask, request, _NO_TOOL)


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
