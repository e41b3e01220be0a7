import pytest

import jevc as api
from jevc import effort, limits, stages
from jevc.dataset.check import examine
from jevc.dataset.pipeline import Options, compile_specs
from jevc.dataset.spec import checked
from jevc.syntax.diagnostics import SpecError
from jevc.syntax.source import Source

FACTS = "fact a, b, c, d: int 0..100\nfact customer: person\n"
LINES = "".join(f"    +{n} if {'abcd'[n % 4]} > {5 * n}\n" for n in range(1, 13))
SPEC = f'{FACTS}let risk = points\n{LINES}noul high "High?"\n    yes if risk > 30\n    no otherwise\n'


def refusal(text):
    (error,) = examine(Source("spec.jev", text)).diagnostics
    return error, text[error.span.start : error.span.end]


def test_a_search_past_its_effort_is_refused_at_the_rule_that_took_the_most(monkeypatch):
    monkeypatch.setattr(limits, "EFFORT", 15_000)
    error, code = refusal(SPEC)
    assert error.message.startswith("this spec takes more effort than is allowed")
    assert code.startswith("let risk")
    assert "testing records" in error.notes[0] and "--effort 4" in error.notes[1]


def test_proofs_past_their_effort_are_refused_at_the_hard_claim(monkeypatch):
    monkeypatch.setattr(limits, "EFFORT", 3_000)
    hard = "expect risk != 77 or a + b + c + d > 100"
    error, code = refusal(f"{SPEC}expect a >= 0\n{hard}\n")
    assert error.message.endswith("ran out in the proofs") and "solver" in error.notes[0]
    assert code == hard


def test_the_same_spec_takes_the_same_steps(monkeypatch):
    spec, totals, spend = checked(Source("spec.jev", SPEC)), [], effort.spend
    monkeypatch.setattr(effort, "spend", lambda work, steps: (totals[-1].append(steps), spend(work, steps)))
    for _ in range(2):
        totals.append([])
        compile_specs([spec], Options(items=10))
    assert sum(totals[0]) == sum(totals[1]) > 0


def test_more_effort_can_be_allowed_and_changes_no_row(monkeypatch, tmp_path, jevc):
    (path := tmp_path / "spec.jev").write_text(SPEC)
    usual = api.compile(path, items=10)
    monkeypatch.setattr(limits, "EFFORT", 1_000)
    with pytest.raises(SpecError, match="effort=4"):
        api.compile(path, items=10)
    assert api.compile(api.load_spec(path, effort=100), items=10, effort=10_000) == usual
    command = "compile", path, "--items", 10, "-o", tmp_path / "items.parquet"
    assert jevc(*command, "--effort", 10_000).status == 0
    assert "--effort 8" in jevc("check", path, "--effort", 2).err
    assert "--effort 4" in jevc(*command).err


@pytest.mark.parametrize("times", [0, 1.5, "2"])
def test_effort_is_a_whole_number_from_one(times):
    with pytest.raises(api.JevcError, match="`effort` must be"):
        api.load_spec("unread.jev", effort=times)


def test_a_check_names_its_stages():
    named = []
    with stages.reported_to(named.append):
        assert examine(Source("spec.jev", f"items 10\nmissing 2\n{SPEC}")).ok
    assert named[:4] == ["the proofs", "the search", "the missing pairs", "the choice of items"]
