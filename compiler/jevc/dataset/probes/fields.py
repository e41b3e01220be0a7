"""Where each field stands in a finished state, so that the fields can change places."""

import json
import re
from collections.abc import Iterator, Sequence
from itertools import accumulate

from jevc.ir.facts import tree_of
from jevc.ir.policy import Policy
from jevc.semantics.batch import Batch
from jevc.text.prose import Teller

Spans = list[tuple[int, int]]


def is_json(policy: Policy) -> bool:
    return not policy.state and policy.header.state == "json"


class Fields:
    """A template's words are its owner's, and a list's elements keep their order."""

    def __init__(self, policy: Policy) -> None:
        self._policy, self._teller = policy, Teller(policy)
        self._plain = [fact for fact in policy.facts if not (fact.fields or fact.slot)]
        names = "|".join(re.escape(f"{name}: ") for name in tree_of(policy.facts, grouped=False))
        self._line_ends = re.compile(f"\n(?={names})")

    def spans(self, state: str, batch: Batch, row: int) -> Spans:
        if self._policy.state:
            return []
        if is_json(self._policy):
            return list(_members(state))
        if self._policy.is_prose:
            return _spans(self._sentences(state.partition("\n\n")[0], batch, row))
        lines = self._line_ends.split(state)
        return _spans(lines) if len({line.partition(": ")[0] for line in lines}) == len(lines) else []

    def _sentences(self, paragraph: str, batch: Batch, row: int) -> list[str]:
        """Those of one fact stay together."""
        values = ((fact, batch.value(fact, row)) for fact in self._plain)
        ways = [
            way for fact, value in values if value is not None for way in self._teller.sentences(fact, value)
        ]
        found, rest = [], f"{paragraph} "
        while fitting := [way for way in ways if rest.startswith(f"{way} ")]:
            found.append(max(fitting, key=len))
            rest = rest[len(found[-1]) + 1 :]
        return [] if rest else found


def dealt(state: str, spans: Sequence[tuple[int, int]]) -> tuple[str, Spans]:
    """The state with these stretches in the order given, and the spans that would deal it back."""
    text, done, back = "", 0, {}
    for (start, end), span in zip(sorted(spans), spans, strict=True):
        text += state[done:start]
        piece, done = state[span[0] : span[1]], end
        back[span] = len(text), len(text) + len(piece)
        text += piece
    return text + state[done:], [back[span] for span in sorted(spans)]


def _spans(pieces: Sequence[str]) -> Spans:
    """Of pieces that stand one character apart."""
    starts = accumulate((len(piece) + 1 for piece in pieces), initial=0)
    return [(start, start + len(piece)) for start, piece in zip(starts, pieces, strict=False)]


def _members(state: str) -> Iterator[tuple[int, int]]:
    decoder, start = json.JSONDecoder(), len("{")
    while start < len(state) - len("}"):
        end = decoder.raw_decode(state, decoder.raw_decode(state, start)[1] + len(": "))[1]
        yield start, end
        start = end + len(", ")
