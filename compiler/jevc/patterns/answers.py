"""A model's answers to one question, as columns, and how well an explanation fits them."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from jevc.chance import Mask
from jevc.eval.scoring.sample import Answered, PatternKind
from jevc.eval.scoring.significance import Contrast, p_value
from jevc.formats.items.row import Item
from jevc.ir.answers import Noul

Floats = NDArray[np.float64]
_MOSTLY = 0.8
_OPEN = 9  # an open question counts as having this many wrong answers


@dataclass(frozen=True, eq=False)
class Explanation:
    """A slip or a pattern: a claim that the model errs on some questions."""

    kind: PatternKind | Literal["slip"]
    facts: tuple[str, ...]
    sentence: str
    exposed: Mask  # the questions on which it expects an error
    followed: Mask  # those that have that error
    cost: float  # the logarithm of how many like it were tried
    names_answer: bool = True  # or else any wrong answer follows it
    is_habit: bool = False  # a liking for one place or one answer, whatever the case


class Answers:
    """Each column has a cell for each of `items`, which leaves out undecidable questions.

    Only those of `everywhere` have an answer. The others count for nothing, but an explanation says what it
    expects of them too, so a hunt can choose which to ask.
    """

    def __init__(self, answered: Sequence[Answered], key: str) -> None:
        self.key = key
        kept = [
            (row, item, gold, answers.get(key))
            for row, (item, answers) in enumerate(answered)
            if key in item.questions and (gold := item.gold(key)) is not None
        ]
        self.rows = np.array([row for row, *_ in kept], np.int64)  # in `answered`
        self.items = [item for _, item, *_ in kept]
        self.gold = np.array([gold for *_, gold, _ in kept], object)
        self.given = np.array([given for *_, given in kept], object)
        self.everywhere = np.array([given is not None for given in self.given], bool)
        self.wrong: Mask = self.everywhere & (self.gold != self.given)
        self.options = [options_of(item, key) for item in self.items]
        self._others = np.array([max(len(o) - 1, 1) if o else _OPEN for o in self.options], np.int64)
        self._names = np.array(
            [o.get(id, id) for o, id in zip(self.options, self.given, strict=True)], object
        )
        self._towards: dict[str, tuple[Mask, Mask]] = {}

    def __len__(self) -> int:
        return len(self.items)

    def count(self, rows: Mask) -> int:
        """How many of these have an answer."""
        return int(np.count_nonzero(rows & self.everywhere))

    def predicted(self, ids: Iterable[str | None]) -> tuple[Mask, Mask]:
        """Where these answers are wrong, and where the model gave them too. None predicts nothing."""
        column = np.array(list(ids), object)
        exposed = (column != self.gold) & np.array([id is not None for id in column], bool)
        return exposed, exposed & (column == self.given)

    def towards(self, name: str) -> tuple[Mask, Mask]:
        """The same for one answer, by its name, wherever it can be given."""
        if name not in self._towards:
            ids = (
                {text: id for id, text in each.items()}.get(name) if each else name for each in self.options
            )
            self._towards[name] = self.predicted(ids)
        return self._towards[name]

    def given_in(self, rows: Mask) -> Counter[str]:
        """The model's answers there, by name."""
        return Counter(self._names[rows].tolist())

    def left_by(self, explanations: Iterable[Explanation]) -> Mask:
        left = self.everywhere
        for explanation in explanations:
            left = left & ~explanation.exposed
        return left

    def log_likelihood(self, explanations: Sequence[Explanation], among: Mask | None = None) -> float:
        """Each question goes to the first explanation that it exposes, and the rest to noise.

        Each has rates of its own. One that names the wrong answer is spared a guess among the options.
        """
        total, left = 0.0, self.everywhere if among is None else among
        for each in explanations:
            own = left & each.exposed
            followed, strays = own & each.followed, own & self.wrong & ~each.followed
            total += float(fit(*map(np.count_nonzero, (followed, strays, own & ~self.wrong))))
            if each.names_answer:
                others = self._others[strays]
                total += (
                    np.log(self._others[followed]).sum() + np.log(others / np.maximum(others - 1, 1)).sum()
                )
            left = left & ~own
        return total + float(fit(np.count_nonzero(left & self.wrong), np.count_nonzero(left & ~self.wrong)))

    def log_p_value(self, explanation: Explanation, among: Mask) -> float:
        """Of the exact permutation test, which deals the errors out at random. It allows for the search."""
        contrasts = []
        for others in np.unique(self._others[among]).tolist():
            alike = among & (self._others == others)
            masks = (alike, alike & self.wrong, alike & explanation.exposed, alike & explanation.followed)
            total, errors, exposed, followed = (int(mask.sum()) for mask in masks)
            places = total * others if explanation.names_answer else total
            contrasts.append(Contrast(places, errors, exposed, followed))
        chance = max(p_value(contrasts), self._by_fondness(explanation, among))
        return math.log(chance) + explanation.cost if chance else -math.inf

    def _by_fondness(self, explanation: Explanation, among: Mask) -> float:
        """Where its errors are mostly one answer: the chance that a liking for that answer made them."""
        given = self.given_in(explanation.followed & among)
        for name, count in (
            given.most_common(1) if explanation.names_answer and not explanation.is_habit else ()
        ):
            if count >= _MOSTLY * given.total():
                places, errors = (mask & among for mask in self.towards(name))
                masks = places, errors, places & explanation.exposed, errors & explanation.followed
                return p_value([Contrast(*(int(mask.sum()) for mask in masks))])
        return 0.0


def fit(*counts: ArrayLike) -> Any:
    """The log likelihood of these counts at their own rates. Each may be an array."""

    def weighted(count: Any) -> Any:
        return count * np.log(np.maximum(count, 1))

    parts = [np.asarray(count, np.float64) for count in counts]
    return sum(map(weighted, parts)) - weighted(sum(parts))


def gains(followed: ArrayLike, exposed: ArrayLike, hits: int, total: int) -> Floats:
    """For many candidates at once, what a rate of their own gains. A low one gains nothing."""
    inside, size = np.asarray(followed, np.float64), np.asarray(exposed, np.float64)
    outside = hits - inside
    gain = fit(inside, size - inside) + fit(outside, total - size - outside) - fit(hits, total - hits)
    return np.where(inside * total > hits * size, gain, 0.0)


def options_of(item: Item, key: str) -> dict[str, str]:
    """Each id with its name, in the order that a model is shown. A choice of amounts goes by the amounts."""
    kind = item.questions[key].kind
    by_text = item.meta and key in item.meta.ascending
    shown = reversed(kind.answers) if isinstance(kind, Noul) else kind.answers
    return {answer.id: str(answer.description) if by_text else answer.label for answer in shown}
