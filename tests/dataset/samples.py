"""Small specs, and their rows as dicts that a test can alter."""

import json
from copy import deepcopy
from functools import cache

from jevc.dataset.pipeline import Options, compile_specs
from jevc.dataset.spec import checked
from jevc.dataset.stored import seal_of
from jevc.formats.items.schema import JSON_COLUMNS
from jevc.syntax.source import Source

LOAN = """\
items 24
missing 6
param min_age: int 18..21
fact applicant: person
fact age: int 16..70
fact income: decimal 0.00..900.00
    unit "${}"
fact applied: date 2026-01-01..2026-12-31
fact home: one of "rented", "owned"
fact flagged: bool
let rating = points
    +20 if income >= 500
    +10 if home = "owned"
    -5 if applied > 2026-06-30
choice decision "What should the bank do?"
    refuse "Refuse the loan" if age < min_age or flagged
    grant "Grant the loan" if rating >= 20
    refer "Refer it to a manager" otherwise
"""

LETTER = """\
items 12
state \"\"\"{{ sender }} posts {{ grams }} g{% if express %}, by express{% endif %}.\"\"\"
fact sender: person
fact grams: decimal 1.0..99.0
fact express: bool
noul extra "Does {{ sender }} pay extra?"
    yes if grams > 50 or express
    no otherwise
"""

PARCEL = """\
items 12
missing 3
state lines
param limit: pick 5, 10
param ban: pick fragile, kilos > limit
fact code: code "P-###"
fact abroad: bool
fact duty: int 0..9 when abroad
fact fragile: bool
fact kilos: int 1..20
score speed "How fast does it go?"
    "slow" if ban
    "steady" if abroad and duty > 4
    "fast" otherwise
noul customs "Does it pass customs?"
    yes if abroad
    no otherwise
"""


def rows_of(text, name="loan.jev"):
    return deepcopy(_compiled(text, name))


@cache
def _compiled(text, name):
    run = compile_specs([checked(Source(name, text))], Options(controls=True))
    rows = [row for table in run.tables() for row in table.to_pylist()]
    return [sealed(row | {column: json.loads(row[column]) for column in JSON_COLUMNS}) for row in rows]


def sealed(row):
    """The row as if a release had written it so."""
    row["meta"]["seal"] = [seal_of(row["state"]), seal_of(json.dumps(row["questions"], ensure_ascii=False))]
    return row


def saved(rows, folder):
    path = folder / "items.jsonl"
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def first(rows, *, gold=None, variant=None):
    return next(
        row
        for row in rows
        if row["variant"] == variant and (gold is None or row["targets"]["decision"].get(gold) == 1)
    )
