"""`jevc verify`."""

from collections import Counter
from textwrap import indent
from typing import TYPE_CHECKING

import typer

from jevc.cli.options import ConfigOption, ItemsArgument, SkillOption
from jevc.cli.spec_options import EffortOption
from jevc.cli.terminal import counted_in, progress, say
from jevc.errors import JevcError

if TYPE_CHECKING:
    from jevc.dataset.verify.verify import Finding, Verification

_MOST_LISTED = 5
_REWORDED = "the text is unedited, but this release words the rule otherwise"


def command(
    items: ItemsArgument,
    config: ConfigOption = None,
    skill: SkillOption = None,
    _effort: EffortOption = 1,
) -> None:
    """Derive each item's gold again, and name the rows that were altered."""
    from jevc.dataset.verify.verify import Verdict, Verification
    from jevc.formats.items.read import read_items

    verification = Verification()
    unexplained: Counter[str] = Counter()

    def unreadable(fault: JevcError) -> None:
        verification.counts[Verdict.ALTERED] += 1
        say(_one_line(str(fault)))

    rows = read_items(items, config=config, skill=skill, on_fault=unreadable)
    with progress("verifying", None) as advance:
        for finding in verification.findings(counted_in(rows, advance)):
            if finding.verdict is Verdict.ALTERED:
                _report(finding, "altered")
            elif finding.verdict is Verdict.UNKNOWN:
                unexplained[finding.reasons[0]] += 1
                if unexplained[finding.reasons[0]] <= _MOST_LISTED:
                    _report(finding, "cannot tell")
    for reason, count in unexplained.items():
        if count > _MOST_LISTED:
            say(f"and {count - _MOST_LISTED:,} more: cannot tell\n  {_one_line(reason)}")
    _summarize(verification)
    if not verification.counts:
        raise JevcError(f"nothing was verified: no row of {items} carries a policy in its meta")
    if verification.failed:
        raise typer.Exit(1)


def _report(finding: "Finding", verdict: str) -> None:
    say(f"{_one_line(finding.id)}: {verdict}")
    say(indent("\n".join(finding.reasons), "  "))


def _summarize(verification: "Verification") -> None:
    from jevc.dataset.verify.verify import Verdict

    counts, unchecked = verification.counts, verification.unchecked
    lines = [
        ("verified", counts[Verdict.VERIFIED], ""),
        ("gold only", counts[Verdict.REWORDED], _REWORDED),
        ("altered", counts[Verdict.ALTERED], ""),
        ("cannot tell", counts[Verdict.UNKNOWN], ""),
        ("not checked", unchecked.total(), f"no policy stands behind them: {_listed(list(unchecked))}"),
    ]
    for label, count, remark in lines:
        if count or label == "verified":
            say(f"{label:<12}{count:>7,} row{'s' * (count != 1)}" + f" ({remark})" * bool(remark))


def _listed(names: list[str]) -> str:
    return _one_line(", ".join(names[:_MOST_LISTED])) + ", ..." * (len(names) > _MOST_LISTED)


def _one_line(text: str) -> str:
    return text.replace("\n", "\\n")
