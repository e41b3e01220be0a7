"""Takes the text of a spec through the compiler, as an author would."""

import json
from textwrap import dedent

import jevc
from jevc.dataset.spec import checked
from jevc.syntax.diagnostics import SpecError
from jevc.syntax.source import Source

# A spec that uses every part of the language.
EVERYTHING = '''\
skill shop/returns
source "shop7:returns"
license "MIT"
split "seen_game"
state lines
items 24
param window: pick 14, 30, 60
param strict: bool
param favoured: one of "gold", "silver"
param a, b: pick late, dear, tier = favoured
param rule: pick a and b, a or b unless strict
fact order: code "ORD-#####"
fact buyer: person
fact seller: company
fact land: country
fact tier: one of "gold" as "the gold tier", "silver"
fact bought, returned: date 2026-01-01..2026-06-30
fact action: one of "refund", "swap"
fact price: decimal 1.00..500.00 when action = "refund"
    says "the item cost {}" unit "${}"
fact opened: bool
    else "the box is sealed"
assume bought <= returned
assume drawn(dear) or action = "swap"
let late = returned - bought > window
let dear = action = "refund" and price > 100
let risk = points
    +30 if rule
    -10 if not opened
    called "the risk score"
let allowance = first
    window * 2 if tier = "gold"
    window if tier = "silver"
    called "the allowance" unit "{} [day|days]"
score level """How risky is {{ order }}?"""
    levels "low", "medium", "high"
    "high" if risk >= 30
    "low" if risk < 0
    "medium" otherwise
noul early "Did it come back early?"
    yes "It is early" if returned - bought < allowance / 2
    no otherwise
expect level >= "medium" and "low" < (level) if opened
expect early if returned = bought
'''


def spec_of(text):
    return checked(Source("t.jev", dedent(text)))


def errors_of(text):
    try:
        spec_of(text)
    except SpecError as error:
        return [found for found in error.diagnostics if found.severity == "error"]
    return []


def rows_of(text, **options):
    rows = jevc.compile(spec_of(text), **options).to_pylist()
    return [{**row, **{key: json.loads(row[key]) for key in ("questions", "targets")}} for row in rows]


def gold(row, key):
    target = row["targets"][key]
    return max(target, key=target.get)


def asking(condition):
    return f'\nnoul ok "Fine?"\n    yes if {condition}\n    no otherwise\n'
