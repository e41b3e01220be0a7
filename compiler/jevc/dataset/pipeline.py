"""Any number of specs to one stream of rows, sorted by category, skill and id."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

import pyarrow as pa

from jevc import limits
from jevc.cases.search.generator import Compilation, Part, Request
from jevc.dataset.bulk import Workers
from jevc.dataset.spec import Spec
from jevc.dataset.summary import Summary
from jevc.errors import JevcError
from jevc.ir.header import DEFAULT_ITEMS
from jevc.ir.policy import Policy
from jevc.ir.settings import fixed_params
from jevc.semantics.proofs import gave_up
from jevc.semantics.queries import GaveUp
from jevc.syntax.diagnostics import SpecError

if TYPE_CHECKING:
    from jevc.cases.situations.spec import SituationSpec
    from jevc.dataset.exclusion import Exclusion


@dataclass(frozen=True)
class Options:
    items: int | None = None
    seed: int = 0
    params: Mapping[str, object] = field(default_factory=dict)
    controls: bool = False
    exclusion: "Exclusion | None" = None
    workers: Workers | None = None
    source_dir: Path | None = None


class Run:
    def __init__(self, specs: Sequence[Spec], options: Options) -> None:
        if options.items is not None and not 1 <= options.items <= limits.ITEMS:
            raise JevcError(f"the number of items must be from 1 to {limits.ITEMS:,}")
        self.summaries: list[Summary] = []
        self._options = options
        self._parts: list[Part] = []
        owners: dict[str, str] = {}
        for spec in specs:
            body = spec._body
            for part in self._of_policy(body) if isinstance(body, Policy) else self._of_situations(body):
                if part.prefix in owners:
                    raise JevcError(
                        f"{owners[part.prefix]} and {body.source.name} would both have ids that start with "
                        f'{part.prefix}; give one of them another `source "..."` line'
                    )
                owners[part.prefix] = body.source.name
                self._parts.append(part)
        self._parts.sort(key=lambda part: (part.skill.partition("/")[0], part.skill, f"{part.prefix}-0"))

    @property
    def size(self) -> int:
        return sum(part.size for part in self._parts)

    def tables(self, advance: Callable[[int], None] = lambda _count: None) -> Iterator[pa.Table]:
        for part in self._parts:
            for table in part.tables:
                yield table
                advance(len(table))

    def _of_policy(self, policy: Policy) -> list[Part]:
        options = self._options
        excluded = options.exclusion.of_policy(policy) if options.exclusion else None
        request = Request(
            options.items,
            options.seed,
            fixed_params(options.params, policy),
            options.controls,
            excluded,
            options.workers,
        )
        try:
            compilation = Compilation(policy, request)
            parts = compilation.parts()
        except GaveUp:
            raise _given_up(policy) from None
        self.summaries.append(compilation.summary)
        compilation.summary.excluded = None if excluded is None else len(excluded)
        return [
            Part(part.skill, part.prefix, part.size, _reporting_timeouts(policy, part.tables))
            for part in parts
        ]

    def _of_situations(self, spec: "SituationSpec") -> list[Part]:
        from jevc.cases.situations import selection as situations

        options, header = self._options, spec.header
        summary = Summary(spec.source.name, header.skill)
        self.summaries.append(summary)

        def tables() -> Iterator[pa.Table]:
            exclude = options.exclusion.situations if options.exclusion else ()
            made = situations.make(
                spec, count=options.items, seed=options.seed, source_dir=options.source_dir, exclude=exclude
            )
            yield from made.tables
            summary.items = summary.cases = made.tally.items
            summary.answers, summary.given_up = dict(made.tally.answers), made.tally.given_up

        return [
            Part(
                header.skill,
                header.source.replace(":", "-"),
                options.items or header.items or DEFAULT_ITEMS,
                tables(),
            )
        ]


def _reporting_timeouts(policy: Policy, tables: Iterator[pa.Table]) -> Iterator[pa.Table]:
    try:
        yield from tables
    except GaveUp:
        raise _given_up(policy) from None


def _given_up(policy: Policy) -> SpecError:
    return SpecError(policy.source, [gave_up(policy.questions[0].span)])
