"""Answers that a program reads: a call of a tool, or a JSON object."""

import json
import re
from typing import Literal

from jevc.ir.answers import CANNOT_TELL, Amount, AnswerKind, Date

Form = Literal["tools", "json"]

FIELD = "answer"  # of the JSON object, and the tool that takes an amount
ARGUMENT = "value"  # of that tool
_LONGEST_NAME = 64


def names_of(kind: AnswerKind, form: Form) -> dict[str, str]:
    """For each answer id, the name of its tool or its value in the JSON object."""
    names = [_tool_name(label) if form == "tools" else label for label in kind.labels]
    if len(set(names)) < len(names):
        names = [f"option_{number}_{name}"[:_LONGEST_NAME] for number, name in enumerate(names, 1)]
    return dict(zip(kind.ids, names, strict=True))


def request(kind: AnswerKind, form: Form) -> str:
    """The prompt's last line. A server may hold a reply to a schema without showing it to the model."""
    if isinstance(kind, Amount):
        how = (
            f'by calling the tool {FIELD}. Its "{ARGUMENT}"'
            if form == "tools"
            else f'with a JSON object. Its "{FIELD}"'
        )
        return f"Answer {how} is {spelling_of(kind)}."
    names = names_of(kind, form).values()
    if form == "tools":
        return f"Answer by calling one of these tools: {', '.join(names)}."
    values = ", ".join(json.dumps(name, ensure_ascii=False) for name in names)
    return f'Answer with a JSON object whose "{FIELD}" is one of: {values}.'


def spelling_of(kind: Amount) -> str:
    number = "one number, with no unit and no thousands separator"
    return (
        "one date, as YYYY-MM-DD" if isinstance(kind, Date) else number
    ) + f", or {CANNOT_TELL}" * kind.abstains


def _tool_name(label: str) -> str:
    """What every service takes: ASCII letters, digits, `_` and `-`, with a letter first."""
    name = re.sub(r"[^A-Za-z0-9_-]+", "_", label)
    return (name if name[:1].isalpha() else f"answer_{name}")[:_LONGEST_NAME]
