"""The forms that a set of four amounts can take.

Most are symmetric, so that no member stands out as the one that the others were made from. Each gives
four columns of amounts, with a row for each item and `EACH` tries side by side.
"""

from collections.abc import Collection

import numpy as np

from jevc.cases.options.peers import Peers, others_than, spread
from jevc.chance import Dice, Ints, Keys, Mask, below, order
from jevc.semantics.amounts import ROOMY, Amounts, Counts

OPTIONS = 4
EACH = 16
_SLIPS = 8  # wrong amounts of one item that its sets are built on
_PARTS = (50, 25, 25, 12, 12, 6, 3, 1)  # into so many stretches the tries cut the golds

Form = list[Counts]


class Forms:
    """`common` holds the golds that every item offers, and `is_usual` marks the items with such a gold."""

    def __init__(
        self, amounts: Amounts, peers: Peers, keys: Keys, common: Collection[int], is_usual: Mask
    ) -> None:
        self._keys, self._gold = keys, (gold := amounts.gold[:, None])
        self._near = others_than(gold, peers.near)[:, :_SLIPS]
        self.peers = others_than(gold, np.hstack([peers.far, peers.near]))
        self.step = int(np.gcd.reduce((self.peers - gold).ravel())) or 1
        self._slips, rarity = _slips(amounts, keys)
        self._own = np.tile(self._slips, EACH // _SLIPS)
        self._golds = np.sort(amounts.gold[~np.isin(amounts.gold, list(common))])
        # Beside a gold that every item offers, the other options gather round another amount.
        elsewhere = np.where(np.arange(EACH) % 2, self.some(self.peers, "centre"), self._own[:, ::-1])
        self._centre = np.where(is_usual, elsewhere, gold)
        self._teams = _teams(amounts.gold, rarity, is_usual[:, 0], keys)

    @property
    def leaders(self) -> Ints:
        """For each item, the one whose wrong amount its team would offer; -1 if it is in no team."""
        return self._teams[:, 0]

    def some(self, pool: Counts, label: str, count: int = EACH) -> Counts:
        """From each item's row of the pool."""
        return np.take_along_axis(pool, below(spread(self._keys, count, label), pool.shape[1]), axis=1)

    def shared(self) -> Form:
        """Three items' golds and a wrong amount of the first. All three items then offer just these."""
        first, second, third = (np.tile(self._gold[members], EACH) for members in self._teams.T)
        return [first, self._own[self.leaders], second, third]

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
        """g, g + a, g + b and g + a + b, where g + a is what a misreading gives."""
        return self._corners(self._own - self._gold, "misread")

    def any_corners(self) -> Form:
        """The same with a misreading's error turned round, or another item's, so that the gold moves."""
        return self._corners(self._steps("any"), "any corners")

    def even_steps(self) -> Form:
        step = self._steps("even")
        return [self._centre, *(self._centre + n * step for n in self._offsets("rank"))]

    def one_misreading(self) -> Form:
        """For where the corners are amounts that no record gets."""
        return [np.tile(self._gold, EACH), self._own, *(self.some(self.peers, label) for label in "ab")]

    def misreadings(self) -> Form:
        """For a set that is too small for its policy."""
        others = self.some(self._slips, "c"), self.some(np.hstack([self._slips, self._near]), "d")
        return [np.tile(self._gold, EACH), self._own, *others]

    def _below(self, size: int | Ints, label: str) -> Ints:
        return below(spread(self._keys, EACH, label), size)

    def _offsets(self, label: str) -> list[Ints]:
        """From a random rank to the three others."""
        rank = self._below(OPTIONS, label)
        return [(rank + n) % OPTIONS - rank for n in range(1, OPTIONS)]

    def _corners(self, a: Counts, label: str) -> Form:
        centre = self._centre
        closest = np.column_stack([others[:, 0] - centre[:, 0] for others in self.neighbours()[1::2]])
        b = np.where(self._below(2, f"{label} close") == 0, self.some(closest, label), self._steps(label))
        return [centre, centre + a, centre + b, centre + a + b]

    def _steps(self, label: str) -> Counts:
        """The item's errors, their opposites as sums and as ratios, other items' errors, and near peers."""
        gold, errors = self._gold, self._slips - self._gold
        ratios = gold.astype(float) / np.where(self._slips == 0, 1, self._slips).astype(float)
        inverse = np.clip(gold.astype(float) * (np.clip(ratios, -1e3, 1e3) - 1), -ROOMY, ROOMY)
        inverse = np.rint(inverse / float(self.step)).astype(np.int64).astype(errors.dtype) * self.step
        known = errors[errors != 0] if errors.any() else np.array([self.step])
        others = known[self._below(len(known), f"{label} others")[:, :_SLIPS]]
        return self.some(np.hstack([errors, -errors, inverse, others, -others, self._near - gold]), label)


def _slips(amounts: Amounts, keys: Keys) -> tuple[Counts, Ints]:
    """Some of each item's wrong amounts, those of rare misreadings first, and how rare the rarest is."""
    gold, wrong = amounts.gold, amounts.wrong.T
    exposed = wrong != gold[:, None]
    counts = exposed.sum(axis=0)
    turns = counts * (4 + below(spread(keys, len(counts), "slips"), 4))
    slips = np.repeat(gold[:, None], _SLIPS, axis=1).astype(np.result_type(gold, wrong))
    for row in np.flatnonzero(exposed.any(axis=1)):
        own = wrong[row, exposed[row]][np.argsort(turns[row, exposed[row]], kind="stable")]
        slips[row] = ([*dict.fromkeys(own.tolist())] * _SLIPS)[:_SLIPS]
    return slips, np.where(exposed, counts, len(gold) + 1).min(axis=1, initial=len(gold) + 1)


def _teams(gold: Counts, rarity: Ints, is_usual: Mask, keys: Keys) -> Ints:
    """A row for each item: the three members of its team, or -1s.

    A gold that recurs, as at a cap or a threshold, comes with the same wrong amount each time. The two
    would be learnt by heart, unless items with other golds offered them as well.
    """
    _, places, counts = np.unique(gold, return_inverse=True, return_counts=True)
    rows = order(keys)
    recurs = counts[places[rows]] >= OPTIONS
    leaders, others = rows[recurs & ~is_usual[rows]], rows[~recurs]
    leaders = leaders[np.argsort(rarity[leaders], kind="stable")][: len(others) // 2]
    teams = np.column_stack([leaders, others[: 2 * len(leaders)].reshape(-1, 2)])
    of_each = np.full((len(gold), teams.shape[1]), -1)
    of_each[teams] = teams[:, None, :]
    return of_each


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
