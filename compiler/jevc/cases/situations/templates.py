"""A spec's templates, with each fault traced to its line in the spec."""

import re
import traceback
from dataclasses import dataclass

from jinja2 import TemplateSyntaxError

from jevc.situation import Facts
from jevc.syntax import ast
from jevc.syntax.diagnostics import Diagnostic, Mistake, SpecError, suggest
from jevc.syntax.source import Source, Span
from jevc.text.templates import TemplateFault, UserTemplate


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
            if undefined := re.fullmatch(r"'(\w+)' is undefined", str(fault)):
                span, hint = self._use_of(undefined[1]) or span, suggest(undefined[1], facts)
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
