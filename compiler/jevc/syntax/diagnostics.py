"""Mistakes in a spec: frozen data, and how it is drawn."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Literal

from jevc import limits
from jevc.errors import JevcError
from jevc.syntax.source import Source, Span

_WIDTH = 120
_LONGEST_SUGGESTION = 100


@dataclass(frozen=True)
class Diagnostic:
    message: str
    span: Span
    hint: str = ""  # stands beside the carets
    notes: tuple[str, ...] = ()
    severity: Literal["error", "warning"] = "error"
    expectation: str = ""  # a counterexample, as a line to paste into the spec


class Mistake(Exception):
    """Ends the work on one part of a spec. The other parts are still checked."""

    def __init__(self, message: str, span: Span, hint: str = "", notes: tuple[str, ...] = ()) -> None:
        super().__init__(message)
        self.diagnostic = Diagnostic(message, span, hint, notes)


class SpecError(JevcError):
    """A spec with mistakes. The message shows each one in place."""

    def __init__(self, source: Source, diagnostics: Iterable[Diagnostic]) -> None:
        self.source = source
        self.diagnostics = in_order(diagnostics)
        super().__init__("\n\n".join(draw(source, diagnostic) for diagnostic in self.diagnostics))

    @property
    def shown(self) -> str:
        return str(self)

    def __reduce__(self) -> tuple[object, ...]:
        return SpecError, (self.source, self.diagnostics)


def warning(message: str, span: Span, hint: str = "") -> Diagnostic:
    return Diagnostic(message, span, hint, severity="warning")


def in_order(diagnostics: Iterable[Diagnostic]) -> tuple[Diagnostic, ...]:
    """Each once, from the top of the file down. Where there are too many, errors go before warnings."""
    ordered = sorted(dict.fromkeys(diagnostics), key=lambda diagnostic: diagnostic.span.start)
    kept = set(sorted(ordered, key=lambda diagnostic: diagnostic.severity)[: limits.DIAGNOSTICS])
    return tuple(diagnostic for diagnostic in ordered if diagnostic in kept)


def has_errors(diagnostics: Iterable[Diagnostic]) -> bool:
    return any(diagnostic.severity == "error" for diagnostic in diagnostics)


def refuse_errors(source: Source, diagnostics: Iterable[Diagnostic]) -> None:
    found = list(diagnostics)
    if has_errors(found):
        raise SpecError(source, found)


def suggest(word: str, known: Iterable[str], quote: str = "`") -> str:
    """A hint that names the nearest known word, or nothing."""
    near = nearest(word, known)
    return f"did you mean {quote}{near}{quote}?" if near else ""


def nearest(word: str, known: Iterable[str]) -> str | None:
    folded = word.casefold()
    by_folded = {name.casefold(): name for name in known if len(name) <= _LONGEST_SUGGESTION}
    near = get_close_matches(folded, by_folded, n=1, cutoff=0.65)
    # In a short word, two letters that changed places are too much for difflib.
    near = near or [name for name in by_folded if len(name) == len(folded) and sorted(name) == sorted(folded)]
    return by_folded[near[0]] if near else None


def shortened(text: str, most: int = 60) -> str:
    return text if len(text) <= most else f"{text[: most - 3]}..."


def draw(source: Source, diagnostic: Diagnostic) -> str:
    start, end = diagnostic.span.start, diagnostic.span.end
    number, column = source.line(start), source.column(start)
    line = source.text.split("\n")[number - 1]
    skipped = column - 1 - _WIDTH // 2 if column > _WIDTH else 0
    shown = line[skipped : skipped + 2 * _WIDTH].replace("\t", " ")
    first = column - 1 - skipped
    carets = "^" * max(1, width(shown[first : first + end - start]))
    gutter = " " * len(str(number))
    return "\n".join(
        [
            f"{diagnostic.severity}: {diagnostic.message}",
            f"{gutter}--> {source.name}:{number}:{column}",
            f"{gutter} |",
            f"{number} | {shown}".rstrip(),
            f"{gutter} | {' ' * width(shown[:first])}{carets} {diagnostic.hint}".rstrip(),
            *(f"{gutter} = {note}" for note in diagnostic.notes),
            *filter(None, [diagnostic.expectation]),  # in column one, as a spec wants it
        ]
    )


def width(text: str) -> int:
    """How wide a terminal draws the text."""
    visible = (letter for letter in text if unicodedata.category(letter) not in ("Mn", "Me", "Cf"))
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in visible)
