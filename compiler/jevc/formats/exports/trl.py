"""Rows for TRL's trainers, one for each question, in its conversational form."""

from typing import Any

from pydantic import BaseModel

from jevc.chance import Dice
from jevc.formats.exports.entry import Entry, Solution
from jevc.formats.exports.forms import Lines
from jevc.formats.items.row import TIE, ItemQuestion
from jevc.formats.prompt import LETTERS


class Asked(BaseModel):
    """The `question` column of `grpo`: what `jevc.reward` needs to read a reply as `jevc eval` does."""

    key: str
    question: ItemQuestion  # without its instructions
    ids: list[str]  # those on offer
    ties: list[str] = []  # the answers that are as good as the gold


def sft(entry: Entry) -> Lines:
    for row in (_Row(entry, key) for key in entry.keys):
        yield row.columns | {"completion": row.reply(row.right)}


def dpo(entry: Entry) -> Lines:
    for key in entry.keys:
        row = _Row(entry, key)
        yield row.columns | {"chosen": row.reply(row.right), "rejected": row.reply(entry.mistakes[key])}


def grpo(entry: Entry) -> Lines:
    for key in entry.keys:
        row, target = _Row(entry, key), entry.item.targets[key]
        shown = {k: v for k, v in entry.item.questions[key].plain().items() if k != "instructions"}
        ties = [
            id for id in row.ids if id != row.right.answer and target.get(id, 0) >= max(target.values()) - TIE
        ]
        asked = Asked(key=key, question=ItemQuestion(**shown), ids=row.ids, ties=ties)
        # As text, since a table's column cannot hold objects with different keys.
        question = asked.model_dump_json(exclude_defaults=True)
        yield row.columns | {"answer": row.label(row.right), "question": question}


class _Row:
    def __init__(self, entry: Entry, key: str) -> None:
        item = entry.item
        self.right = Solution(str(item.gold(key)), entry.reasons.get(key, ""))
        self.ids = _offered(entry, key)
        self._is_written = entry.prompts.is_written(self.ids)
        prompt = entry.prompts.render(item, key, self.ids)
        self._labels = {option.id: option.label for option in prompt.options}
        messages = [_message("system", prompt.system)] * bool(prompt.system) + [_message("user", prompt.text)]
        self.columns: dict[str, Any] = {"id": f"{item.id}/{key}", "prompt": messages}

    def label(self, solution: Solution) -> str:
        return self._labels.get(solution.answer, solution.answer)

    def reply(self, solution: Solution) -> list[dict[str, str]]:
        label = self.label(solution)
        return [
            _message(
                "assistant", f"{solution.reasons}\nAnswer: {label}".lstrip() if self._is_written else label
            )
        ]


def _offered(entry: Entry, key: str) -> list[str]:
    """`jevc eval` offers no more options at once than there are letters."""
    ids = entry.item.questions[key].kind.ids
    if len(ids) <= len(LETTERS):
        return list(ids)
    needed = {entry.item.gold(key), entry.mistakes[key].answer if key in entry.mistakes else None}
    kept = sorted(Dice(entry.item.id, key).shuffled(ids), key=lambda id: id not in needed)[: len(LETTERS)]
    return [id for id in ids if id in kept]


def _message(role: str, content: str) -> dict[str, str]:
    return {"role": role, "content": content}
