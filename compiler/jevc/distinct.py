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
    different, places = np.unique(keys, return_inverse=True)
    rows = np.empty(len(different), np.int64)
    rows[places] = np.arange(size)
    return rows, places
