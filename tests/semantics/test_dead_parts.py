import pytest

from jevc import effort
from jevc.dataset.spec import checked
from jevc.syntax.source import Source


@pytest.mark.parametrize(
    ("test", "warned"),
    [("age in 65..120", False), ("age not in 0..17", False), ("age in 0..120", True), ("age <= 120", True)],
)
def test_a_range_that_ends_with_its_fact_is_no_constant(test, warned):
    text = f'fact age: int 0..120\nfact ill: bool\nnoul q "Q?"\n  yes if ill and {test}\n  no otherwise'
    assert any("always true" in warning for warning in checked(Source("a.jev", text)).warnings) == warned


@pytest.mark.parametrize(
    ("condition", "cause"),
    [
        ("age > 50 and age < 40", "its condition never holds, or an earlier arm always wins"),
        ("age > 70", "an earlier arm always wins"),
    ],
)
def test_a_dead_arm_gets_no_cause_that_was_not_shown(monkeypatch, condition, cause):
    queries = iter([False])  # the effort lasts until the arm is found dead
    monkeypatch.setattr(effort, "is_half_spent", lambda: next(queries, True))
    text = f'fact age: int 0..120\nnoul q "Q?"\n  yes if age > 60\n  yes if {condition}\n  no otherwise'
    (warning,) = checked(Source("a.jev", text)).warnings
    assert warning.endswith(f"^ {cause}")
