"""Takes the text of a spec through the compiler, as an author would."""

import json
from textwrap import dedent

import jevc
from jevc.pipeline.spec import checked
from jevc.syntax.diagnostics import SpecError
from jevc.syntax.source import Source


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
