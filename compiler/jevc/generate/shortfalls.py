"""Says what ran out, and what is left uncovered."""

import numpy as np

from jevc.chance import Ints, Mask
from jevc.generate.balance import Verdicts
from jevc.generate.pool import Pool
from jevc.generate.summary import Coverage
from jevc.generate.targets import EXPOSURES, Targets
from jevc.policy.policy import Policy
from jevc.wording.slips import sentence

_ADVICE = "ask for fewer, widen a range, or add a distractor such as `fact customer: person`"


def named(policy: Policy, verdicts: Verdicts, verdict: int) -> str:
    pairs = zip(policy.questions, verdicts.answers[:, verdict], strict=True)
    return " with ".join(
        f"the answer `{question.label(question.answers[a])}` of `{question.key}`" for question, a in pairs
    )


def shortage(policy: Policy, verdicts: Verdicts, so_far: Ints, spent: Mask, count: int) -> str | None:
    """The answer that ran out, if the count or the balance suffered by it."""
    found = []
    for question, answers in zip(policy.questions, verdicts.answers, strict=True):
        counts = np.bincount(answers[so_far], minlength=len(question.answers))
        for place in np.unique(answers).tolist():
            if spent[answers == place].all() and (len(so_far) < count or counts[place] < counts.max() - 1):
                label = question.label(question.answers[place])
                found.append(
                    (
                        counts[place],
                        f"the answer `{label}` of `{question.key}` ran out after {counts[place]:,}",
                    )
                )
    return min(found)[1] if found else None


def refusal(policy: Policy, count: int, what: str, shortage: str) -> str:
    if what == "pairs":
        return too_few_pairs(policy, 0)
    wish = f"{count:,} different items with even answers"
    return f"{policy.source.name}: cannot make {wish}: {shortage}; {_ADVICE}"


def too_few_pairs(policy: Policy, found: int) -> str:
    return (
        f"{policy.source.name}: cannot make {policy.header.missing:,} missing-fact pairs: "
        f"only {found:,} were found. Each needs a record of its own with a decisive fact "
        f"that no `when` reads and no question prints; {_ADVICE}"
    )


def imbalance(policy: Policy, verdicts: Verdicts, so_far: Ints, shortage: str | None) -> list[str]:
    if policy.header.pick and not shortage:
        return []  # of rival moves few can be right
    uneven = []
    for question, answers in zip(policy.questions, verdicts.answers, strict=True):
        if np.ptp(np.bincount(answers[so_far], minlength=len(question.answers))[np.unique(answers)]) > 1:
            uneven.append(f"`{question.key}`")
    reason = shortage or "the questions' answers hang together"
    return [f"the answers of {' and '.join(uneven)} are not equally frequent: {reason}"] if uneven else []


def coverage(policy: Policy, targets: Targets, shown: Ints, pool: Pool) -> tuple[Coverage, Coverage]:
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
            words = sentence(source, slip.slip, slip.node, slip.place)
            scarcity = (
                f" (cases that expose it: {pool.all_cases[number]})" if number in pool.all_cases else ""
            )
            tally.left.append(f"{place}, on {count} of {EXPOSURES} items{scarcity}: {words}")
        else:
            lack = "lies at one side of" if target.edge else "is decided one of the two ways by"
            tally.left.append(f"{place}: no item {lack} `{source.quote(target.span)}`")
    boundaries.left = list(dict.fromkeys(boundaries.left))
    return boundaries, misreadings
