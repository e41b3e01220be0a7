"""A chunk's columns are as narrow as their domains allow, which must change no row."""

import textwrap

import numpy as np
import pytest

from jevc.cases.case import cases_of
from jevc.cases.search.targets import Targets
from jevc.chance import stream
from jevc.dataset.render.policies import PolicyWriter
from jevc.dataset.spec import checked, policy_of
from jevc.semantics.batch import Batch, drawn
from jevc.syntax.source import Source

# Each range fills its type to the last place.
SPEC = """
    param limit: int 0..127
    fact x: int 0..127
    fact price: decimal 1.00..328.67
    fact late: bool
    fact days: int 1..128 when late
    fact extra: int 0..127 default 127
    noul q "Is {{ x }} enough?"
        yes if x + extra > limit and price > 100 or late and days > limit
        no otherwise
"""
STATES = ["json", "lines", "prose", '"{{ x }} {{ price }} {{ late }} {{ days if late }} {{ extra }}"']


@pytest.mark.parametrize("state", STATES)
def test_narrow_columns_give_the_rows_and_keys_of_wide_ones(state):
    text = f"state {state}\n{textwrap.dedent(SPEC)}"
    policy = policy_of(checked(Source("narrow.jev", text)), "this test")
    writer, size = PolicyWriter(policy, Targets(policy)), 2_200
    wide = Batch(size, drawn(policy.variables, stream(size)))
    for variable in policy.variables:
        wide.columns[variable.name][::9] = variable.domain.size - 1
    narrow = wide.narrowed(policy.variables)
    assert {column.itemsize for column in narrow.columns.values()} == {1, 2}

    def results(batch):
        cases = cases_of(writer.identity, batch, np.arange(size))
        rows = writer.rows(cases, small=False)
        texts = [column.to_pylist() for column in (rows.state, rows.questions, rows.targets, rows.meta)]
        return texts, cases.keys.tolist(), writer.identity.items(batch).tolist()

    assert results(narrow) == results(wide)
