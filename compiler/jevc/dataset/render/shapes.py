"""Each shape of a passage is worded once, with holes, and the params' values are poured in by column."""

from fractions import Fraction
from functools import lru_cache, reduce

import numpy as np
import pyarrow as pa

from jevc.chance import Ints, fingerprints
from jevc.dataset.render.strings import Coded, distinct, escaped
from jevc.ir.policy import Policy
from jevc.ir.traversal import variables_in
from jevc.semantics.batch import Batch
from jevc.semantics.evaluate import Evaluator
from jevc.semantics.usage import Usage
from jevc.text.plan.passages import Passage
from jevc.text.plan.planner import Planner
from jevc.text.plan.tree import Plan
from jevc.text.realiser.names import Names
from jevc.text.realiser.passages import realised
from jevc.text.realiser.sentences import Realiser
from jevc.text.realiser.values import MARK, Holes, filled
from jevc.text.style import STYLES, Style

_FILLINGS = 4_096  # that are remembered


class Shapes:
    """The shapes of one passage that have been met so far."""

    def __init__(self, policy: Policy, passage: Passage) -> None:
        self._policy, self._passage = policy, passage
        self._holes: Holes = {}
        names = Names(policy)
        self._realisers = [Realiser(policy.source, names, Style(n), self._holes) for n in range(STYLES)]
        self._plans: dict[tuple[int, ...], Plan] = {}  # styles share them
        self._literals, self._escaped = {"": 0}, [""]
        self._filling = lru_cache(_FILLINGS)(self._filled)
        self._numbers = {0: 0}  # a shape's key -> its row below; key 0 is "not shown"
        # In turn a literal's number and a hole's, plus 1. Zeros pad the shorter shapes.
        self._cells = np.zeros((1, 1), np.int64)

    def text(self, batch: Batch, styles: Ints, usage: Usage) -> Coded:
        """The passage in each row, ready to stand in a JSON string."""
        is_shown = reduce(np.logical_or, map(usage.of, self._passage.shown_with))
        picks = {pick.name: batch.columns[pick.name] * usage.of(pick) for pick in self._passage.picks}
        keys = fingerprints(len(batch), [styles, *picks.values()]) * is_shown
        rows, places = distinct(keys)
        known = keys[rows].tolist()
        if not self._numbers.keys() >= set(known):
            new = {
                key: row for key, row in zip(known, rows.tolist(), strict=True) if key not in self._numbers
            }
            self._learn(
                {
                    key: self._worded({n: c.item(row) for n, c in picks.items()}, styles.item(row))
                    for key, row in new.items()
                }
            )
        shapes = self._cells.take(np.fromiter(map(self._numbers.__getitem__, known), np.int64), axis=0)
        cells, texts = shapes.take(places, axis=0), list(self._escaped)
        if holes := (np.flatnonzero(np.bincount(shapes[:, 1::2].ravel())[1:]) + 1).tolist():
            fillings = np.zeros((max(holes) + 1, len(batch)), np.int64)
            evaluator = Evaluator(self._policy, batch)
            for number in holes:
                fillings[number] = self._fill(number, evaluator, texts)
            cells[:, 1::2] = fillings[cells[:, 1::2], np.arange(len(batch))[:, None]]
        return Coded(pa.array(texts, pa.string()), cells if cells.shape[1] > 1 else cells[:, 0])

    def _worded(self, choices: dict[str, int], style: int) -> list[int]:
        realiser = self._realisers[style]
        keeps_exceptions = bool(realiser.style.exception)
        if (key := (keeps_exceptions, *choices.values())) not in self._plans:
            planner = Planner(self._policy, choices, keeps_exceptions=keeps_exceptions)
            self._plans[key] = self._passage.plan(planner)
        text = realised(self._plans[key], realiser)
        return [
            int(part) + 1 if place % 2 else self._literal(part) for place, part in enumerate(text.split(MARK))
        ]

    def _literal(self, text: str) -> int:
        if text not in self._literals:
            self._literals[text] = len(self._escaped)
            self._escaped.append(escaped(text))
        return self._literals[text]

    def _learn(self, shapes: dict[int, list[int]]) -> None:
        known, width = len(self._cells), max(self._cells.shape[1], *map(len, shapes.values()))
        self._cells = np.pad(self._cells, ((0, len(shapes)), (0, width - self._cells.shape[1])))
        for number, (key, cells) in enumerate(shapes.items(), known):
            self._numbers[key], self._cells[number, : len(cells)] = number, cells

    def _fill(self, number: int, evaluator: Evaluator, texts: list[str]) -> Ints:
        """Add the texts that a hole takes. Returns the place of each row's."""
        hole, batch, first = list(self._holes)[number - 1], evaluator.batch, len(texts)
        read = [batch.columns[param.name] for param in variables_in([hole.node])]
        rows, places = distinct(read[0] if len(read) == 1 else fingerprints(len(batch), read))
        values = evaluator.number(hole.node)
        texts += [self._filling(number, values.top.at(row), values.bottom.at(row)) for row in rows.tolist()]
        return places + first

    def _filled(self, number: int, top: int, bottom: int) -> str:
        """Two integers are faster to look up than their fraction."""
        return escaped(filled(list(self._holes)[number - 1], Fraction(top, bottom)))
