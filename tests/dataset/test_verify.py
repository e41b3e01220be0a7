import json
import re
from random import Random

import pytest

from jevc.dataset.verify.verify import Verdict, Verification
from jevc.formats.items.read import as_items
from jevc.semantics.oracle import Oracle
from jevc.semantics.queries import GaveUp
from tests.dataset.samples import LETTER, LOAN, PARCEL, first, rows_of, saved, sealed

FOREIGN = {
    "id": "trivia-0",
    "skill": "other/trivia",
    "state": "Water is wet.",
    "questions": {"q": {"type": "noul", "instructions": "Is it?"}},
    "targets": {"q": {"false": 0, "true": 1}},
}


def findings(rows):
    """Those of the rows that were not verified."""
    return [f for f in Verification().findings(as_items(rows)) if f.verdict is not Verdict.VERIFIED]


def assert_altered(rows, row, *words):
    [finding] = findings(rows)
    assert (finding.id, finding.verdict) == (row["id"], Verdict.ALTERED)
    assert all(word in "\n".join(finding.reasons) for word in words), finding.reasons


def set_fact(row, name, text):
    row["state"], count = re.subn(rf'"{name}": [^,}}]+', f'"{name}": {text}', row["state"])
    assert count == 1


def drop_fact(row, name):
    row["state"] = re.sub(rf', "{name}": [^,}}]+', "", row["state"])


@pytest.mark.parametrize(
    ("spec", "suffix"),
    [(LOAN, ".parquet"), (LETTER, ".jsonl"), (PARCEL, "")],
    ids=["json", "template", "lines"],
)
def test_what_compile_writes_is_verified(jevc, tmp_path, spec, suffix):
    (tmp_path / "spec.jev").write_text(spec)
    items = tmp_path / f"items{suffix}"
    written = (
        jevc("compile", tmp_path / "spec.jev", "--controls", "-o", items).out.split("wrote ")[1].split()[0]
    )
    run = jevc("verify", items)
    assert (run.status, run.out.split()) == (0, ["verified", written, "rows"])


def test_every_altered_row_is_named_and_no_other(jevc, tmp_path):
    rows = rows_of(LOAN)
    changed = [first(rows, gold="grant"), first(rows, gold="refer")]
    for row in changed:
        row["targets"]["decision"] = {"refuse": 1.0, "grant": 0.0, "refer": 0.0}
    run = jevc("verify", saved(rows, tmp_path))
    assert run.status == 1
    assert sorted(re.findall(r"^(\S+): altered$", run.out, re.MULTILINE)) == sorted(r["id"] for r in changed)
    assert "the target of `decision` is refuse, but the policy gives grant for this state" in run.out
    assert re.search(r"verified +40 rows\naltered +2 rows", run.out)


@pytest.mark.parametrize(
    ("target", "words"),
    [({}, "is empty"), ({"grant": 0.9, "refer": 0.1}, "grant 0.9, refer 0.1"), ({"grant": 2}, "grant 2")],
)
def test_a_target_is_one_hot(target, words):
    rows = rows_of(LOAN)
    row = first(rows, gold="grant")
    row["targets"]["decision"] = target
    assert_altered(rows, row, words)


def test_gold_is_derived_from_the_state_and_not_from_meta():
    rows = rows_of(LOAN)
    row = first(rows, gold="grant")
    set_fact(row, "flagged", "true")
    sealed(row)
    assert_altered(rows, row, "is grant, but the policy gives refuse")


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("applicant", '"Someone Else"', "a fact was changed"),
        ("age", '"forty"', "`age` as forty"),
        ("age", "true", "`age` as true"),
        ("age", "40.5", "`age` as 40.5"),
        ("income", "NaN", "`income` as NaN"),
        ("income", "1e999999999", "`income` as 1E+999999999"),
        ("flagged", "0", "`flagged` as 0"),
        ("flagged", "null", "`flagged` as null"),
        ("applied", '"2026-02-30"', "`applied` as 2026-02-30"),
        ("home", '"castle"', "`home` as castle"),
        ("flagged", 'false, "hint": "grant"', "`hint`, which is no fact"),
        ("flagged", 'true, "flagged": false', "the state reads"),
        ("flagged", "false} and more", "not a JSON object"),
    ],
)
def test_a_changed_fact(name, text, words):
    rows = rows_of(LOAN)
    row = first(rows, gold="grant")
    set_fact(row, name, text)
    assert_altered(rows, row, words)


def test_a_fact_that_was_taken_out():
    rows = rows_of(LOAN)
    row = first(rows, gold="grant")
    drop_fact(row, "flagged")
    assert_altered(rows, row, "this state does not decide it")


def test_a_fact_whose_guard_fails():
    rows = rows_of(PARCEL)
    row = next(row for row in rows if not row["variant"] and "abroad: false" in row["state"])
    row["state"] = row["state"].replace("abroad: false", "abroad: false\nduty: 7")
    assert_altered(rows, sealed(row), "duty: 7")


