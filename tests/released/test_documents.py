"""A released spec with a document, and its items. Add to these files; never change them."""

import json
import shutil
from pathlib import Path

import jevc as package

HERE = Path(__file__).parent


def test_a_stored_spec_with_a_document_compiles_as_written():
    rows = package.compile(HERE / "returns.jev", as_written=True).to_pylist()
    document = (HERE / "returns.md").read_text(encoding="utf-8")
    assert {json.loads(row["questions"])["refund"]["instructions"][: len(document)] for row in rows} == {
        document
    }


def test_its_stored_items_stand_alone(jevc, tmp_path):
    items = shutil.copy(HERE / "returns.jsonl", tmp_path)
    run = jevc("verify", items)
    assert (run.status, "12 rows" in run.out) == (0, True)
    assert (
        json.loads(jevc("score", items, "--baseline", "oracle", "--json").out)["skills"]["shop/returns"]["n"]
        == 8
    )
