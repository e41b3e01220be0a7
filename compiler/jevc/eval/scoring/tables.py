"""Scores as tables and sentences, which the terminal and the report both show."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from jevc.eval.scoring.diagnosis import Finding
from jevc.eval.scoring.figures import difference
from jevc.eval.scoring.intervals import Estimate
from jevc.eval.scoring.metrics import Mean
from jevc.eval.scoring.sample import Pattern
from jevc.eval.scoring.scores import Scores, SkillScore, is_pairs
from jevc.formats.items.meta import CHANGING, PolicyNote

BLANK = "-"


@dataclass(frozen=True)
class Table:
    header: list[str]
    rows: list[list[str]]
    names: int = 1  # how many columns hold words; the rest hold numbers
    totals: int = 0  # how many of the last rows sum up the others


def percent(value: float | None) -> str:
    if value is None:
        return BLANK
    # Rounding must not make one error in a large set look like none.
    return "99.9%" if 0.999 < value < 1 - 1e-12 else f"{value:.1%}"


def span(estimate: Estimate | None, form: str = ".1f", scale: int = 100) -> str:
    interval = estimate.interval if estimate else None
    return " to ".join(f"{end * scale:{form}}" for end in interval) if interval else BLANK


def skills_table(scores: Scores) -> Table:
    gaps = any(skill.tally.unanswered for skill in scores.skills.values())
    header = ["skill", "n", "accuracy", "95% interval", "chance", "Brier", "95% interval", "ECE"]
    header += ["unanswered"] * gaps
    rows = [
        [name, *_skill_cells(skill), *[f"{skill.tally.unanswered:,}"] * gaps]
        for name, skill in scores.skills.items()
    ]
    totals = [
        [name, "", percent(pooled.value), span(pooled), *[""] * (len(header) - 4)]
        for name, pooled in _totals(scores).items()
    ]
    return Table(header, rows + totals, totals=len(totals))


def thresholds_table(scores: Scores) -> Table:
    skills = {name: edges for name, skill in scores.skills.items() if True in (edges := skill.tally.by_edge)}
    columns: dict[bool | None, str] = {True: "accuracy on a threshold", False: "far from one"}
    if any(None in edges for edges in skills.values()):
        columns[None] = "lacking a fact or a threshold"
    rows = [[name, *(_slice(edges.get(edge)) for edge in columns)] for name, edges in skills.items()]
    return Table(["skill", *columns.values()], rows)


def extras_table(scores: Scores) -> Table:
    rows = [
        [name, metric, _extra(metric, value, skill)]
        for name, skill in scores.skills.items()
        for metric, value in skill.extras.items()
    ]
    return Table(["skill", "metric", "value"], rows, names=2)


def abstention_table(scores: Scores) -> Table:
    skills = {name: s.tally.abstentions for name, s in scores.skills.items() if s.tally.abstentions.n}
    totals = [("all", scores.abstentions())] * (len(skills) > 1)
    rows = [
        [name, _slice(found.should), _slice(found.should_not)] for name, found in [*skills.items(), *totals]
    ]
    return Table(["skill", "abstains when it should", "when it should not"], rows, totals=len(totals))


def repeats_table(scores: Scores) -> Table:
    skills = {name: s.tally.repeats for name, s in scores.skills.items() if s.tally.repeats.tries > 1}
    rows = [
        [
            name,
            f"{repeats.right_on(1).n:,}",
            str(repeats.tries),
            *map(
                percent, (repeats.right_on(repeats.tries).value, repeats.per_try, repeats.right_on(1).value)
            ),
        ]
        for name, repeats in skills.items()
    ]
    return Table(["skill", "items", "tries", "right on all", "on one try", "on any"], rows)


def probes_table(scores: Scores) -> Table:
    rows = [
        [
            name,
            kind,
            "changes" if kind in CHANGING else "stays",
            f"{score.both_right.n:,}",
            percent(score.both_right.value),
            percent(score.changed.value),
        ]
        for name, kinds in scores.probes.items()
        for kind, score in kinds.items()
    ]
    return Table(["skill", "probe", "the gold", "pairs", "both right", "answer changed"], rows, names=3)


def usage(scores: Scores) -> str | None:
    spent = scores.spending
    if not spent.timed:
        return None
    median, slow = (f"{s:,.3f} s" if s >= 0.001 else "under 1 ms" for s in map(spent.latency, (50, 95)))
    latency = f"Latency of an item: median {median}, 95th percentile {slow}."
    if not spent.counted:
        return latency
    known = f", in the {spent.counted:,} of {spent.timed:,} answers that say" * (spent.counted < spent.timed)
    return f"Tokens: {spent.input_tokens:,} in and {spent.output_tokens:,} out{known}. {latency}"


def slices_table(skill: SkillScore) -> Table:
    """A skill's sources and splits, where it has several."""
    kinds = {"source": skill.tally.by_source, "split": skill.tally.by_split}
    rows = [
        [kind, name, f"{mean.n:,}", percent(mean.value)]
        for kind, slices in kinds.items()
        if len(slices) > 1
        for name, mean in sorted(slices.items())
    ]
    return Table(["slice", "name", "n", "accuracy"], rows, names=2)


