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
