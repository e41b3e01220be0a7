"""A model's answers: the file that holds them, and one answer as probabilities."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    NonNegativeInt,
    ValidationError,
    ValidationInfo,
    field_validator,
)

from jevc.errors import JevcError
from jevc.formats.items.lines import parse_line
from jevc.formats.items.row import Item, complaint
from jevc.formats.structured import Form
from jevc.ir.answers import Given

MOST_REPEATS = 100


class ToolCall(BaseModel):
    model_config = ConfigDict(frozen=True)

    name: str
    arguments: str = ""  # JSON, as the model wrote it


class WrittenReply(BaseModel):
    """What a language model wrote in reply to one prompt."""

    model_config = ConfigDict(frozen=True)

    text: str  # as it came, with any reasoning that the server left in it
    reasoning: str = ""  # what the server sent apart from the text
    cut_off: bool = False
    max_tokens: int | None = None
    options: list[str] | None = None  # the ids that the prompt offered, where a question takes several
    form: Form | None = None  # what the prompt asked for, if not prose
    calls: list[ToolCall] = []


class Usage(BaseModel):
    """What one try of one item took, over all its requests."""

    model_config = ConfigDict(frozen=True)

    seconds: float = Field(ge=0, allow_inf_nan=False)
    input_tokens: NonNegativeInt | None = None
    output_tokens: NonNegativeInt | None = None


class AnswerLine(BaseModel):
    """One line of an answers file. `jevc eval` writes the optional keys."""

    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True)

    id: str
    answers: dict[str, Any]
    model: str | None = None  # KIND:NAME
    item: str | None = None  # Item.digest() of what the model was shown
    sampled: bool = False  # the model gave an answer, and no probabilities
    error: str | None = None  # a refusal; `answers` is then empty
    replies: dict[str, list[WrittenReply]] = {}  # by question key
    repetition: int = Field(1, ge=1, le=MOST_REPEATS)  # which try of the item this is
    usage: Usage | None = None

    @property
    def key(self) -> tuple[str, int]:
        """No two lines of a file have the same."""
        return self.id, self.repetition

    @field_validator("replies", "repetition", "usage", mode="wrap")
    @classmethod
    def _ours_or_none(cls, cell: Any, read: Callable[[Any], Any], info: ValidationInfo) -> Any:
        """Other tools may have a key of this name too. Theirs is passed over."""
        try:
            return read(cell)
        except ValidationError:
            return cls.model_fields[str(info.field_name)].get_default()


def answer_line(path: Path, number: int, text: str) -> AnswerLine:
    row = parse_line(path, number, text)
    try:
        return AnswerLine.model_validate(row)
    except ValidationError as error:
        hint = ". Is this an item file?" if "questions" in row else ""
        raise JevcError(f"{path}, line {number}: {complaint(error)}{hint}") from None


def distributions(item: Item, answers: Any) -> dict[str, Given | None]:
    """For each of an item's questions, the probability of each id, or an amount; None if it is unanswered."""
    if not isinstance(answers, Mapping):
        raise JevcError(f"{item.id}: expected {{question key: answer}}, not {answers!r:.80}")
    for key in answers:
        if key not in item.questions:
            raise JevcError(f'{item.id} has no question "{key}". It has: {", ".join(item.questions)}')
    found = {}
    for key, question in item.questions.items():
        try:
            found[key] = question.kind.read(answers.get(key))
        except ValueError as error:
            raise JevcError(f'{item.id}, question "{key}": {error}') from None
    return found
