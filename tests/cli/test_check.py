import json

from jevc import assets

GOOD = 'items 4\nfact age: int 17..80\nnoul ok "Fine?"\n    yes if age > 20\n    no otherwise\n'


def test_every_spec_below_a_folder_is_checked_and_nothing_is_written(jevc, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in {
        "a/bad": GOOD.replace("age >", "aeg >"),
        "a/b/good": GOOD,
        "a/.venv/other": "?",
    }.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / f"{name}.jev").write_text(text)
    before = sorted(tmp_path.rglob("*"))
    run = jevc("check", "gone.jev", "a", "a/bad.jev")
    assert run.status == 1
    assert run.out.splitlines() == [
        "gone.jev: 1 error",
        "a/b/good.jev: ok (tried on 4 items)",
        "a/bad.jev: 1 error",
    ]
    assert run.err.count("--> a/bad.jev:4:12") == 1
    assert sorted(tmp_path.rglob("*")) == before


def test_json_has_a_line_for_each_spec(jevc, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.jev").write_text(GOOD + "expect ok")
    (tmp_path / "b.jev").write_bytes(b"items 4\n# caf\xe9")
    (tmp_path / "c.jev").write_text(GOOD + "param spare: bool")
    run = jevc("check", ".", "--json")
    a, b, c = map(json.loads, run.out.splitlines())
    assert (run.status, run.err) == (1, "")
    assert a == {
        "file": "a.jev",
        "ok": False,
        "items": 0,
        "untried": None,
        "diagnostics": [
            {
                "severity": "error",
                "message": "this expectation does not hold",
                "line": 6,
                "column": 1,
                "end_line": 6,
                "end_column": 10,
                "hint": None,
                "notes": ["for one record, the policy says instead:"],
                "expect": "expect not ok if age = 20",
            }
        ],
    }
    assert [(found["line"], found["column"]) for found in b["diagnostics"]] == [(2, 6)]
    assert (c["ok"], c["items"], c["diagnostics"][0]["severity"]) == (True, 4, "warning")


def test_a_large_count_is_tried_in_part(jevc, tmp_path):
    (tmp_path / "a.jev").write_text(GOOD.replace("items 4", "items 1000000\nfact who: person"))
    run = jevc("check", tmp_path / "a.jev")
    assert run.out.endswith("ok (tried on 2,000 items; a larger count may still run out)\n")


def test_a_public_source_is_not_read(jevc, monkeypatch):
    monkeypatch.setattr("jevc.cases.sources.read", None)
    run = jevc("check", assets.SPECS / "public" / "wice.jev")
    assert (run.status, run.out.partition(": ")[2]) == (0, "ok (its public source was not read)\n")


def test_the_templates_of_a_world_are_tried(jevc, tmp_path):
    (tmp_path / "a.jev").write_text(
        'world "nim" with task = "move"\nchoice move "{{ heeps }}?"\n  each "{{ take }}"'
    )
    run = jevc("check", tmp_path / "a.jev")
    assert run.status == 1
    assert "a.jev:2:" in run.err
    assert "heeps" in run.err


def test_each_faulty_spec_of_a_compile_gets_its_error_once(jevc, tmp_path):
    for name in "ab":
        (tmp_path / f"{name}.jev").write_text("fact age: int 1..9\n")
    run = jevc("compile", tmp_path, "-o", tmp_path / "items.jsonl")
    errors = [line for line in run.err.splitlines() if line.startswith("error")]
    assert (run.status, errors) == (1, ["error: this spec asks no question"] * 2)
