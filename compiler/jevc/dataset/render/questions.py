"""The `questions` column."""

import numpy as np
import pyarrow as pa

from jevc.cases.identity import Shown
from jevc.chance import Dice, Ints, hashed
from jevc.dataset.render.records import filled
from jevc.dataset.render.shapes import Shapes
from jevc.dataset.render.strings import Coded, Text, chosen, concatenated, distinct, encoded, to_json
from jevc.ir.policy import Policy, Question
from jevc.semantics.batch import Batch
from jevc.semantics.usage import Usage
from jevc.text.plan.passages import passages
from jevc.text.style import STYLES


class QuestionWriter:
    def __init__(self, policy: Policy) -> None:
        self._policy = policy
        self._passages = {
            q: [Shapes(policy, passage) for passage in passages(q, omits_defaults=not policy.state)]
            for q in policy.questions
        }
        texts = [question.text for question in policy.questions]
        self._variables = [
            v for v in policy.variables if not v.is_fact or any(text.prints(v) for text in texts)
        ]

    def column(self, batch: Batch, styles: Ints, shown: Shown) -> pa.DictionaryArray:
        """Rows that have the same params and style share one text."""
        columns = (np.where(shown.get(v.name, True), batch.columns[v.name], -1) for v in self._variables)
        rows, places = distinct(hashed(len(batch), [styles, *columns]))
        batch, styles = batch.only(self._variables).take(rows), styles[rows]
        shown = {name: mask[rows] for name, mask in shown.items()}
        parts: list[Text] = []
        for question, shapes in self._passages.items():
            usage = Usage([question.table], batch)
            parts += [
                ", " if parts else "{",
                f'{to_json(question.key)}: {{"type": "{question.kind.name}", "instructions": "',
            ]
            parts += [passage.text(batch, styles, usage) for passage in shapes]
            parts += filled(self._policy, question.text, batch, shown, in_json=True)
            parts.append(chosen([f'"{_criteria(question, style)}}}' for style in range(STYLES)], styles))
        return encoded(Coded(concatenated([*parts, "}"], len(batch)), places))


def _criteria(question: Question, style: int) -> str:
    criteria = question.kind.criteria
    # Options with ids can stand in any order. A stated rule lists them in that of its arms.
    if isinstance(criteria, dict) and not question.stated:
        criteria = dict(Dice(question.key, style).shuffled(list(criteria.items())))
    return "" if criteria is None else f', "criteria": {to_json(criteria)}'
