"""One item as the lines of each export format."""

from collections.abc import Iterator
from functools import cache
from typing import Any

from jevc.assets import template
from jevc.formats.exports.entry import Entry
from jevc.formats.items.row import Item, ItemQuestion
from jevc.formats.prompt import LETTERS, Option, Prompt, PromptTemplate

Lines = Iterator[dict[str, Any]]


def kev(entry: Entry) -> Lines:
    item, keys = entry.item, entry.keys
    questions = {key: item.questions[key].plain() | _kev_gold(item, key) for key in keys}
    yield {"state": item.state, "questions": questions}


def _kev_gold(item: Item, key: str) -> dict[str, Any]:
    """An undecidable question has a uniform `target`. kev trains on that, and still requires a label."""
    kind = item.questions[key].kind
    if item.gold(key) is None:
        return {"label": kind.golds[0], "target": dict.fromkeys(kind.ids, 1 / len(kind.ids))}
    return {"label": _value(item, key)}


def laya(entry: Entry) -> Lines:
    """Its trainer reads `gold` and its evaluator `expected`. It would take an absent yes or no for 0.5."""
    item, keys = entry.item, entry.keys
    targets = {key: dict.fromkeys(item.questions[key].kind.ids, 0.0) | item.targets[key] for key in keys}
    yield {
        "state": item.state,
        "questions": {key: item.questions[key].plain() for key in keys},
        "gold": {key: {"probabilities": targets[key]} for key in keys},
        "expected": {key: _value(item, key) for key in keys},
    }


def chat(entry: Entry) -> Lines:
    item, keys = entry.item, entry.keys
    for key in keys:
        prompt, gold = _prompt(item.state, item.questions[key]), item.gold(key)
        reply = next((option.label for option in prompt.options if option.id == gold), gold)
        yield {
            "messages": [{"role": "user", "content": prompt.text}, {"role": "assistant", "content": reply}]
        }


def lm_eval(entry: Entry) -> Lines:
    item, keys = entry.item, entry.keys
    for key in keys:
        prompt = _prompt(item.state, item.questions[key])
        labels = [option.label for option in prompt.options]
        yield _question_line(item, key, prompt) | {"prompt": prompt.text, "choices": labels}


def inspect(entry: Entry) -> Lines:
    """Inspect's solver letters the choices and asks for the answer in its own words."""
    item, keys = entry.item, entry.keys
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
    kind = question.kind
    if len(kind.ids) <= len(LETTERS):
        return _template().render(state, question, kind.ids)
    digits = len(str(len(kind.ids)))
    options = tuple(Option(f"{n:0{digits}}", a.id, kind.caption(a)) for n, a in enumerate(kind.answers, 1))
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
