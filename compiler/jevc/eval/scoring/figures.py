"""Scores as plain data: what `--json` prints and `jevc.evaluate` returns."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from jevc.eval.scoring.abstention import Abstentions
from jevc.eval.scoring.changes import Changes, in_all_skills
from jevc.eval.scoring.diagnosis import Finding
from jevc.eval.scoring.gate import Check
from jevc.eval.scoring.intervals import Estimate
from jevc.eval.scoring.metrics import Mean
from jevc.eval.scoring.repeats import Repeats
from jevc.eval.scoring.sample import Pattern
from jevc.eval.scoring.scores import Scores, SkillScore
from jevc.eval.scoring.spending import Spending
from jevc.eval.scoring.tally import NO_ANSWER, Tally


def figures(scores: Scores, checks: Sequence[Check] = ()) -> dict[str, Any]:
    skills = scores.skills
    where_they_apply = {
        "abstention": scores.abstentions().n and _abstention(scores),
        "repeats": {
            name: _repeats(s.tally.repeats) for name, s in skills.items() if s.tally.repeats.tries > 1
        },
        "more_items": {name: skill.more_items for name, skill in skills.items() if skill.more_items},
        "probes": {
            name: {
                kind: {"n": s.both_right.n, "both_right": s.both_right.value, "changed": s.changed.value}
                for kind, s in kinds.items()
            }
            for name, kinds in scores.probes.items()
        },
        "usage": scores.spending.timed and _usage(scores.spending),
        "against": scores.changes and _against(scores.changes),
        "gate": [check._asdict() for check in checks],
    }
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
        "patterns": {name: list(map(_pattern, skill.patterns)) for name, skill in skills.items()},
        **{key: value for key, value in where_they_apply.items() if value},
        "notes": scores.notes,
    }


def comparison(models: Sequence[Scores], checks: Mapping[str, Sequence[Check]] = {}) -> dict[str, Any]:
    """Several models' figures, and each later one's difference from the first."""
    first = models[0]
    return {
        "models": {scores.model: figures(scores, checks.get(scores.model, ())) for scores in models},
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
        "confusion": _confusion(skill.tally),
    }


def _confusion(tally: Tally) -> dict[str, dict[str, int]]:
    by_gold: dict[str, Counter[str]] = defaultdict(Counter)
    for counts in tally.confusion.values():
        for (gold, answer), count in counts.items():
            by_gold[gold][NO_ANSWER if answer is None else answer] += count
    return {gold: dict(answers.most_common()) for gold, answers in sorted(by_gold.items())}


def _abstention(scores: Scores) -> dict[str, Any]:
    def rates(found: Abstentions) -> dict[str, Any]:
        sides = {"should": found.should, "should_not": found.should_not}
        return {side: {"n": mean.n, "rate": mean.value if mean.n else None} for side, mean in sides.items()}

    skills = {name: skill.tally.abstentions for name, skill in scores.skills.items()}
    return rates(scores.abstentions()) | {
        "skills": {name: rates(found) for name, found in skills.items() if found.n}
    }


def _repeats(repeats: Repeats) -> dict[str, Any]:
    always = repeats.right_on(repeats.tries)
    return {
        "tries": repeats.tries,
        "n": always.n,
        "right_on_all": always.value,
        "right_per_try": repeats.per_try,
        "right_on_any": repeats.right_on(1).value,
    }


def _usage(spending: Spending) -> dict[str, Any]:
    return {
        "input_tokens": spending.input_tokens if spending.counted else None,
        "output_tokens": spending.output_tokens if spending.counted else None,
        "latency_median": spending.latency(50),
        "latency_p95": spending.latency(95),
    }


def _against(changes: Changes) -> dict[str, Any]:
    return {
        "worse": any(test.is_worse for test in changes.tests),
        "compared": changes.compared,
        "broke": list(in_all_skills(changes.broke)),
        "fixed": list(in_all_skills(changes.fixed)),
        "only_old": changes.only_old,
        "only_new": changes.only_new,
        "tests": [test._asdict() for test in changes.tests],
    }


def _estimate(name: str, estimate: Estimate | None) -> dict[str, Any]:
    interval = estimate.interval if estimate else None
    return {
        name: estimate.value if estimate else None,
        f"{name}_interval": list(interval) if interval else None,
    }


def _slice(mean: Mean) -> dict[str, Any]:
    return {"n": mean.n, "accuracy": mean.value if mean.n else None}


def _pattern(pattern: Pattern) -> dict[str, Any]:
    keys = "kind", "facts", "sentence", "n", "wrong", "examples", "partial", "alike", "more_items"
    return {key: getattr(pattern, key) for key in keys}


def _finding(finding: Finding) -> dict[str, Any]:
    return {
        "line": finding.misreading.line,
        "misreading": finding.misreading.text,
        "exposed": finding.exposed,
        "followed": finding.followed,
        "examples": finding.examples,
        "file": finding.policy.file,
        "passages": finding.passages,
        "partial": finding.is_partial,
        "rival": finding.rival,
        "more_items": finding.more_items,
        "alike": [{"line": note.line, "misreading": note.text} for note in finding.alike],
    }
