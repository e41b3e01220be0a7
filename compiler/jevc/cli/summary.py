"""The summary that a compile ends with."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from jevc.cli.terminal import aligned, say

if TYPE_CHECKING:
    from collections import Counter

    from jevc.cases.search.shortfalls import Coverage
    from jevc.dataset.summary import Summary

_IN_FULL = 8  # specs; with more, each gets a line
_MOST_LISTED = 12


def show_summaries(summaries: Sequence["Summary"], output: Path) -> None:
    in_full = len(summaries) <= _IN_FULL
    if in_full:
        headings = [f"{summary.spec} ({summary.skill})" for summary in summaries]
    else:
        headings = aligned([(s.spec, f"{s.rows:,} rows", s.skill) for s in summaries], right=[1])
    for heading, summary in zip(headings, summaries, strict=True):
        say(heading)
        if rows := list(_lines(summary) if in_full else _shortfalls(summary)):
            say("\n".join(f"  {line}" for line in aligned(rows)))
    say(f"wrote {sum(summary.rows for summary in summaries):,} rows to {output}")


def _lines(summary: "Summary") -> Iterator[tuple[str, str]]:
    yield "items", f"{summary.items:,}"
    if summary.pairs:
        yield "missing-fact pairs", f"{summary.pairs:,}" + ", each with a control" * bool(summary.controls)
    if summary.probes:
        yield "probes", ", ".join(f"{kind} {count:,}" for kind, count in summary.probes.items())
    for key, counts in summary.answers.items():
        yield "answers", f"{key}: {(_arms if key in summary.amounts else _answers)(counts)}"
    yield "distinct cases", f"{summary.cases:,}"
    if summary.excluded is not None:
        yield "excluded", f"the cases of {summary.excluded:,} rows"
    if summary.boundaries:
        yield "boundaries reached", _share(summary.boundaries, "cannot be reached")
    if summary.misreadings:
        yield "misreadings exposed", _share(summary.misreadings, "change no answer")
    if summary.confirmed is not None:
        yield "solver confirmed", f"{summary.confirmed:,} of {summary.rows:,} rows"
    yield from _shortfalls(summary)


def _shortfalls(summary: "Summary") -> Iterator[tuple[str, str]]:
    yield from (("given up", text) for text in summary.given_up)
    for kind, count in summary.probes.items():
        if lacking := summary.items - count:
            yield f"no {kind} probe", f"{lacking:,} item{'s' * (lacking > 1)}: {summary.why_no_probe[kind]}"
    for label, coverage in (("not reached", summary.boundaries), ("underexposed", summary.misreadings)):
        left = coverage.left if coverage else []
        yield from ((label, text) for text in left[:_MOST_LISTED])
        if len(left) > _MOST_LISTED:
            yield label, f"and {len(left) - _MOST_LISTED:,} more; a larger --items covers more"


def _arms(counts: "Counter[str]") -> str:
    if len(counts) > _MOST_LISTED:
        return _answers(counts, "arms")
    return ", ".join(
        f"{count:,} from {label}" if label[-1].isdigit() else f"{count:,} {label.strip('()')}"
        for label, count in counts.items()
    )


def _answers(counts: "Counter[str]", noun: str = "answers") -> str:
    if len(counts) <= _MOST_LISTED:
        # After a label such as "tier 2", a bare count would read as more of it.
        form = "{} ({:,})" if any(label[-1:].isdigit() for label in counts) else "{} {:,}"
        return ", ".join(form.format(*pair) for pair in counts.items())
    least, most = min(counts.values()), max(counts.values())
    return f"{len(counts):,} {noun}, {least:,}{f' to {most:,}' * (most > least)} items each"


def _share(coverage: "Coverage", why_not: str) -> str:
    return (
        f"{coverage.reached:,} of {coverage.possible:,}"
        + f" ({coverage.impossible:,} more {why_not})" * bool(coverage.impossible)
    )
