"""Compiles specs that name a world or a public source, for tests."""

from functools import cache
from types import SimpleNamespace

from jevc import assets
from jevc.cases.situations import checks
from jevc.cases.situations.spec import SituationSpec
from jevc.dataset.pipeline import Options, compile_specs
from jevc.dataset.spec import Spec
from jevc.formats.items.row import Item
from jevc.syntax.parse import parse
from jevc.syntax.source import Source, read_source


def checked(spec: str | Source) -> SituationSpec:
    parsed = parse(Source("test.jev", spec) if isinstance(spec, str) else spec)
    return checks.check(parsed.source, parsed.declarations, parsed.diagnostics)


def run_of(spec: str | Source, count=None, exclude=None, **options):
    exclusion = exclude and SimpleNamespace(situations=exclude)
    return compile_specs([Spec(checked(spec))], Options(count, exclusion=exclusion, **options))


def items_of(spec: str | Source, **options) -> list[Item]:
    tables = run_of(spec, **options).tables()
    return [Item.model_validate(row) for table in tables for row in table.to_pylist()]


@cache
def bundled(path: str, count: int | None = None) -> list[Item]:
    return items_of(read_source(assets.SPECS / path), count=count)
