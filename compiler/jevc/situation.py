"""What a world or a public source hands to the compiler: facts and gold, and no wording."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, is_dataclass
from datetime import date
from decimal import Decimal
from fractions import Fraction
from typing import Any

from jevc.errors import JevcError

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


def json_form(fact: Any) -> Any:
    """The JSON form of a fact that has none of its own."""
    if isinstance(fact, Mapping):
        return dict(fact)
    if is_dataclass(fact):
        return {each.name: getattr(fact, each.name) for each in fields(fact)}
    if isinstance(fact, date | Decimal | Fraction):
        return str(fact)
    raise JevcError(
        f"a fact is of type {type(fact).__name__}; "
        "facts are text, numbers, booleans, dates, and lists, dicts and dataclasses of those"
    )
