"""Lists, lets with arguments, groups and defaults, from a spec to its rows and back."""

import json
from collections import Counter

import pytest

import jevc as api
from tests.compiling import compiled
from tests.ir.authoring import asking, errors_of, spec_of

BAGS = """
fact bags: list 0..4
    weight: int 1..100 unit "{} lb"
    fragile: bool default false
fact owner.age: int 16..90
"""
FEES = (
    BAGS
    + """
let surcharge(b) = first
    0 if b.weight <= 50
    100 otherwise
let extra = sum(surcharge(b) for b, place in bags by b.weight descending if place > 1)
"""
    + asking("extra >= 100 or (owner.age < 30 and any(b.fragile for b in bags))")
)


def value_of(expression, *weights):
    spec = spec_of(f"{BAGS}let x = {expression}" + asking("owner.age > 20"))
    (decided,) = api.decide(spec, [{"bags": [{"weight": weight} for weight in weights]}])
    return decided["values"]["x"]


@pytest.mark.parametrize(
    ("expression", "weights", "expected"),
    [
        ("all(b.weight > 5 for b in bags)", (), True),
        ("any(b.weight > 5 for b in bags if b.weight < 9)", (3, 9), False),
        ("count(b for b in bags if b.weight > 5)", (3, 9, 7), 2),
        ("max(b.weight for b in bags if b.weight < 9)", (9, 3, 7), 7),
        ("max(b.weight for b in bags)", (), None),
        ("sum(n * b.weight for b, n in bags by b.weight descending)", (1, 100, 10), 123),
        ("sum(n for b, n in bags by b.weight if b.weight > 5)", (7, 3, 9), 5),
        ("sum(n * b.weight for b, n in bags by b.weight - b.weight descending)", (100, 10, 1), 123),
        ("count(any(c.weight > b.weight for c in bags) for b in bags)", (5, 5, 2), 1),
        ("sum(b.weight for b in bags)", (5, None), None),
        ("any(b.weight > 4 for b in bags)", (5, None), True),
    ],
)
def test_an_aggregate_has_its_value(expression, weights, expected):
    assert value_of(expression, *weights) == expected


def test_a_list_longer_than_its_range_is_decided_whole():
    with pytest.warns(UserWarning, match="a length of 7 is outside the range of bags"):
        assert value_of("sum(n * b.weight for b, n in bags by b.weight)", 7, 6, 5, 4, 3, 2, 1) == 140


def test_a_let_means_the_same_whatever_its_caller_has_named():
    text = 'fact x: int 0..9\nfact tier: one of "a", "b"\nlet twice(n) = n * 2\nlet shifted(n) = n + x\n'
    text += 'let rate(t) = first\n    1 if t = "a"\n    2 otherwise\n'
    text += 'let outer(x) = twice(twice(shifted(x))) + rate("b") + rate(tier)\nlet y = outer(1)' + asking(
        "y > 20"
    )
    assert api.decide(spec_of(text), [{"x": 5, "tier": "a"}])[0]["values"] == {"y": 27}


def test_the_new_words_are_still_names():
    text = (
        "fact list, for, by, descending, default, any, sum: int 0..3\nlet all = list + for + by + descending"
    )
    rows = compiled(text + asking("all + max(default, any) > sum + 5"), items=8).rows
    for row in rows:
        a, b, c, d, e, f, g = row.record.values()
        assert row.gold == str(a + b + c + d + max(e, f) > g + 5).lower()


def test_an_extreme_needs_an_element_only_where_it_counts():
    assert errors_of(BAGS + asking("count(bags) > 0 and max(b.weight for b in bags) > 50")) == []
    assumed = "assume all(b.weight > 1 for b in bags)\n"
    assert errors_of(BAGS + assumed + asking("sum(9 / (b.weight - 1) for b in bags) > 1")) == []


@pytest.mark.slow
def test_repeating_a_rule_without_end_is_refused():
    nested = "count(" * 4 + "a > 1" + "".join(f" for {name} in xs) > 1" for name in "abcd")
    (error,) = errors_of("fact xs: list 0..50 of int 0..9" + asking(nested))
    assert "60,000 parts" in error.message


