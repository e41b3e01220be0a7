"""What each part of a policy comes to for one record, which may lack some facts."""

from copy import copy
from fractions import Fraction
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from jevc.ir import nodes
from jevc.ir.kinds import Kind, decimal, plain, spell
from jevc.ir.nodes import Node
from jevc.ir.policy import Policy
from jevc.semantics.batch import Batch
from jevc.semantics.evaluate import Evaluator
from jevc.semantics.three_valued import Certainty

_ROUNDED = 6  # places, for a number that never ends


class Values:
    """For the first record of a batch. `at` gives those of another, and shares the work."""

    def __init__(self, policy: Policy, batch: Batch) -> None:
        self.policy, self._batch, self._row = policy, batch, 0
        self._evaluator = Evaluator(policy, batch, pinned=False)
        self._certainty = Certainty(self._evaluator, {f.name: batch.unknown(f) for f in policy.facts})
        everywhere = np.ones(len(batch), bool)
        self._without_facts = Certainty(self._evaluator, {f.name: everywhere for f in policy.facts})

    def at(self, row: int) -> Self:
        other = copy(self)
        other._row = row
        return other

    def is_known(self, node: Node) -> bool:
        """Whether no fact that is lacking stands in the way."""
        return bool(self._cell(self._certainty.of(node)))

    def is_fixed(self, node: Node) -> bool:
        """Whether the params alone settle it."""
        return bool(self._cell(self._without_facts.of(node)))

    def truth(self, node: Node) -> bool | None:
        return bool(self._cell(self._evaluator.holds(node))) if self.is_known(node) else None

    def number(self, node: Node) -> Fraction:
        return self._evaluator.number(node).at(self._row)

    def symbol(self, node: Node) -> str:
        return list(self.policy.codes)[int(self._cell(self._evaluator.value(node)))]

    def meaning(self, node: nodes.Term | nodes.Local | nodes.Pick) -> Node:
        if isinstance(node, nodes.Pick):
            return node.options[int(self._batch.columns[node.variable.name][self._row])]
        return node.body

    def text(self, node: Node) -> str:
        """As the language spells it, or "?"."""
        if not self.is_known(node):
            return "?"
        if (
            isinstance(node, nodes.Read)
            and (value := self._batch.value(node.variable, self._row)) is not None
        ):
            return spell(value)
        if node.kind is Kind.SYMBOL:
            return spell(self.symbol(node))
        if node.kind is Kind.BOOL:
            return spell(bool(self.truth(node)))
        return number_text(self.number(node), node.kind)

    def _cell(self, column: NDArray[Any]) -> Any:
        return column[self._row if len(column) > 1 else 0]  # a constant has one element


def number_text(number: Fraction, kind: Kind) -> str:
    if (value := kind.value_of(number)) is not None:
        return plain(value)
    return str(number) if number.denominator == 1 else f"{decimal(number, _ROUNDED):f}..."
