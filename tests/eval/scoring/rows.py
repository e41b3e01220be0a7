"""Small items and answers, written out by the tests."""

import json

from jevc.formats.items.row import Item

NOUL = {"type": "noul", "instructions": "Is it so?"}


def choice(*options):
    return {"type": "choice", "instructions": "Which?", "criteria": {option: option for option in options}}


def score(*levels):
    return {"type": "score", "instructions": "How much?", "criteria": list(levels)}


def row(name, gold="true", question=NOUL, **columns):
    """A row with the one question "q", or with a question for each entry if `gold` is a dict."""
    golds = gold if isinstance(gold, dict) else {"q": gold}
    return {
        "id": str(name),
        "skill": "rules/test",
        "state": f"state {name}",
        "questions": dict.fromkeys(golds, question),
        "targets": {key: {} if answer is None else {answer: 1.0} for key, answer in golds.items()},
    } | columns


def item(*arguments, **columns):
    return Item.model_validate(row(*arguments, **columns))


def write_lines(path, rows):
    path.write_text("".join(json.dumps(line) + "\n" for line in rows), encoding="utf-8")
    return path
