"""Values are spelled three ways, by the size of their domain and of the batch. All must agree."""

import json
from decimal import Decimal

import numpy as np
import pytest

from jevc.chance import below, stream
from jevc.dataset.render.records import states
from jevc.ir.kinds import plain
from jevc.ir.resolve import resolve
from jevc.semantics.batch import Batch
from jevc.syntax.parse import parse
from jevc.syntax.source import Source
from jevc.text.templates import UserTemplate

FACTS = r"""
fact flag: bool
fact small: int -5..5
fact large: int -900000..900000 step 3
fact huge: int 0..1000000000000000000000000 step 1000000000
fact cents: decimal -2.00..90.00
fact fine: decimal 0.00000000..0.00100000
fact day: date 0900-01-01..2030-01-01
fact kind: one of "say \"hi\"" as "greeting", "naïve\\"
fact who: person
fact code: code "A\"#-#####"
"""


def policy_with(state):
    return resolve(parse(Source("policy.jev", f"state {state}\n{FACTS}")), UserTemplate).policy


@pytest.mark.parametrize("size", [1, 40, 5_000])
def test_every_form_of_state_shows_the_exact_values(size):
    facts = policy_with("json").facts
    batch = Batch(size, {fact.name: below(stream(size, fact.name), fact.domain.size) for fact in facts})
    shown = {name: below(stream(size, "shown", name), 2) == 0 for name in ("flag", "small", "cents", "code")}
    records = [
        {f.name: batch.value(f, row) for f in facts if shown.get(f.name, np.ones(size))[row]}
        for row in range(min(size, 200))
    ]
    as_json = states(policy_with("json"), batch, shown).to_pylist()
    as_lines = states(policy_with("lines"), batch, shown).to_pylist()
    for record, json_text, lines in zip(records, as_json, as_lines, strict=False):
        assert json.loads(json_text, parse_float=Decimal) == record | {"day": record["day"].isoformat()}
        assert lines == "\n".join(f"{name}: {plain(value)}" for name, value in record.items())
    names = " | ".join(f"{{{{ {fact.name} }}}}" for fact in facts)
    by_column, by_row = (
        states(policy_with(f'"{names}{tail}"'), batch, {}) for tail in ("", "{% if true %}{% endif %}")
    )
    assert by_column == by_row
    assert size == 1 or "greeting" in "".join(by_column.to_pylist())
