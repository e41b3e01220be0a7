"""The one kind of exception that stands for a fault in the user's input or setup."""

from importlib import import_module
from types import ModuleType


class JevcError(Exception):
    """The message names the cause, and is all that the command line shows."""

    @property
    def shown(self) -> str:
        message = str(self)
        return message if message.startswith(("error:", "warning:")) else f"error: {message}"


def import_extra(module: str, extra: str, purpose: str) -> ModuleType:
    """Import a module that only an extra installs, or say how to install it."""
    try:
        return import_module(module)
    except ImportError as error:
        raise JevcError(
            f'{purpose} needs the "{extra}" extra ({error}). '
            f'In a clone of jevc, run: pip install ".[{extra}]"'
        ) from error
