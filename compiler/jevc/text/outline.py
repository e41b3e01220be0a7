"""A condition's shape in words: a sentence where that has one reading, and otherwise a list."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Literal

from jevc.text.style import Style

_JOINING = re.compile(r"[,;:]|\b(and|or|nor|unless|if|when|but|except|either|not the case)\b")
_SUBJECT = re.compile(r"(the \w+ )(is|are|was|has|have|does|did) ")


@dataclass(frozen=True)
class Clause:
    text: str
    loose: bool = False  # it has joining words of its own, so it cannot share a sentence


@dataclass(frozen=True)
class Group:
    joint: Literal["and", "or"]
    parts: tuple[Outline, ...]


@dataclass(frozen=True)
class Listing:
    """Conditions under a heading of their own, such as "at least 2 of these hold"."""

    heading: str
    parts: tuple[Outline, ...]


@dataclass(frozen=True)
class Exception_:
    part: Outline  # which must not hold


Outline = Clause | Group | Listing | Exception_


@dataclass(frozen=True)
class Laid:
    text: str  # the whole condition, or the heading of its lines
    lines: tuple[str, ...] = ()


def is_loose(text: str) -> bool:
    return bool(_JOINING.search(text))


def grouped(joint: Literal["and", "or"], parts: list[Outline | bool]) -> Outline | bool:
    """Join parts. Those that the params have settled drop out, or settle the whole."""
    settling = joint == "or"
    flat: list[Outline] = []
    for part in parts:
        if part is settling:
            return settling
        if not isinstance(part, bool):
            flat += part.parts if isinstance(part, Group) and part.joint == joint else [part]
    if len(flat) < 2:
        return flat[0] if flat else not settling
    return Group(joint, tuple(flat))


def spelled_out(outline: Outline | bool) -> Outline:
    """For a place in a list that the params have settled."""
    if isinstance(outline, bool):
        return Clause(f"(a condition that {'always' if outline else 'never'} holds)")
    return outline


def lay_out(outline: Outline, style: Style) -> Laid:
    match outline:
        case Clause():
            return Laid(outline.text)
        case Exception_():
            inner = lay_out(outline.part, style)
            return Laid(f"{style.exception}: {inner.text}", inner.lines)
        case Group() if sentence := _sentence(outline, style):
            return Laid(sentence)
        case Group():
            kind = "any" if outline.joint == "or" else "both" if len(outline.parts) == 2 else "all"
            return Laid(style.heading(kind), _bullets(outline.parts, style))
        case Listing():
            return Laid(outline.heading, _bullets(outline.parts, style))


def _bullets(parts: tuple[Outline, ...], style: Style) -> tuple[str, ...]:
    lines = []
    for part in parts:
        laid = lay_out(part, style)
        lines += [f"- {laid.text}{':' if laid.lines else ''}", *(f"  {line}" for line in laid.lines)]
    return tuple(lines)


def _sentence(group: Group, style: Style) -> str | None:
    clauses = [part.text for part in group.parts if isinstance(part, Clause) and not part.loose]
    if len(clauses) != len(group.parts):
        return None
    if len(clauses) == 2:
        return f"{clauses[0]} {group.joint} {_without_same_subject(*clauses)}"
    if len(clauses) == 3 and style.frame == 1:
        return f"{clauses[0]}, {clauses[1]}, {group.joint} {clauses[2]}"
    return None


def _without_same_subject(first: str, second: str) -> str:
    """Gives "the driver is ... and has ...", if it is plain where the subject ends."""
    subjects = [found and found[1] for found in map(_SUBJECT.match, (first, second))]
    return second.removeprefix(subjects[0]) if subjects[0] and subjects[0] == subjects[1] else second


def on_one_line(outline: Outline) -> str:
    """With brackets in place of lists, for a condition inside a formula or a quotation."""
    match outline:
        case Clause():
            return outline.text
        case Exception_():
            return f"it is not the case that [{on_one_line(outline.part)}]"
        case Group():
            return f" {outline.joint} ".join(map(_bracketed, outline.parts))
        case Listing():
            return f"{outline.heading}: {'; '.join(map(_bracketed, outline.parts))}"


def _bracketed(outline: Outline) -> str:
    return outline.text if isinstance(outline, Clause) and not outline.loose else f"[{on_one_line(outline)}]"
