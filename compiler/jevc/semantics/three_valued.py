"""Three-valued evaluation: where a value is certain although some facts are unknown.

What it calls certain is so whatever the unknown facts are, in range or out. The reverse does not
hold: it cannot see that `x > 5 or x <= 5` is true.
"""

from collections.abc import Iterable, Mapping
from functools import reduce
from typing import assert_never

import numpy as np

from jevc.chance import Mask
from jevc.ir.nodes import (
    Apply,
    Compare,
    Constant,
    Drawn,
    Junction,
    Member,
    Node,
    Not,
    Pick,
    Points,
    Read,
    Table,
    Term,
    Unless,
    children,
)
from jevc.semantics.evaluate import Evaluator


class Certainty:
    """The evaluator must not be pinned. Wherever a node is certain, its value there is the evaluator's."""

    def __init__(self, evaluator: Evaluator, unknown: Mapping[str | Node, Mask]) -> None:
        """`unknown` marks where a fact or a param, by its name, or a node has no value."""
        self._evaluator = evaluator
        self._unknown = unknown
        self._everywhere = np.ones(len(evaluator.batch), bool)
        self._certain: dict[Node, Mask] = {}

    def of(self, node: Node) -> Mask:
        if node not in self._certain:
            certain = self._compute(node)
            for part in (node, node.variable.name) if isinstance(node, Read | Pick) else (node,):
                certain = certain & ~self._unknown[part] if part in self._unknown else certain
            self._certain[node] = certain
        return self._certain[node]

    def surely(self, node: Node, truth: bool) -> Mask:
        mask: Mask = self.of(node) & (self._evaluator.holds(node) == truth)
        return mask

    def _all(self, masks: Iterable[Mask]) -> Mask:
        return reduce(np.logical_and, masks, self._everywhere)

    def _compute(self, node: Node) -> Mask:
        match node:
            case Read() | Constant() | Drawn() | Term() | Not() | Compare() | Member() | Apply():
                return self._all(map(self.of, children(node)))
            case Junction():
                settles = reduce(
                    np.logical_or, (self.surely(part, node.operator == "or") for part in node.operands)
                )
                return settles | self._all(map(self.of, node.operands))
            case Unless():
                both = self.of(node.body) & self.of(node.exception)
                return both | self.surely(node.body, False) | self.surely(node.exception, True)
            case Pick():
                chosen = self._evaluator.batch.columns[node.variable.name]
                return self._all((chosen != i) | self.of(option) for i, option in enumerate(node.options))
            case Points():
                return self._all(
                    self.surely(arm.condition, False) | (self.of(arm.condition) & self.of(arm.value))
                    for arm in node.arms
                )
            case Table():
                certain = self.of(node.arms[-1].value)
                for arm in reversed(node.arms[:-1]):
                    taken = self.surely(arm.condition, True) & self.of(arm.value)
                    certain = taken | (self.surely(arm.condition, False) & certain)
                return certain
            case _:
                assert_never(node)
