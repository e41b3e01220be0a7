"""The kinds of model that `KIND:NAME` can name. A new kind is one file and one line here."""

from collections.abc import Callable
from dataclasses import dataclass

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
    "openai": Kind(OpenAi, "NAME", ("base_url", "timeout", "prompt", "sample")),
    "hf": Kind(Transformer, "NAME", ("prompt",)),
    "python": Kind(Function, "module:function", ()),
}
