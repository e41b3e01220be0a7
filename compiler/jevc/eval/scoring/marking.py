"""The owner's document, cut into pieces at the ends of the passages that a model misreads."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

from jevc.eval.scoring.diagnosis import Finding
from jevc.formats.items.meta import PolicyNote

_CONTEXT = 4  # lines that stay in view on each side of a passage
_LONG = 1_000  # characters; a longer stretch between those is folded away


class Piece(NamedTuple):
    text: str
    look: Literal["plain", "marked", "folded"]
    ending: dict[int, bool]  # the rank of each finding with a passage that ends here; whether it is its first


def pieces(policy: PolicyNote, findings: Sequence[Finding]) -> Iterator[Piece]:
    """`findings` are all of a skill's, in their order. Passages may overlap."""
    text = policy.document or ""
    marks = [
        (start, end, rank)
        for rank, finding in enumerate(findings, 1)
        if finding.policy is policy
        for start, end in finding.misreading.passages
        if 0 <= start < end <= len(text)
    ]
    cuts = {0, len(text), *(cut for start, end, _ in marks for cut in (start, end))}
    firsts = {rank: end for _, end, rank in sorted(marks, reverse=True)}
    for here, there in pairwise(sorted(cuts)):
        is_marked = any(start <= here < end for start, end, _ in marks)
        ending = {rank: firsts[rank] == end for _, end, rank in marks if end == there}
        yield from [Piece(text[here:there], "marked", ending)] if is_marked else _unmarked(text[here:there])


def _unmarked(text: str) -> list[Piece]:
    lines = text.splitlines(keepends=True)
    before, middle, after = map("".join, (lines[:_CONTEXT], lines[_CONTEXT:-_CONTEXT], lines[-_CONTEXT:]))
    if len(middle) <= _LONG:
        return [Piece(text, "plain", {})]
    return [Piece(before, "plain", {}), Piece(middle, "folded", {}), Piece(after, "plain", {})]
