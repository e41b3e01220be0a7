"""Reads a tool call or a JSON object as a program would: by its exact name, and never from prose."""

import json
import re

from jevc.eval.replies.amounts import recognizer_of
from jevc.eval.replies.reader import plain
from jevc.eval.replies.reasoning import split_reasoning
from jevc.formats.items.answers import WrittenReply
from jevc.formats.structured import ARGUMENT, FIELD, Form, names_of
from jevc.ir.answers import Amount, AnswerKind


def read_structured(reply: WrittenReply, form: Form, kind: AnswerKind) -> str | None:
    """The id of the one answer that the reply gives."""
    if form == "json":
        said = [_field(split_reasoning(reply.text)[1], FIELD)]
    elif isinstance(kind, Amount):
        said = [_field(call.arguments, ARGUMENT) if call.name == FIELD else "" for call in reply.calls]
    else:
        said = [call.name for call in reply.calls]
    ids = {name: id for id, name in names_of(kind, form).items()}
    answers = {_amount(text, kind) if isinstance(kind, Amount) else ids.get(text) for text in said}
    return answers.pop() if len(answers) == 1 else None


def _field(text: str, name: str) -> str:
    """A server that passes over the schema may leave the object in a code block."""
    try:
        value = json.loads(re.sub(r"\A```\w*|```\Z", "", text.strip()), parse_float=str, parse_int=str)[name]
    except (ValueError, RecursionError, LookupError, TypeError):
        return ""
    return value if isinstance(value, str) else ""


def _amount(text: str, kind: Amount) -> str | None:
    """The schema allows any string, so "$1,245" is read too."""
    text = plain(text)
    found = recognizer_of(kind)(text, 0)
    return found.value if found and found.end == len(text) else None
