"""Compiles specs that name a world or a public source, for tests."""

from functools import cache

from jevc import assets
from jevc.cases.situations import checks
from jevc.cases.situations import selection as situations
from jevc.cases.situations.spec import SituationSpec
from jevc.formats.items.row import Item
from jevc.syntax.parse import parse
from jevc.syntax.source import Source, read_source


def checked(spec: str | Source) -> SituationSpec:
    parsed = parse(Source("test.jev", spec) if isinstance(spec, str) else spec)
    return checks.check(parsed.source, parsed.declarations, parsed.diagnostics)


def items_of(spec: str | Source, **options) -> list[Item]:
    made = situations.make(checked(spec), **options)
    return [Item.model_validate(row) for table in made.tables for row in table.to_pylist()]


@cache
def bundled(path: str, count: int | None = None) -> list[Item]:
    return items_of(read_source(assets.SPECS / path), count=count)
