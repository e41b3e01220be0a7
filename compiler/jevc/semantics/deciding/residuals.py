"""Partial evaluation: what is left of a rule once a record's known facts are put in."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from jevc.chance import Mask
from jevc.ir.core import Expression, Input, Operation, Scalar, fold
from jevc.ir.nodes import Node
from jevc.semantics.evaluate import Evaluator
from jevc.semantics.exact import Exact
from jevc.semantics.lowering import lower
from jevc.semantics.three_valued import Certainty

Residual = tuple[Any, ...]


@dataclass(frozen=True)
class Residuals:
    # For each record. Two that have the same residual have the same answers and needs, in any batch.
    keys: list[Residual]
    suspects: Mask  # a row for each of the policy's rule facts: where it is unknown and still read


def residuals(evaluator: Evaluator, certainty: Certainty, roots: Sequence[Node], rows: Mask) -> Residuals:
    """Go down from the roots through all that is uncertain in these rows, and note what is certain below."""
    facts, size = evaluator.policy.rule_facts, int(rows.sum())
    suspects = {fact: np.zeros(size, bool) for fact in facts}
    reached = dict.fromkeys(map(lower, roots), rows)
    bottom_up: dict[Expression, None] = {}
    for root in reached:
        fold(root, bottom_up, lambda *_: None)
    columns: list[list[Any]] = []
    names: list[int] = []
    for number, expression in enumerate(reversed(bottom_up)):
        if expression not in reached or isinstance(expression, Scalar):
            continue
        is_open = reached[expression] & ~certainty.of(expression)
        if (settled := reached[expression] & ~is_open).any():
            names.append(number)
            columns += [np.where(settled, part, -1)[rows].tolist() for part in _parts(evaluator, expression)]
        if isinstance(expression, Input) and is_open.any():
            suspects[expression.variable] |= is_open[rows]
        elif isinstance(expression, Operation) and is_open.any():
            for operand, mask in _followed(certainty, expression, is_open):
                reached[operand] = reached[operand] | mask if operand in reached else mask
    layout = " ".join(map(str, names))
    return Residuals(list(zip([layout] * size, *columns, strict=True)), np.stack(list(suspects.values())))


def _parts(evaluator: Evaluator, expression: Expression) -> list[Any]:
    """Its value as columns of integers, the last of which is never below 0."""
    value = evaluator.value(expression)
    return [value.top.values, value.bottom.values] if isinstance(value, Exact) else [value]


def _followed(certainty: Certainty, operation: Operation, rows: Mask) -> Iterator[tuple[Expression, Mask]]:
    """Each operand, with the rows in which it can still count."""
    if operation.primitive == "if":
        test, chosen, other = operation.operands
        yield from ((test, rows), (chosen, rows & ~certainty.surely(test, False)))
        yield other, rows & ~certainty.surely(test, True)
    elif operation.primitive == "given":
        value, test = operation.operands
        yield from ((test, rows), (value, rows & ~certainty.surely(test, False)))
    else:
        yield from ((operand, rows) for operand in operation.operands)
