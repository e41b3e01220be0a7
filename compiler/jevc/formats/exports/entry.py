"""An item on its way into an export."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import NamedTuple

from jevc.formats.items.row import Item
from jevc.formats.prompt import Prompt, PromptTemplate
from jevc.formats.system_prompt import SystemTemplate, refuse_undivided


class Prompts:
    """Those that `jevc eval` sends with the same --prompt and --system."""

    def __init__(self, prompt: Path | None, system: Path | None, *, invites_reasons: bool) -> None:
        self.files, self._invites_reasons = (prompt, system), invites_reasons
        self._template, self._system = PromptTemplate(prompt), SystemTemplate(system) if system else None

    def is_written(self, ids: Sequence[str]) -> bool:
        """Whether the answer stands on a last line. That of an open question, which offers no ids, does."""
        return self._invites_reasons or not ids

    def render(self, item: Item, key: str, ids: Sequence[str]) -> Prompt:
        render = partial(self._template.render, item.state, ids=ids, written=self.is_written(ids))
        if not self._system:
            return render(item.questions[key])
        if self._system.takes_policy:
            refuse_undivided([item])
        policy = item.policy(key) if self._system.takes_policy else ""
        return self._system.before(render, item.questions[key], policy or "")


class Solution(NamedTuple):
    answer: str  # its id
    reasons: str = ""


@dataclass(frozen=True)
class Entry:
    item: Item
    keys: list[str]  # the questions that the format can hold
    prompts: Prompts
    reasons: Mapping[str, str] = field(default_factory=dict)  # for each one's gold
    mistakes: Mapping[str, Solution] = field(default_factory=dict)
