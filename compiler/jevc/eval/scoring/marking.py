"""The owner's document, cut into pieces at the ends of the passages that a model misreads."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from jevc.eval.scoring.diagnosis import Finding
from jevc.formats.items.meta import PolicyNote


class Piece(NamedTuple):
    text: str
    is_marked: bool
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
        yield Piece(text[here:there], is_marked, ending)
