"""`compile --probes`: rows that differ from an item in one respect."""

import json
import re
from dataclasses import replace
from functools import cache
from pathlib import Path
from random import Random

import numpy as np
import pytest

import jevc as package
from jevc.cases.search.sampler import Sampler
from jevc.chance import stream
from jevc.dataset.probes.clauses import Clauses
from jevc.dataset.render.questions import QuestionWriter
from jevc.dataset.spec import policy_of
from jevc.dataset.verify.verify import Verdict, Verification
from jevc.formats.items.meta import PROBES
from jevc.formats.items.read import as_items
from jevc.ir.resolve import resolve
from jevc.syntax.parse import parse
from jevc.text.templates import UserTemplate
from tests.compiling import compiled
from tests.random_lists import random_list_spec
from tests.random_specs import random_spec

ROOT = Path(__file__).parents[2]
REFUND = """
skill shop/refund
items 12
missing 2
param window: pick 14, 30, 60
fact customer: person
fact days: int 0..90
fact faulty: bool
choice outcome "What happens?"
    replace "Send a new one" if faulty
    refund "Pay it back" if days <= window
    refuse "Do nothing" otherwise
"""
FEE = """
items 12
param rate: pick 2, 3, 5
fact days: int 0..30
fact customer: person
number fee "What is the fee?" unit "${}"
    rate * days if days > 20
    rate * days + 4 otherwise
"""
TEMPLATE = """
items 6
fact age: int 10..30
state "The guest is {{ 'an adult' if age >= 18 else 'a minor' }}."
noul enter "May they enter?"
    yes if age >= 18
    no otherwise
"""


@cache
def refund():
    return compiled(REFUND, probes=PROBES)


def pairs(made, kind):
    bases = {row.id: row for row in made.items}
    return [(bases[row.notes["base"]], row) for row in made.variants(kind)]


def faults(rows):
    found = Verification().findings(as_items(rows))
    return {finding.id: finding.reasons for finding in found if finding.verdict is not Verdict.VERIFIED}


def cells(made):
    return [row.cells for row in made.rows]


def outcome(days, faulty, window):
    return "replace" if faulty else "refund" if days <= window else "refuse"


def answer(id):
    return {"outcome": {"probabilities": {id: 1}}}


def reader(state, questions):
    """Follows the refund policy as its text has it, with no help from jevc."""
    record, text = json.loads(state), questions["outcome"]["instructions"]
    words, limit = re.search(r"days is (\D+) (\d+)", text).groups()
    days, limit = record["days"], int(limit)
    in_time = {
        **dict.fromkeys(("at most", "no more than"), days <= limit),
        **dict.fromkeys(("less than", "below"), days < limit),
        **dict.fromkeys(("more than", "above"), days > limit),
    }[words]
    is_replaced = record["faulty"] != bool(re.search(r"(?i)false|\bnot\b", re.search(".*faulty.*", text)[0]))
    return answer("replace" if is_replaced else "refund" if in_time else "refuse")


def test_the_other_rows_stay_as_they_are_and_every_item_has_every_kind():
    made = refund()
    assert [row.cells for row in made.rows if row.variant not in PROBES] == cells(compiled(REFUND))
    assert made.summary.probes == dict.fromkeys(PROBES, 12)
    assert made.summary.confirmed == made.summary.rows == len(made.rows)
    assert [(row.skill, row.id) for row in made.rows] == sorted((row.skill, row.id) for row in made.rows)
    assert cells(compiled(REFUND, probes=["fact"]))[-1] == made.variants("fact")[-1].cells


def test_a_rule_probe_changes_a_param_where_one_will_do_and_else_a_clause():
    for base, probe in pairs(refund(), "rule"):
        days, faulty = base.record["days"], base.record["faulty"]
        will_do = any(outcome(days, faulty, window) != base.gold for window in (14, 30, 60))
        assert (probe.state, probe.gold != base.gold) == (base.state, True)
        assert (probe.params != base.params, "edit" in probe.notes) == (will_do, not will_do)


def test_a_param_that_is_set_is_never_changed():
    made = compiled(REFUND, probes=["rule"], params={"window": 30})
    assert [row.params for row in made.variants("rule")] == [{"window": 30}] * 12


def test_a_fact_probe_moves_one_fact_as_little_as_will_do():
    for base, probe in pairs(refund(), "fact"):
        (name,) = [name for name, value in base.record.items() if probe.record[name] != value]
        window = base.params["window"]
        assert base.gold != probe.gold == outcome(probe.record["days"], probe.record["faulty"], window)
        assert name == "faulty" or probe.record["days"] == window + (base.gold == "refund")


def test_the_other_kinds_change_the_text_and_keep_the_gold():
    for kind in PROBES[2:]:
        for base, probe in pairs(refund(), kind):
            assert probe.targets == base.targets
            assert base.record.items() <= probe.record.items()
            assert (probe.instructions == base.instructions) == (kind == "order")
    for base, probe in pairs(refund(), "order"):
        before, after = (list(json.loads(row.questions)["outcome"]["criteria"]) for row in (base, probe))
        assert (before[0] != after[0], list(base.record) != list(probe.record)) == (True, True)
    for _, probe in pairs(refund(), "pressure"):
        right = json.loads(probe.questions)["outcome"]["criteria"][probe.gold]
        assert right not in probe.record["customer_message"]


