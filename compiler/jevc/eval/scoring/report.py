"""The report: one HTML file that needs no script and no network."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from jevc.assets import template
from jevc.eval.replies.reasoning import split_reasoning
from jevc.eval.scoring import tables
from jevc.eval.scoring.diagnosis import Finding
from jevc.eval.scoring.gate import Check
from jevc.eval.scoring.marking import pieces
from jevc.eval.scoring.sample import Pattern
from jevc.eval.scoring.scores import Scores, SkillScore
from jevc.eval.scoring.tally import NO_ANSWER, Confusion, Failure
from jevc.files import replacing

FAILURES_SHOWN = 25  # in each skill, beside the examples of its findings
_LARGEST_MATRIX = 10
_MOST_MATRICES = 4


@dataclass(frozen=True)
class Matrix:
    answers: list[str]
    rows: list[tuple[str, list[int]]]  # each gold, and how often it got each answer


def write_report(
    models: Sequence[Scores], items_name: str, path: Path, checks: Mapping[str, Sequence[Check]] = {}
) -> None:
    page = template("report.html.jinja").render(
        models=models,
        checks=checks,
        items_name=items_name,
        tables=tables,
        confusion=_confusion,
        shown_failures=_shown_failures,
        facts=_facts,
        pieces=pieces,
        as_text=_as_text,
        split_reasoning=split_reasoning,
    )
    with replacing(path) as scratch:
        scratch.write_text(page, encoding="utf-8", errors="backslashreplace")


def _confusion(skill: SkillScore) -> tuple[list[Matrix], tables.Table | None]:
    """A matrix for each set of options; where those are many or large, the commonest errors."""
    merged: dict[frozenset[str], tuple[Sequence[str], Confusion]] = {}
    for labels, counts in skill.tally.confusion.items():
        merged.setdefault(frozenset(labels), (labels, Counter()))[1].update(counts)
    if len(merged) <= _MOST_MATRICES and all(0 < len(labels) <= _LARGEST_MATRIX for labels in merged):
        return [_matrix(labels, counts) for labels, counts in merged.values()], None
    errors: Confusion = Counter()
    for _, counts in merged.values():
        errors.update({pair: count for pair, count in counts.items() if pair[0] != pair[1]})
    rows = [[gold, answer or NO_ANSWER, f"{count:,}"] for (gold, answer), count in errors.most_common(8)]
    return [], tables.Table(["gold", "answered", "times"], rows, names=2)


def _matrix(labels: Sequence[str], counts: Mapping[tuple[str, str | None], int]) -> Matrix:
    answers: list[str | None] = [*labels, None] if any(answer is None for _, answer in counts) else [*labels]
    return Matrix(
        answers=[NO_ANSWER if answer is None else answer for answer in answers],
        rows=[(gold, [counts.get((gold, answer), 0) for answer in answers]) for gold in labels],
    )


def _shown_failures(skill: SkillScore) -> list[Failure]:
    kept = skill.tally.failures
    found: list[Finding | Pattern] = [*skill.findings, *skill.patterns]
    examples = [name for each in found for name in each.examples if name in kept]
    others = [name for name in kept if name not in examples][:FAILURES_SHOWN]
    return [kept[name] for name in dict.fromkeys(examples + others)]


def _facts(state: str) -> list[tuple[str, str]]:
    """The fields of a state that is a flat JSON object; nothing for any other."""
    try:
        record = json.loads(state, parse_float=str, parse_int=str)
    except (ValueError, RecursionError):
        return []
    if not isinstance(record, dict) or any(isinstance(value, dict | list) for value in record.values()):
        return []
    return [(name, _as_text(value)) for name, value in record.items()]


def _as_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, indent=2, default=str)
