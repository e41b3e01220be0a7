"""A real editor, set up with the lines in the manual."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.lsp.editing import DOCUMENT, RETURNS

HERE = Path(__file__).parent
pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not shutil.which("nvim"), reason="Neovim is not installed"),
]


def test_a_spec_from_windows_is_checked_read_renamed_and_formatted(tmp_path):
    def saved(text):
        return text.replace("\n", "\r\n").encode("utf-8-sig")

    (setup,) = re.findall(r"(?s)```lua\n(.*?)```", (HERE.parents[1] / "docs/editors.md").read_text("utf-8"))
    claim = 'expect refund = "full" if größe < 3'
    text = f"{RETURNS}\n{claim}\n"
    (tmp_path / "init.lua").write_text(setup, encoding="utf-8")
    (tmp_path / "Rück gabe.md").write_bytes(saved(DOCUMENT))
    (spec := tmp_path / "Rückgabe 📦.jev").write_bytes(saved(text.replace(": bool", "  :bool")))
    homes = {f"XDG_{kind}_HOME": str(tmp_path / kind) for kind in ("CONFIG", "DATA", "STATE", "CACHE")}
    subprocess.run(
        ["nvim", "--headless", "-u", "init.lua", spec.name, "-S", HERE / "neovim.lua"],
        cwd=tmp_path,
        env=os.environ | homes | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"},
        stdin=subprocess.DEVNULL,
        check=True,
        timeout=300,
    )
    seen = json.loads((tmp_path / "seen.json").read_text(encoding="utf-8"))
    hover = seen.pop("hover", [])
    assert seen == {"proof": claim, "colour": "variable", "passage": "within 30 days of delivery."}
    assert "Otherwise, if the age of the 📦 is at most window days, give a 🎟 voucher." in hover
    assert spec.read_bytes() == saved(text.replace("größe", "𠮷"))
