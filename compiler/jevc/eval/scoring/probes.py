"""Probes: does a model's answer move with what should move it, and only with that?"""

from collections import defaultdict
from dataclasses import dataclass, field

from jevc.eval.scoring.metrics import Mean
from jevc.eval.scoring.predictors import Prediction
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
        self._bases: dict[str, _Result] = {}
        self._probes: dict[tuple[str, str], list[tuple[str, _Result]]] = defaultdict(list)
        self._unasked = 0
        self._results: dict[_Result, _Result] = {}  # each kept once, since a large set repeats a few

    def add(self, item: Item, prediction: Prediction) -> None:
        if not (item.meta and item.meta.spec) or (item.variant and not item.probe):
            return
        if not prediction.asked:
            self._unasked += bool(item.probe)
            return
        keys = sorted(item.questions)
        answers = tuple(prediction.answer(item, key) for key in keys)
        result = answers == tuple(map(item.gold, keys)), answers
        result = self._results.setdefault(result, result)
        if item.probe and item.meta.base:
            self._probes[item.skill, item.probe].append((item.meta.base, result))
        else:
            self._bases[item.id] = result

    def scores(self) -> dict[str, dict[str, ProbeScore]]:
        """By skill and kind. A tie or a gap is wrong, and is no change of answer."""
        scores: dict[str, dict[str, ProbeScore]] = defaultdict(lambda: defaultdict(ProbeScore))
        for skill, kind in sorted(self._probes, key=lambda pair: (pair[0], PROBES.index(pair[1]))):
            for base, (is_right, answers) in self._probes[skill, kind]:
                if base in self._bases:
                    was_right, before = self._bases[base]
                    pairs = zip(before, answers, strict=False)
                    scores[skill][kind].both_right.add(was_right and is_right)
                    scores[skill][kind].changed.add(any(a != b and None not in (a, b) for a, b in pairs))
        return {skill: dict(kinds) for skill, kinds in scores.items()}

    def alone(self) -> int:
        pairs = (pair for probes in self._probes.values() for pair in probes)
        return self._unasked + sum(base not in self._bases for base, _ in pairs)

    def notes(self) -> list[str]:
        alone = self.alone()
        return [f"Probes left out, since they or their base items were not asked: {alone:,}."] * bool(alone)
