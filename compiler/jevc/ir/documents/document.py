"""A policy's document, with the spec's quotes found in it. A passage is a span of the document's text."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from jevc.ir.kinds import Value
from jevc.ir.nodes import Variable
from jevc.syntax.source import Span

Passages = tuple[Span, ...]


@dataclass(frozen=True)
class Blank:
    """A stretch of the text that each item writes anew: a param's value, or a word that agrees with it."""

    span: Span
    param: Variable
    write: Callable[[Value], str]


@dataclass(frozen=True, eq=False)
class Document:
    text: str
    file: str  # the one that holds the text, which is the spec's own for a block
    first_line: int  # of the text, in that file
    arms: Mapping[Span, Passages]  # by the place in the spec of an arm, or of a row's heading
    lets: Mapping[str, Passages]
    params: Mapping[str, Passages]
    blanks: tuple[Blank, ...]  # in order
    written: Mapping[str, int]  # for each param that it shows, the place of its own value in the domain
    is_whole: bool  # every quote was found
    quotes: Mapping[Span, Span] = field(default_factory=dict)  # the passage of each, by its place in the spec
    defaults: Mapping[Span, Passages] = field(default_factory=dict)  # by the place of the fact's name

    @property
    def cited(self) -> list[Span]:
        owners = (*self.arms.values(), *self.lets.values(), *self.params.values(), *self.defaults.values())
        return sorted({passage for passages in owners for passage in passages})

    def line(self, offset: int) -> int:
        return self.first_line + self.text.count("\n", 0, offset)

    def place(self, passage: Span) -> str:
        return f"{self.file}:{self.line(passage.start)}"

    def words(self, passage: Span) -> str:
        return " ".join(self.text[passage.start : passage.end].split())

    def shown(self, passage: Span, params: Mapping[str, int]) -> str:
        """Its words in an item, given the place of each param's value in its domain."""
        parts, done = [], passage.start
        for blank in self.blanks:
            param, span = blank.param, blank.span
            if param.name in params and passage.start < span.end and span.start < passage.end:
                parts += [self.text[done : span.start], blank.write(param.domain.value(params[param.name]))]
                done = span.end
        return " ".join("".join([*parts, self.text[done : passage.end]]).split())
