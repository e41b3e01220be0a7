"""jevc: a compiler from policies to benchmarks.

The names in __all__ are the whole public API. Every module below this one is private.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from jevc.errors import JevcError

if TYPE_CHECKING:
    from jevc.api import compile, decide, evaluate, load_spec
    from jevc.chance import Dice
    from jevc.dataset.spec import Spec
    from jevc.eval.replies.reward import reward
    from jevc.formats.items.read import load_items
    from jevc.situation import Gold, Situation

__all__ = [
    "Dice",
    "Gold",
    "JevcError",
    "Situation",
    "Spec",
    "compile",
    "decide",
    "evaluate",
    "load_items",
    "load_spec",
    "reward",
]

# Each is imported on first use, so that `jevc --help` loads nothing heavy.
_HOMES = {
    "Dice": "jevc.chance",
    "Gold": "jevc.situation",
    "Situation": "jevc.situation",
    "Spec": "jevc.dataset.spec",
    "compile": "jevc.api",
    "decide": "jevc.api",
    "evaluate": "jevc.api",
    "load_items": "jevc.formats.items.read",
    "load_spec": "jevc.api",
    "reward": "jevc.eval.replies.reward",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'jevc' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
