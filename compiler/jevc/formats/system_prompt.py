"""A user's system message, which may take the policy out of the question."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path

from jevc.errors import JevcError
from jevc.formats.items.row import Item, ItemQuestion
from jevc.formats.prompt import RENDERING_FAULTS, Prompt, read_template

_PROBE = "73915062841"  # stands for a policy


class SystemTemplate:
    def __init__(self, path: Path) -> None:
        self._path = path
        self.source, self._template, names = read_template(path)
        self.takes_policy = "policy" in names
        message = self.render(_PROBE)
        if not message:
            raise JevcError(f"{path} is empty")
        if self.takes_policy and _PROBE not in message:
            raise JevcError(f"{path} reads `policy` and does not print it, so the model would see no policy")

    def before(self, render: Callable[[ItemQuestion], Prompt], question: ItemQuestion, policy: str) -> Prompt:
        """A question's prompt with this message, to which `policy` moves from the start of the question."""
        if policy:
            question = question.model_copy(
                update={"instructions": question.instructions.removeprefix(policy)}
            )
        return replace(render(question), system=self.render(policy))

    def render(self, policy: str) -> str:
        try:
            return self._template.render(policy=policy.strip()).strip()
        except RENDERING_FAULTS as error:
            raise JevcError(
                f"{self._path}: {error}. A system message can use only {{{{ policy }}}}. "
                "Put other braces between {% raw %} and {% endraw %}."
            ) from None


def refuse_undivided(items: Iterable[Item]) -> None:
    for item in items:
        if any(item.policy(key) is None for key in item.questions):
            raise JevcError(
                f"--system prints {{{{ policy }}}}, and {item.id} does not say "
                "which part of its text is the policy.\nItems of a policy say so if you compile them again. "
                "Leave other items out with --skill, or take {{ policy }} out of the system message."
            )
