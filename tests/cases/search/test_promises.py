"""The promises of docs/items.md, on the five rule specs. Fair text is tested in tests/wording."""

import hashlib
import json
import os
import subprocess
import sys
from collections import Counter, defaultdict
from itertools import pairwise

import numpy as np
import pytest

from jevc import assets
from jevc.semantics.evaluate import Evaluator
from tests.cases.search.policies import POLICIES, fraud_points, rental, risk
from tests.compiling import bundled, bundled_text, compiled

each_spec = pytest.mark.parametrize("name", POLICIES)
with_pairs = pytest.mark.parametrize("name", ["admission", "fraud_points"])
pytestmark = pytest.mark.xdist_group("rule specs")  # they share five compiles


def without_meta(rows):
    return [{**row.cells, "meta": None} for row in rows]


@each_spec
def test_gold_is_exact_and_the_solver_confirms_every_row(name):
    result = bundled(name)
    whole = result.items + result.variants("complete")
    assert [row.gold for row in whole] == [POLICIES[name](row.record, row.params) for row in whole]
    assert result.summary.confirmed == len(result.rows)


def test_the_solver_stops_a_wrong_gold(monkeypatch):
    true_gold = Evaluator.gold
    monkeypatch.setattr(Evaluator, "gold", lambda evaluator: 1 - true_gold(evaluator))
    with pytest.raises(AssertionError, match="the solver"):
        compiled('fact x: int 0..99\nnoul q "Big?"\n  yes if x > 50\n  no otherwise', items=10)


@each_spec
def test_a_spec_has_400_items_of_many_policies_in_id_order(name):
    result = bundled(name)
    assert [row.id for row in result.items] == [f"rules7-{name}-{number:04}" for number in range(400)]
    assert len({json.dumps(row.params) for row in result.items}) >= 20
    assert {(row.category, row.skill, row.source) for row in result.items} == {
        ("rules", f"rules/{name}", f"rules7:{name}")
    }
    order = [(row.category, row.skill, row.id) for row in result.rows]
    assert order == sorted(order)


def test_agent_actions_are_ones_that_a_stated_rule_mentions():
    words = {
        "spend": "spending",
        "send_email": "sending",
        "delete_file": "deleting",
        "deploy": "deploying",
        "read_data": "reading",
    }
    rows = bundled("agent_rules").items
    assert sum(words[row.record["action"]] in row.instructions for row in rows) >= 0.8 * len(rows)


@pytest.mark.slow
def test_rows_are_the_same_in_another_process_with_another_hash_seed(tmp_path):
    path = tmp_path / "items.jsonl"
    command = [
        sys.executable,
        "-m",
        "jevc",
        "compile",
        assets.SPECS / "fraud_points.jev",
        "--controls",
        "-o",
        path,
    ]
    subprocess.run(command, check=True, capture_output=True, env=os.environ | {"PYTHONHASHSEED": "12345"})
    written = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
    assert [(row["id"], row["state"], row["questions"], row["targets"]) for row in written] == [
        (row.id, row.state, json.loads(row.questions), json.loads(row.targets))
        for row in bundled("fraud_points").rows
    ]


RARE = """
    fact customer: person
    fact a, b, c: int 0..1000000
    noul hit "Do the figures match?"
        yes if a + b + c = 1000003 and a - b = 17
        no otherwise
"""


def test_records_are_the_same_on_every_machine():
    """A change here changes what every user's seed gives. The rare spec's records start from the solver's."""
    rows = bundled("rental").rows + compiled(RARE, items=60).rows
    shown = "".join(row.state + row.targets + json.dumps(row.params) for row in rows)
    assert hashlib.sha256(shown.encode()).hexdigest()[:16] == "e2f8fee62507a06f"


def test_no_value_comes_from_the_solvers_own_choice(monkeypatch):
    import z3

    usual = compiled(RARE, items=20).rows
    plain_solver = z3.SimpleSolver

    def eccentric_solver(**options):
        solver = plain_solver(**options)
        solver.set("random_seed", 99, "phase_selection", 5, "arith.random_initial_value", True)
        return solver

    monkeypatch.setattr(z3, "SimpleSolver", eccentric_solver)
    assert without_meta(compiled(RARE, items=20).rows) == without_meta(usual)


