"""The sentences of a document that look like rules, and that no quote touches."""

import re
from collections.abc import Iterator
from itertools import pairwise

from jevc.ir.documents.document import Document
from jevc.ir.documents.numerals import numerals
from jevc.syntax.source import Span

ENUMERATOR = r"(?m:^[ \t>]*(?:#+[ \t]+[0-9.]+|\(?[0-9]+(?:\.[0-9]+)*[.)]|[0-9]+(?:\.[0-9]+)+)[ \t]+)"
_OPENING = re.compile(rf"{ENUMERATOR}|(?m:^[ \t>]*(?:[-*+•]|#+)[ \t]+)")
_BOUNDARY = re.compile(r"\n[ \t>]*\n|(?<!\b[a-z]\.[a-z])[.!?][\"'”’)*_]*\s+(?=[^a-z\s])")
_OBLIGATION = re.compile(
    r"\b(must|shall|should|may|can|cannot|can['’]t|will not|won['’]t|do not|don['’]t|never|always|only|unless"
    r"|except|needs? to|ha(s|ve) to|require[sd]?|entitled|eligible|ineligible|allowed|permitted|prohibited"
    r"|forbidden|obliged|mandatory|liable|at (least|most))\b",
    re.IGNORECASE,
)


def uncited(document: Document) -> list[Span]:
    """Those with a number or a word of obligation."""
    cited, found = document.cited, []
    for span in _sentences(document.text):
        words = document.words(span)
        is_cited = any(passage.start < span.end and span.start < passage.end for passage in cited)
        if not is_cited and (_OBLIGATION.search(words) or any(numerals(words))):
            found.append(span)
    return found


def _sentences(text: str) -> Iterator[Span]:
    """A heading, an item of a list and a row of a table each start one."""
    bare = _OPENING.sub(lambda found: " " * len(found[0]), text)
    cuts = {0, len(text), *(found.start() for found in _OPENING.finditer(text))}
    cuts |= {found.end() for found in _BOUNDARY.finditer(bare)}
    cuts |= {end for found in re.finditer(r"(?m)^[ \t]*[#|].*", text) for end in found.span()}
    for start, end in pairwise(sorted(cuts)):
        if words := bare[start:end].strip():
            first = bare.index(words, start)
            yield Span(first, first + len(words))