def comparison_tables(models: Sequence[Scores]) -> list[Table]:
    """Accuracy and Brier score side by side, with each later model's difference from the first."""
    names = list(models[0].skills)
    header = [models[0].model]
    for scores in models[1:]:
        header += [scores.model, "difference", "95% interval"]
    accuracy = [_beside(name, [scores.skills[name].accuracy for scores in models]) for name in names]
    pooled = [_totals(scores) for scores in models]
    totals = [_beside(name, [each[name] for each in pooled]) for name in pooled[0]]
    brier = [_beside(name, [_brier(scores.skills[name]) for scores in models], ".3f", 1) for name in names]
    return [
        Table(["accuracy (%)", *header], accuracy + totals, totals=len(totals)),
        Table(["Brier", *header], brier),
    ]


def listing(policy: PolicyNote) -> list[str]:
    """The policy's lines, as an editor counts them."""
    return re.split(r"\r\n|\r|\n", policy.text.rstrip())


def misread_line(finding: Finding) -> str:
    lines, number = listing(finding.policy), finding.misreading.line
    return finding.misreading.code or (lines[number - 1].strip() if 0 < number <= len(lines) else "")


def evidence(finding: Finding) -> str:
    sentence = f"Followed on {finding.followed:,} of the {finding.exposed:,} questions that expose it"
    if finding.elsewhere is not None:
        sentence += f"; elsewhere {percent(finding.elsewhere)} of answers are wrong"
    return f"{sentence}."


def pattern_evidence(pattern: Pattern) -> str:
    sentence = f"It does so on {pattern.wrong:,} of the {pattern.n:,} questions where that would be an error"
    if not pattern.names_answer:
        sentence = f"Wrong on {pattern.wrong:,} of the {pattern.n:,} such questions"
    if pattern.elsewhere is not None:
        sentence += f"; elsewhere {percent(pattern.elsewhere)} of answers are wrong"
    partial = " A partial fit: the model does this only at times, or does something near it."
    return f"{sentence}.{partial * (pattern.names_cause and not pattern.is_followed)}"


def doubt(found: Finding | Pattern) -> str | None:
    if found.more_items is None:
        return None
    return f"About {found.more_items:,} more items would tell this from what fits about as well."


def patterns_lead(skill: SkillScore) -> bool:
    """Whether the best pattern explains more than the best finding does."""
    if not (skill.patterns and skill.findings):
        return bool(skill.patterns)
    finding, pattern = skill.findings[0], skill.patterns[0]
    is_beaten = bool(finding.rival) and finding.misreading.text not in pattern.alike
    return is_beaten or pattern.wrong > finding.followed


def caveat(finding: Finding) -> str | None:
    if finding.rival:
        return f"A partial fit. This explains its errors at least as well: {finding.rival}"
    if not finding.is_partial:
        return None
    return (
        f"A partial fit: this slip would be followed on about {finding.expected:,.0f}. "
        "The model makes it only at times, or makes another that is near it."
    )


def verdict(scores: Scores) -> str | None:
    """What to say when misreadings were tried and none is listed."""
    tried = [skill for skill in scores.skills.values() if skill.policies and skill.tally.tried]
    if not tried or any(skill.findings or skill.patterns for skill in tried):
        return None
    if failing := [name for skill in tried for name in skill.tally.failures]:
        return (
            "No misreading or pattern explains the errors better than chance does.\n"
            f"Failing items to open with `jevc show ITEMS ID`: {', '.join(failing[:3])}"
        )
    return "No errors, so no misreadings."


def _totals(scores: Scores) -> dict[str, Estimate]:
    pooled, categories = scores.pooled(), scores.by_category()
    if pooled is None or len(scores.skills) == 1:
        return {}
    totals = {f"mean of {name}": mean for name, mean in categories.items()} if len(categories) > 1 else {}
    pairs = any(map(is_pairs, scores.skills))
    return totals | {"mean, without pairs" if pairs else "mean of all": pooled}


def _skill_cells(skill: SkillScore) -> list[str]:
    brier = _brier(skill)
    return [
        f"{skill.n:,}",
        percent(skill.accuracy.value if skill.accuracy else None),
        span(skill.accuracy),
        percent(skill.tally.chance.value if skill.n else None),
        f"{brier.value:.3f}" if brier else BLANK,
        span(brier, ".3f", 1),
        f"{skill.ece:.3f}" if brier else BLANK,
    ]


def _brier(skill: SkillScore) -> Estimate | None:
    return None if skill.tally.sampled else skill.brier


def _extra(metric: str, value: float, skill: SkillScore) -> str:
    if not metric.startswith("auroc"):
        return percent(value)
    return BLANK if skill.tally.sampled else f"{value:.3f}"


def _slice(mean: Mean | None) -> str:
    return f"{percent(mean.value)} of {mean.n:,}" if mean and mean.n else BLANK


def _beside(
    name: str, estimates: Sequence[Estimate | None], form: str = ".1f", scale: int = 100
) -> list[str]:
    def cell(estimate: Estimate | None, form: str) -> str:
        return format(estimate.value * scale, form) if estimate else BLANK

    row = [name, cell(estimates[0], form)]
    for estimate in estimates[1:]:
        gap = difference(estimate, estimates[0])
        row += [cell(estimate, form), cell(gap, f"+z{form}"), span(gap, f"+z{form}", scale)]
    return row
