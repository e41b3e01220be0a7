"""The kinds of answer. Each knows its ids, its `criteria`, and how a model's answer is read."""

from __future__ import annotations

import json
import math
import re
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from fractions import Fraction
from functools import cached_property
from numbers import Real
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from jevc.ir.kinds import Kind, places, plain

CANNOT_TELL = "cannot_tell"  # the answer of a model that abstains
_ALMOST_ONE = 1 + 1e-6

Given = list[float] | str  # a model's answer: the probability of each id, or an amount's id


@dataclass(frozen=True)
class Answer:
    id: str  # its key in `targets`
    label: str  # as people name it, and as an arm spells it
    result: bool | str  # as `jevc decide` gives it
    description: Any = None

    @property
    def symbol(self) -> str:
        """Its value in the question's table."""
        return self.id if isinstance(self.result, bool) else self.result


@dataclass(frozen=True)
class AnswerKind(ABC):
    """The answers that one question can have."""

    name: ClassVar[str]  # the keyword in a spec, and the `type` in a row
    form: ClassVar[str] = '{"probabilities": {option: p}}'  # of a model's answer
    words: ClassVar[Mapping[str, str]] = {}  # what a language model writes for each id, if not a letter
    answers: tuple[Answer, ...]

    @classmethod
    @abstractmethod
    def of(cls, criteria: Any) -> Self:
        """From a row's `criteria`. A ValueError says what they should be."""

    @property
    @abstractmethod
    def criteria(self) -> Any:
        """As a row holds them; None if it holds none."""

    @property
    @abstractmethod
    def golds(self) -> Sequence[bool | str | int]:
        """Each answer as a `Gold` names it."""

    @cached_property
    def ids(self) -> tuple[str, ...]:
        return tuple(answer.id for answer in self.answers)

    @cached_property
    def labels(self) -> tuple[str, ...]:
        return tuple(answer.label for answer in self.answers)

    @property
    def abstains(self) -> bool:
        """Whether `cannot_tell` is an answer."""
        return CANNOT_TELL in self.ids

    @property
    def yes(self) -> str | None:
        """The id of yes, if it is a yes/no question."""
        return "yes" if sorted(self.ids) == [CANNOT_TELL, "no", "yes"] else None

    @cached_property
    def has_misleading_labels(self) -> bool:
        """Whether the labels are the ids in another order. An answer's keys are then read as ids."""
        return self.labels != self.ids and sorted(self.labels) == sorted(self.ids)

    def caption(self, answer: Answer) -> str:
        """What a prompt says of an answer, beside the letter or the word that stands for it."""
        return as_text(answer.description)

    def target(self, gold: Answer | None) -> dict[str, float]:
        """A question's entry in `targets`. It is empty where the question cannot be decided."""
        return {id: float(id == gold.id) for id in self.ids} if gold else {}

    def stored(self, given: Given) -> dict[str, Any]:
        """An answer as an answers file holds it."""
        return {"probabilities": dict(zip(self.ids, given, strict=True))}

    def closed(self, gold: str | None, given: Given | None) -> tuple[AnswerKind, list[float] | None]:
        """The answers to score among, and the probability of each."""
        assert not isinstance(given, str)
        return self, given

    def read(self, answer: Any) -> Given | None:
        """The probability of each id, or None if there is no answer. A bad answer is a ValueError."""
        if answer is None or (isinstance(answer, Mapping) and not answer):
            return None
        if not isinstance(answer, Mapping) or not isinstance(answer.get("probabilities"), Mapping):
            raise ValueError(f"expected {self.form}, not {answer!r:.80}")
        given = {_name(option): _probability(p) for option, p in answer["probabilities"].items()}
        if len(given) < len(answer["probabilities"]):
            raise ValueError("an option is given twice, as a number and as a string")
        if not given:
            return None
        weights = [given.get(option, 0.0) for option in self._names_in(given)]
        total = sum(weights)
        if not 0 < total < math.inf:
            raise ValueError(f"the probabilities add up to {total:g}")
        return [weight / total for weight in weights]

    def read_many(self, answer: Mapping[str, Any]) -> NDArray[np.float64]:
        """The same for an answer that `read` takes, with a column in place of each number, none negative.

        It has a row for each id, with NaN where `read` would refuse. It is empty if there are no columns.
        """
        if not (given := answer.get("probabilities")):
            return np.empty(0)
        weights = np.array(np.broadcast_arrays(*(given.get(name, 0.0) for name in self._names_in(given))))
        with np.errstate(invalid="ignore"):
            return np.asarray(weights / sum(weights))

    def _names_in(self, given: Mapping[str, Any]) -> Sequence[str]:
        """The names that an answer uses. Levels may look like indices, so the whole key set says which."""
        ids, labels = self.ids, self.labels
        as_labels = given.keys() <= set(labels) and len(set(labels)) == len(labels)
        if given.keys() <= set(ids):
            if as_labels and len(given) < len(ids) and any(ids.index(k) != labels.index(k) for k in given):
                names = ", ".join(given)
                raise ValueError(f"{names} could be levels or indices: give every level a probability")
            return ids
        if as_labels:
            return labels
        known = ids if given.keys() & set(ids) else labels
        strange = next((option for option in given if option not in known), next(iter(given)))
        raise ValueError(f'"{strange}" is not one of its options: {", ".join(known)}')


