"""The kinds of model that `KIND:NAME` can name. A new kind is one file and one line here."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from jevc.errors import JevcError, Notify
from jevc.eval.models.hf import Transformer
from jevc.eval.models.model import Model, Settings
from jevc.eval.models.openai import OpenAi
from jevc.eval.models.python import Function
from jevc.eval.models.systemone import SystemOne


@dataclass(frozen=True)
class Kind:
    open: Callable[[str, Settings], Model]
    example: str
    settings: tuple[str, ...]  # the fields of Settings that it reads


KINDS = {
    "systemone": Kind(SystemOne, "jev-latest", ("base_url", "timeout")),
    "openai": Kind(OpenAi, "NAME", ("base_url", "timeout", "prompt", "sample", "max_tokens")),
    "hf": Kind(Transformer, "NAME", ("prompt", "sample", "max_tokens")),
    "python": Kind(Function, "module:function", ()),
}


class UsageError(JevcError):
    """There is no such kind of model, or it has no such setting."""


def open_model(model: str, notify: Notify, **settings: Any) -> Model:
    kind, _, name = model.partition(":")
    if kind not in KINDS or not name:
        forms = ", ".join(f"{known}:{entry.example}" for known, entry in KINDS.items())
        raise UsageError(f'--model "{model}" is none of {forms}')
    given = {setting: value for setting, value in settings.items() if value}
    for setting in given:
        if setting not in KINDS[kind].settings:
            raise UsageError(f"--{setting.replace('_', '-')} does not apply to {kind}: models")
    return KINDS[kind].open(name, Settings(notify=notify, **given))
