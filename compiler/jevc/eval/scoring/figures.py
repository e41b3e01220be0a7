"""Scores as plain data: what `--json` prints and `jevc.evaluate` returns."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

import pyarrow as pa

from jevc.eval.scoring.diagnosis import Finding
from jevc.eval.scoring.intervals import Estimate
from jevc.eval.scoring.metrics import Mean
from jevc.eval.scoring.predictors import Decide, Function
from jevc.eval.scoring.scores import Scores, SkillScore, score
from jevc.formats.items.read import as_items
from jevc.formats.items.row import Item


def evaluate(decide: Decide, items: Iterable[Item] | pa.Table) -> dict[str, Any]:
    """Ask `decide(state, questions)` about each item, and return what `jevc score --json` prints."""
    (scores,) = score(as_items(items), [Function(decide)])
    return figures(scores)


def figures(scores: Scores) -> dict[str, Any]:
    skills = scores.skills
    sources: dict[str, Mean] = defaultdict(Mean)
    for skill in skills.values():
        for source, mean in skill.tally.by_source.items():
            sources[source] = Mean(sources[source].n + mean.n, sources[source].total + mean.total)
    return {
        "skills": {name: _skill(skill) for name, skill in skills.items()},
        "pooled_by_category": {name: pooled.value for name, pooled in scores.by_category().items()},
        **_estimate("pooled_all", scores.pooled()),
        "per_source": {source: mean.value for source, mean in sorted(sources.items())},
        "per_split": {
            f"{name}/{split}": _slice(mean)
            for name, skill in skills.items()
            for split, mean in sorted(skill.tally.by_split.items())
        },
        "extras": {name: skill.extras for name, skill in skills.items() if skill.extras},
        "thresholds": {
            name: {side: _slice(edges.get(edge, Mean())) for side, edge in (("on", True), ("far", False))}
            for name, skill in skills.items()
            if True in (edges := skill.tally.by_edge)
        },
        "diagnosis": {
            name: [_finding(finding) for finding in skill.findings]
            for name, skill in skills.items()
            if skill.tally.evidence
        },
        "notes": scores.notes,
    }


def comparison(models: Sequence[Scores]) -> dict[str, Any]:
    """Several models' figures, and each later one's difference from the first."""
    first = models[0]
    return {
        "models": {scores.model: figures(scores) for scores in models},
        "differences": {
            scores.model: {
                "against": first.model,
                "skills": {
                    name: _estimate("accuracy", difference(skill.accuracy, first.skills[name].accuracy))
                    | _estimate("brier", difference(skill.brier, first.skills[name].brier))
                    for name, skill in scores.skills.items()
                },
                **_estimate("pooled_all", difference(scores.pooled(), first.pooled())),
            }
            for scores in models[1:]
        },
    }


def difference(later: Estimate | None, first: Estimate | None) -> Estimate | None:
    return later - first if later and first else None


def _skill(skill: SkillScore) -> dict[str, Any]:
    return {
        "n": skill.n,
        **_estimate("accuracy", skill.accuracy),
        **_estimate("brier", skill.brier),
        "ece": skill.ece,
        "unanswered": skill.tally.unanswered,
        "sampled": skill.tally.sampled,
    }


def _estimate(name: str, estimate: Estimate | None) -> dict[str, Any]:
    interval = estimate.interval if estimate else None
    return {
        name: estimate.value if estimate else None,
        f"{name}_interval": list(interval) if interval else None,
    }


def _slice(mean: Mean) -> dict[str, Any]:
    return {"n": mean.n, "accuracy": mean.value if mean.n else None}


def _finding(finding: Finding) -> dict[str, Any]:
    return {
        "line": finding.misreading.line,
        "misreading": finding.misreading.text,
        "exposed": finding.exposed,
        "followed": finding.followed,
        "examples": finding.examples,
        "file": finding.policy.file,
        "alike": [{"line": note.line, "misreading": note.text} for note in finding.alike],
    }
