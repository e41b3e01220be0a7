"""Partial evaluation: what is left of a rule once a record's known facts are put in."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from jevc.chance import Ints, Mask
from jevc.ir.core import Expression, Input, Operation, Scalar, fold
from jevc.ir.nodes import Node
from jevc.semantics.evaluate import Evaluator
from jevc.semantics.exact import ZERO, Exact
from jevc.semantics.lowering import lower
from jevc.semantics.three_valued import Certainty

Residual = tuple[Any, ...]


@dataclass(frozen=True)
class Residuals:
    """Two records that have the same residual have the same answers and needs, in any batch."""

    layout: str  # what the columns stand for
    columns: list[NDArray[Any]]
    suspects: Mask  # a row for each of the policy's rule facts: where it is unknown and still read

    def keys(self, rows: Ints) -> list[Residual]:
        return list(
            zip([self.layout] * len(rows), *(column[rows].tolist() for column in self.columns), strict=True)
        )


def residuals(evaluator: Evaluator, certainty: Certainty, roots: Sequence[Node], rows: Mask) -> Residuals:
    """Go down from the roots through all that is uncertain in these rows, and note what is certain below."""
    facts, size = evaluator.policy.rule_facts, int(rows.sum())
    suspects = {fact: np.zeros(size, bool) for fact in facts}
    reached = dict.fromkeys(map(lower, roots), rows)
    bottom_up: dict[Expression, None] = {}
    for root in reached:
        fold(root, bottom_up, lambda *_: None)
    columns: list[NDArray[Any]] = []
    names: list[str] = []

    def note(name: str, where: Mask, value: Any) -> None:
        """As columns of integers, the last of which is never below 0 where it counts."""
        if where.any():
            parts = [value.top.values, value.bottom.values] if isinstance(value, Exact) else [value]
            names.append(name)
            columns.extend(np.where(where, part, -1)[rows] for part in parts)

    for number, expression in enumerate(reversed(bottom_up)):
        if expression not in reached or isinstance(expression, Scalar):
            continue
        is_open = reached[expression] & ~certainty.of(expression)
        note(f"{number}", reached[expression] & ~is_open, evaluator.value(expression))
        if isinstance(expression, Input) and is_open.any():
            suspects[expression.variable] |= is_open[rows]
        elif isinstance(expression, Operation) and is_open.any():
            if expression.primitive == "+":  # which terms are known, and their sum, is all that counts
                known = [(certainty.of(term), evaluator.value(term)) for term in expression.operands]
                note(f"{number}+", is_open, reduce(Exact.__add__, (x.where(mask, ZERO) for mask, x in known)))
                columns.extend((is_open & mask)[rows] for mask, _ in known)
            for operand, mask in _followed(certainty, expression, is_open):
                reached[operand] = reached[operand] | mask if operand in reached else mask
    return Residuals(" ".join(names), columns, np.stack(list(suspects.values())))


def _followed(certainty: Certainty, operation: Operation, rows: Mask) -> Iterator[tuple[Expression, Mask]]:
    """Each operand, with the rows in which it can still count."""
    if operation.primitive == "if":
        test, chosen, other = operation.operands
        yield from ((test, rows), (chosen, rows & ~certainty.surely(test, False)))
        yield other, rows & ~certainty.surely(test, True)
    elif operation.primitive == "given":
        value, test = operation.operands
        yield from ((test, rows), (value, rows & ~certainty.surely(test, False)))
    elif operation.primitive == "+":
        yield from ((term, rows & ~certainty.of(term)) for term in operation.operands)
    else:
        yield from ((operand, rows) for operand in operation.operands)
