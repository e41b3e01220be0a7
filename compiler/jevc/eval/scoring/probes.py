"""Probes: does a model's answer move with what should move it, and only with that?"""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from jevc.chance import Ints, Keys, digest, hashed
from jevc.distinct import distinct
from jevc.eval.scoring.marks import Predictions
from jevc.eval.scoring.metrics import Mean
from jevc.formats.items.meta import PROBES
from jevc.formats.items.row import Item

_Result = tuple[bool, tuple[str | None, ...]]  # whether every answer is right, and the answers by sorted key


@dataclass
class ProbeScore:
    """Over the pairs of a probe and its base."""

    both_right: Mean = field(default_factory=Mean)
    changed: Mean = field(default_factory=Mean)


class Probes:
    """A probe may come before its base, so the two are joined at the end."""

    def __init__(self) -> None:
        # A large set repeats a few results, so each is held as its place among the different ones.
        self._results: dict[_Result, int] = {}
        self._bases: list[tuple[Keys, Ints]] = []  # the digests of their ids, and their results
        self._probes: dict[tuple[str, str], list[tuple[str, int]]] = defaultdict(list)
        self._unasked = 0

    def add(self, predictions: Predictions) -> None:
        items, asked = predictions.questions.items, predictions.tries[0].asked
        is_probe = items.each(lambda item: bool(item.probe and _has_spec(item)))
        is_base = items.each(lambda item: not item.variant and _has_spec(item)) & asked
        self._unasked += int((is_probe & ~asked).sum())
        results = self._results_of(predictions)
        self._bases.append((items.keys[is_base], results[is_base].astype(np.int32)))
        for row in np.flatnonzero(is_probe & asked).tolist():
            item = items.likes[items.like[row]]
            assert item.probe and item.meta and item.meta.base
            self._probes[item.skill, item.probe].append((item.meta.base, int(results[row])))

    def _results_of(self, predictions: Predictions) -> Ints:
        questions, answer = predictions.questions, predictions.tries[0].answer
        items = questions.items
        ranks = questions.each(lambda item, key: sum(other < key for other in item.questions), int)
        keys = hashed(len(answer), [ranks, answer, answer == questions.gold])
        rows, places = distinct(len(items), [np.add.reduceat(keys, questions.starts)])
        results = []
        for start, like in zip(questions.starts[rows].tolist(), items.like[rows].tolist(), strict=True):
            own = start + np.argsort(ranks[start : start + len(items.likes[like].questions)])
            answers = tuple(questions.ids[code] for code in answer[own].tolist())
            result = bool((answer[own] == questions.gold[own]).all()), answers
            results.append(self._results.setdefault(result, len(self._results)))
        return np.array(results)[places]

    @cached_property
    def _joined(self) -> dict[str, int]:
        """The result of each base that a probe names. It is read once the last batch is in."""
        ids = [base for probes in self._probes.values() for base, _ in probes]
        named = np.array(list(map(digest, ids)), np.uint64)
        found: dict[int, int] = {}
        for keys, results in self._bases if ids else ():
            is_named = np.isin(keys, named)
            found.update(zip(keys[is_named].tolist(), results[is_named].tolist(), strict=True))
        return {id: found[key] for id, key in zip(ids, named.tolist(), strict=True) if key in found}

    def scores(self) -> dict[str, dict[str, ProbeScore]]:
        """By skill and kind. A tie or a gap is wrong, and is no change of answer."""
        scores: dict[str, dict[str, ProbeScore]] = defaultdict(dict)
        results = list(self._results)
        for skill, kind in sorted(self._probes, key=lambda pair: (pair[0], PROBES.index(pair[1]))):
            probes = ((self._joined.get(base), own) for base, own in self._probes[skill, kind])
            if pairs := [(results[base], results[own]) for base, own in probes if base is not None]:
                score = scores[skill][kind] = ProbeScore()
                score.both_right.add(np.array([base[0] and own[0] for base, own in pairs]))
                score.changed.add(np.array([_differ(base[1], own[1]) for base, own in pairs]))
        return dict(scores)

    def alone(self) -> int:
        pairs = (pair for probes in self._probes.values() for pair in probes)
        return self._unasked + sum(base not in self._joined for base, _ in pairs)

    def notes(self) -> list[str]:
        alone = self.alone()
        return [f"Probes left out, since they or their base items were not asked: {alone:,}."] * bool(alone)


def _has_spec(item: Item) -> bool:
    return bool(item.meta and item.meta.spec)


def _differ(before: tuple[str | None, ...], after: tuple[str | None, ...]) -> bool:
    return any(a != b and None not in (a, b) for a, b in zip(before, after, strict=False))
