"""The baseline that sees the record and never the rule."""

import json

import pytest

pytestmark = pytest.mark.slow  # importing scikit-learn takes seconds

BY_RECORD = 'fact a, b: bool\nfact n: int 0..999\nnoul q "Q?"\n    yes if a and b\n    no otherwise\n'
BY_RULE = """\
param wanted: pick true, false
fact a: bool
fact n: int 0..9999
noul q "Q?"
    yes if a = wanted
    no otherwise
"""


@pytest.fixture
def scored(jevc, tmp_path):
    def run(text, *flags, baseline="rule-blind"):
        (spec := tmp_path / "s.jev").write_text(text)
        jevc("compile", spec, "--items", 200, *flags, "-o", items := tmp_path / "s.jsonl")
        return jevc("score", items, "--baseline", baseline, "--json")

    return run


def test_it_learns_what_the_record_tells_and_is_not_diagnosed(scored):
    scores = json.loads(scored(BY_RECORD).out)
    assert scores["skills"]["custom/s"]["accuracy"] > 0.97
    assert not any(scores["diagnosis"].values()) and not any(scores["patterns"].values())


def test_it_is_at_chance_where_only_the_rule_tells_so_no_item_was_learnt_by_heart(scored):
    assert json.loads(scored(BY_RULE).out)["skills"]["custom/s"]["accuracy"] < 0.62


@pytest.mark.parametrize(("baseline", "both_right"), [("rule-blind", 0), ("oracle", 1)])
def test_it_has_no_rule_pair_and_the_oracle_has_all(scored, baseline, both_right):
    pairs = json.loads(scored(BY_RULE, "--probes", "rule", baseline=baseline).out)["probes"]["custom/s"][
        "rule"
    ]
    assert (pairs["n"], pairs["both_right"]) == (200, both_right)


def test_it_needs_options(scored):
    run = scored('fact n: int 0..999\nnumber q "Q?"\n    n + 1 otherwise\n', "--open")
    assert run.status != 0
    assert "the rule-blind baseline needs options" in run.err
