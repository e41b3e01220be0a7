import pytest

from jevc.cases import worlds


@pytest.fixture
def world(monkeypatch):
    """Makes a function the world "toy"."""

    def register(draw):
        monkeypatch.setattr(worlds, "names", lambda: ["toy"])
        monkeypatch.setattr(worlds, "load", {"toy": draw}.__getitem__)

    return register