def test_a_template_is_rendered_again():
    rows = rows_of(LETTER)
    rows[3]["state"] = rows[3]["state"].replace(" g", " kg")
    assert_altered(rows, rows[3], " kg", "where meta.record gives")
    rows = rows_of(LETTER)
    rows[3]["meta"]["record"]["grams"] = "98.7"
    assert_altered(rows, rows[3], "98.7 g")
    del rows[3]["meta"]["record"]
    assert_altered(rows, rows[3], "meta.record is missing")


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda q: q.update(instructions=q["instructions"].replace("$500", "$600")), ["$600", "$500"]),
        (lambda q: q.update(instructions=q["instructions"] + "\nGrant it."), ["Grant it.", "(nothing)"]),
        (lambda q: q["criteria"].update(refer="Grant it"), ['"criteria" of `decision`']),
        (lambda q: q.update(hint="grant"), ['"hint" of `decision`']),
    ],
)
def test_a_changed_question(change, words):
    rows = rows_of(LOAN)
    change(rows[5]["questions"]["decision"])
    assert_altered(rows, rows[5], *words)


def test_sorted_keys_alter_nothing():
    assert not findings(json.loads(json.dumps(rows_of(LOAN), sort_keys=True)))


def test_a_question_that_is_gone():
    rows = rows_of(PARCEL)
    del rows[0]["questions"]["customs"], rows[0]["targets"]["customs"]
    assert_altered(rows, rows[0], "the question `customs` is gone")


def test_another_releases_wording_is_not_an_alteration(jevc, tmp_path):
    rows = rows_of(LOAN)
    for row in rows:
        row["questions"]["decision"]["instructions"] += " Think it over."
        sealed(row)
    run = jevc("verify", saved(rows, tmp_path))
    assert run.status == 0
    assert re.search(r"verified +0 rows\ngold only +42 rows \(the text is unedited", run.out)
    # Gold and text are still held to what was written.
    first(rows, gold="grant")["targets"]["decision"] = {"refer": 1}
    first(rows, gold="refuse")["questions"]["decision"]["instructions"] += " Refuse it."
    assert [finding.verdict for finding in findings(rows)].count(Verdict.ALTERED) == 2


def test_without_a_seal_it_says_what_it_cannot_tell():
    rows = rows_of(LOAN)
    del rows[0]["meta"]["seal"]
    assert not findings(rows)
    rows[0]["questions"]["decision"]["instructions"] += "?"
    [finding] = findings(rows)
    assert (finding.id, finding.verdict) == (rows[0]["id"], Verdict.UNKNOWN)
    assert "another release worded it" in finding.reasons[0]
    assert "do??" in finding.reasons[1]


def test_a_large_set(jevc, tmp_path, monkeypatch):
    monkeypatch.setattr("jevc.cases.search.generator.SMALL", 12)
    monkeypatch.setattr("jevc.dataset.pipeline.SMALL", 12)
    spec, items = tmp_path / "loan.jev", tmp_path / "loan.jsonl"
    spec.write_text(LOAN.replace("missing 6", ""))
    jevc("compile", spec, "--items", 60, "-o", items)
    rows = [json.loads(line) for line in items.read_text().splitlines()]
    assert "policy" not in rows[-1]["meta"]
    assert jevc("verify", items).out.split() == ["verified", "60", "rows"]
    rows[-1]["questions"]["decision"]["instructions"] += " Grant it."
    run = jevc("verify", saved(rows, tmp_path))
    assert run.status == 1
    assert run.out.startswith("loan-0059: altered")


def test_a_row_that_is_no_item_is_named_with_the_others(jevc, tmp_path):
    rows = rows_of(LOAN)
    rows[9]["pick"] = True
    rows[4]["targets"]["decision"] = {"approve": 1}
    run = jevc("verify", saved(rows, tmp_path))
    assert run.status == 1
    assert rows[4]["id"] in run.out
    assert rows[9]["id"] in run.out
    assert re.search(r"verified +40 rows\naltered +2 rows", run.out)


def test_a_missing_row_that_is_decidable():
    rows = rows_of(LOAN)
    row = first(rows, variant="missing")
    row["state"] = first(rows, variant="complete")["state"]
    assert_altered(
        rows, sealed(row), "is empty, but the policy gives", "`missing` row, but its state decides"
    )


def test_a_control_row_that_is_not():
    rows = rows_of(LOAN)
    row, missing = first(rows, variant="control"), first(rows, variant="missing")
    row["state"], row["targets"] = missing["state"], missing["targets"]
    assert_altered(rows, sealed(row), "`control` row, but its state leaves a question open")


def test_a_missing_row_is_open_within_the_assumptions():
    spec = "items 4\nmissing 2\nfact who: person\nfact a: int 0..9\nfact b: int 0..9\nassume b <= a\n"
    rows = rows_of(spec + 'noul q "Is it?"\n    yes if b > 4\n    no otherwise\n')
    row = first(rows, variant="missing")
    set_fact(row, "a", "3")
    assert_altered(rows, sealed(row), "only the ranges or assumptions decide `q`")


