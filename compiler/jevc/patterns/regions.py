"""Regions: up to three conditions under which errors gather. A beam search finds them."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

import numpy as np

from jevc.chance import Mask
from jevc.eval.scoring.diagnosis import CLOSE
from jevc.patterns.answers import Answers, Explanation, gains
from jevc.patterns.features import FEWEST, Category, Condition, Feature, Quantity

DEPTH = 3
_BEAM = 12
_CUTS = 16  # of a quantity, in the search. The best region's cuts are then made exact.
_FEW_VALUES = 30  # a quantity with no more may also be tested for each of them
_MOST_CONDITIONS = 4_000
_MOST_ANSWERS = 5
_SUSPECT = 1.0  # what a suspect costs, beside the choice among the suspects


class _Term(NamedTuple):
    feature: Feature
    condition: Condition
    cost: float
    below: bool = False  # which side of a quantity's cut
    gap: Mask | None = None  # the values between those on either side of the cut


class Regions:
    """The conditions that the features allow, on `size` questions."""

    def __init__(self, features: Sequence[Feature], size: int) -> None:
        suspects = sum(isinstance(feature, Category) and feature.is_suspect for feature in features)
        terms = [term for feature in features for term in _terms(feature, len(features), suspects)]
        self._terms = [term for term in terms if FEWEST <= term.condition.holds.sum() < size]
        del self._terms[_MOST_CONDITIONS:]
        self._holds = np.array([term.condition.holds for term in self._terms], np.float32).reshape(-1, size)
        self._costs = np.array([term.cost for term in self._terms])

    def best(self, answers: Answers, among: Mask, arms: Sequence[Explanation] = ()) -> Iterator[Explanation]:
        """The region of any error, that of each common wrong answer, and that of each arm's amount."""
        given = answers.given_in(among & answers.wrong)
        common = [name for name, count in given.most_common(_MOST_ANSWERS) if count >= FEWEST]
        claims = [(f'It answers "{name}"', answers.towards(name)) for name in common]
        claims += [(arm.sentence, arm) for arm in arms if (arm.followed & among).sum() >= FEWEST]
        for claim, whole in [("Its errors gather", answers.towards(None)), *claims]:
            if terms := self._search(whole.exposed & among, whole.followed & among, DEPTH):
                cost = _cost(terms) + math.log(DEPTH * (_MOST_ANSWERS + 1 + len(arms)))
                region = whole.within(_all(terms), _names(terms), f"{claim} where {_joined(terms)}.", cost)
                yield replace(region, unsettled=_unsettled(terms, whole.exposed))

    def within(self, slip: Explanation, among: Mask) -> Iterator[Explanation]:
        """The part of a slip's questions on which the model follows it, if one condition marks that out.

        It costs a little more than its search, so that one lucky answer takes nothing from the slip.
        """
        if terms := self._search(slip.exposed & among, slip.followed, 1):
            sentence = f"Only where {_joined(terms)} does it answer as this slip would: {slip.sentence}"
            yield slip.within(_all(terms), _names(terms), sentence, _cost(terms) + CLOSE)

    def _search(self, rows: Mask, hits: Mask, depth: int) -> list[_Term]:
        if not self._terms:
            return []
        holds, is_hit = self._holds[:, rows], hits[rows].astype(np.float32)
        beam: list[tuple[int, ...]] = [()]
        best: tuple[float, tuple[int, ...]] = -math.inf, ()
        for size in range(1, depth + 1):
            inside = np.array([holds[list(chosen)].prod(axis=0) for chosen in beam])
            costs = np.array([self._costs[list(chosen)].sum() for chosen in beam])[:, None] + self._costs
            gain = gains((inside * is_hit) @ holds.T, inside @ holds.T, int(is_hit.sum()), len(is_hit))
            scores = np.where(gain > 0, gain - costs + math.lgamma(size + 1), -math.inf).ravel()
            # One entry for each set of features, or the cuts of one quantity would fill the beam.
            found: dict[object, tuple[float, tuple[int, ...]]] = {}
            for place in np.argsort(-scores, kind="stable")[: 40 * _BEAM].tolist():
                if len(found) == _BEAM or scores[place] == -math.inf:
                    break
                chosen = (*beam[place // len(self._terms)], place % len(self._terms))
                sides = frozenset((self._terms[index].feature, self._terms[index].below) for index in chosen)
                found.setdefault(sides, (scores[place], chosen))
            if not found:
                break
            best, beam = max(best, *found.values(), key=lambda each: each[0]), [c for _, c in found.values()]
        terms = [self._terms[index] for index in best[1]]
        for place in range(len(terms)):
            terms[place] = _exact(terms[place], _all([*terms[:place], *terms[place + 1 :]]), rows, hits)
        # A condition may only have made up for a coarse cut of another.
        subsets = (list(some) for size in range(len(terms)) for some in combinations(terms, size + 1))
        return max(subsets, key=lambda some: _gain(some, rows, hits) - _cost(some), default=[])


def _terms(feature: Feature, features: int, suspects: int, surcharge: float = 0) -> Iterator[_Term]:
    if isinstance(feature, Category):
        for condition in feature.conditions:
            usual = math.log(features * len(feature.conditions)) + surcharge
            yield _Term(feature, condition, _SUSPECT + math.log(suspects) if feature.is_suspect else usual)
        return
    known = np.sort(feature.values[~np.isnan(feature.values)])
    values = np.unique(known)
    if len(values) <= _FEW_VALUES:
        yield from _terms(feature.each_of(values[1:-1]), 2 * features, suspects, feature.surcharge)
    if len(values) > _CUTS:
        marks = known[(np.linspace(0, 1, _CUTS + 1) * (len(known) - 1)).astype(int)]
        places = np.searchsorted(values, [*marks, known[FEWEST], known[-FEWEST - 1], 0])
        places = np.unique([*places, places[-1] - 1])
    else:
        places = np.arange(len(values))
    for place in places[(places >= 0) & (places < len(values) - 1)]:
        for below in (True, False):
            # Only `_exact` words it.
            holds = feature.values <= values[place] if below else feature.values > values[place]
            cost = math.log(features * 2 * (len(values) - 1)) + feature.surcharge
            yield _Term(feature, Condition("", holds), cost, below)


def _exact(term: _Term, others: Mask | np.bool_, rows: Mask, hits: Mask) -> _Term:
    """The best of all the cuts of a quantity, with the other conditions as they are."""
    if not isinstance(quantity := term.feature, Quantity):
        return term
    known = ~np.isnan(quantity.values)
    inside = rows & others & known
    if len(np.unique(quantity.values[inside])) < 2:
        inside = known
    values, places = np.unique(quantity.values[inside], return_inverse=True)
    counts = (np.bincount(places, (mask & others)[inside]) for mask in (hits, rows))
    followed, exposed = (np.cumsum(c)[:-1] if term.below else c.sum() - np.cumsum(c)[:-1] for c in counts)
    cut = int(np.argmax(gains(followed, exposed, int(hits.sum()), int(rows.sum()))))
    low, high = values[cut : cut + 2]
    gap = (quantity.values > low) & (quantity.values < high)
    return term._replace(condition=quantity.split(low, high, below=term.below), gap=gap)


def _unsettled(terms: Sequence[_Term], whole: Mask) -> list[Mask]:
    """For each cut, the rows that could fall on either side of it and that meet the other conditions."""
    return [
        whole & term.gap & _all([other for other in terms if other is not term])
        for term in terms
        if term.gap is not None
    ]


def _all(terms: Sequence[_Term]) -> Mask:
    holds: Mask = np.all([term.condition.holds for term in terms], axis=0)
    return holds


def _gain(terms: Sequence[_Term], rows: Mask, hits: Mask) -> float:
    inside = _all(terms) & rows
    return float(gains((inside & hits).sum(), inside.sum(), int((hits & rows).sum()), int(rows.sum())))


def _cost(terms: Sequence[_Term]) -> float:
    return sum(term.cost for term in terms) - math.lgamma(len(terms) + 1)


def _names(terms: Sequence[_Term]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name for term in terms for name in term.feature.names))


def _joined(terms: Sequence[_Term]) -> str:
    *first, last = (term.condition.words for term in terms)
    return f"{', '.join(first)} and {last}" if first else last
