"""Renaming. The edit is tried first, and refused unless every word still names what it did."""

import unicodedata

from jevc.errors import JevcError
from jevc.lsp.analysis import Analysis, analyse
from jevc.lsp.buffer import Buffer
from jevc.lsp.mentions import Mention, Symbol
from jevc.syntax import ast
from jevc.syntax.diagnostics import Diagnostic, shortened
from jevc.syntax.parse import lexemes
from jevc.syntax.source import Span
from jevc.syntax.unexpected import RESERVED


def renamable(spec: Analysis, offset: int) -> Mention:
    errors = [found.span for found in spec.parsed.diagnostics if found.severity == "error"]
    if unread := errors or spec.mentions.faulty_templates:
        line = spec.buffer.position(unread[0].start).line + 1
        raise JevcError(f"mend line {line} first: it cannot be read, and may use the name")
    if spec.policy is None:
        raise JevcError("this spec takes its names from a world or a dataset")
    mention = spec.mentions.at(offset)
    if mention is None or not spec.mentions.declaring(mention.symbol):
        raise JevcError("there is no name here that this spec declares")
    return mention


def rename(spec: Analysis, offset: int, typed: str) -> tuple[list[Span], str]:
    """The places to change, and what to write there."""
    mention, name = renamable(spec, offset), _name(typed)
    spans = [other.span for other in spec.mentions.of(mention.symbol)]
    old = spec.source.quote(mention.span)
    for span, word in spec.mentions.doubts:
        if word == old and isinstance(mention.symbol[0], str):
            line = spec.source.line(span.start)
            raise JevcError(f"it cannot be told whether the template on line {line} means this `{old}`")
    text = spec.source.text
    for span in reversed(spans):
        text = text[: span.start] + name + text[span.end :]
    after = analyse(spec.source.name, Buffer(text, spec.buffer.codec), spec.folder)
    _refuse_changes(spec, after, name)
    return spans, name


def _name(typed: str) -> str:
    name = unicodedata.normalize("NFC", typed.strip())
    if name in RESERVED:
        raise JevcError(f"`{name}` is a reserved word")
    match lexemes(name):
        case [word] if (word.terminal == "NAME" and "." not in name) or word.terminal == name.upper():
            return name
    raise JevcError(f"`{shortened(name)}` is no name: use letters, digits and `_`, with no digit first")


def _refuse_changes(before: Analysis, after: Analysis, name: str) -> None:
    if _outline(before) != _outline(after):
        raise JevcError(f"`{name}` would be read as a keyword here")
    if len(before.mentions.all) != len(after.mentions.all):
        raise JevcError(f"`{name}` has a meaning of its own in a template that uses this name")
    for mention, was, now in zip(after.mentions.all, _meanings(before), _meanings(after), strict=True):
        if was != now:
            first, line = (after.source.line(m.span.start) for m in (after.mentions.all[now], mention))
            lines = f"line {line}" if first == line else f"lines {first} and {line}"
            raise JevcError(f"`{name}` is taken: it would name two things, on {lines}")
    known = {before.source.line(error.span.start) for error in _errors(before)}
    if len(errors := _errors(after)) > len(_errors(before)):
        error = min(errors, key=lambda error: after.source.line(error.span.start) in known)
        raise JevcError(f"with that name, line {after.source.line(error.span.start)} fails: {error.message}")


def _outline(spec: Analysis) -> list[type]:
    return [type(node) for node in ast.walk(*spec.parsed.declarations)]


def _meanings(spec: Analysis) -> list[int]:
    """For each mention, the number of the first one that names the same thing."""
    first: dict[Symbol, int] = {}
    return [first.setdefault(mention.symbol, number) for number, mention in enumerate(spec.mentions.all)]


def _errors(spec: Analysis) -> list[Diagnostic]:
    return [found for found in spec.diagnostics if found.severity == "error"]
