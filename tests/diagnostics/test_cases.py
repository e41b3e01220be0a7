"""Each spec in cases/ stands beside what `jevc check` says of it. JEVC_BLESS=1 writes that anew."""

import os
from pathlib import Path

import pytest

CASES = Path(__file__).parent / "cases"


@pytest.mark.parametrize("spec", sorted(CASES.glob("*.jev")), ids=lambda spec: spec.stem)
def test_the_output_is_as_expected(jevc, monkeypatch, spec):
    monkeypatch.chdir(CASES)
    run = jevc("check", spec.name)
    expected = spec.with_suffix(".txt")
    if os.environ.get("JEVC_BLESS"):
        expected.write_text(run.err + run.out, encoding="utf-8")
    assert run.err + run.out == expected.read_text(encoding="utf-8")
    assert run.status == (0 if spec.stem.startswith("warning_") else 1)
