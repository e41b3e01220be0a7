"""Small made-up items."""

import json

import pyarrow as pa
import pyarrow.compute as pc

from jevc.formats.hub import dataset
from jevc.formats.items.schema import SCHEMA

NOUL = {"type": "noul", "instructions": "Is it allowed?"}
CHOICE = {
    "type": "choice",
    "instructions": "What next?",
    "criteria": {"stop": "Stop here", "go": "Go on", "wait": "Wait a bit"},
}
SCORE = {"type": "score", "instructions": "How risky?", "criteria": ["none", "low", "medium", "high"]}


def row(skill, number=0, *, questions=None, targets=None, **cells):
    return {
        "id": f"{skill.replace('/', '-')}-{number:04}",
        "category": skill.partition("/")[0],
        "skill": skill,
        "source": "made:up",
        "split": "generated",
        "state": json.dumps({"number": number}),
        "questions": json.dumps(questions or {"ok": NOUL}),
        "targets": json.dumps({"ok": {"false": 0.0, "true": 1.0}} if targets is None else targets),
        "license": "CC0-1.0",
        "pick": False,
        "variant": None,
        "meta": "{}",
    } | cells


def table(rows):
    return pa.Table.from_pylist(rows, SCHEMA)


def items(*skills, each=2, **cells):
    return table([row(skill, number, **cells) for skill in sorted(skills) for number in range(each)])


def write_dataset(tables, folder, **options):
    """From tables that may mix skills, as the compiler's never do."""
    apart = (t.filter(pc.field("skill") == s) for t in tables for s in dict.fromkeys(t["skill"].to_pylist()))
    dataset.write_dataset(apart, folder, **options)