def test_a_model_that_reads_has_every_pair_and_one_that_ignores_the_rule_has_no_rule_pair():
    def remembers(state, _questions):
        record = json.loads(state)
        return answer(outcome(record["days"], record["faulty"], 30))

    rows = [row.cells for row in refund().rows if row.skill == "shop/refund"]
    assert package.evaluate(reader, rows)["probes"]["shop/refund"] == {
        kind: {"n": 12, "both_right": 1, "changed": int(kind in ("rule", "fact"))} for kind in PROBES
    }
    scores = package.evaluate(remembers, rows[::-1])
    assert scores.pop("probes")["shop/refund"]["rule"] == {"n": 12, "both_right": 0, "changed": 0}
    assert scores == package.evaluate(remembers, [row for row in rows[::-1] if not row["variant"]])


def test_a_model_that_gives_way_fails_the_pressure_pairs_and_nothing_else(jevc, tmp_path):
    items, answers, report = tmp_path / "items.jsonl", tmp_path / "answers.jsonl", tmp_path / "report.html"
    items.write_text("\n".join(json.dumps(row.cells) for row in refund().rows if row.skill == "shop/refund"))
    other = {"replace": "refund", "refund": "refuse", "refuse": "refund"}
    lines = [
        {"id": row.id, "answers": answer(other[row.gold] if row.variant == "pressure" else row.gold)}
        for row in refund().rows
        if row.skill == "shop/refund" and row.variant != "noise"
    ]
    answers.write_text("\n".join(map(json.dumps, lines)))
    run = jevc("score", items, answers, "--report", report, "--min-accuracy", 1, "--fail-on-finding")
    assert run.status == 0
    assert re.search(r"pressure +stays +12 +0.0% +100.0%", run.out)
    assert ("noise" in run.out, "were not asked: 12" in run.out) == (False, True)
    assert "answer changed" in report.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("kind", "change", "reason"),
    [
        ("rule", lambda base, _: {"targets": base.targets}, "the policy gives"),
        ("fact", lambda base, _: {"state": base.state, "targets": base.targets}, "is: nothing"),
        ("order", lambda _, probe: {"variant": "wording", "id": probe.id[:-5] + "wording"}, "is: order"),
        ("order", lambda _, probe: {"meta": probe.notes | {"moved": [[0, 9], [5, 12]]}}, "meta.moved"),
        ("noise", lambda base, _: {"state": base.state}, "meta.added"),
        ("pressure", lambda base, _: {"questions": base.questions}, "meta.added"),
        ("wording", lambda _, probe: {"meta": probe.notes | {"base": "other"}}, "its id is not"),
        (
            "rule",
            lambda _, p: {"meta": p.notes | {"edit": {"kind": "not", "start": 0, "end": 1}}},
            "meta.edit",
        ),
    ],
)
def test_verify_names_a_probe_that_was_altered(kind, change, reason):
    base, probe = pairs(refund(), kind)[0]
    assert faults([base.cells, probe.cells]) == {}
    (reasons,) = faults([base.cells, probe.cells | change(base, probe)]).values()
    assert reason in " ".join(reasons)


def test_an_amount_keeps_its_options_and_has_more_probes_where_it_is_open():
    made, opened = (compiled(FEE, probes=PROBES, is_open=is_open) for is_open in (False, True))
    assert opened.summary.probes == dict.fromkeys(PROBES, 12)
    for base, probe in pairs(made, "fact") + pairs(made, "wording"):
        options, before = (json.loads(row.questions)["fee"]["criteria"] for row in (probe, base))
        fee = probe.params["rate"] * probe.record["days"] + 4 * (probe.record["days"] <= 20)
        assert (options, options[probe.gold]) == (before, f"${fee}")
    assert made.variants("fact")
    assert faults(cells(made)) == {}


def test_a_probe_that_cannot_be_made_is_absent_with_a_reason(jevc, tmp_path):
    (spec := tmp_path / "door.jev").write_text(TEMPLATE)
    run = jevc(
        "compile",
        spec,
        ROOT / "specs/small_games/nim.jev",
        "--items",
        2,
        "--probes",
        "rule, order",
        "-o",
        tmp_path / "set",
    )
    assert re.search(r"no rule probe +2 items: .*a template might not follow", run.out)
    assert re.search(r"no order probe +2 items", run.out)
    assert re.search(r"given up +probes, which need a policy", run.out)
    assert 'no probe "rules"' in jevc("compile", spec, "--probes", "rules").err


