"""jevc as a user installs it. These tests reach the package index, so they sit behind a marker."""

import shutil
import subprocess
import sys
from pathlib import Path

import pyarrow.parquet as pq
import pytest

CHECKOUT = Path(__file__).parents[1]
pytestmark = pytest.mark.slow


def run(*command, folder):
    return subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stdout


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_an_installed_jevc_compiles_a_copy_of_a_spec(origin, tmp_path):
    run(sys.executable, "-m", "venv", "venv", folder=tmp_path)
    pip, jevc = (tmp_path / "venv" / "bin" / name for name in ("pip", "jevc"))
    if origin == "wheel":
        run(pip, "wheel", "--no-deps", CHECKOUT, folder=tmp_path)
    run(
        pip,
        "install",
        *(tmp_path.glob("*.whl") if origin == "wheel" else [f"git+{CHECKOUT.as_uri()}"]),
        folder=tmp_path,
    )
    shutil.copy(CHECKOUT / "specs" / "rental.jev", tmp_path)
    assert "decline 80, both 80" in run(jevc, "compile", "rental.jev", folder=tmp_path)
    assert pq.read_metadata(tmp_path / "out" / "rental.parquet").num_rows == 400
    # The bundled specs and the report's template came along, and no extra is needed for these.
    run(jevc, "new", "mine", "--from", "authority", folder=tmp_path)
    run(jevc, "check", "mine.jev", folder=tmp_path)
    run(
        jevc,
        "score",
        "out/rental.parquet",
        "--baseline",
        "oracle",
        "--report",
        "report.html",
        folder=tmp_path,
    )
    assert "rules/rental" in (tmp_path / "report.html").read_text(encoding="utf-8")
