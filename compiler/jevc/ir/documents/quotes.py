"""Finds a quote in a text, word for word. Spaces, emphasis and the style of quotation marks do not count."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

from jevc.syntax.source import Span

_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"  # scripts that put no space between words
_TOKEN = re.compile(
    r"(?m)(?P<markup>^[ \t]*(?:>[ \t]*)+|\]\([^()\s]*\)|[*_`\\\[\]{}\xad])"
    rf"|[0-9]+(?:[.,][0-9]+)*|[^\W0-9_{_UNSPACED}]+|\S"
)
_PLAIN = str.maketrans(dict.fromkeys('"‘’‚‛“”„‟«»‹›′″', "'") | dict.fromkeys("‐‑‒–—−", "-"))
_TRIED = 20  # places that are compared closely, in the search for the nearest passage


class Token(NamedTuple):
    text: str
    start: int
    end: int


def tokens(text: str) -> list[Token]:
    """Whole words, whole numbers and signs, so that "30 days" is not found in "130 days"."""
    found = _TOKEN.finditer(text.translate(_PLAIN))
    return [Token(token[0], *token.span()) for token in found if not token["markup"]]


def span_of(run: list[Token]) -> Span:
    return Span(run[0].start, run[-1].end)


class Finder:
    def __init__(self, text: str) -> None:
        self._tokens = tokens(text)
        self._words = [token.text for token in self._tokens]
        self._joined = _joined(self._words)

    def occurrences(self, quote: list[Token]) -> Iterator[list[Token]]:
        """The text's own tokens at each."""
        wanted, offset = _joined([token.text for token in quote]), -1
        while (offset := self._joined.find(wanted, offset + 1)) >= 0:
            first = self._joined.count(" ", 0, offset)
            yield self._tokens[first : first + len(quote)]

    def nearest(self, quote: list[Token]) -> Span | None:
        """The passage that shares most of its words, in their order."""
        wanted = [token.text.casefold() for token in quote[:100]]
        places: dict[str, list[int]] = defaultdict(list)
        for place, word in enumerate(wanted):
            places[word].append(place)
        words = [word.casefold() for word in self._words]
        votes = Counter(at - place for at, word in enumerate(words) for place in places.get(word, ())[:3])

        def likeness(run: range) -> float:
            return SequenceMatcher(None, " ".join(words[run.start : run.stop]), " ".join(wanted)).ratio()

        runs = (
            range(max(0, start - before), min(len(words), start + len(wanted) + after))
            for start, _ in votes.most_common(_TRIED)
            for before, after in ((0, 0), (0, 1), (1, 0), (0, -1), (-1, 0))
        )
        best = max(filter(None, runs), key=likeness, default=None)
        return span_of(self._tokens[best.start : best.stop]) if best and likeness(best) >= 0.5 else None


def _joined(words: list[str]) -> str:
    return f" {' '.join(words)} "
