"""A model's answers: the file that holds them, and one answer as probabilities."""

import math
from collections.abc import Iterator, Mapping, Sequence
from numbers import Real
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError

from jevc.errors import JevcError
from jevc.formats.items.lines import parse_line, read_lines
from jevc.formats.items.row import Item, ItemQuestion, complaint


class AnswerLine(BaseModel):
    """One line of an answers file. `jevc eval` writes the optional keys."""

    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True)

    id: str
    answers: dict[str, Any]
    model: str | None = None  # KIND:NAME
    item: str | None = None  # Item.digest() of what the model was shown
    sampled: bool = False  # the model gave an answer, and no probabilities
    error: str | None = None  # a refusal; `answers` is then empty


def answer_line(path: Path, number: int, text: str) -> AnswerLine:
    row = parse_line(path, number, text)
    try:
        return AnswerLine.model_validate(row)
    except ValidationError as error:
        hint = ". Is this an item file?" if "questions" in row else ""
        raise JevcError(f"{path}, line {number}: {complaint(error)}{hint}") from None


def numbered_answers(path: Path) -> Iterator[tuple[int, str, AnswerLine]]:
    """Each line's number, text and content. A repeated id is an error."""
    seen: set[str] = set()
    for number, text in read_lines(path):
        line = answer_line(path, number, text)
        if line.id in seen:
            raise JevcError(f'{path}, line {number}: the id "{line.id}" is repeated')
        seen.add(line.id)
        yield number, text, line


def read_answers(path: Path) -> Iterator[AnswerLine]:
    return (line for _, _, line in numbered_answers(path))


def distributions(item: Item, answers: Any) -> dict[str, list[float] | None]:
    """For each of an item's questions, the probability of each answer id; None if it is unanswered."""
    if not isinstance(answers, Mapping):
        raise JevcError(f"{item.id}: expected {{question key: answer}}, not {answers!r:.80}")
    for key in answers:
        if key not in item.questions:
            raise JevcError(f'{item.id} has no question "{key}". It has: {", ".join(item.questions)}')
    found = {}
    for key, question in item.questions.items():
        try:
            found[key] = distribution(question, answers.get(key))
        except ValueError as error:
            raise JevcError(f'{item.id}, question "{key}": {error}') from None
    return found


def distribution(question: ItemQuestion, answer: Any) -> list[float] | None:
    """Probabilities in the order of `question.answer_ids`, summing to 1. A bad answer is a ValueError."""
    if answer is None or (isinstance(answer, Mapping) and not answer):
        return None
    if isinstance(answer, Mapping) and question.type == "noul" and "noul" in answer:
        if answer["noul"] is None:
            return None
        yes = _probability(answer["noul"])
        if yes > 1 + 1e-6:
            raise ValueError(f"the probability {yes} is above 1")
        return [max(1 - yes, 0.0), min(yes, 1.0)]
    if not isinstance(answer, Mapping) or not isinstance(answer.get("probabilities"), Mapping):
        form = '{"noul": p_yes}' if question.type == "noul" else '{"probabilities": {option: p}}'
        raise ValueError(f"expected {form}, not {answer!r:.80}")
    given = {_name(option): _probability(p) for option, p in answer["probabilities"].items()}
    if len(given) < len(answer["probabilities"]):
        raise ValueError("an option is given twice, as a number and as a string")
    if not given:
        return None
    weights = [given.get(option, 0.0) for option in _options(question, given)]
    total = sum(weights)
    if not 0 < total < math.inf:
        raise ValueError(f"the probabilities add up to {total:g}")
    return [weight / total for weight in weights]


def _name(option: Any) -> str:
    return str(option).lower() if isinstance(option, bool) else str(option)


def _options(question: ItemQuestion, given: dict[str, float]) -> Sequence[str]:
    """The names that an answer uses. Levels may look like indices, so the whole key set says which."""
    ids, labels = question.answer_ids, question.labels
    as_labels = given.keys() <= set(labels) and len(set(labels)) == len(labels)
    if given.keys() <= set(ids):
        if as_labels and len(given) < len(ids) and any(ids.index(key) != labels.index(key) for key in given):
            raise ValueError(f"{', '.join(given)} could be levels or indices: give every level a probability")
        return ids
    if as_labels:
        return labels
    known = ids if given.keys() & set(ids) else labels
    strange = next((option for option in given if option not in known), next(iter(given)))
    raise ValueError(f'"{strange}" is not one of its options: {", ".join(known)}')


def _probability(value: Any) -> float:
    if type(value) is not float:
        # NumPy's and PyTorch's scalars turn into floats too; text does not.
        if not isinstance(value, Real) and not hasattr(value, "__float__"):
            raise ValueError(f"the probability {value!r:.40} is not a number")
        try:
            value = float(value)
        except (OverflowError, TypeError):
            raise ValueError(f"{value!r:.40} is not a probability") from None
    if not math.isfinite(value):
        raise ValueError(f"the probability is {'NaN' if math.isnan(value) else 'infinite'}")
    if value < 0:
        raise ValueError(f"the probability {value} is negative")
    return float(value)
