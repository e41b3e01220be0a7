"""A checked spec that takes its situations from a world or a public source."""

import re
import traceback
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import xxhash
from jinja2 import TemplateSyntaxError

from jevc.ir.answers import AnswerKind
from jevc.ir.header import Header
from jevc.situation import Facts
from jevc.syntax import ast
from jevc.syntax.diagnostics import Diagnostic, Mistake, SpecError, suggest
from jevc.syntax.source import Source, Span
from jevc.text.templates import TemplateFault, UnknownName, UserTemplate


@dataclass(frozen=True)
class Template:
    source: Source
    span: Span
    compiled: UserTemplate

    def render(self, facts: Facts) -> str:
        try:
            return self.compiled.render(facts).strip("\n")
        except TemplateFault as fault:
            span, hint = _place(self.source, self.span, fault), ""
            if isinstance(cause := fault.__cause__, UnknownName):
                span, hint = self._use_of(cause.name) or span, suggest(cause.name, facts)
            note = f"the facts here are {', '.join(facts)}"
            raise SpecError(self.source, [Diagnostic(str(fault), span, hint, (note,))]) from fault

    def _use_of(self, name: str) -> Span | None:
        use = re.compile(rf"\{{[{{%][^}}]*?(?<![\w.])({name})\b")
        found = use.search(self.source.text, self.span.start, self.span.end)
        return Span(*found.span(1)) if found else None


def template_of(source: Source, text: ast.String) -> Template:
    if not text.text.strip():
        raise Mistake("this text is empty", text.span)
    try:
        return Template(source, text.span, UserTemplate(text.text))
    except TemplateFault as fault:
        raise Mistake(str(fault), _place(source, text.span, fault)) from fault


def _place(source: Source, literal: Span, fault: TemplateFault) -> Span:
    """The line of a string literal on which Jinja stopped, or all of it."""
    cause = fault.__cause__ or fault
    numbers = [
        frame.lineno for frame in traceback.extract_tb(cause.__traceback__) if frame.filename == "<template>"
    ]
    number = cause.lineno if isinstance(cause, TemplateSyntaxError) else numbers[-1] if numbers else None
    # A template starts at the first line of its literal that is not blank.
    opening = re.compile(r'"""\s*').match(source.text, literal.start, literal.end)
    if not opening or not number:
        return literal
    lines = list(re.compile(r"[ \t]*(.*)\n?").finditer(source.text, opening.end(), literal.end - 3))
    return Span(*lines[min(number, len(lines)) - 1].span(1))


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
