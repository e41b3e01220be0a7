"""What a world or a public source hands to the compiler: facts and gold, and no wording."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

Facts = Mapping[str, Any]


@dataclass(frozen=True, kw_only=True)
class Gold:
    """One question about a situation, with its answer."""

    question: str  # the key of the spec's question that words it
    answer: bool | str | int  # for a noul, a choice (the option's id) or a score (the level's index)
    key: str | None = None  # its key in the row, where one question is asked several times
    facts: Facts = field(default_factory=dict)  # more names for the question's template
    # The options on offer, by id. The spec words an option by its id, or else with its `each`
    # template over the option's facts. None offers those that the spec lists.
    options: Mapping[str, Facts] | None = None


@dataclass(frozen=True, kw_only=True)
class Situation:
    facts: Facts  # the names that the spec's templates may print
    golds: tuple[Gold, ...]
    subtask: str = ""  # subtasks share the spec's count equally, and end the row's `source`
    label: str = ""  # within a subtask, labels are made equally frequent
