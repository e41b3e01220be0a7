"""The kinds of model that `KIND:NAME` can name. A new kind is one file and one line here."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from jevc.errors import JevcError, Notify
from jevc.eval.models.hf import Transformer
from jevc.eval.models.model import Model, Settings
from jevc.eval.models.openai import OpenAi
from jevc.eval.models.prompted import Prompted
from jevc.eval.models.python import Function
from jevc.eval.models.request_options import request_options
from jevc.eval.models.systemone import SystemOne
from jevc.formats.items.answers import MOST_REPEATS


@dataclass(frozen=True)
class Kind:
    open: Callable[[str, Settings], Model]
    example: str
    settings: tuple[str, ...]  # the fields of Settings that it reads


_PROMPTED = ("prompt", "system", "sample", "max_tokens")
KINDS = {
    "systemone": Kind(SystemOne, "jev-latest", ("base_url", "timeout", "option", "repeats")),
    "openai": Kind(
        OpenAi, "NAME", ("base_url", "timeout", "option", "repeats", "tools", "json_schema", *_PROMPTED)
    ),
    "hf": Kind(Transformer, "NAME", _PROMPTED),
    "python": Kind(Function, "module:function", ("repeats",)),
}


class UsageError(JevcError):
    """There is no such kind of model, or it has no such setting."""


def open_model(model: str, notify: Notify, **settings: Any) -> Model:
    kind, _, name = model.partition(":")
    if kind not in KINDS or not name:
        forms = ", ".join(f"{known}:{entry.example}" for known, entry in KINDS.items())
        raise UsageError(f'--model "{model}" is none of {forms}')
    given = {
        setting: value for setting, value in settings.items() if value and (setting, value) != ("repeats", 1)
    }
    for setting in given:
        if setting not in KINDS[kind].settings:
            takers = " and ".join(f"{other}:" for other, entry in KINDS.items() if setting in entry.settings)
            raise UsageError(
                f"--{setting.replace('_', '-')} does not apply to {kind}: models, only to {takers}"
            )
    return KINDS[kind].open(name, _settings(notify, **given))


def open_writer(model: str, notify: Notify, **settings: Any) -> Prompted:
    """A model that writes text of its own."""
    writers = [kind for kind, entry in KINDS.items() if "max_tokens" in entry.settings]
    if model.partition(":")[0] not in writers:
        forms = " or ".join(f"{kind}:{KINDS[kind].example}" for kind in writers)
        raise UsageError(f'--model "{model}" is no chat model: give {forms}')
    writer = open_model(model, notify, **settings)
    assert isinstance(writer, Prompted)
    return writer


def _settings(notify: Notify, option: Sequence[str] = (), **given: Any) -> Settings:
    try:
        settings = Settings(notify=notify, option=request_options(option), **given)
    except JevcError as error:
        raise UsageError(str(error)) from None
    if settings.tools and settings.json_schema:
        raise UsageError("give --tools or --json-schema, not both")
    for is_set, flag, key in (
        (settings.tools, "--tools", "tools"),
        (settings.json_schema, "--json-schema", "response_format"),
    ):
        if is_set and key in settings.option:
            raise UsageError(f"{flag} sets {key}, so --option cannot")
    if settings.repeats > MOST_REPEATS:
        raise UsageError(f"--repeats is at most {MOST_REPEATS}")
    return settings