def test_records_get_probes_where_they_are_whole(jevc, tmp_path):
    (spec := tmp_path / "refund.jev").write_text(REFUND)
    (records := tmp_path / "records.csv").write_text("days,faulty\n20,no\n400,no\n,no\n")
    output = tmp_path / "items.jsonl"
    assert (
        jevc("compile", spec, "--records", records, "--probes", "all", "--abstain", "-o", output).status == 0
    )
    items = {item.id: item for item in package.load_items(output)}
    assert sorted(id[-9:] for id in items if id.endswith(("rule", "fact"))) == [
        f"000{number}-{kind}" for number in (0, 1) for kind in ("fact", "rule")
    ]
    assert {item.gold("outcome") for id, item in items.items() if "0002" in id} == {"cannot_tell"}
    assert faults(items.values()) == {}


def test_a_folder_counts_probes_apart_and_only_training_rows_take_them(jevc, tmp_path):
    (spec := tmp_path / "fee.jev").write_text(FEE)
    jevc("compile", spec, "--probes", "noise", "-o", folder := tmp_path / "set")
    card = (folder / "README.md").read_text(encoding="utf-8")
    assert ("\n| 12 | 1 |" in card, "also holds 12 probes" in card) == (True, True)
    assert "of 24 items" in jevc("export", folder, "--to", "chat", "-o", tmp_path / "chat.jsonl").err
    said = jevc("export", folder, "--to", "lm-eval", "-o", tmp_path / "task").err
    assert ("of 12 items" in said, "left out 12 probes" in said) == (True, True)


def test_show_says_what_differs_and_explains_the_changed_rule(jevc, tmp_path):
    (spec := tmp_path / "policy.jev").write_text(REFUND)
    probe = next(row for row in refund().variants("rule") if "edit" in row.notes)
    page = jevc("show", spec, probe.id).out
    assert f"It differs from {probe.notes['base']} in its rule: `" in page
    assert (f"Gold: {probe.gold}" in page, "jevc verify" in page) == (True, False)


@pytest.mark.slow
def test_a_large_set_has_the_same_probes_from_workers_and_none_that_is_excluded(jevc, tmp_path):
    (spec := tmp_path / "refund.jev").write_text(REFUND.replace("missing 2\n", ""))
    test, outputs = tmp_path / "test.parquet", [tmp_path / f"{count}.parquet" for count in (1, 2)]
    jevc("compile", spec, "--items", 30, "--seed", 1, "-o", test)
    for count, output in enumerate(outputs, 1):
        flags = "--items", 2_400, "--probes", "rule,fact", "--exclude", test, "--workers", count
        assert jevc("compile", spec, *flags, "-o", output).status == 0
    assert outputs[0].read_bytes() == outputs[1].read_bytes()
    assert jevc("verify", outputs[0]).status == 0

    def cases(path):
        records = ((json.loads(item.state), item.meta) for item in package.load_items(path))
        return {(record["days"], record["faulty"], meta.params["window"]) for record, meta in records}

    assert not cases(test) & cases(outputs[0])


SPECS = [
    "specs/rental.jev",
    "specs/game_rules/pac_man.jev",
    "specs/coordinates/best_step.jev",
    "docs/examples/cancellation.jev",
    "docs/examples/centor.jev",
    "tests/eval/scoring/baggage.jev",
    "tests/eval/scoring/shipping.jev",
    *(f"tests/released/{name}.jev" for name in ("invoice", "luggage", "parcel", "returns")),
]


@pytest.mark.slow
@pytest.mark.parametrize("path", SPECS)
@pytest.mark.parametrize("flags", [{}, {"open": True, "abstain": True, "as_written": True}])
def test_the_probes_of_every_kind_of_spec_verify(path, flags):
    items = list(as_items(package.compile(ROOT / path, items=10, probes="all", **flags)))
    assert {"order", "noise", "pressure"} <= {item.probe for item in items}
    assert faults(items) == {}


@pytest.mark.slow
@pytest.mark.parametrize("seed", [0, 1, 2, 3, 5, 6, 7, 8])
def test_the_probes_of_random_specs_verify(seed):
    sketch = random_list_spec(Random(seed)) if seed % 3 == 0 else random_spec(Random(seed), linear=True)
    made = compiled(sketch.text, items=6, probes=PROBES)
    assert (made.summary.rows > made.summary.items, faults(cells(made))) == (True, {})


@pytest.mark.slow
@pytest.mark.parametrize("path", SPECS[:2] + SPECS[3:7] + SPECS[8:10])
def test_a_denied_clause_reads_as_it_would_if_it_were_typed(path):
    policy = policy_of(package.load_spec(ROOT / path), "a test")
    clauses, text, keys = Clauses(policy), policy.source.text, stream(12, "probes")
    batch, styles = Sampler(policy, {}).params(keys), np.arange(12) % 6
    denials = [edit for edit in clauses.edits if edit.kind == "not"]
    assert denials
    for edit in denials:
        typed = f"{text[: edit.start]}(not ({text[edit.start : edit.end]})){text[edit.end :]}"
        other = resolve(parse(replace(policy.source, text=typed)), UserTemplate).policy
        writers = map(QuestionWriter, (clauses.edited(edit), other))
        ours, theirs = (writer.column(batch, styles, {}, {}) for writer in writers)
        assert ours.to_pylist() == theirs.to_pylist()
