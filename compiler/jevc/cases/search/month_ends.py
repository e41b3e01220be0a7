"""A move onto a month's end or a leap day, which chance would seldom find and the solver finds slowly."""

from collections.abc import Sequence
from datetime import date

import numpy as np

from jevc.chance import Ints, Keys, below, fork
from jevc.ir.domains import Range
from jevc.ir.kinds import DAY, Kind
from jevc.ir.nodes import Variable
from jevc.semantics.batch import Batch

_TICKS = {Kind.DATE: 1, Kind.DATETIME: DAY}  # in a day
_EPOCH = date(1970, 1, 1).toordinal()
_LEAP_FEBRUARY, _LEAP_CYCLE = 25, 48  # in months, from the epoch


def snapped(batch: Batch, facts: Sequence[Variable], keys: Keys) -> Batch:
    """Half of the records with one date moved so. Now and then their other dates move along."""
    dated = [
        (f.name, d, _TICKS[d.kind])
        for f in facts
        if isinstance(d := f.domain, Range) and d.kind in _TICKS and d.size > 1
    ]
    if not dated:
        return batch
    leader, together = below(fork(keys, "snap"), 2 * len(dated)), below(fork(keys, "along"), 2) == 0
    days = np.zeros(len(batch), np.int64)
    for number, (name, domain, tick) in enumerate(dated):
        rows = leader == number
        today = (batch.columns[name][rows] * int(domain.step) + int(domain.low)) // tick
        days[rows] = _landmark(today, keys[rows]) - today
    columns = {}
    for number, (name, domain, tick) in enumerate(dated):
        old = batch.columns[name]
        new = old + days * tick // int(domain.step)
        columns[name] = np.where(((leader == number) | together) & (new >= 0) & (new < domain.size), new, old)
    return batch.with_columns(columns)


def _landmark(days: Ints, keys: Keys) -> Ints:
    """The end of a month within a year or so, or of a February in this leap cycle or the next."""
    months = (days - _EPOCH).astype("datetime64[D]").astype("datetime64[M]").astype(np.int64)
    february = months - (months - _LEAP_FEBRUARY) % _LEAP_CYCLE + _LEAP_CYCLE * below(fork(keys, "cycle"), 2)
    nearby = months + below(fork(keys, "month"), 13) - 6
    month = np.where(below(fork(keys, "leap"), 2) == 0, february, nearby)
    ends: Ints = (month + 1).astype("datetime64[M]").astype("datetime64[D]").astype(np.int64) + _EPOCH - 1
    return ends - np.maximum(below(fork(keys, "short"), 6) - 3, 0)  # mostly its very last day
