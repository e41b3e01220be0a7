"""A checked spec that takes its situations from a world or a public source."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import xxhash

from jevc.cases.situations.templates import Template
from jevc.ir.answers import AnswerKind
from jevc.ir.header import Header
from jevc.syntax.diagnostics import Diagnostic, SpecError
from jevc.syntax.source import Source, Span


@dataclass(frozen=True)
class Origin:
    kind: str  # world dataset
    name: str
    settings: Mapping[str, object]
    span: Span

    def __str__(self) -> str:
        return f'the {self.kind} "{self.name}"'


@dataclass(frozen=True)
class QuestionTemplate:
    kind: type[AnswerKind]
    key: str
    span: Span
    text: Template
    options: Mapping[str, Template]  # of a choice, by id
    each: Template | None  # words the options that have no line of their own
    levels: tuple[str, ...]  # of a score


@dataclass(frozen=True)
class SituationSpec:
    source: Source
    header: Header
    origin: Origin
    state: Template | None
    questions: Mapping[str, QuestionTemplate]

    @cached_property
    def digest(self) -> str:
        return xxhash.xxh3_64_hexdigest(self.source.text.encode())

    def fault(self, message: str, span: Span, hint: str = "") -> SpecError:
        """A mistake in the spec that only a situation brings to light."""
        return SpecError(self.source, [Diagnostic(message, span, hint)])
