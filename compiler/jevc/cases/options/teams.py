"""Teams of three items that offer the same options: their three golds, and a wrong amount of the first.

Whatever marks out the wrong amount, each of the other three is the gold once. So a team costs a quarter
of an item, where a lone item whose wrong amount points at its gold would cost three quarters.
"""

import numpy as np

from jevc.chance import Keys, Mask, order
from jevc.semantics.amounts import Amounts, Counts

_RECURS = 4  # times; such a gold, as at a cap or a threshold, could be learnt by heart with its wrong amount


def teams(amounts: Amounts, keys: Keys, *, may_join: Mask, size: int, due: int) -> tuple[Mask, Counts]:
    """Which items are in a team of `size`, and for each item its team's amounts.

    Each misreading is to be offered `due` times.
    """
    gold, turns = amounts.gold, order(keys)
    values, places, counts = np.unique(gold, return_inverse=True, return_counts=True)
    exposed = amounts.wrong != gold
    is_open = exposed & ~np.isin(amounts.wrong, values) & may_join & (counts[places] >= _RECURS)
    # A misreading that other items expose often enough needs no team.
    needs = due * (2 * is_open.sum(axis=1) > exposed.sum(axis=1))
    leaders = _cover(amounts.wrong, is_open, needs, turns, int(may_join.sum()) // (2 * size))
    # The other members can offer no wrong amount of their own, so those with rare ones are spared.
    rarity = np.where(exposed, exposed.sum(axis=1, keepdims=True), len(gold)).min(axis=0, initial=len(gold))
    turns = turns[np.argsort(rarity[turns] < 4 * due, kind="stable")]
    waiting = [row for row in turns.tolist() if may_join[row] and row not in leaders]
    is_member, offered = (
        np.zeros(len(gold), bool),
        np.repeat(gold[:, None], 4, axis=1).astype(amounts.wrong.dtype),
    )
    for leader, wrong in leaders.items():
        members, shared = [leader], [wrong, gold[leader]]
        while len(members) < size and (mate := next((r for r in waiting if gold[r] not in shared), -1)) >= 0:
            waiting.remove(mate)
            members, shared = [*members, mate], [*shared, gold[mate]]
        is_member[members], offered[members, : len(shared)] = True, shared
    return is_member, offered


def _cover(wrong: Counts, is_open: Mask, needs: Counts, turns: Counts, most: int) -> dict[int, int]:
    """Few items, each with one wrong amount, that meet the needs. The scarcest misreading goes first."""
    leaders: dict[int, int] = {}
    while len(leaders) < most and len(needy := np.flatnonzero((needs > 0) & is_open.any(axis=1))):
        slip = needy[np.argmin(is_open[needy].sum(axis=1) - needs[needy])]
        rows = turns[is_open[slip, turns]]
        served = wrong[np.ix_(needy, rows)] == wrong[slip, rows]
        best = np.argmax(served.sum(axis=0))
        leaders[int(rows[best])] = wrong[slip, rows[best]]
        needs[needy] -= served[:, best]
        is_open[:, rows[best]] = False
    return leaders
