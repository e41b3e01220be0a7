"""The options of an amount show every misreading, and do not give the gold away."""

import json
from collections import Counter

import pytest

from tests.cases.options.pickers import SPECS, leads, value
from tests.compiling import compiled

each_spec = pytest.mark.parametrize("path", SPECS, ids=lambda path: path.stem)


@pytest.mark.slow
@each_spec
def test_no_picker_is_five_points_ahead(path):
    _, found = leads(path)
    assert max(found.values()) <= 0.05, found


@pytest.mark.slow
@each_spec
def test_every_misreading_is_offered_on_eight_items(path):
    made = compiled(path.read_text())
    offered = Counter(slip for row in made.items for slips in row.notes["misread"].values() for slip in slips)
    assert len(offered) == made.summary.misreadings.possible
    assert min(offered.values()) >= 8


def offered(row):
    return {value(text) for text in json.loads(row.questions)["fee"]["criteria"].values()}


def test_flat_fees_are_those_that_the_items_own_rule_names():
    for row in compiled(next(p for p in SPECS if p.stem == "drawn_fees").read_text(), items=80).items:
        small, large = row.params["small"], row.params["large"]
        assert offered(row) >= {small, large, small + large, 2 * small}


def test_two_amounts_are_topped_up_with_others_that_could_be_fees():
    text = 'fact n: int 1..99\nnumber fee "Fee?"\n    0 if n < 50\n    25 otherwise\n'
    assert {frozenset(offered(row)) for row in compiled(text, items=40).items} == {frozenset({0, 25, 50, 75})}


@pytest.mark.slow
@pytest.mark.parametrize(("name", "items"), [("flat", 800), ("tax", 600)])  # 28 and 24 misreadings
def test_a_spec_with_many_misreadings_gets_more_items(name, items):
    assert len(compiled(next(p for p in SPECS if p.stem == name).read_text()).items) == items
