"""ARENA.toml: who answers what, and who judges."""

import tomllib
from pathlib import Path
from typing import Annotated, Self

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, ValidationError, model_validator

from jevc.errors import JevcError
from jevc.eval.arena.file import repeats
from jevc.files import decode
from jevc.formats.items.row import complaint

Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
Budget = Annotated[int, Field(gt=0)]


class Table(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", strict=True)


class Server(Table):
    base_url: Text | None = None
    key_env: Text | None = None

    @model_validator(mode="after")
    def _check_key_env(self) -> Self:
        if self.key_env and not (self.key_env.isidentifier() and self.key_env.isupper()):
            raise ValueError("key_env is the name of a variable, such as OPENROUTER_API_KEY, and not a key")
        return self


class Judge(Server):
    model: Text


class PlannedModel(Server):
    id: Text
    name: Text | None = None
    provider: Text | None = None
    max_tokens: Budget = 4096
    active: bool = True


class Task(Table):
    slug: Text
    prompt: Text
    rubric: Text
    title: Text | None = None
    category: Text | None = None
    weight: Annotated[int | float, Field(gt=0, lt=1e9)] = 1
    max_tokens: Budget | None = None
    reasoning_effort: Text | None = None
    active: bool = True


class Plan(Server):
    judge: Judge
    models: list[PlannedModel]
    questions: list[Task]
    timeout: Annotated[float, Field(gt=0, le=86400)] = 600

    @model_validator(mode="after")
    def _check_entries(self) -> Self:
        for id in repeats([model.id for model in self.models]):
            raise ValueError(f'two models have the id "{id}"')
        for slug in repeats([question.slug for question in self.questions]):
            raise ValueError(f'two questions have the slug "{slug}"')
        if sum(model.active for model in self.models) < 2 or not any(q.active for q in self.questions):
            raise ValueError("an arena needs two active [[models]] and one active [[questions]], or more")
        return self


def read_plan(path: Path) -> Plan:
    raw = path.read_bytes()
    try:
        text = decode(raw).rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")
        return Plan.model_validate(tomllib.loads(text))
    except UnicodeError:
        raise JevcError(f"{path} is not UTF-8 text: save it as UTF-8") from None
    except tomllib.TOMLDecodeError as error:
        raise JevcError(f"{path} is not TOML: {error}") from None
    except ValidationError as error:
        # A misspelt setting is also a missing one, and its own name is the better clue.
        for fault in error.errors():
            if fault["type"] == "extra_forbidden":
                name = ".".join(map(str, fault["loc"]))
                hint = ". A key comes from the variable that key_env names" if "key" in name else ""
                raise JevcError(f'{path}: there is no setting "{name}"{hint}') from None
        raise JevcError(f"{path}: {complaint(error)}") from None
