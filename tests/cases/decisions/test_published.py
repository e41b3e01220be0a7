"""The specs under docs/examples reproduce the answers that their sources published."""

import json
from pathlib import Path

import pytest

from jevc import load_items

EXAMPLES = Path(__file__).parents[3] / "docs" / "examples"
CHA2DS2_VASC = ["chf", "hypertension", "diabetes", "vascular_disease", "stroke", "tia", "thromboembolism"]
WELLS = [
    *("dvt_signs", "pe_most_likely", "immobilized", "recent_surgery"),
    *("previous_pe", "previous_dvt", "hemoptysis", "malignancy"),
]


@pytest.fixture
def decided(jevc, shared, tmp_path):
    """Each case's published answer and ours. `fill` says what the source means by an absent value."""

    def run(spec, folder, fill=dict):
        cases = list(map(json.loads, (shared / "cases" / folder / "cases.jsonl").read_text().splitlines()))
        records = tmp_path / "records.jsonl"
        records.write_text("".join(json.dumps(fill(case["facts"])) + "\n" for case in cases))
        done = jevc("decide", EXAMPLES / f"{spec}.jev", records, "--json")
        assert done.status == 0, done.err
        results = map(json.loads, done.out.splitlines())
        return [(case["expected"], result) for case, result in zip(cases, results, strict=True)]

    return run


def test_loan(decided):
    def fill(facts):
        has_cosigner = facts.get("cosigner_birth_date") is not None
        return facts | {
            "has_cosigner": has_cosigner,
            "income_document": facts["income_document"] or "missing",
        }

    pairs = decided("loan", "loan", fill)
    assert len(pairs) == 1100
    for expected, result in pairs:
        assert result["answers"]["reason"] == expected["reason"]
        assert result["values"]["eligible"] is expected["eligible"]
        assert result["values"]["interest_rate"] == pytest.approx(expected["interest_rate"], abs=1e-9)


def test_ternary(decided):
    pairs = decided("ternary", "dmn_ternary")
    assert len(pairs) == 9
    assert all(result["answers"] == expected for expected, result in pairs)


def test_vacation(decided):
    pairs = decided("vacation", "dmn_vacation")
    assert len(pairs) == 7
    assert all(int(result["answers"]["days"]) == days["Total Vacation Days"] for days, result in pairs)


@pytest.mark.parametrize(
    ("spec", "folder", "false_if_absent"),
    [
        ("centor", "medcalc_centor", []),
        ("cha2ds2_vasc", "medcalc_cha2ds2_vasc", CHA2DS2_VASC),
        ("wells", "medcalc_wells_pe", WELLS),
    ],
)
def test_medical_scores(decided, spec, folder, false_if_absent):
    pairs = decided(spec, folder, lambda facts: dict.fromkeys(false_if_absent, False) | facts)
    assert len(pairs) == 20
    assert [result["values"]["total"] for _, result in pairs] == [expected for expected, _ in pairs]


def test_the_loan_spec_compiles_to_items(jevc, tmp_path):
    done = jevc("compile", EXAMPLES / "loan.jev", "--items", 44, "-o", tmp_path / "loan.parquet")
    assert done.status == 0, done.err
    answers = [max(t := item.targets["reason"], key=t.get) for item in load_items(tmp_path / "loan.parquet")]
    assert [answers.count(answer) for answer in set(answers)] == [4] * 11


def test_airline(decided):
    pairs = decided("airline", "airline")
    assert len(pairs) == 100
    assert [result["answers"]["total"] for _, result in pairs] == [expected for expected, _ in pairs]


def test_meetup(decided):
    pairs = decided("meetup", "meetup")
    assert len(pairs) == 32
    assert [result["answers"]["meeting"] for _, result in pairs] == [expected for expected, _ in pairs]