def test_comments_and_layout_change_nothing_but_meta():
    text = "# A remark.\n\n" + bundled_text("rental").replace("\n    ", "  # why\n\t\t").replace(" < ", "<")
    assert without_meta(compiled(text).rows) == without_meta(bundled("rental").rows)


def test_neighbouring_seeds_share_no_more_than_chance_gives():
    first, second = bundled("rental").rows, bundled("rental", seed=1).rows
    assert not {row.state for row in first} & {row.state for row in second}
    assert 50 < sum(a.gold == b.gold for a, b in zip(first, second, strict=True)) < 110


@each_spec
def test_no_two_rows_are_alike_and_every_item_is_a_new_case(name):
    result = bundled(name)
    assert len({(row.state, json.dumps(row.params)) for row in result.rows}) == len(result.rows)
    assert result.summary.cases == 400


@each_spec
def test_each_text_of_a_rule_has_every_answer_equally_often(name):
    result, by_text = bundled(name), defaultdict(Counter)
    for row in result.items:
        by_text[row.questions][row.gold] += 1
    assert len(set(result.answers.values())) == 1
    assert all(
        len(counts) == len(result.answers) and len(set(counts.values())) == 1 for counts in by_text.values()
    )


def dependence(pairs):
    """Pearson's statistic, in standard deviations above what chance gives."""
    left, right = (np.unique(side, return_inverse=True)[1] for side in zip(*pairs, strict=True))
    table = np.zeros((left.max() + 1, right.max() + 1))
    np.add.at(table, (left, right), 1)
    expected = np.outer(table.sum(axis=1), table.sum(axis=0)) / table.sum()
    freedom = (table.shape[0] - 1) * (table.shape[1] - 1)
    return (((table - expected) ** 2 / expected).sum() - freedom) / (2 * freedom) ** 0.5


