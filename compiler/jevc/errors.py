"""What the user is told of their input or setup: errors end the work, and notices do not."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from types import ModuleType
from typing import Literal


class JevcError(Exception):
    """The message names the cause, and is all that the command line shows."""

    @property
    def shown(self) -> str:
        return f"error: {self}"


@dataclass(frozen=True)
class Notice:
    level: Literal["note", "warning"]
    text: str

    def __str__(self) -> str:
        return f"{self.level}: {self.text}"


Notify = Callable[[Notice], None]


def import_extra(module: str, extra: str, purpose: str) -> ModuleType:
    """Import a module that only an extra installs, or say how to install it."""
    try:
        return import_module(module)
    except ImportError as error:
        raise JevcError(
            f'{purpose} needs the "{extra}" extra ({error}). '
            f'In a clone of jevc, run: pip install ".[{extra}]"'
        ) from error
