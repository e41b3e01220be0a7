"""The forms that a set of four amounts can take.

Most are symmetric, so that no member stands out as the one that the others were made from. Each gives
four columns of amounts, with a row for each item and `EACH` tries side by side.
"""

from collections.abc import Collection
from itertools import combinations

import numpy as np

from jevc.cases.options.peers import Peers, others_than, spread
from jevc.cases.options.teams import teams
from jevc.chance import Dice, Ints, Keys, Mask, below
from jevc.semantics.amounts import ROOMY, Amounts, Counts

OPTIONS = 4
EACH = 16
_SLIPS = 8  # wrong amounts of one item that its sets are built on
_PARTS = (50, 25, 25, 12, 12, 6, 3, 1)  # into so many stretches the tries cut the golds

Form = list[Counts]


class Forms:
    """`common` holds the golds that every item offers, and `is_usual` marks the items with such a gold."""

    def __init__(
        self, amounts: Amounts, peers: Peers, keys: Keys, common: Collection[int], is_usual: Mask, due: int
    ) -> None:
        self._keys, self._gold = keys, (gold := amounts.gold[:, None])
        self._near = others_than(gold, peers.near)[:, :_SLIPS]
        self.peers = others_than(gold, np.hstack([peers.far, peers.near]))
        self.step = int(np.gcd.reduce((self.peers - gold).ravel())) or 1
        self._slips = _slips(amounts, keys)
        # Where the state lacks a fact, the amounts that other values of it give take the misreadings' place.
        filled = others_than(gold, peers.filled)
        self.lacks_fact = filled[:, :1] != gold
        self._slips = np.where(self.lacks_fact, self.some(filled, "filled", _SLIPS), self._slips)
        self.own = np.tile(self._slips, EACH // _SLIPS)
        # Beside a gold that every item offers, the other options gather round another amount.
        elsewhere = np.where(np.arange(EACH) % 2, self.some(self.peers, "centre"), self.own[:, ::-1])
        self._centre = np.where(is_usual, elsewhere, gold)
        self.has_fixed_errors = _has_fixed_errors(amounts)
        self.in_team, self._shared = teams(
            amounts,
            keys,
            may_join=~(is_usual | self.lacks_fact)[:, 0] & ~peers.are_few & (not self.has_fixed_errors),
            size=max(1, OPTIONS - 1 - len(common)),
            due=due,
        )
        self._golds = np.sort(amounts.gold[~np.isin(amounts.gold, list(common)) & ~self.in_team])

    def some(self, pool: Counts, label: str, count: int = EACH) -> Counts:
        """From each item's row of the pool."""
        return np.take_along_axis(pool, below(spread(self._keys, count, label), pool.shape[1]), axis=1)

    def shared(self) -> Form:
        """The options of the item's team."""
        return [np.tile(column[:, None], EACH) for column in self._shared.T]

    def neighbours(self) -> Form:
        """Other items' golds, evenly spaced in a stretch of their order. Each would get the same set."""
        golds, centre = self._golds, self._centre
        if len(golds) < 2 * OPTIONS:
            return self.among_peers()
        first, last = (np.searchsorted(golds, centre, side) for side in ("left", "right"))
        place = np.minimum(first + self._below(np.maximum(last - first, 1), "tie"), len(golds) - 1)
        start, length = np.empty_like(place), np.empty_like(place)
        for column in range(EACH):
            cuts = _stretches(golds, _PARTS[column % len(_PARTS)], Dice(self._keys[0], column))
            stretch = np.searchsorted(cuts, place[:, column], "right") - 1
            start[:, column], length[:, column] = cuts[stretch], np.diff(cuts)[stretch]
        within = OPTIONS * (place - start) + self._below(OPTIONS, "within")
        return [
            centre,
            *(golds[start + (within + n * length) // OPTIONS % length] for n in range(1, OPTIONS)),
        ]

    def among_peers(self) -> Form:
        """Neighbours among the amounts that the item's own params give."""
        ordered, centre = np.sort(self.peers, axis=1), self._centre
        place = (ordered[:, None, :] < centre[:, :, None]).sum(axis=2)
        offsets = (n * (1 + self._below(12, "stride")) for n in self._offsets("window"))
        spots = ((place + by - (by > 0)) % ordered.shape[1] for by in offsets)
        return [centre, *(np.take_along_axis(ordered, spot, axis=1) for spot in spots)]

    def misread_corners(self) -> Form:
        """g, g + a, g + b and g + a + b, where g + a is what a misreading gives, or that turned round."""
        turns = 1 - 2 * (np.arange(EACH) // _SLIPS)
        return self._corners(turns * (self.own - self._gold), self._small_step("misread"))

    def twice_misread_corners(self) -> Form:
        """The same where g + b is what another gives."""
        return self._corners(*(wrong - self._gold for wrong in self._together(2)))

    def turned_corners(self) -> Form:
        """The same with one error or both turned round, so that the gold is at another corner."""
        turns = 1 + self._below(3, "turns")
        a, b = (wrong - self._gold for wrong in self._together(2))
        return self._corners(np.where(turns & 1, -a, a), np.where(turns & 2, -b, b))

    def any_corners(self) -> Form:
        """Corners with a misreading's error turned round, or another item's, so that the gold moves."""
        b = np.where(np.arange(EACH) % 2, self._small_step("any"), self._steps("any b"))
        return self._corners(self._steps("any a"), b)

    def even_steps(self) -> Form:
        step = self._steps("even")
        return [self._centre, *(self._centre + n * step for n in self._offsets("rank"))]

    def two_items(self) -> Form:
        """The item's gold and a wrong amount, and the same of another item."""
        other = self._below(len(self._gold), "other")
        return [np.tile(self._gold, EACH), self.own, self._gold[other, 0], self.own[other, np.arange(EACH)]]

    def one_misreading(self) -> Form:
        """For where the corners are amounts that no record gets."""
        return [np.tile(self._gold, EACH), self.own, *(self.some(self.peers, label) for label in "ab")]

    def three_misreadings(self) -> Form:
        """For a set that is small for its policy."""
        return [np.tile(self._gold, EACH), *self._together(3)]

    def _together(self, count: int) -> list[Counts]:
        """Each way to take so many of an item's wrong amounts, the rarest first."""
        ways = sorted(combinations(range(_SLIPS), count), key=max)[:EACH]
        return [self._slips[:, places] for places in np.transpose(ways)]

    def _below(self, size: int | Ints, label: str) -> Ints:
        return below(spread(self._keys, EACH, label), size)

    def _offsets(self, label: str) -> list[Ints]:
        """From a random rank to the three others."""
        rank = self._below(OPTIONS, label)
        return [(rank + n) % OPTIONS - rank for n in range(1, OPTIONS)]

    def _corners(self, a: Counts, b: Counts) -> Form:
        return [self._centre, self._centre + a, self._centre + b, self._centre + a + b]

    def _small_step(self, label: str) -> Counts:
        """To a gold that lies close by."""
        closest = np.column_stack([others[:, 0] for others in self.neighbours()[1::2]])
        step: Counts = self.some(closest, label) - self._centre[:, :1]
        return step

    def _steps(self, label: str) -> Counts:
        """The item's errors, their opposites as sums and as ratios, other items' errors, and near peers."""
        gold, errors = self._gold, self._slips - self._gold
        ratios = gold.astype(float) / np.where(self._slips == 0, 1, self._slips).astype(float)
        inverse = np.clip(gold.astype(float) * (np.clip(ratios, -1e3, 1e3) - 1), -ROOMY, ROOMY)
        inverse = np.rint(inverse / float(self.step)).astype(np.int64).astype(errors.dtype) * self.step
        known = errors[errors != 0] if errors.any() else np.array([self.step])
        others = known[self._below(len(known), f"{label} others")[:, :_SLIPS]]
        return self.some(np.hstack([errors, -errors, inverse, others, -others, self._near - gold]), label)


def _slips(amounts: Amounts, keys: Keys) -> Counts:
    """Some of each item's wrong amounts, those of rare misreadings first."""
    gold, wrong = amounts.gold, amounts.wrong.T
    exposed = wrong != gold[:, None]
    counts = exposed.sum(axis=0)
    turns = counts * (4 + below(spread(keys, len(counts), "slips"), 4))
    slips = np.repeat(gold[:, None], _SLIPS, axis=1).astype(np.result_type(gold, wrong))
    for row in np.flatnonzero(exposed.any(axis=1)):
        own = wrong[row, exposed[row]][np.argsort(turns[row, exposed[row]], kind="stable")]
        slips[row] = ([*dict.fromkeys(own.tolist())] * _SLIPS)[:_SLIPS]
    return slips


def _has_fixed_errors(amounts: Amounts) -> bool:
    """Whether misreadings are out by a few fixed sums, as with fees, and not in proportion, as with rates."""
    errors = np.abs(amounts.wrong - amounts.gold)
    varieties = [len(np.unique(each[each != 0])) / np.count_nonzero(each) for each in errors if each.any()]
    return bool(4 * sum(variety > 2 / 3 for variety in varieties) < len(varieties))


def _stretches(ordered: Counts, parts: int, dice: Dice) -> Ints:
    """Where to cut, into at most about so many parts, so that no amount fills over a quarter of one."""
    least = max(2 * OPTIONS, len(ordered) // parts)
    cuts, place, wanted = [0], 0, dice.integer(least // 2, least) if parts > 1 else least
    for repeats in np.unique(ordered, return_counts=True)[1].tolist():
        place, wanted = place + repeats, max(wanted, OPTIONS * repeats)
        if place - cuts[-1] >= wanted:
            cuts, wanted = [*cuts, place], least
    while len(cuts) > 1 and place > cuts[-1] > place - wanted:
        cuts.pop()
    return np.unique([*cuts, place])
