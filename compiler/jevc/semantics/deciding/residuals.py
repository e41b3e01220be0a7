"""What is left of a rule once a record's known facts are put in."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from jevc.chance import Mask
from jevc.ir.nodes import Constant, Node, Pick, Points, Read, Table, children, walk
from jevc.semantics.evaluate import Evaluator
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
    reached: dict[Node, Mask] = dict.fromkeys(roots, rows)
    columns: list[list[Any]] = []
    names: list[int] = []
    for number, node in enumerate(reversed(list(walk(*roots)))):
        if node not in reached or isinstance(node, Constant):
            continue
        is_open = reached[node] & ~certainty.of(node)
        if (settled := reached[node] & ~is_open).any():
            names.append(number)
            columns += [np.where(settled, part, -1)[rows].tolist() for part in _parts(evaluator, node)]
        if not is_open.any():
            continue
        if isinstance(node, Read):
            suspects[node.variable] |= is_open[rows]
        elif isinstance(node, Pick):
            names.append(~number)
            columns.append(np.where(is_open, evaluator.batch.columns[node.variable.name], -1)[rows].tolist())
        for child, mask in _followed(evaluator, certainty, node, is_open):
            reached[child] = reached[child] | mask if child in reached else mask
    layout = " ".join(map(str, names))
    return Residuals(list(zip([layout] * size, *columns, strict=True)), np.stack(list(suspects.values())))


def _parts(evaluator: Evaluator, node: Node) -> list[Any]:
    """The node's value as columns of integers, the last of which is never below 0."""
    if node.kind.is_numeric:
        number = evaluator.number(node)
        return [number.top.values, number.bottom.values]
    return [evaluator.value(node)]


def _followed(
    evaluator: Evaluator, certainty: Certainty, node: Node, rows: Mask
) -> Iterator[tuple[Node, Mask]]:
    """Each child, with the rows in which it can still count."""
    if isinstance(node, Pick):
        chosen = evaluator.batch.columns[node.variable.name]
        yield from ((option, rows & (chosen == place)) for place, option in enumerate(node.options))
    elif isinstance(node, Table | Points):
        for arm in node.arms:
            yield arm.condition, rows
            yield arm.value, rows & ~certainty.surely(arm.condition, False)
            if isinstance(node, Table):
                rows = rows & ~certainty.surely(arm.condition, True)
    else:
        yield from ((child, rows) for child in children(node))
