"""Invented specs are sound, of the size asked for, and unlike one another."""

import json
import re
from functools import cache
from itertools import islice

import pytest

import jevc as package
from jevc.chance import Dice
from jevc.dataset.check import examine
from jevc.dataset.spec import checked, policy_of
from jevc.invent.domain_files import bundled, find_domains, read_domain
from jevc.invent.formulas import denied, joined, written
from jevc.invent.inventor import invent
from jevc.invent.outline import outline
from jevc.ir.nodes import Lookup, is_condition
from jevc.ir.traversal import heading_parts
from jevc.semantics.dead_parts import idle_conditions
from jevc.semantics.instances import instances
from jevc.syntax.formatter import formatted
from jevc.syntax.parse import parse
from jevc.syntax.source import Source

slow = pytest.mark.slow


@cache
def invented(size, count, *domains):
    return list(islice(invent(find_domains(domains), size, 0), count))


def conditions_in(policy):
    headings = heading_parts(policy.clauses)
    tests = instances(node for node in policy.clauses if is_condition(node) and node not in headings)
    tables = [node for node in policy.clauses if isinstance(node, Lookup)]
    return len(list(tests)) + sum(len(axis.headings) for table in tables for axis in table.axes)


@pytest.mark.parametrize(
    ("size", "count"),
    [(9, 1), *(pytest.param(*each, marks=slow) for each in [(2, 12), (6, 12), (25, 12), (100, 3)])],
)
def test_a_spec_is_formatted_sound_and_of_its_size(size, count):
    for source in invented(size, count):
        spec = checked(source)
        assert spec.warnings == []
        assert formatted(parse(source)) == source.text
        found = conditions_in(policy_of(spec, "counting"))
        assert abs(found - size) <= size // 20
        assert source.text.startswith(f"# An invented policy of {found} conditions.")
        if size < 100:
            assert len(package.compile(spec, items=12)) == 12


@slow
def test_the_check_command_finds_nothing():
    assert [examine(source).diagnostics for source in invented(2, 12)] == [()] * 12


@slow
def test_the_specs_draw_on_every_domain_and_the_whole_language():
    sources = [*invented(6, 12), *invented(25, 12)]
    assert {source.name.rpartition("_")[0] for source in sources} == set(bundled())
    text = "".join(source.text for source in sources)
    parts = " unless ", "= points", "table by", ": list ", ": date ", ": pick ", "count(", "let passes_"
    assert [part for part in (*parts, "\nnoul", "\nchoice", "\nscore", "\nnumber") if part not in text] == []


@slow
@pytest.mark.parametrize("name", bundled())
def test_a_bundled_domain_passes_the_checks_of_a_users_own(name):
    assert len(read_domain(bundled()[name]).topics) == 6


@slow
def test_a_case_fails_a_check_only_where_it_can_be_refused():
    texts = [source.text for source in invented(20, 12, "motor_insurance")]
    priced = ["\nnumber premium" in text for text in texts]
    assert any(priced) and not all(priced)
    assert not any(("fails the" if p else "red flag") in text for p, text in zip(priced, texts, strict=True))


def drafted(size, count):
    """Without the proofs, which take the time."""
    drawn = (outline(domain, size, Dice(n)) for domain in find_domains([]) for n in range(count))
    return [(draft, draft.text(question)) for draft, question in filter(None, drawn)]


@slow
def test_every_bundled_domain_reaches_the_largest_size():
    assert {draft.domain.name for draft, _ in drafted(100, 8) if draft.size >= 95} == set(bundled())


@slow
def test_every_score_has_something_to_add():
    scores = [score for _, text in drafted(50, 12) for score in re.findall(r"= points\n +(.)", text)]
    assert set(scores) == {"+"}


@slow
def test_nothing_is_counted_as_less_than_one():
    facts = set()
    for _, text in drafted(20, 30):
        ones = "|".join(["1", *re.findall(r"param (\w+): pick 1,", text)])
        facts |= set(re.findall(rf"(\w+) (?:<|>=) (?:{ones})(?![\w.])", text))
    assert facts and all(re.search("years|months|days|ratio", fact) for fact in facts), facts


@slow
def test_about_a_sixth_of_short_policies_have_a_table():
    assert 4 <= sum("table by" in source.text for source in invented(5, 48)) <= 16


@slow
def test_a_worse_record_never_gets_a_better_answer():
    ranks = {"decline": 0, "refer": 1, "higher_rate": 2, "approve": 3}
    worse = {"arrears": 3000, "missed_payments": 9, "credit_score": 450, "bankrupt": True, "guarantor": False}
    changes = []
    for source in (source for source in invented(20, 12, "loans") if "choice decision" in source.text):
        spec = checked(Source(source.name, source.text.replace("state lines\n", "")))
        params = dict(re.findall(r"param (\w+): pick (\d+)", source.text))
        rows = package.compile(spec, items=24, params=params)
        for record in map(json.loads, rows["state"].to_pylist()):
            others = [record | {fact: value} for fact, value in worse.items() if fact in record]
            decided = package.decide(spec, [record, *others], params=params)
            first, *rest = (ranks[row["answers"]["decision"]] for row in decided)
            changes += [rank - first for rank in rest]
    assert min(changes) < 0
    assert max(changes) == 0


def test_a_condition_that_changes_no_answer_is_found():
    rule = "yes if debt > 5 or (debt > 7 and late)"
    source = Source("idle.jev", f'fact debt: int 0..9\nfact late: bool\nnoul n "?"\n  {rule}\n  no otherwise')
    idle = idle_conditions(policy_of(checked(source), "testing"))
    assert [source.quote(node.span) for node in idle] == ["late"]


@pytest.mark.parametrize(
    ("formula", "opposite"),
    [
        ("age < 18", "age >= 18"),
        ("not signed", "signed"),
        ('kind in ("a < b", "c")', 'kind not in ("a < b", "c")'),
        ("any(b > 3 for b in bags)", "not any(b > 3 for b in bags)"),
        ("1 < x < 5", "not (1 < x < 5)"),
        ("not a or b", "not (not a or b)"),
        (joined("unless", joined("or", "a", "x > 1"), "c"), "(not a and x <= 1) or c"),
    ],
)
def test_a_formula_is_denied_as_an_author_would(formula, opposite):
    assert written(denied(formula)) == opposite


@slow
def test_a_seed_fixes_the_files_and_a_second_run_only_adds(jevc, tmp_path):
    def run(folder, seed):
        options = "--count", 2, "--clauses", 3, "--domain", "loans,returns", "--seed", seed
        assert jevc("invent", *options, "-o", tmp_path / folder).status == 0
        return {path.name: path.read_text() for path in (tmp_path / folder).iterdir()}

    first = run("a", 0)
    assert sorted(name.partition("_")[0] for name in first) == ["loans", "returns"]
    assert run("b", 0) == first != run("c", 1)
    for name in first:
        (tmp_path / "a" / name).write_text("mine")
    again = run("a", 0)
    assert len(again) == 4
    assert [again[name] for name in first] == ["mine", "mine"]
