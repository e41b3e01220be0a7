"""jevc as a user installs it. These tests reach the package index, so they sit behind a marker."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from tests.eval.models.servers import Servers, completion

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
    assert run(jevc, "guide", folder=tmp_path).startswith("# Writing a .jev spec")
    refusal = subprocess.run([jevc, "lsp"], capture_output=True, text=True, input="")
    assert refusal.returncode == 1 and 'pip install ".[lsp]"' in refusal.stderr
    assert "from 12 domains" in run(jevc, "invent", "-o", "invented", folder=tmp_path)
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


def test_the_lowest_versions_of_the_dependencies_work(tmp_path):
    uv = pytest.importorskip("uv").find_uv_bin()
    run(uv, "venv", "--python", sys.executable, folder=tmp_path)
    lowest = "--resolution", "lowest-direct", "--only-binary", ":all:", "--python", ".venv"
    run(uv, "pip", "install", *lowest, "-r", CHECKOUT / "pyproject.toml", folder=tmp_path)

    def jevc(*arguments, status=0):
        done = subprocess.run(
            [tmp_path / ".venv" / "bin" / "python", "-m", "jevc", *arguments],
            cwd=tmp_path,
            env=os.environ | {"PYTHONPATH": str(CHECKOUT / "compiler"), "OPENAI_API_KEY": ""},
            capture_output=True,
            text=True,
        )
        said = done.stdout + done.stderr
        assert (done.returncode, "Traceback" in said, "Warning" in said) == (status, False, False), said
        return said

    released = CHECKOUT / "tests" / "released"
    assert "Missing option" in jevc("eval", "items.parquet", status=2)
    assert "--max-tokens" in jevc("eval", "--help")
    assert "Judged pairs: 3 of 3" in jevc("arena", "verify", released / "arena.json")
    jevc("compile", released / "parcel.jev", "-o", "items.parquet")
    (tmp_path / "parcels.csv").write_bytes("price;damaged;note\n45;yes;Größe\n".encode("cp1252"))
    params = "--set", "free_from=45", "--set", "window=7"
    assert "refund" in jevc("decide", released / "parcel.jev", "parcels.csv", *params)
    servers = Servers()
    try:
        url = servers.scripted([completion("Answer: B")]).url
        jevc("eval", "items.parquet", "--model", "openai:m", "--base-url", url, "--report", "report.html")
    finally:
        servers.stop()
    assert "Answer: B" in (tmp_path / "report.html").read_text(encoding="utf-8")
