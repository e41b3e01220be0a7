"""Three-valued evaluation: where a value is certain although some facts are unknown.

What it calls certain is so whatever the unknown facts are, in range or out. The reverse does not
hold: it cannot see that `x > 5 or x <= 5` is true.
"""

from collections.abc import Mapping
from functools import reduce

import numpy as np

from jevc.chance import Mask
from jevc.ir.core import Expression, Operation, Scalar, fold
from jevc.ir.nodes import Node
from jevc.semantics.evaluate import Evaluator
from jevc.semantics.lowering import lower


class Certainty:
    """The evaluator must not be pinned. Wherever a node is certain, its value there is the evaluator's."""

    def __init__(self, evaluator: Evaluator, unknown: Mapping[str, Mask]) -> None:
        """`unknown` marks, by name, where a fact or a param has no value."""
        self._evaluator = evaluator
        self._unknown = unknown
        self._everywhere = np.ones(len(evaluator.batch), bool)
        self._certain: dict[Expression, Mask] = {}

    def of(self, node: Node | Expression) -> Mask:
        return fold(lower(node), self._certain, self._compute)

    def surely(self, node: Node | Expression, truth: bool) -> Mask:
        mask: Mask = self.of(node) & (self._evaluator.holds(node) == truth)
        return mask

    def _compute(self, expression: Expression, certain: list[Mask]) -> Mask:
        if not isinstance(expression, Operation):
            unknown = None if isinstance(expression, Scalar) else self._unknown.get(expression.variable.name)
            return self._everywhere if unknown is None else ~unknown
        if all(mask is self._everywhere for mask in certain):
            return self._everywhere
        operands, strictly = expression.operands, reduce(np.logical_and, certain)
        match expression.primitive:
            case "and" | "or" as junction:
                return reduce(np.logical_or, (self.surely(x, junction == "or") for x in operands), strictly)
            case "if":
                return certain[0] & np.where(self._evaluator.holds(operands[0]), certain[1], certain[2])
            case "given":
                return certain[0]
            case _:
                return strictly