@pytest.fixture(scope="module")
def fees():
    return compiled("missing 12" + FEES, items=120, controls=True)


def is_charged(record):
    heavy = sum(bag["weight"] > 50 for bag in record["bags"])
    return heavy > 1 or (record["owner"]["age"] < 30 and any(bag.get("fragile") for bag in record["bags"]))


def test_a_set_covers_lengths_limits_and_misreadings(fees):
    assert all(row.gold == str(is_charged(row.record)).lower() for row in fees.items)
    assert {len(row.record["bags"]) for row in fees.items} == {0, 1, 2, 3, 4}
    assert {50, 51} <= {bag["weight"] for row in fees.items for bag in row.record["bags"]}
    assert fees.summary.boundaries.left == fees.summary.misreadings.left == []
    kinds = {note["kind"] for note in fees.rows[-1].notes["policy"]["misreadings"]}
    assert {"any_all_swapped", "last_ignored", "filter_ignored", "order_ignored"} <= kinds


def test_the_text_states_each_rule_once(fees):
    for text in {row.instructions for row in fees.rows}:
        assert text.count("50 lb") == text.count("greatest first") == 1
        assert 'take "fragile" to be false if it is not given' in text
        assert "the owner's age" in text


def test_a_default_is_left_out_at_times_and_is_never_missing(fees):
    shown = Counter(bag.get("fragile") for row in fees.items for bag in row.record["bags"])
    assert min(shown[value] for value in (None, False, True)) > 20
    removed = {row.notes["removed"]["fact"] for row in fees.rows if "removed" in row.notes}
    assert "bags[1].weight" in removed or "bags[2].weight" in removed
    assert not any("fragile" in name or name == "bags" for name in removed)


@pytest.mark.slow
@pytest.mark.parametrize(
    "header", ["missing 4", "state lines\nmissing 4", 'state "{{ owner.age }}: {{ bags }}"']
)
def test_rows_verify_and_exclude_their_cases(jevc, tmp_path, header):
    spec, first, second = (tmp_path / name for name in ("bags.jev", "a.jsonl", "b.jsonl"))
    spec.write_text(header + FEES)
    assert jevc("compile", spec, "--items", 12, "-o", first).status == 0
    assert jevc("verify", first).status == 0
    assert "bags[1]: if place > 1" in jevc("show", first, "--limit", 12).out
    assert jevc("compile", spec, "--items", 12, "--exclude", first, "-o", second).status == 0
    rows = [json.loads(line) for path in (first, second) for line in path.read_text().splitlines()]
    assert len({row["state"] for row in rows}) == len(rows)


def test_diff_reads_the_elements_that_only_one_version_has_room_for(jevc, tmp_path):
    old, new = tmp_path / "old.jev", tmp_path / "new.jev"
    old.write_text("fact xs: list 0..2 of int 0..9" + asking("sum(x for x in xs) > 9"))
    new.write_text(old.read_text().replace("0..2", "0..4"))
    assert jevc("diff", old, new).status == 0
    new.write_text(new.read_text().replace("for x in xs", "for x, n in xs if n < 4"))
    assert "xs[4] = " in jevc("diff", old, new).out


def test_a_long_sum_gives_missing_values_and_proves_its_harmless_misreadings():
    text = "missing 6\nfact xs: list 1..8 of int 1..60\n"
    text += "let rate(n) = first\n    2 if n = 1\n    3 if n = 2\n    1 otherwise"
    made = compiled(text + asking("sum(rate(n) * x for x, n in xs by x) > 200"), items=80)
    assert made.summary.misreadings.left == [] and made.summary.misreadings.impossible == 1
    assert all(row.record["xs"].count(None) == 1 for row in made.variants("missing"))


def test_a_template_must_print_each_field_that_the_rule_reads():
    text = 'state "{{ owner.age }}{% for b in bags %}, {{ b.weight }} lb{% endfor %}"' + FEES
    with pytest.raises(api.JevcError, match=r"reads the same whether `bags\[.\].fragile` is"):
        compiled(text, items=4)
