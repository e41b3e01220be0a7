"""Where arithmetic is hard: sums that carry, and spans of days that cross a month's end.

An error there shows mostly on a limit, so it could pass for a slip about that limit's end.
"""

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from jevc.chance import Mask
from jevc.ir.kinds import Kind
from jevc.ir.nodes import Apply
from jevc.ir.operators.arithmetic import ADD
from jevc.semantics.evaluate import Evaluator
from jevc.semantics.exact import Exact

_COLUMNS = {1: "ones", 10: "tens", 100: "hundreds", 1000: "thousands"}


class Difficulty(NamedTuple):
    words: str  # what the expression does there
    holds: Mask
    errors: tuple[int, ...]  # by how much a careless reader is out


def difficulties(node: Apply, evaluator: Evaluator) -> Iterator[Difficulty]:
    size = len(evaluator.batch)
    dates = [part for part in (*node.operands, node) if part.kind is Kind.DATE]
    if len(dates) == 2 and not node.operator.name.endswith(("months", "years")):
        start, end = (evaluator.number(part).monthly("month") for part in dates)
        yield Difficulty("crosses a month's end", np.broadcast_to(start.compare("!=", end), size), (-1, 1))
    elif node.operator is ADD and node.kind is Kind.NUMBER:
        for column, name in _COLUMNS.items():
            unit = Exact.of(Fraction(10 * column))
            whole, first, *rest = ((evaluator.number(part) / unit).floor() for part in (node, *node.operands))
            carries = np.broadcast_to(whole.compare(">", sum(rest, first)), size)
            if carries.any():
                yield Difficulty(f"carries out of the {name}", carries, (-10 * column,))
