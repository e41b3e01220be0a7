"""A question's amounts for a batch, as whole numbers: cents where they have two places, or days."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from jevc.chance import Mask
from jevc.ir.kinds import Kind
from jevc.ir.nodes import Table
from jevc.semantics.evaluate import Evaluator
from jevc.semantics.exact import Exact
from jevc.semantics.goals import has_value

Counts = NDArray[Any]  # of 64 bits while sums of them are sure to fit, and Python's integers past that
ROOMY = 1 << 50
_AT_ONCE = 4  # mutants whose work is held together


@dataclass(frozen=True)
class Amounts:
    digits: int
    gold: Counts
    wrong: Counts  # a row for each mutant. It holds the gold where the mutant has no other amount to offer.


def amounts(evaluator: Evaluator, table: Table, mutated: Sequence[Table], digits: int) -> Amounts:
    gold, _ = counted(evaluator, table, digits)
    wrong = [gold]
    for number, other in enumerate(mutated):
        if number % _AT_ONCE == 0:
            scratch = evaluator.scratch()
        counts, is_amount = counted(scratch, other, digits)
        wrong.append(np.where(is_amount, counts, gold))
    return Amounts(digits, gold, np.stack(wrong)[1:])


def counted(evaluator: Evaluator, table: Table, digits: int) -> tuple[Counts, Mask]:
    """Each row's amount, and whether it is one that can be written with so many decimal places."""
    scaled = evaluator.number(table) * Exact.of(Fraction(10**digits))
    whole = scaled.floor()
    counts = np.broadcast_to(whole.top.values, len(evaluator.batch))
    fits = np.broadcast_to(whole.compare("=", scaled), len(counts)) & in_calendar(counts, table.kind)
    return counts.astype(np.int64 if np.abs(counts).max(initial=0) < ROOMY else object), fits


def defined(evaluator: Evaluator, table: Table, digits: int) -> tuple[Counts, Mask]:
    """The same for records that may lie in a gap."""
    counts, fits = counted(evaluator, table, digits)
    return counts, fits & evaluator.holds(has_value(table))


def in_calendar(counts: Counts, kind: Kind) -> Mask:
    fits: Mask = (kind is not Kind.DATE) | ((counts >= 1) & (counts <= date.max.toordinal()))
    return fits
