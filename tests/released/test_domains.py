"""A stored domain, and the flags of `invent`, keep working."""

from pathlib import Path

HERE = Path(__file__).parent


def test_a_stored_domain_gives_sound_specs(jevc, tmp_path):
    options = "--count", 2, "--clauses", 4, "--seed", 1, "--domain", HERE / "library.yaml"
    assert jevc("invent", *options, "--output", tmp_path).status == 0
    assert len(list(tmp_path.glob("library_*.jev"))) == 2
    checked = jevc("check", tmp_path)
    assert (checked.status, checked.err) == (0, "")
