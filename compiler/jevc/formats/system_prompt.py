"""A user's system message, which may take the policy out of the question."""

from pathlib import Path

from jevc.errors import JevcError
from jevc.formats.prompt import RENDERING_FAULTS, read_template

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

    def render(self, policy: str) -> str:
        try:
            return self._template.render(policy=policy.strip()).strip()
        except RENDERING_FAULTS as error:
            raise JevcError(
                f"{self._path}: {error}. A system message can use only {{{{ policy }}}}. "
                "Put other braces between {% raw %} and {% endraw %}."
            ) from None
