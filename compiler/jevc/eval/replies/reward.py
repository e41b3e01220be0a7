"""`jevc.reward`, for reinforcement learning on the `grpo` export."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from typing import Any

from pydantic import ValidationError

from jevc.errors import JevcError
from jevc.eval.replies.responses import written_response
from jevc.formats.exports.trl import Asked
from jevc.formats.items.answers import WrittenReply
from jevc.formats.items.row import ItemQuestion
from jevc.formats.prompt import LETTERS
from jevc.ir.answers import Noul

Completion = str | Sequence[Mapping[str, Any]]


def reward(completions: Sequence[Completion], answer: Sequence[object], **columns: Any) -> list[float]:
    """1.0 for each completion that gives its `answer`, as `jevc eval` reads a reply, and 0.0 for any other.

    A completion is text, or a list of messages. With the export's column `question`, a reply may name
    an option by its words as well as by its letter. Other columns are ignored.
    """
    if isinstance(completions, str) or isinstance(answer, str) or len(completions) != len(answer):
        raise JevcError("`completions` and `answer` are two lists, with one answer for each completion")
    questions = columns.get("question") or [None] * len(answer)
    rows = zip(completions, map(_label, answer), questions, strict=True)
    return [float(_is_right(_text(completion), label, question)) for completion, label, question in rows]


def _is_right(text: str, label: str, question: Any) -> bool:
    asked = _asked(question, label)
    right = _read(f"Answer: {label}", asked)
    if right is None:
        raise JevcError(f"`answer` holds {label!r:.40}, which is no letter, Yes, No, number or date on offer")
    return _read(text, asked) in (right, *asked.ties)


def _read(text: str, asked: Asked) -> str | None:
    response = written_response(WrittenReply(text=text), asked.key, asked.question.kind, asked.ids)
    return response.amount or next((id for id, weight in response.weights.items() if weight), None)


def _asked(question: Any, label: str) -> Asked:
    """Without our column, the form of the answer tells the kind of question."""
    with suppress(ValidationError):
        return Asked.model_validate_json(question)
    shown: dict[str, Any]
    if label.capitalize() in Noul.words.values():
        shown = {"type": "noul"}
    elif label in LETTERS:
        shown = {"type": "choice", "criteria": dict.fromkeys(LETTERS)}
    else:
        shown = {"type": "date" if re.fullmatch(r"\d+-\d+-\d+", label) else "number", "abstain": True}
    asked = ItemQuestion(**shown)
    return Asked(key="answer", question=asked, ids=list(asked.kind.ids))


def _label(answer: object) -> str:
    """The `datasets` library loads a column of dates as timestamps."""
    return str(answer.date() if isinstance(answer, datetime) else answer)


def _text(completion: Any) -> str:
    if isinstance(completion, str):
        return completion
    if not isinstance(completion, list | tuple) or not all(isinstance(each, Mapping) for each in completion):
        raise JevcError(f"a completion is text or a list of messages, and not {completion!r:.40}")
    said = [each.get("content") for each in completion if each.get("role", "assistant") == "assistant"]
    content = said[-1] if said else None
    if isinstance(content, list):  # in parts, as for a model that also reads images
        return "".join(part.get("text") or "" for part in content)
    return str(content or "")