class Noul(AnswerKind):
    """Yes or no."""

    name = "noul"
    form = '{"noul": p_yes}'
    words: ClassVar = {"true": "Yes", "false": "No"}
    criteria = None
    golds = (False, True)
    yes = "true"

    @classmethod
    def of(cls, criteria: Any) -> Self:
        meanings = criteria if isinstance(criteria, dict) else {}  # other tools' rows may describe the two
        no, yes = meanings.get("false"), meanings.get("true")
        return cls((Answer("false", "no", False, no), Answer("true", "yes", True, yes)))

    def stored(self, given: Given) -> dict[str, Any]:
        return {"noul": given[1]}

    def read(self, answer: Any) -> Given | None:
        if not (isinstance(answer, Mapping) and "noul" in answer):
            return super().read(answer)
        if answer["noul"] is None:
            return None
        yes = _probability(answer["noul"])
        if yes > _ALMOST_ONE:
            raise ValueError(f"the probability {yes} is above 1")
        return [max(1 - yes, 0.0), min(yes, 1.0)]

    def read_many(self, answer: Mapping[str, Any]) -> NDArray[np.float64]:
        if "noul" not in answer:
            return super().read_many(answer)
        yes = np.where(answer["noul"] > _ALMOST_ONE, np.nan, answer["noul"])
        return np.array([1 - yes, yes]).clip(0, 1)


class Choice(AnswerKind):
    """One of some options, each with an id and a description."""

    name = "choice"

    @classmethod
    def of(cls, criteria: Any) -> Self:
        if not (isinstance(criteria, dict) and criteria):
            raise ValueError('a choice needs "criteria": {option id: description}')
        return cls(tuple(Answer(str(id), str(id), str(id), words) for id, words in criteria.items()))

    @property
    def criteria(self) -> dict[str, Any]:
        return {answer.id: answer.description for answer in self.answers}

    @property
    def golds(self) -> tuple[str, ...]:
        return self.ids

    def caption(self, answer: Answer) -> str:
        description = super().caption(answer)
        is_lettered = self.ids in (tuple("abcd"), (*"abcd", CANNOT_TELL)) and answer.id != CANNOT_TELL
        if description and is_lettered:  # the ids would only repeat a prompt's letters
            return description
        return answer.id if description in ("", answer.id) else f"{answer.id}: {description}"


