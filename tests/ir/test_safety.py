"""A stranger's spec reaches nothing but its output, and a compile that fails loses nothing."""

import signal

import pytest

from jevc.dataset.pipeline import Run
from tests.ir.authoring import asking

SOUND = "items 40\nfact x: int 0..99" + asking("x > 50")


def files(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()
    }


@pytest.fixture
def work(tmp_path, monkeypatch):
    folder = tmp_path / "a" / "b"
    folder.mkdir(parents=True)
    monkeypatch.chdir(folder)
    (folder / "secret.txt").write_text("swordfish")
    (folder / "secret.py").write_text("open('ran', 'w')")
    monkeypatch.syspath_prepend(folder)
    return folder


@pytest.mark.parametrize(
    "text",
    [
        *(
            f'state "{{{{ x }}}}{template}"\n{SOUND}'
            for template in (
                "{% include 'secret.txt' %}",
                "{% extends 'new.jev.jinja' %}",
                "{% import 'rule.jinja' as r %}",
                "{{ x.__class__.__mro__ }}",
                "{{ range.__globals__ }}",
                "{{ '{0.__class__}'.format(x) }}",
            )
        ),
        'world "secret"\nnoul q "?"',
        'world "secret:draw"\nnoul q "?"',
        'dataset "secret.txt"\nnoul q "?"',
        f'skill "../../x"\n{SOUND}',
        f"skill a/../../x\n{SOUND}",
    ],
)
def test_a_spec_reads_no_file_and_runs_no_code(jevc, work, text):
    (work / "s.jev").write_text(text)
    before = files(work.parents[1])
    run = jevc("compile", "s.jev")
    assert run.status == 1
    assert "--> s.jev:1:" in run.err
    assert "swordfish" not in run.err
    assert files(work.parents[1]) == before


@pytest.mark.parametrize("output", [(), ("-o", "out")])
def test_names_in_a_spec_are_no_paths(jevc, work, output):
    (work / "...jev").write_text(f'source "../../x"\nsplit "../../y"\nmissing 2\nfact b: bool\n{SOUND}')
    before = files(work.parents[1])
    assert jevc("compile", "...jev", *output).status == 0
    written = files(work.parents[1]).keys() - before.keys()
    assert written
    assert all(name.startswith("a/b/out/") for name in written)


OUTPUTS = ["items.parquet", "items.jsonl", "dataset"]


@pytest.fixture(params=OUTPUTS)
def compiled(jevc, work, request):
    """The arguments that compile once more over an earlier output."""
    (work / "s.jev").write_text(SOUND)
    assert jevc("compile", "s.jev", "-o", request.param).status == 0
    return "compile", "s.jev", "-o", request.param, "--seed", 1


def test_ctrl_c_leaves_the_earlier_output(jevc, work, compiled, monkeypatch):
    tables = Run.tables

    def interrupted(*arguments):
        yield from tables(*arguments)
        signal.raise_signal(signal.SIGINT)

    before, entries = files(work), sorted(work.rglob("*"))
    monkeypatch.setattr(Run, "tables", interrupted)
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        assert jevc(*compiled).status == 130
    finally:
        signal.signal(signal.SIGINT, handler)
    assert (files(work), sorted(work.rglob("*"))) == (before, entries)


def test_a_full_disk_leaves_the_earlier_output(jevc, work, compiled):
    resource = pytest.importorskip("resource")
    before, entries = files(work), sorted(work.rglob("*"))
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (500, usual[1]))
    try:
        run = jevc(*compiled)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)
    assert (run.status, run.err.startswith("error: cannot write")) == (1, True)
    assert (files(work), sorted(work.rglob("*"))) == (before, entries)
