"""The `questions` column. Each shape of a passage is worded once, with holes for the params' values."""

from collections.abc import Iterator
from functools import reduce

import numpy as np
import pyarrow as pa

from jevc.chance import Ints, absorb
from jevc.logic.batch import Batch
from jevc.logic.evaluate import Evaluator
from jevc.logic.usage import Usage
from jevc.policy.nodes import variables_in
from jevc.policy.policy import Policy, Question
from jevc.render.records import Shown, filled
from jevc.render.strings import Text, chosen, concatenated, distinct, escaped, to_json
from jevc.wording.clauses import Speaker
from jevc.wording.passages import Passage, passages
from jevc.wording.style import Style
from jevc.wording.values import MARK, Holes

# Literal texts, ready for JSON, and between them the numbers of holes.
Shape = tuple[list[str], list[int]]
_NO_SHAPE: Shape = [""], []


class QuestionWriter:
    def __init__(self, policy: Policy) -> None:
        self._policy = policy
        self._passages = {question: passages(question) for question in policy.questions}
        self._holes = Holes()
        self._shapes: dict[tuple[Passage, int, tuple[int, ...]], Shape] = {}
        self._printed = {name for question in policy.questions for name in question.text.compiled.names}
        self._stated = [question.table for question in policy.questions if question.stated]

    def column(self, batch: Batch, styles: Ints, shown: Shown) -> pa.DictionaryArray:
        usage = Usage(self._stated, batch)
        keys = absorb(np.zeros(len(batch), np.uint64), styles)
        for variable in self._policy.variables:
            if variable.name in self._printed:
                keys = absorb(
                    keys, np.where(shown.get(variable.name, True), batch.columns[variable.name], -1)
                )
            elif not variable.is_fact:
                keys = absorb(keys, batch.columns[variable.name] * usage.of(variable))
        rows, places = distinct(keys)
        few, few_shown = batch.take(rows), {name: mask[rows] for name, mask in shown.items()}
        parts: list[Text] = []
        for question in self._policy.questions:
            opening = f'{to_json(question.key)}: {{"type": "{question.kind}", "instructions": "'
            parts += [", " if parts else "{", opening, *self._rule(question, few, styles[rows])]
            parts += [
                *filled(self._policy, question.text, few, few_shown, in_json=True),
                f'"{_criteria(question)}}}',
            ]
        return pa.DictionaryArray.from_arrays(places.astype(np.int32), concatenated([*parts, "}"], len(few)))

    def _rule(self, question: Question, batch: Batch, styles: Ints) -> Iterator[Text]:
        usage = Usage([question.table], batch)
        for passage in self._passages[question]:
            is_shown = reduce(np.logical_or, map(usage.of, passage.shown_with))
            keys = reduce(
                absorb, (batch.columns[pick.name] for pick in passage.picks), styles.astype(np.uint64)
            )
            rows, places = distinct(absorb(keys, is_shown) * is_shown)
            choices = np.stack(
                [styles[rows], *(batch.columns[pick.name][rows] for pick in passage.picks)], 1
            ).tolist()
            shapes = [
                self._shape(passage, style, tuple(picked)) if there else _NO_SHAPE
                for (style, *picked), there in zip(choices, is_shown[rows].tolist(), strict=True)
            ]
            yield from self._poured(shapes, places, batch)

    def _shape(self, passage: Passage, style: int, picked: tuple[int, ...]) -> Shape:
        key = passage, style, picked
        if key not in self._shapes:
            choices = {pick.name: index for pick, index in zip(passage.picks, picked, strict=True)}
            parts = passage.write(Speaker(self._policy.source, choices, Style(style), self._holes)).split(
                MARK
            )
            self._shapes[key] = list(map(escaped, parts[::2])), list(map(int, parts[1::2]))
        return self._shapes[key]

    def _poured(self, shapes: list[Shape], places: Ints, batch: Batch) -> Iterator[Text]:
        """Each row's shape, with its holes filled."""
        numbers = sorted({number for _, holes in shapes for number in holes})
        local = {number: place + 1 for place, number in enumerate(numbers)}
        fillings, cells = self._fillings(numbers, batch)
        for position in range(max((len(literals) for literals, _ in shapes), default=0)):
            if position:
                hole = np.array(
                    [local[holes[position - 1]] if position <= len(holes) else 0 for _, holes in shapes]
                )
                yield fillings.take(cells[hole[places], np.arange(len(batch))])
            texts = [literals[position] if position < len(literals) else "" for literals, _ in shapes]
            yield texts[0] if len(set(texts)) == 1 else chosen(texts, places)

    def _fillings(self, numbers: list[int], batch: Batch) -> tuple[pa.Array, Ints]:
        """Every text that these holes take, and which one each row has in each. Hole 0 is none."""
        evaluator = Evaluator(self._policy, batch)
        texts, cells = [""], [np.zeros(len(batch), np.int64)]
        for hole in (self._holes.all[number] for number in numbers):
            read = (batch.columns[param.name] for param in variables_in([hole.node]))
            rows, places = distinct(reduce(absorb, read, np.zeros(len(batch), np.uint64)))
            values = evaluator.number(hole.node)
            cells.append(places + len(texts))
            texts += [escaped(hole.filled(values.at(row))) for row in rows.tolist()]
        return pa.array(texts, pa.string()), np.stack(cells)


def _criteria(question: Question) -> str:
    if question.kind == "choice":
        return f', "criteria": {to_json({answer.id: answer.description for answer in question.answers})}'
    if question.kind == "score":
        return f', "criteria": {to_json([answer.symbol for answer in question.answers])}'
    return ""
