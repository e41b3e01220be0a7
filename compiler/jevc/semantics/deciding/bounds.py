"""Three-valued evaluation that also knows the least and the most that a sum of points can come to."""

from collections.abc import Mapping
from functools import reduce
from typing import NamedTuple

import numpy as np

from jevc.chance import Mask
from jevc.ir.core import Expression, Operation, fold
from jevc.semantics.evaluate import Evaluator
from jevc.semantics.exact import Exact
from jevc.semantics.three_valued import Certainty


class Interval(NamedTuple):
    low: Exact
    high: Exact
    holds: Mask  # elsewhere nothing is known of the number


class Bounds(Certainty):
    """It takes the unknown conditions as independent, which can only widen an interval."""

    def __init__(self, evaluator: Evaluator, unknown: Mapping[str, Mask]) -> None:
        super().__init__(evaluator, unknown)
        self._intervals: dict[Expression, Interval | None] = {}

    def _compute(self, expression: Expression, certain: list[Mask]) -> Mask:
        mask = super()._compute(expression, certain)
        if mask is self._everywhere or not isinstance(expression, Operation):
            return mask
        if expression.primitive not in ("<", "<=", ">", ">=", "=", "!="):
            return mask
        left, right = (fold(side, self._intervals, self._interval) for side in expression.operands)
        if left is None or right is None:
            return mask
        below = left.high.compare("<=" if expression.primitive in ("<=", ">") else "<", right.low)
        above = left.low.compare(">=" if expression.primitive in (">=", "<") else ">", right.high)
        return mask | (left.holds & right.holds & (below | above))

    def _interval(self, expression: Expression, operands: list[Interval | None]) -> Interval | None:
        value = self._evaluator.value(expression)
        if not isinstance(value, Exact):
            return None
        certain, parts = self.of(expression), [part for part in operands if part]
        primitive = expression.primitive if isinstance(expression, Operation) else None
        if certain is self._everywhere or primitive not in ("+", "negate", "if", "given"):
            return Interval(value, value, certain)
        if primitive == "+":
            lows, highs, holds = zip(*parts, strict=True)
            return Interval(
                reduce(Exact.__add__, lows), reduce(Exact.__add__, highs), reduce(np.logical_and, holds)
            )
        if primitive == "negate":
            return Interval(-parts[0].high, -parts[0].low, parts[0].holds)
        if primitive == "given":
            return parts[0]
        chosen, other = parts
        yes, no = (self.surely(expression.operands[0], truth) for truth in (True, False))
        return Interval(
            chosen.low.where(yes | (~no & chosen.low.compare("<", other.low)), other.low),
            chosen.high.where(yes | (~no & chosen.high.compare(">", other.high)), other.high),
            (chosen.holds | no) & (other.holds | yes),
        )
