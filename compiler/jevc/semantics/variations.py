"""Copies of some records with other values for one fact. Only the parts that read it are evaluated anew."""

from functools import lru_cache

import numpy as np

from jevc.chance import Ints
from jevc.ir.core import Expression, Operation, Scalar, fold
from jevc.ir.nodes import Node, Variable
from jevc.semantics.batch import Batch
from jevc.semantics.evaluate import Column, Evaluator
from jevc.semantics.exact import Exact
from jevc.semantics.lowering import lower


class Variations(Evaluator):
    """A copy of each of these rows, with the fact at its place. No `when` may read the fact."""

    def __init__(self, original: Evaluator, rows: Ints, fact: Variable, places: Ints) -> None:
        super().__init__(original.policy, Batch(len(rows), {fact.name: places}))
        self._original, self._rows, self._fact = original, rows, fact

    def value(self, node: Node | Expression) -> Column:
        for expression in _reading(root := lower(node), self._fact):
            if expression in self._values:
                continue
            if isinstance(expression, Operation) and expression.primitive == "+" and expression.operands[2:]:
                changes = (
                    self._values[x] - self._as_it_was(x) for x in expression.operands if x in self._values
                )
                self._values[expression] = sum(changes, self._as_it_was(expression))
            else:
                self._values[expression] = self._compute(
                    expression, list(map(self._now, expression.operands))
                )
        self._pay()
        return self._now(root)

    def _now(self, expression: Expression) -> Column:
        return self._values[expression] if expression in self._values else self._as_it_was(expression)

    def _as_it_was(self, expression: Expression) -> Column:
        column = self._original.value(expression)
        is_constant = not isinstance(column, Exact) and len(column) == 1 and column.dtype != np.bool_
        return column if is_constant else column.take(self._rows)


@lru_cache(4_096)
def _reading(root: Expression, fact: Variable) -> list[Expression]:
    """The parts that read the fact, each after its operands."""

    def reads(expression: Expression, operands: list[bool]) -> bool:
        return any(operands) if isinstance(expression, Operation | Scalar) else expression.variable is fact

    known: dict[Expression, bool] = {}
    fold(root, known, reads)
    return [expression for expression, does in known.items() if does]
