import json

UNTIDY, TIDY = "fact a:bool  # why\r\nassume !a", "fact a: bool  # why\n\nassume not a\n"


def test_a_folder_is_checked_and_then_formatted(jevc, tmp_path):
    spec, hidden = tmp_path / "deep" / "a.jev", tmp_path / ".venv" / "b.jev"
    for path in spec, hidden:
        path.parent.mkdir()
        path.write_bytes(UNTIDY.encode("utf-16"))

    run = jevc("fmt", "--check", tmp_path)
    assert (run.status, run.out) == (1, f"Would format {spec}\n")
    assert spec.read_bytes() == UNTIDY.encode("utf-16")

    assert jevc("fmt", tmp_path).status == 0
    assert spec.read_bytes() == TIDY.encode()
    assert hidden.read_bytes() == UNTIDY.encode("utf-16")
    assert jevc("fmt", "--check", tmp_path).status == 0


def test_a_spec_with_a_syntax_error_is_left_alone_and_the_others_are_formatted(jevc, tmp_path):
    (bad := tmp_path / "a.jev").write_text("fact  a bool")
    (good := tmp_path / "b.jev").write_text(UNTIDY)
    run = jevc("fmt", bad, tmp_path / "none.jev", good)
    assert run.status == 1
    assert "a.jev:1:9" in run.err and "cannot read" in run.err
    assert (bad.read_text(), good.read_text()) == ("fact  a bool", TIDY)


def test_a_warning_that_the_new_layout_would_hide_is_shown(jevc, tmp_path):
    (spec := tmp_path / "a.jev").write_text("param a: pick 1,500")
    assert "warning: 1,500 is a list" in jevc("fmt", spec).err


def test_a_folder_without_specs_is_an_error(jevc, tmp_path):
    run = jevc("fmt", "--check", tmp_path)
    assert run.status == 1 and "no .jev file" in run.err


HABITS = """\
items 24
param bar:pick a&&b,a||x>3 ,!b
fact a,b:bool
fact x:int 0..9 says 'x is {}'
fact y:decimal 0.0..9.0
fact tier:one of 'gold' as “top”,'plain'
let p=points:
 +1 if a==True
 +2 if (x+y)*2>=7.50
noul ok 'Is "it" fine for {{ tier }}?':
  Yes if bar&&(p>=2||
     tier<>'gold')   # why
  No otherwise
"""


def test_no_item_changes_outside_meta(jevc, tmp_path):
    def items():
        assert jevc("compile", spec, "-o", tmp_path / "items.jsonl").status == 0
        lines = (tmp_path / "items.jsonl").read_text(encoding="utf-8").splitlines()
        return [json.loads(line) | {"meta": None} for line in lines]

    (spec := tmp_path / "a.jev").write_text(HABITS, encoding="utf-8")
    before = items()
    assert "Formatted" in jevc("fmt", spec).out
    assert items() == before and len(before) == 24