class Score(AnswerKind):
    """One of some levels in order. A level's id is its index."""

    name = "score"

    @classmethod
    def of(cls, criteria: Any) -> Self:
        if not (isinstance(criteria, list) and criteria):
            raise ValueError('a score needs "criteria": [its levels, in order]')
        return cls(tuple(Answer(str(i), str(level), str(level), level) for i, level in enumerate(criteria)))

    @property
    def criteria(self) -> list[Any]:
        return [answer.description for answer in self.answers]

    @property
    def golds(self) -> range:
        return range(len(self.answers))


@dataclass(frozen=True)
class Amount(AnswerKind):
    """Any number or any date, so it lists no answers. An amount's id is its plainest spelling."""

    holds: ClassVar[Kind]
    form = '{"value": amount}'
    criteria = None
    golds = ()
    abstains: bool = False

    @classmethod
    def of(cls, criteria: Any) -> Self:
        if criteria is not None:
            raise ValueError(f'a {cls.name} has no "criteria"; a question with options is a choice')
        return cls(())

    @abstractmethod
    def number(self, value: Any) -> Fraction:
        """An amount, or its text, as the core holds it. A ValueError says what is wrong."""

    def id_of(self, value: Any) -> str:
        """Equal amounts have one id."""
        if self.abstains and value == CANNOT_TELL:
            return CANNOT_TELL
        amount = self.holds.value_of(self.number(value))
        assert amount is not None
        return plain(amount)

    def stored(self, given: Given) -> dict[str, Any]:
        return {"value": given}

    def closed(self, gold: str | None, given: Given | None) -> tuple[AnswerKind, list[float] | None]:
        """A choice between the gold and the amount that was given, which is taken as certain."""
        kind = Choice.of(dict.fromkeys([gold or "", str(given or gold or "")]))
        return kind, None if given is None else [float(id == given) for id in kind.ids]

    def read(self, answer: Any) -> str | None:
        if answer is None or (isinstance(answer, Mapping) and not answer):
            return None
        if not isinstance(answer, Mapping) or "value" not in answer:
            raise ValueError(f"expected {self.form}, not {answer!r:.80}")
        return None if answer["value"] in (None, "") else self.id_of(answer["value"])


class Number(Amount):
    name = "number"
    holds = Kind.NUMBER

    def number(self, value: Any) -> Fraction:
        if isinstance(value, Fraction) and places(value) is not None:
            return value
        text = str(value).strip()
        if not re.fullmatch(
            r"[-+]?([0-9]{1,400}(\.[0-9]{0,400})?|\.[0-9]{1,400})([eE][-+]?[0-9]{1,3})?", text
        ):
            raise ValueError(f'{value!r:.40} is not a number such as "1245.5", with no unit or separator')
        return Fraction(text)


class Date(Amount):
    name = "date"
    holds = Kind.DATE

    def number(self, value: Any) -> Fraction:
        try:
            return Fraction(date.fromisoformat(str(value).strip()).toordinal())
        except ValueError:
            raise ValueError(f'{value!r:.40} is not a date such as "2026-03-01"') from None


AMOUNTS: dict[str, type[Amount]] = {"number": Number, "date": Date}
KINDS: dict[str, type[AnswerKind]] = {"noul": Noul, "choice": Choice, "score": Score, **AMOUNTS}


def as_text(content: Any) -> str:
    """Other tools' rows may hold an object or a list where ours hold text."""
    if content is None or isinstance(content, str):
        return content or ""
    return json.dumps(content, ensure_ascii=False)


def _name(option: Any) -> str:
    return str(option).lower() if isinstance(option, bool) else str(option)


def _probability(value: Any) -> float:
    if type(value) is not float:
        # NumPy's and PyTorch's scalars turn into floats too; text does not.
        if not isinstance(value, Real) and not hasattr(value, "__float__"):
            raise ValueError(f"the probability {value!r:.40} is not a number")
        try:
            value = float(value)
        except (OverflowError, TypeError):
            raise ValueError(f"{value!r:.40} is not a probability") from None
    if not math.isfinite(value):
        raise ValueError(f"the probability is {'NaN' if math.isnan(value) else 'infinite'}")
    if value < 0:
        raise ValueError(f"the probability {value} is negative")
    return float(value)
