"""A model's answers to one question, as columns, and how well an explanation fits them."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from jevc.chance import Mask
from jevc.eval.scoring.sample import Answered, PatternKind
from jevc.eval.scoring.significance import Contrast, p_value
from jevc.formats.items.row import Item
from jevc.ir.answers import Noul

Floats = NDArray[np.float64]
Kind = PatternKind | Literal["slip"]
_MOSTLY = 0.8
_DEVIATIONS = 3
_OPEN = 9  # an open question counts as having this many wrong answers


@dataclass(frozen=True, eq=False)
class Explanation:
    """A slip or a pattern: a claim that the model errs on some questions."""

    kind: Kind
    facts: tuple[str, ...]
    sentence: str
    exposed: Mask  # the questions on which it expects an error
    followed: Mask  # those that have that error
    cost: float  # the logarithm of how many like it were tried
    # Where a model gives the answer that it expects. With None, any wrong answer follows it.
    matches: Callable[["Answers"], Mask] | None = None
    is_habit: bool = False  # a liking for one place or one answer, whatever the case
    is_no_slip: bool = False  # a cause that some case tells from any slip, though these items may not
    unsettled: Sequence[Mask] = ()  # unanswered rows that would show where each edge of a region lies

    @property
    def names_answer(self) -> bool:
        return self.matches is not None

    def within(self, rows: Mask, facts: tuple[str, ...], sentence: str, cost: float) -> "Explanation":
        """The same claim, of one region alone."""
        exposed, followed = self.exposed & rows, self.followed & rows
        return Explanation("region", facts, sentence, exposed, followed, self.cost + cost, self.matches)

    def on(self, answers: "Answers") -> "Explanation":
        """The same claim, of other answers to the same items. They played no part in the search."""
        matched = self.matches(answers) if self.matches else answers.wrong
        return replace(self, followed=self.exposed & matched, cost=0.0)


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
        self._towards: dict[str, Explanation] = {}

    def __len__(self) -> int:
        return len(self.items)

    def count(self, rows: Mask) -> int:
        """How many of these have an answer."""
        return int(np.count_nonzero(rows & self.everywhere))

    def expecting(self, ids: Iterable[str | None], kind: Kind, sentence: str, cost: float) -> Explanation:
        """The claim that the model gives these answers. None predicts nothing."""
        column = np.array(list(ids), object)
        exposed = (column != self.gold) & np.array([id is not None for id in column], bool)
        followed = exposed & (column == self.given)
        return Explanation(kind, (), sentence, exposed, followed, cost, lambda other: column == other.given)

    def towards(self, name: str | None) -> Explanation:
        """The claim that it gives one answer, by its name, wherever it can. None is any wrong answer."""
        if name is None:
            return Explanation("region", (), "", np.ones(len(self), bool), self.wrong, 0.0)
        if name not in self._towards:
            ids = (
                {text: id for id, text in each.items()}.get(name) if each else name for each in self.options
            )
            self._towards[name] = self.expecting(ids, "region", "", 0.0)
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

    def singles_out(self, explanation: Explanation, among: Mask) -> bool:
        """Whether the errors that it covers prefer the answer that it names. They may only gather there."""
        errors = among & explanation.exposed & self.wrong
        followed, chances = int((errors & explanation.followed).sum()), 1 / self._others[errors]
        spread = math.sqrt((chances * (1 - chances)).sum())
        return bool(followed >= min(_MOSTLY * errors.sum(), chances.sum() + _DEVIATIONS * spread))

    def _by_fondness(self, explanation: Explanation, among: Mask) -> float:
        """Where its errors are mostly one answer: the chance that a liking for that answer made them."""
        given = self.given_in(explanation.followed & among)
        for name, count in (
            given.most_common(1) if explanation.names_answer and not explanation.is_habit else ()
        ):
            if count >= _MOSTLY * given.total():
                places, errors = self.towards(name).exposed & among, self.towards(name).followed & among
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
