"""One item as the lines of each export format. `keys` names its questions that have a gold."""

from collections.abc import Iterator
from functools import cache
from typing import Any

from jevc.assets import template
from jevc.formats.items.row import Item, ItemQuestion
from jevc.formats.prompt import LETTERS, Option, Prompt, PromptTemplate

Lines = Iterator[dict[str, Any]]


def kev(item: Item, keys: list[str]) -> Lines:
    questions = {key: item.questions[key].plain() | {"label": _value(item, key)} for key in keys}
    yield {"state": item.state, "questions": questions}


def laya(item: Item, keys: list[str]) -> Lines:
    """Its trainer reads `gold` and its evaluator `expected`, and each passes over the other."""
    yield {
        "state": item.state,
        "questions": {key: item.questions[key].plain() for key in keys},
        "gold": {key: {"probabilities": _probabilities(item, key)} for key in keys},
        "expected": {key: _value(item, key) for key in keys},
    }


def chat(item: Item, keys: list[str]) -> Lines:
    for line in lm_eval(item, keys):
        reply = line["choices"][line["gold"]]
        yield {
            "messages": [{"role": "user", "content": line["prompt"]}, {"role": "assistant", "content": reply}]
        }


def lm_eval(item: Item, keys: list[str]) -> Lines:
    for key in keys:
        prompt = _prompt(item.state, item.questions[key])
        labels = [option.label for option in prompt.options]
        yield _question_line(item, key, prompt) | {"prompt": prompt.text, "choices": labels}


def inspect(item: Item, keys: list[str]) -> Lines:
    """Inspect's solver letters the choices and asks for the answer in its own words."""
    for key in keys:
        question = item.questions[key]
        prompt = _prompt(item.state, question)
        choices = [
            ": ".join(filter(None, (option.label, option.text))) if question.kind.words else option.text
            for option in prompt.options
        ]
        text = _prompt_without_options(item.state, question)
        yield _question_line(item, key, prompt) | {"prompt": text, "choices": choices}


def _question_line(item: Item, key: str, prompt: Prompt) -> dict[str, Any]:
    ids = [option.id for option in prompt.options]
    return {"id": f"{item.id}/{key}", "skill": item.skill, "gold": ids.index(str(item.gold(key)))}


def _prompt(state: str, question: ItemQuestion) -> Prompt:
    """The prompt of `jevc eval`, or, where letters run out, one with numbers of equal length."""
    ids, step = question.kind.ids, len(LETTERS)
    parts = [
        _template().render(state, question, ids[start : start + step]) for start in range(0, len(ids), step)
    ]
    if len(parts) == 1:
        return parts[0]
    options = tuple(
        Option(str(number).zfill(len(str(len(ids)))), option.id, option.text)
        for number, option in enumerate((option for part in parts for option in part.options), 1)
    )
    question_text = _prompt_without_options(state, question)
    return Prompt(template("export/numbered.jinja").render(question=question_text, options=options), options)


def _prompt_without_options(state: str, question: ItemQuestion) -> str:
    return template("export/question.jinja").render(state=state, instructions=question.instructions).rstrip()


@cache
def _template() -> PromptTemplate:
    return PromptTemplate(None)


def _value(item: Item, key: str) -> bool | str | int:
    kind = item.questions[key].kind
    return kind.golds[kind.ids.index(str(item.gold(key)))]


def _probabilities(item: Item, key: str) -> dict[str, float]:
    """Over every answer, since laya takes a noul's absent answer for 0.5."""
    return {answer: item.targets[key].get(answer, 0.0) for answer in item.questions[key].kind.ids}
