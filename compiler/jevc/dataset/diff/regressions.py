"""Items under the new version of a policy, on which the old version answers otherwise."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from jevc.cases.counterexamples import Search
from jevc.cases.seen import repeats
from jevc.chance import Dice
from jevc.dataset.render.rows import ids, with_columns
from jevc.dataset.row_builder import RowBuilder
from jevc.semantics.batch import Batch, batch_of, joined


def regression_items(search: Search, examples: Sequence[Batch], count: int) -> pa.Table:
    """The examples and then other cases, up to `count`. `search` has the new version as its host."""
    joint, policy = search.joint, search.joint.host.policy
    builder = RowBuilder(policy, {}, 0)
    batch = joined([*examples, search.samples.take(search.meets(search.samples, joint.differs))])
    batch = batch.take(np.flatnonzero(~repeats(builder.identity.cases(batch)))[:count])
    taken = (
        [builder.identity.case_point(batch, row) for row in range(len(batch))] if len(batch) < count else []
    )
    while len(batch) < count and search.is_trusted:
        point = search.solver.find(joint.differs, Dice("regression", len(batch)), avoid=taken)
        if point is None:
            break
        batch = joined([batch, batch_of([point], joint.policy.variables)])
        taken.append(builder.identity.case_point(batch, len(batch) - 1))
    batch = batch.take(~repeats(builder.identity.items(batch))).only(policy.variables)
    numbers = np.arange(len(batch))
    rendered = builder.render(builder.drafts(batch, numbers, "diff"), small=True)
    builder.confirm(rendered, len(batch))
    prefix = f"{policy.header.source.replace(':', '-')}-diff"
    return with_columns(rendered.table, id=ids(prefix, numbers, len(batch)))
