"""`--abstain`: finished questions and targets, with one more answer for what the facts leave open."""

import json
from collections.abc import Callable, Mapping
from typing import Any

import pyarrow as pa

from jevc.dataset.render.strings import Coded, encoded, to_json
from jevc.errors import JevcError
from jevc.ir.answers import CANNOT_TELL, KINDS, Amount, AnswerKind, Choice, Noul
from jevc.ir.policy import Policy

_OPTION = "The facts that are given do not settle the answer"


class Abstention:
    """The cases stay as they are, so a set has the same ids with it as without."""

    def __init__(self, policy: Policy | None = None) -> None:
        has_defaults = policy and any(fact.default is not None for fact in policy.facts)
        unless = ", unless the policy says what to take for it" if has_defaults else ""
        self.sentence = (
            f" A fact that is not given is unknown{unless}. "
            f"If the answer depends on an unknown fact, answer {CANNOT_TELL}."
        )

    def questions(self, questions: Mapping[str, dict[str, Any]]) -> dict[str, Any]:
        return {key: self._question(key, question) for key, question in questions.items()}

    def _question(self, key: str, question: dict[str, Any]) -> dict[str, Any]:
        kind = KINDS[question["type"]].of(question.get("criteria"))
        question = question | {"instructions": question["instructions"] + self.sentence}
        if isinstance(kind, Amount):
            return question | {"abstain": True}
        if CANNOT_TELL in kind.labels:
            raise JevcError(f"--abstain adds the answer {CANNOT_TELL}, and `{key}` has one of that name")
        answers = kind.answers[::-1] if isinstance(kind, Noul) else kind.answers
        criteria = {a.label: a.description if isinstance(kind, Choice) else a.label for a in answers}
        return question | {"type": Choice.name, "criteria": criteria | {CANNOT_TELL: _OPTION}}


def abstaining_target(kind: AnswerKind, target: Mapping[str, float]) -> dict[str, float]:
    """Each answer goes by its label. `kind` is the question's, before it became a choice."""
    if isinstance(kind, Amount):
        return dict(target or {CANNOT_TELL: 1.0})
    weights = {answer.label: target.get(answer.id, 0.0) for answer in kind.answers}
    return weights | {CANNOT_TELL: float(not target)}


def rewritten(column: pa.DictionaryArray, change: Callable[[Any], Any]) -> pa.DictionaryArray:
    """A column of JSON. Each different text is changed once."""
    texts = [to_json(change(json.loads(text))) for text in column.dictionary.to_pylist()]
    return encoded(Coded(pa.array(texts, pa.string()), column.indices.to_numpy()))
