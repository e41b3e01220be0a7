"""Says what ran out, and what is left uncovered."""

from dataclasses import dataclass, field

import numpy as np

from jevc.cases.search.balance import Strata, StratumCounts
from jevc.cases.search.pool import Pool
from jevc.cases.search.targets import EXPOSURES
from jevc.cases.shortage import Shortage
from jevc.chance import Ints
from jevc.ir.policy import Policy
from jevc.text.misreadings import sentence

_ADVICE = "ask for fewer, widen a range, or add a distractor such as `fact customer: person`"


@dataclass
class Coverage:
    reached: int = 0
    possible: int = 0  # those that the solver did not rule out
    impossible: int = 0
    left: list[str] = field(default_factory=list)


def shortage(policy: Policy, strata: Strata, totals: StratumCounts, *, is_short: bool = False) -> str | None:
    """The answer that ran out, if the balance suffered by it, or the count `is_short`."""
    found = []
    for question, answers in zip(policy.questions, strata.answers, strict=True):
        counts = _counts(answers, totals)
        for place, count in counts.items():
            if totals.spent[answers == place].all() and (is_short or count < max(counts.values()) - 1):
                label = question.answers[place].label
                found.append((count, f"the answer `{label}` of `{question.key}` ran out after {count:,}"))
    return min(found)[1] if found else None


def _counts(answers: Ints, totals: StratumCounts) -> dict[int, int]:
    """How many items have each of a question's reachable answers."""
    return {place: int(totals.used[answers == place].sum()) for place in np.unique(answers).tolist()}


def too_few_items(policy: Policy, count: int, shortage: str) -> Shortage:
    reason = f"cannot make {count:,} different items with even answers: {shortage}"
    return Shortage(policy.source.name, reason, _ADVICE)


def too_few_pairs(policy: Policy, found: int) -> Shortage:
    reason = (
        f"cannot make {policy.header.missing:,} missing-fact pairs: only {found:,} found. "
        "Each needs a record of its own with a decisive fact that no `when` reads and no question prints"
    )
    return Shortage(policy.source.name, reason, _ADVICE, "missing")


def imbalance(policy: Policy, strata: Strata, totals: StratumCounts) -> list[str]:
    ran_out = shortage(policy, strata, totals)
    if policy.header.pick and not ran_out:
        return []  # of rival moves few can be right
    uneven = [
        f"`{question.key}`"
        for question, answers in zip(policy.questions, strata.answers, strict=True)
        if np.ptp(list(_counts(answers, totals).values())) > 1
    ]
    reason = ran_out or "the questions' answers hang together"
    return [f"the answers of {' and '.join(uneven)} are not equally frequent: {reason}"] if uneven else []


def coverage(pool: Pool, shown: Ints) -> tuple[Coverage, Coverage]:
    policy, targets = pool.sampler.policy, pool.targets
    source, boundaries, misreadings = policy.source, Coverage(), Coverage()
    for number, (target, count) in enumerate(zip(targets.all, shown.tolist(), strict=True)):
        if target.kind in ("answer", "arm"):
            continue
        tally, slip = (misreadings, target.misreading) if target.misreading else (boundaries, None)
        if pool.impossible[number]:
            tally.impossible += 1
            continue
        tally.possible += 1
        place = f"line {source.line(target.span.start)}"
        if count >= (EXPOSURES if slip else 1):
            tally.reached += 1
        elif slip:
            words = sentence(policy, slip.misreading)
            scarcity = (
                f" (cases that expose it: {pool.all_cases[number]})" if number in pool.all_cases else ""
            )
            tally.left.append(f"{place}, on {count} of {EXPOSURES} items{scarcity}: {words}")
        else:
            tally.left.append(f"{place}: no item {target.lack} `{source.quote(target.span)}`")
    boundaries.left = list(dict.fromkeys(boundaries.left))
    return boundaries, misreadings
