"""Exact arithmetic on columns.

A number is a ratio of integers, and each column of integers carries a bound on its size. Past 64
bits it turns into Python's own integers, so no float and no overflow decides an answer.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import cache, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from jevc.chance import Ints, Mask
from jevc.ir.core import Monthly
from jevc.ir.gregorian import ERA_DAYS, ERA_MONTHS, first_of

_WORD = 1 << 62
_COMPARISONS: dict[str, np.ufunc] = {
    "=": np.equal,
    "!=": np.not_equal,
    "<": np.less,
    "<=": np.less_equal,
    ">": np.greater,
    ">=": np.greater_equal,
}


# By the bits of a bound, with one to spare. A processor does more narrow numbers at a time.
_TYPES = [np.int8] * 7 + [np.int16] * 8 + [np.int32] * 16 + [np.int64] * 32


def _type_for(bound: int) -> type:
    return _TYPES[bound.bit_length()] if bound < _WORD else object


class Whole:
    __slots__ = ("_cells", "bound", "constant")

    def __init__(self, values: NDArray[Any], bound: int) -> None:
        """One element stands for the same value in every row."""
        self._cells: NDArray[Any] = values.astype(_type_for(bound), copy=False)
        self.bound = bound  # no value is larger, in either direction
        self.constant = int(values[0]) if len(values) == 1 else None

    @staticmethod
    @lru_cache(4_096)
    def of(value: int) -> Whole:
        return Whole.listed([value])

    @staticmethod
    def listed(values: Sequence[int]) -> Whole:
        bound = max(map(abs, values), default=0)
        return Whole(np.array(values, _type_for(bound)), bound)

    @staticmethod
    def count(masks: Sequence[Mask]) -> Whole:
        return Whole(np.add.reduce(masks, dtype=_type_for(len(masks))), len(masks))

    @property
    def values(self) -> NDArray[Any]:
        """In 64 bits, or as Python's integers."""
        return self._cells if self.bound >= _WORD else self._cells.astype(np.int64, copy=False)

    def _apply(self, operation: np.ufunc, other: Whole, bound: int) -> Whole:
        dtype = _type_for(max(bound, self.bound, other.bound))
        return Whole(operation(self._cells, other._cells, dtype=dtype, casting="unsafe"), bound)

    def __add__(self, other: Whole) -> Whole:
        return self if other.constant == 0 else self._apply(np.add, other, self.bound + other.bound)

    def __mul__(self, other: Whole) -> Whole:
        return self if other.constant == 1 else self._apply(np.multiply, other, self.bound * other.bound)

    def __floordiv__(self, other: Whole) -> Whole:
        return self._apply(np.floor_divide, other, self.bound // abs(other.constant or 1) + 1)

    def __neg__(self) -> Whole:
        return Whole(-self._cells, self.bound)

    def compare(self, operator: str, other: Whole) -> Mask:
        return np.asarray(_COMPARISONS[operator](self._cells, other._cells), bool)

    def take(self, rows: Ints) -> Whole:
        return self if len(self._cells) == 1 else self.looked_up(rows)

    def looked_up(self, places: Ints) -> Whole:
        return Whole(self._cells.take(places), self.bound)

    def at(self, row: int) -> int:
        return int(self._cells[row]) if self.constant is None else self.constant

    def where(self, mask: Mask, other: Whole) -> Whole:
        bound, mine, theirs = max(self.bound, other.bound), self._cells, other._cells
        if bound >= _WORD:
            return Whole(np.where(mask, mine.astype(object), theirs.astype(object)), bound)
        if other.constant == 0:
            return Whole(mask.view(np.int8) * mine, bound)
        return Whole(theirs + mask.view(np.int8) * (mine - theirs), bound)  # faster than np.where


_ONE = Whole.of(1)


@cache
def _firsts() -> Ints:
    """With a year to spare, since the months count from the year before the days."""
    return np.array([first_of(month) for month in range(ERA_MONTHS + 13)], np.int64)


@dataclass(slots=True)  # not frozen, which would double the cost of making one
class Exact:
    top: Whole
    bottom: Whole = _ONE  # always above zero

    @staticmethod
    @lru_cache(4_096)
    def of(number: Fraction) -> Exact:
        return Exact(Whole.of(number.numerator), Whole.of(number.denominator))

    @staticmethod
    def listed(numbers: Sequence[Fraction | Decimal | int]) -> Exact:
        ratios = [number.as_integer_ratio() for number in numbers]
        common = math.lcm(*{bottom for _, bottom in ratios})
        return Exact(Whole.listed([top * (common // bottom) for top, bottom in ratios]), Whole.of(common))

    def _over_one_bottom(self, other: Exact) -> tuple[Whole, Whole, Whole]:
        mine, theirs = self.bottom.constant, other.bottom.constant
        if mine is None or theirs is None:
            return self.top * other.bottom, other.top * self.bottom, self.bottom * other.bottom
        if mine == theirs:
            return self.top, other.top, self.bottom
        common = math.lcm(mine, theirs)
        return self.top * Whole.of(common // mine), other.top * Whole.of(common // theirs), Whole.of(common)

    def __add__(self, other: Exact) -> Exact:
        mine, theirs, bottom = self._over_one_bottom(other)
        return Exact(mine + theirs, bottom)

    def __neg__(self) -> Exact:
        return Exact(-self.top, self.bottom)

    def __sub__(self, other: Exact) -> Exact:
        return self + -other

    def __mul__(self, other: Exact) -> Exact:
        return Exact(self.top * other.top, self.bottom * other.bottom)

    def __truediv__(self, other: Exact) -> Exact:
        """A zero divisor counts as 1. Only records outside the ranges or the assumptions have one."""
        divisor = Exact.of(Fraction(1)).where(zero, other) if (zero := other.top.values == 0).any() else other
        sign = Whole(np.where(divisor.top.values < 0, -1, 1), 1)
        return Exact(self.top * divisor.bottom * sign, self.bottom * divisor.top * sign)

    def floor(self) -> Exact:
        return Exact(self.top // self.bottom)

    def monthly(self, primitive: Monthly) -> Exact:
        """From a table of the calendar's first 400 years, after which it repeats."""
        whole, firsts = self.floor().top, _firsts()
        period = ERA_DAYS if primitive == "month" else ERA_MONTHS
        eras, rest = whole // Whole.of(period), (whole.values % period).astype(np.int64)
        if primitive == "length":
            return Exact(Whole(firsts[rest + 1] - firsts[rest], 31))
        if primitive == "first":
            return Exact(eras * Whole.of(ERA_DAYS) + Whole(firsts[rest], 2 * ERA_DAYS))
        months = np.searchsorted(firsts, rest, side="right") - 1
        return Exact(eras * Whole.of(ERA_MONTHS) + Whole(months, 2 * ERA_MONTHS))

    def compare(self, operator: str, other: Exact) -> Mask:
        mine, theirs, _ = self._over_one_bottom(other)
        return mine.compare(operator, theirs)

    def where(self, mask: Mask, other: Exact) -> Exact:
        """This number where the mask holds, and the other elsewhere."""
        if self.bottom.constant is None or other.bottom.constant is None:
            return Exact(self.top.where(mask, other.top), self.bottom.where(mask, other.bottom))
        mine, theirs, bottom = self._over_one_bottom(other)
        return Exact(mine.where(mask, theirs), bottom)

    def take(self, rows: Ints) -> Exact:
        return Exact(self.top.take(rows), self.bottom.take(rows))

    def at(self, row: int) -> Fraction:
        return Fraction(self.top.at(row), self.bottom.at(row))


ZERO = Exact(Whole.of(0))


class Steps:
    """So many evenly spaced numbers, to be read by their places."""

    def __init__(self, low: Fraction, step: Fraction, size: int) -> None:
        bottom = math.lcm(low.denominator, step.denominator)
        self._start, self._stride = Whole.of(int(low * bottom)), Whole.of(int(step * bottom))
        self._bottom, self._size = Whole.of(bottom), size

    def at(self, places: Ints) -> Exact:
        return Exact(Whole(places, self._size) * self._stride + self._start, self._bottom)

    def place_of(self, number: Exact) -> Ints:
        """That of the last one which is not above the number, or else the first place."""
        places = (number.top * self._bottom + -(self._start * number.bottom)) // (
            self._stride * number.bottom
        )
        within: Ints = np.minimum(np.maximum(places.values, 0), self._size - 1).astype(np.int64, copy=False)
        return within