@pytest.mark.slow
def test_distractors_ids_and_order_say_nothing_about_the_answer():
    rows = bundled("admission", items=12_000).items
    assert dependence((row.record["exam_score"], row.gold) for row in rows) > 20
    for fact in ("home_city", "age"):
        assert dependence((row.record[fact], row.gold) for row in rows) < 4
    # A fact is a distractor too where the rule that was drawn does not read it.
    assert (
        dependence((row.record["exam_score"], row.gold) for row in rows if "pass_mark" not in row.params) < 4
    )
    assert dependence((row.id[-2:], row.gold) for row in rows) < 4
    assert dependence((number // 500, row.gold) for number, row in enumerate(rows)) < 4
    assert dependence((a.gold, b.gold) for a, b in pairwise(rows)) < 6


@pytest.mark.parametrize(
    ("fact", "param"),
    [
        ("age", "min_age"),
        ("age", "young_age"),
        ("years_licensed", "min_years"),
        ("years_licensed", "veteran_years"),
    ],
)
def test_each_threshold_has_deciding_items_on_it_and_next_to_it(fact, param):
    rows = bundled("rental").items
    # Moving the limit past the value, by one, changes the answer.
    for offset, move in ((0, 1), (-1, -1)):
        at = [row for row in rows if row.record[fact] == row.params[param] + offset]
        deciding = [
            row
            for row in at
            if rental(row.record, row.params | {param: row.params[param] + move}) != row.gold
        ]
        assert len(deciding) >= 2
        assert all(row.notes["edge"] for row in deciding)


def test_each_band_of_points_has_items_on_its_edge_and_at_the_nearest_total_below():
    rows = bundled("fraud_points").items
    for band in ("medium_from", "high_from", "critical_from"):
        assert {0, -5} <= {risk(row.record, row.params) - row.params[band] for row in rows}
    assert any(row.record["amount"] == row.params["large_order"] for row in rows)
    assert any(str(row.record["amount"] - row.params["large_order"]) == "0.01" for row in rows)


@each_spec
def test_the_set_is_not_all_edge_cases(name):
    result = bundled(name)
    assert sum(not row.notes["edge"] for row in result.items) >= 60
    assert (result.summary.boundaries.reached, result.summary.boundaries.left) == (
        result.summary.boundaries.possible,
        [],
    )


@each_spec
def test_every_misreading_is_exposed_on_eight_items_or_proved_harmless(name):
    result = bundled(name)
    exposures = Counter(
        number for row in result.items for wrong in row.notes["misread"].values() for number in wrong
    )
    assert min(exposures.values()) >= 8
    listed = result.items[0].notes["policy"]["misreadings"]
    assert len(exposures) == len(listed) - result.summary.misreadings.impossible


@pytest.mark.parametrize(
    ("kind", "line_has", "slip"),
    [
        ("unless_ignored", "let risky", lambda r, p: rental(r, p | {"veteran_years": 99})),
        ("end_included", "let young", lambda r, p: rental(r, p | {"young_age": p["young_age"] + 1})),
        ("end_excluded", "let risky", lambda r, p: rental(r, p | {"veteran_years": p["veteran_years"] + 1})),
        ("points_skipped", "+30", lambda r, p: fraud_points(r, p | {"large_order": 10**6})),
    ],
)
def test_meta_holds_the_very_answers_that_a_slip_gives(kind, line_has, slip):
    rows = bundled("fraud_points" if kind == "points_skipped" else "rental").items
    note = rows[0].notes["policy"]
    lines = note["text"].split("\n")
    (number,) = (
        str(n)
        for n, m in enumerate(note["misreadings"])
        if m["kind"] == kind and line_has in lines[m["line"] - 1]
    )
    noted = [next(iter(row.notes["misread"].values())).get(number, row.gold) for row in rows]
    assert noted == [slip(row.record, row.params) for row in rows]


def values_in_range(name, fact):
    from jevc.dataset.spec import load, policy_of

    (domain,) = (f.domain for f in policy_of(load(assets.SPECS / f"{name}.jev"), "").facts if f.name == fact)
    return [domain.value(place) for place in range(0, domain.size, 1 + domain.size // 200)]


@with_pairs
def test_a_missing_row_is_its_twin_less_one_decisive_fact(name):
    result = bundled(name)
    assert len(result.variants("missing")) == 160
    assert len(set(Counter(row.gold for row in result.variants("complete")).values())) == 1
    ranges = {}
    for complete, missing in zip(result.variants("complete"), result.variants("missing"), strict=True):
        (fact,) = complete.record.keys() - missing.record.keys()
        assert missing.record.items() < complete.record.items()
        assert (missing.questions, missing.gold) == (complete.questions, None)
        assert missing.id == complete.id.replace("complete", "missing")
        assert (missing.skill, missing.source) == ("rules/missing_facts", f"missing:{name}:missing")
        values = ranges[fact] = ranges.get(fact) or values_in_range(name, fact)
        assert len({POLICIES[name](missing.record | {fact: value}, missing.params) for value in values}) > 1


@with_pairs
def test_a_control_row_lacks_a_fact_that_cannot_matter_in_range_or_out(name):
    result, removed = bundled(name), Counter()
    for complete, control in zip(result.variants("complete"), result.variants("control"), strict=True):
        (fact,) = complete.record.keys() - control.record.keys()
        removed[fact] += 1
        value = complete.record[fact]
        others = (
            [True, False]
            if isinstance(value, bool)
            else [*complete.record.values()]
            if isinstance(value, str)
            else [-(10**9), 10**9]
        )
        assert {POLICIES[name](control.record | {fact: other}, control.params) for other in others} == {
            control.gold
        }
    assert sum(removed[fact] for fact in ("exam_score", "gpa", "failed_payments", "orders_today")) >= 20


def test_controls_only_add_rows():
    plain = compiled(bundled_text("fraud_points")).rows
    assert without_meta(plain) == without_meta(
        r for r in bundled("fraud_points").rows if r.variant != "control"
    )
