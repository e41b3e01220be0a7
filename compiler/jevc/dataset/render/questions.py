"""The `questions` column."""

from collections.abc import Mapping, Sequence

import numpy as np
import pyarrow as pa

from jevc.cases.identity import Shown
from jevc.chance import Dice, Ints, Keys, fingerprints
from jevc.dataset.render.documents import policy_writers
from jevc.dataset.render.records import filled
from jevc.dataset.render.strings import (
    Coded,
    Groups,
    Text,
    characters,
    chosen,
    concatenated,
    distinct,
    encoded,
    escaped,
    hashes,
    to_json,
)
from jevc.distinct import runs
from jevc.ir.amounts import AmountQuestion
from jevc.ir.answers import Choice
from jevc.ir.policy import Policy, Question
from jevc.semantics.batch import Batch
from jevc.semantics.usage import Usage
from jevc.text.amounts import open_request
from jevc.text.style import STYLES

# Each row's `criteria`, for the amounts that are asked as a choice. Any other is open.
Options = Mapping[str, Sequence[str]]

_REMEMBERED = 100_000


class QuestionWriter:
    def __init__(self, policy: Policy) -> None:
        self._policy = policy
        self._passages = {question: policy_writers(policy, question) for question in policy.questions}
        texts = [question.text for question in policy.questions]
        # Every param, even one that no text shows, as `meta` relies on `alike` too.
        self._variables = [
            v for v in policy.variables if not v.is_fact or any(text.prints(v) for text in texts)
        ]
        self._keys: dict[int, int] = {}  # the hash of a text, by that of the values in it

    def keys(self, batch: Batch, shown: Shown) -> Keys:
        """A hash of each row's text in the first style. A search asks again and again about the same ones."""
        columns = self._values(batch, shown)
        starts, lengths = runs(len(batch), columns)  # neighbours often share their params
        values = fingerprints(len(starts), (column.take(starts) for column in columns))
        rows, places = distinct(values)
        known = {} if batch.lists else self._keys  # a user's values are numbered anew in each batch
        asked = values[rows].tolist()
        if len(known) > _REMEMBERED:
            known.clear()
        if len(new := rows[np.array([value not in known for value in asked], bool)]):
            there = {name: mask[starts[new]] for name, mask in shown.items()}
            some = batch.only(self._variables).take(starts[new])
            texts = self.column(some, np.zeros(len(new), np.int64), there, {})
            known.update(zip(values[new].tolist(), hashes(texts).tolist(), strict=True))
        return np.array([known[value] for value in asked], np.uint64)[places].repeat(lengths)

    def _values(self, batch: Batch, shown: Shown) -> list[Ints]:
        columns = ((batch.columns[v.name], shown.get(v.name)) for v in self._variables)
        return [column if mask is None else np.where(mask, column, -1) for column, mask in columns]

    def alike(self, batch: Batch, styles: Ints, shown: Shown, options: Options) -> Groups:
        """Rows that share one text: they have the same style, params, printed facts and options."""
        columns = [styles, *self._values(batch, shown), *map(hashes, _offered(options).values())]
        return distinct(fingerprints(len(batch), columns))

    def column(
        self, batch: Batch, styles: Ints, shown: Shown, options: Options, alike: Groups | None = None
    ) -> pa.DictionaryArray:
        """A caller that needs `alike` too passes it in."""
        offered, (rows, places) = _offered(options), alike or self.alike(batch, styles, shown, options)
        batch, styles = batch.only(self._variables).take(rows), styles[rows]
        shown = {name: mask[rows] for name, mask in shown.items()}
        parts: list[Text] = []
        for question, shapes in self._passages.items():
            usage = Usage([question.table], batch)
            kind = Choice if question.key in offered else question.kind
            parts += [
                ", " if parts else "{",
                f'{to_json(question.key)}: {{"type": "{kind.name}", "instructions": "',
            ]
            parts += [passage.text(batch, styles, usage) for passage in shapes]
            parts += self._asked(question, batch, shown, is_open=question.key not in offered, in_json=True)
            if question.key in offered:
                parts += ['", "criteria": ', offered[question.key].take(rows), "}"]
            elif isinstance(question, AmountQuestion):
                parts.append('"}')
            else:
                parts.append(chosen([f'"{_criteria(question, style)}}}' for style in range(STYLES)], styles))
        return encoded(Coded(concatenated([*parts, "}"], len(batch)), places))

    def lengths(self, batch: Batch, shown: Shown, options: Options) -> dict[str, Ints]:
        """How many characters at the end of each `instructions` are the question. The rest is the policy."""
        lengths = {}
        for question in self._passages:
            parts = self._asked(question, batch, shown, is_open=not options.get(question.key), in_json=False)
            lengths[question.key] = np.zeros(len(batch), np.int64) + sum(map(characters, parts))
        return lengths

    def _asked(
        self, question: Question, batch: Batch, shown: Shown, *, is_open: bool, in_json: bool
    ) -> list[Text]:
        """All that follows the policy."""
        request = open_request(question) if is_open and isinstance(question, AmountQuestion) else ""
        text = filled(self._policy, question.text, batch, shown, in_json=in_json)
        return [*text, escaped(request) if in_json else request]


def _offered(options: Options) -> dict[str, pa.Array]:
    return {key: pa.array(criteria, pa.string()) for key, criteria in options.items() if criteria}


def _criteria(question: Question, style: int) -> str:
    criteria = question.kind.criteria
    # Options with ids can stand in any order. A stated rule lists them in that of its arms.
    if isinstance(criteria, dict) and not question.stated:
        criteria = dict(Dice(question.key, style).shuffled(list(criteria.items())))
    return "" if criteria is None else f', "criteria": {to_json(criteria)}'
