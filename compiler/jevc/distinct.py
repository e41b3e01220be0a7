"""Which rows of some columns of integers are equal."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from jevc.chance import Ints

_MOST = 1 << 62


def distinct(size: int, columns: Iterable[NDArray[Any]]) -> tuple[Ints, Ints]:
    """One of each different row, and for every row the place of its like among those.

    Each column is a digit of one number, so that unlike a hash it never takes two rows for one.
    """
    keys, count = np.zeros(size, np.int64), 1
    for column in columns if size else ():
        low, high = int(column.min()), int(column.max())
        if low == high:
            continue
        if column.dtype == object or high - low > size:
            column, low, high = np.unique(column, return_inverse=True)[1], 0, size
        if count * (high - low + 1) > _MOST:
            keys, count = np.unique(keys, return_inverse=True)[1], size
        keys, count = keys * (high - low + 1) + (column - low), count * (high - low + 1)
    if count == 1:
        return np.arange(min(size, 1)), keys
    if count <= size:  # no need to sort
        is_used = np.zeros(count, bool)
        is_used[keys] = True
        different, places = np.flatnonzero(is_used), (np.cumsum(is_used) - 1)[keys]
    else:
        different, places = np.unique(keys, return_inverse=True)
    rows = np.empty(len(different), np.int64)
    rows[places] = np.arange(size)
    return rows, places


def runs(size: int, columns: Iterable[NDArray[Any]]) -> tuple[Ints, Ints]:
    """Where each stretch of equal rows starts, and its length."""
    is_first = np.zeros(size, bool)
    is_first[:1] = True
    for column in columns:
        is_first[1:] |= column[1:] != column[:-1]
    starts = np.flatnonzero(is_first)
    return starts, np.diff(starts, append=size)


def groups(rows: Ints, *columns: NDArray[Any]) -> list[Ints]:
    """The rows that are equal in the columns. Each group keeps their order, and so do the first of each."""
    some, places = distinct(len(rows), (column[rows] for column in columns))
    if len(some) <= 1:
        return [rows] * len(some)
    order = np.argsort(places.astype(np.min_scalar_type(len(some))), kind="stable")
    ends = np.cumsum(np.bincount(places)).tolist()
    ordered, starts = rows[order], [0, *ends[:-1]]
    return [ordered[starts[group] : ends[group]] for group in np.argsort(order[starts]).tolist()]
