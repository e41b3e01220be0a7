"""`python:module:function`: the user's own `decide(state, questions)`."""

import asyncio
import inspect
import os
import re
import sys
import traceback
from importlib import import_module
from pathlib import Path
from types import ModuleType

from jevc.chance import digest
from jevc.errors import JevcError
from jevc.eval.models.failures import Refusal
from jevc.eval.models.model import Case, Model, Reply, Settings
from jevc.eval.models.redaction import redacted
from jevc.eval.models.usage import metered


class Function(Model):
    concurrency = 1  # it may not be safe in threads

    def __init__(self, name: str, _settings: Settings) -> None:
        place, _, attribute = name.rpartition(":")
        if not place or not attribute:
            raise JevcError(f'"python:{name}" needs a module and a function, as in python:my_model:decide')
        module = _imported(place)
        function: object = module
        for part in attribute.split("."):
            function = getattr(function, part, None)
        if not callable(function):
            raise JevcError(f'{place} has no function "{attribute}"')
        self._function = function
        # An edited function is another model, whose answers must not be taken from an old file.
        file = Path(getattr(module, "__file__", None) or "")
        self.setup = f"{digest(file.read_bytes().hex()):016x}" if file.is_file() else None

    def decide(self, case: Case) -> Reply:
        try:
            return Reply(metered(lambda: self._called(case)))
        except Exception as error:
            raise Refusal("exception", _described(error)) from error

    def _called(self, case: Case) -> object:
        answers = self._function(case.state, case.plain_questions())
        return asyncio.run(answers) if inspect.iscoroutine(answers) else answers


def _imported(place: str) -> ModuleType:
    """A module by its name, looked for first in the current folder, or by the path of its file."""
    folder, name = Path(), place
    if place.endswith(".py"):
        if not Path(place).is_file():
            raise JevcError(f"cannot import {place}: there is no such file")
        folder, name = Path(place).parent, Path(place).stem
    sys.path.insert(0, str(folder.resolve()))
    try:
        module = import_module(name)
    except Exception as error:
        raise JevcError(f"cannot import {place}: {_described(error)}") from error
    own = folder / f"{name}.py"
    if own.is_file() and Path(getattr(module, "__file__", None) or "").resolve() != own.resolve():
        raise JevcError(f'cannot import {own}: Python already has a module "{name}". Rename the file.')
    return module


def _described(error: Exception) -> str:
    """An exception with the line that raised it, and without any key that it quotes."""
    text = f"{type(error).__name__}: {error}"
    for variable, value in os.environ.items():
        if len(value) >= 8 and re.search("KEY|TOKEN|SECRET|PASSWORD", variable):
            text = redacted(text, value)
    frame = traceback.extract_tb(error.__traceback__)[-1]
    if frame.filename == __file__ or frame.filename.startswith("<"):
        return text[:300]
    return f"{text[:300]} ({Path(frame.filename).name}, line {frame.lineno})"
