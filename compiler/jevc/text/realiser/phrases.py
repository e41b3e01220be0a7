"""Words with their grammatical features, which are found where the words enter and composed from then on."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from jevc.ir.nodes import Element

_JOINER = re.compile(r"[,;:]|\b(and|or|nor|unless|if|when|but|except|either|not the case)\b")
_SUBJECT = re.compile(r"(the \w+ )(is|are|was|has|have|does|did) ")


class Block(NamedTuple):
    text: str  # a whole clause, or the heading of the lines
    lines: tuple[str, ...] = ()
    is_heading: bool = False  # the text is only a heading, with no other clause in it
    run: str = ""  # the same as a run of plain clauses, for a line of its own


class Phrase(NamedTuple):
    text: str  # on one line, with brackets in place of lists
    has_joiner: bool = False  # such as "or" or a comma, so beside another clause it has two readings
    subject: str = ""  # the words that it opens with, if it is plain where they end
    is_plural: bool = False
    layout: Block | None = None  # where it reads otherwise when it has room
    is_closed: bool = False  # its joiners link only values, so a comma after it shows where it ends
    owner: Element | None = None  # it opens with "the bag's"

    @property
    def block(self) -> Block:
        return self.layout or Block(self.text)

    @property
    def alone(self) -> str:
        """On one line, where nothing follows it."""
        return self.text if self.block.lines else self.block.text

    @property
    def verb(self) -> str:
        return "are" if self.is_plural else "is"

    @property
    def opening(self) -> str:
        return self.text[:1].upper() + self.text[1:]


@lru_cache(4096)
def analysed(words: str) -> Phrase:
    """For an author's words or a template, and never for what the realiser has put together."""
    subject = _SUBJECT.match(words)
    return Phrase(words, bool(_JOINER.search(words)), subject[1] if subject else "")


def composed(template: str, *parts: Phrase) -> Phrase:
    has_joiner = analysed(template).has_joiner or any(part.has_joiner for part in parts)
    return Phrase(template.format(*(part.text for part in parts)), has_joiner)


def listed(parts: Sequence[Phrase], joint: str) -> Phrase:
    others = ", ".join("{}" for _ in parts[1:])
    return composed(f"{others} {joint} {{}}", *parts) if others else parts[0]


def denied(parts: Sequence[Phrase]) -> Phrase:
    """What follows "is", where the subject is none of these."""
    if len(parts) > 2:
        return composed("none of {}", listed(parts, "and"))
    return composed("neither {} nor {}" if parts[1:] else "not {}", *parts)


def bulleted(heading: str, parts: Sequence[Phrase], separator: str | None = None) -> Phrase:
    """A list under a heading. On one line, a `separator` between the parts takes the heading's place."""
    lines = []
    for text, inner, *_ in (part.block for part in parts):
        lines += [f"- {text}{':' if inner else ''}", *(f"  {line}" for line in inner)]
    texts = [f"[{part.text}]" if part.has_joiner else part.text for part in parts]
    line = separator.join(texts) if separator else f"{heading}: {'; '.join(texts)}"
    return Phrase(line, True, layout=Block(heading, tuple(lines), True))
