import pytest

from jevc.dataset.spec import checked
from jevc.syntax.source import Source


@pytest.mark.parametrize(
    ("test", "warned"),
    [("age in 65..120", False), ("age not in 0..17", False), ("age in 0..120", True), ("age <= 120", True)],
)
def test_a_range_that_ends_with_its_fact_is_no_constant(test, warned):
    text = f'fact age: int 0..120\nfact ill: bool\nnoul q "Q?"\n  yes if ill and {test}\n  no otherwise'
    assert any("always true" in warning for warning in checked(Source("a.jev", text)).warnings) == warned