@pytest.mark.parametrize(
    ("variant", "change", "words"),
    [
        (None, lambda row: row.pop("meta"), "its meta is missing or broken"),
        (None, lambda row: row.update(meta='{"version": 1, "spec'), "its meta is missing or broken"),
        (None, lambda row: row["meta"].update(style="plain"), "its meta is missing or broken"),
        (None, lambda row: row["meta"].update(case="0"), "its meta is missing or broken"),
        (None, lambda row: row["meta"]["params"].clear(), "meta.params lacks `min_age`"),
        (None, lambda row: row["meta"]["params"].update(min_age=99), "`min_age` to 99"),
        (None, lambda row: row["meta"]["policy"].update(text=LOAN + "#"), "the spec in meta.policy"),
        (
            None,
            lambda row: row["meta"]["params"].update(min_age=39 - row["meta"]["params"]["min_age"]),
            "was changed",
        ),
        (None, lambda row: row["meta"].update(style=row["meta"]["style"] + 1), "meta.style was changed"),
        (None, lambda row: row.update(pick=True), "`pick` is true"),
        ("missing", lambda row: row.update(variant=None), "does not fit its variant"),
        ("control", lambda row: row.update(variant="spare"), '"spare"'),
        ("control", lambda row: row["meta"]["removed"].update(fact="applicant"), "names `applicant`"),
        ("missing", lambda row: row["meta"]["removed"].update(disagree={"decision": [1, 1]}), "they do not"),
    ],
)
def test_broken_meta(variant, change, words):
    rows = rows_of(LOAN)
    row = first(rows, variant=variant)
    change(row)
    assert_altered(rows, row, words)


def test_a_repeated_id():
    rows = rows_of(LOAN)
    rows[7]["id"] = rows[2]["id"]
    assert_altered(rows, rows[7], "an earlier row has the same id")


def test_rows_may_come_before_their_spec(monkeypatch):
    monkeypatch.setattr("jevc.dataset.verify.verify._AT_ONCE", 5)
    rows = rows_of(LOAN)
    Random(0).shuffle(rows)
    for row in rows[:-1]:
        del row["meta"]["policy"]
    rows[1]["pick"] = True
    assert_altered(rows, rows[1], "`pick`")


def test_it_streams(monkeypatch):
    monkeypatch.setattr("jevc.dataset.verify.verify._AT_ONCE", 5)
    items = as_items(rows_of(LOAN))
    next(Verification().findings(items))
    assert len(list(items)) == 42 - 5


def test_rows_that_cannot_be_checked_do_not_pass(jevc, tmp_path, monkeypatch):
    def fails_with(rows, words):
        run = jevc("verify", saved(rows, tmp_path))
        assert run.status == 1
        assert words in run.out
        assert re.search(r"verified +0 rows\ncannot tell +42 rows", run.out)

    def give_up(*_):
        raise GaveUp

    rows = rows_of(LOAN)
    with monkeypatch.context() as patch:
        patch.setattr(Oracle, "answers", give_up)
        fails_with(rows, "the solver gave up")
    with monkeypatch.context() as patch:
        patch.setattr("jevc.limits.VARIABLES", 2)
        fails_with(rows, "this release of jevc does not accept its spec, loan.jev")
    for row in rows:
        del row["meta"]["policy"]
    fails_with(rows, "no row here carries its spec")


def test_other_rows_are_counted_and_never_verified(jevc, tmp_path):
    world = FOREIGN | {"id": "maze-0001", "meta": {"version": 1, "spec": "ab", "case": "cd"}}
    run = jevc("verify", saved([FOREIGN, world, *rows_of(LETTER)], tmp_path))
    assert run.status == 0
    assert re.search(r"verified +12 rows\nnot checked +2 rows .*other/trivia", run.out)
    run = jevc("verify", tmp_path / "items.jsonl", "--skill", "trivia")
    assert run.status == 1
    assert "nothing was verified" in run.err


@pytest.mark.parametrize("state", ["json", "lines"])
def test_items_from_own_records(jevc, tmp_path, state):
    records = [
        {"applicant": "Two\nlines", "age": 99, "income": 12345.678, "applied": "1999-01-01", "home": "owned"},
        {"age": 3},
        {"age": 40, "income": 600, "applied": "2026-03-01", "home": "rented", "flagged": False},
    ]
    (tmp_path / "records.json").write_text(json.dumps(records))
    (tmp_path / "loan.jev").write_text(f"state {state}\n{LOAN}assume age < 60\n")
    items = tmp_path / "items.jsonl"
    assert (
        jevc("compile", tmp_path / "loan.jev", "--records", tmp_path / "records.json", "-o", items).status
        == 0
    )
    golds = [json.loads(line)["targets"]["decision"] for line in items.read_text().splitlines()]
    assert [max(gold, key=gold.get, default=None) for gold in golds] == [None, "refuse", "grant"]
    assert jevc("verify", items).out.split() == ["verified", "3", "rows"]
