"""Compiling spec text in a test, and reading the rows back."""

import json
import textwrap
from collections import Counter
from dataclasses import dataclass
from decimal import Decimal
from functools import cache, cached_property

from jevc import assets
from jevc.dataset.pipeline import Options, compile_specs
from jevc.dataset.spec import checked
from jevc.syntax.source import Source


class Row:
    def __init__(self, cells):
        self.__dict__.update(cells)
        self.cells = cells

    @cached_property
    def record(self):
        return json.loads(self.state, parse_float=Decimal)

    @cached_property
    def notes(self):
        return json.loads(self.meta)

    @cached_property
    def golds(self):
        return {key: max(odds, key=odds.get, default=None) for key, odds in json.loads(self.targets).items()}

    @property
    def gold(self):
        (gold,) = self.golds.values()
        return gold

    @property
    def params(self):
        return self.notes["params"]

    @property
    def instructions(self):
        return next(iter(json.loads(self.questions).values()))["instructions"]


@dataclass
class Compiled:
    rows: list
    summary: object

    @property
    def items(self):
        return [row for row in self.rows if row.variant is None]

    def variants(self, name):
        return [row for row in self.rows if row.variant == name]

    @property
    def answers(self):
        return Counter(row.gold for row in self.items)


def compiled(text, **options):
    run = compile_specs([checked(Source("policy.jev", textwrap.dedent(text)))], Options(**options))
    return Compiled([Row(cells) for table in run.tables() for cells in table.to_pylist()], run.summaries[0])


def bundled_text(name):
    return (assets.SPECS / f"{name}.jev").read_text(encoding="utf-8")


@cache
def bundled(name, **options):
    return compiled(bundled_text(name), controls=True, **options)
