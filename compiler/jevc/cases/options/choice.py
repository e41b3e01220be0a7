"""Picks one candidate for each item.

For every cue it keeps a tally of how much more often than its share the option with that cue is the
gold. An item takes the candidate that does most to bring the tallies to zero, and to offer the wrong
amounts of misreadings that few items offer yet.
"""

import numpy as np

from jevc.cases.options.candidates import FLAW, NEIGHBOURS, WHOLE, candidates
from jevc.cases.options.cues import BITS, cues
from jevc.cases.options.peers import Peers
from jevc.chance import Keys, order
from jevc.ir.kinds import Kind
from jevc.semantics.amounts import Amounts, Counts, in_calendar

_NEVER = 10**6 * FLAW
# What an offer is worth in each pass, until the promise is kept. It rises, so that the cheapest are taken.
_WORTH = (10, 40, 100, 300, 20 * FLAW)


def options_for(amounts: Amounts, peers: Peers, kind: Kind, keys: Keys, offers_due: int) -> Counts:
    """A row for each item: four amounts in ascending order, one of which is its gold.

    `offers_due` says on how many items each misreading's amount is to be among them.
    """
    found, gold = candidates(amounts, peers, keys, offers_due), amounts.gold
    options, rows = found.options, np.arange(len(gold))
    cells = np.moveaxis(cues(np.ascontiguousarray(np.moveaxis(options, 2, 0)), gold, kind), 0, 2)
    # Neighbours are even by themselves. Were they chosen to offset another form, they would lose that.
    cells[:, NEIGHBOURS] += 1 << BITS
    surplus = (options == gold[:, None, None]) * WHOLE - found.shares
    costs = np.where(in_calendar(options, kind).all(axis=2), found.costs, _NEVER)
    exposed = [np.flatnonzero(wrong != own) for wrong, own in zip(amounts.wrong.T, gold, strict=True)]
    offers = [(options[row, :, :, None] == amounts.wrong[exposed[row], row]).any(axis=1) for row in rows]
    tallies, offered = np.zeros(2 << BITS, np.int64), np.zeros(len(amounts.wrong), np.int64)
    chosen = np.full(len(gold), -1)

    def count_in(row: int, sign: int) -> None:
        np.add.at(tallies, cells[row, chosen[row]], sign * surplus[row, chosen[row], :, None])
        offered[exposed[row]] += sign * offers[row][chosen[row]]

    for worth in _WORTH:
        for row in order(keys).tolist():
            if chosen[row] >= 0:
                count_in(row, -1)
            cost = costs[row] - offers[row] @ (worth * (offered[exposed[row]] < offers_due))
            imbalance = (tallies.take(cells[row]).sum(axis=2) * surplus[row]).sum(axis=1)
            chosen[row] = np.argmin(cost * WHOLE**2 + imbalance)
            count_in(row, 1)
    taken: Counts = options[rows, chosen]
    return taken
