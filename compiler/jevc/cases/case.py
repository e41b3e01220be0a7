"""What every source of a policy's cases yields: facts and gold, and no text."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from jevc.cases.identity import Identity
from jevc.chance import Ints, Keys, Mask, below, keys_for
from jevc.semantics.amounts import Counts
from jevc.semantics.batch import Batch
from jevc.semantics.evaluate import Evaluator
from jevc.text.style import STYLES


@dataclass(frozen=True)
class Cases:
    batch: Batch
    gold: Ints  # a row for each question: an answer's place, or UNDECIDED
    keys: Keys  # equal where two are the same case
    blocks: Ints  # the cases of a block share their params
    styles: Ints
    numbers: Ints | None = None  # for their ids; None counts on from the cases before
    variants: Sequence[str] = ()  # each one's, where several share a number
    removed: Mapping[str, Mask] = field(default_factory=dict)  # for a fact, the cases that lack it
    defaulted: Mapping[str, Mask] = field(
        default_factory=dict
    )  # where it is settled which leave a default out
    removals: Sequence[Mapping[str, Any] | None] = ()  # each one's `meta.removed`
    options: Mapping[str, Counts] = field(default_factory=dict)  # for an amount, where they are settled

    def first(self, count: int) -> "Cases":
        """Of plain cases: those with no numbers, variants or options."""
        batch = self.batch.take(np.arange(min(count, len(self.batch))))
        return Cases(batch, self.gold[:, :count], self.keys[:count], self.blocks[:count], self.styles[:count])


def cases_of(
    identity: Identity, batch: Batch, blocks: Ints, *labels: object, gold: Ints | None = None
) -> Cases:
    """A block has one style, so that the style says nothing about the answer."""
    gold = Evaluator(identity.policy, batch).gold() if gold is None else gold
    styles = below(keys_for(blocks, *labels, "style"), STYLES)
    return Cases(batch, gold, identity.cases(batch), blocks, styles)
