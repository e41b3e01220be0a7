"""The tools that one policy needs to turn settled records into rows, in any process."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np
import pyarrow as pa

from jevc.cases.identity import Identity
from jevc.cases.search.sampler import Sampler
from jevc.cases.search.targets import Targets
from jevc.chance import Ints, Keys, absorb, below, stream
from jevc.dataset.render.meta import MetaWriter
from jevc.dataset.render.questions import QuestionWriter
from jevc.dataset.render.rows import Drafts, RowWriter, shown_facts
from jevc.ir.policy import Policy
from jevc.semantics.batch import Batch
from jevc.semantics.evaluate import UNDECIDED, Evaluator
from jevc.semantics.oracle import Oracle
from jevc.text.style import STYLES


@dataclass(frozen=True)
class Rendered:
    drafts: Drafts
    table: pa.Table
    gold: Ints


class RowBuilder:
    def __init__(self, policy: Policy, fixed: Mapping[str, int], seed: int) -> None:
        self.policy = policy
        self.seed = seed
        self.sampler = Sampler(policy, fixed)
        self.targets = Targets(policy)
        self._questions = QuestionWriter(policy)
        self.identity = Identity(policy, self._questions)

    @property
    def gaps(self) -> dict[int, Fraction]:
        """How near to each threshold a record can be, as far as is known."""
        return {number: target.edge.gap for number, target in enumerate(self.targets.all) if target.edge}

    def learn(self, gaps: Mapping[int, Fraction]) -> None:
        for number, gap in gaps.items():
            if (edge := self.targets.all[number].edge) and edge.gap != gap:
                self.targets.all[number].aim(edge.with_gap(gap))

    @cached_property
    def oracle(self) -> Oracle:
        return Oracle(self.policy)

    @cached_property
    def _writer(self) -> RowWriter:
        edges = [target.goal for target in self.targets.all if target.edge]
        return RowWriter(
            self.policy, self._questions, MetaWriter(self.policy, self.targets.misreadings, edges)
        )

    def keys(self, numbers: Ints, *labels: object) -> Keys:
        return absorb(np.repeat(stream(1, self.seed, *labels), len(numbers)), numbers)

    def drafts(self, batch: Batch, blocks: Ints, label: str = "items") -> Drafts:
        """A block has one phrasing, so that the phrasing says nothing about the answer."""
        return Drafts(batch, blocks, below(self.keys(blocks, label, "style"), STYLES))

    def render(self, drafts: Drafts, *, small: bool) -> Rendered:
        return Rendered(drafts, *self._writer.table(drafts, small=small))

    def confirm(self, rendered: Rendered, count: int) -> int:
        """Have the solver derive the gold of the first rows from what they show. Returns how many."""
        policy, drafts = self.policy, rendered.drafts
        count = min(count, len(drafts.batch))
        batch = drafts.batch.take(np.arange(count))
        shown = shown_facts(
            Evaluator(policy, batch), {name: mask[:count] for name, mask in drafts.removed.items()}
        )
        read = [*policy.params, *self.sampler.active]
        for row in range(count):
            values = {v.name: batch.value(v, row) for v in read if v.name not in shown or shown[v.name][row]}
            gold = [
                None if a == UNDECIDED else q.answers[a].symbol
                for q, a in zip(policy.questions, rendered.gold[:, row], strict=True)
            ]
            if (
                derived := self.oracle.answers(
                    values, "range" if batch.lists or None not in gold else "assumed"
                )
            ) != gold:
                raise AssertionError(
                    f"a fault in jevc: the evaluator gives {gold} and the solver {derived} for {values}"
                )
        return count
