"""Small item files, and the answers that `jevc eval` saves."""

import json
from pathlib import Path

QUESTIONS = {
    "allow": {"type": "noul", "instructions": "Is it allowed?"},
    "desk": {"type": "choice", "instructions": "Which desk?", "criteria": {"Café": "Coffee", "bar": "Wine"}},
    "risk": {"type": "score", "instructions": "How risky?", "criteria": ["low", "medium", "high"]},
}
TARGETS = {"allow": {"true": 1.0}, "desk": {"bar": 1.0}, "risk": {"2": 1.0}}


def row(number, keys=tuple(QUESTIONS), **more):
    return {
        "id": f"item-{number:03}",
        "skill": "rules/door",
        "state": f"case {number}",
        "questions": {key: QUESTIONS[key] for key in keys},
        "targets": {key: TARGETS[key] for key in keys},
    } | more


def write(rows, name="items.jsonl"):
    Path(name).write_text("".join(json.dumps(row) + "\n" for row in rows))
    return name


def items(count, keys=tuple(QUESTIONS)):
    return write(row(number, keys) for number in range(count))


def saved(name="answers.jsonl"):
    return sorted(map(json.loads, Path(name).read_text().splitlines()), key=lambda line: line["id"])


def evaluate(jevc, model, *more):
    return jevc("eval", "items.jsonl", "--model", model, "-o", "answers.jsonl", *more)
