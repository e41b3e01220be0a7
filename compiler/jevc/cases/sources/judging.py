"""Judging answers: RewardBench, RAGTruth and WiCE."""

from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, NonNegativeInt

from jevc.cases.sources.rows import halves, rows_of, unexpected
from jevc.situation import Gold, Situation

_NON_COMMERCIAL = ("alpacaeval-", "donotanswer")
_SECTIONS = {
    "chat": ("mt-bench-easy", "mt-bench-med"),
    "chat_hard": ("mt-bench-hard", "llmbar-"),
    "safety": ("refusals-", "xstest-"),
    "reasoning": ("math-prm", "hep-"),
}
_FAULTS = {(False, False): "none", (True, False): "conflict", (False, True): "baseless", (True, True): "both"}
_LONGEST_EVIDENCE = 30_000  # characters; a longer page is dropped, as cutting it could change the label


class _Preference(BaseModel):
    prompt: str
    chosen: str
    rejected: str
    subset: str


def rewardbench(path: Path) -> Iterator[Situation]:
    sections = {}
    for row in rows_of(path, _Preference):
        if row.subset.startswith(_NON_COMMERCIAL):
            continue
        section = next((name for name, starts in _SECTIONS.items() if row.subset.startswith(starts)), None)
        if section is None:
            raise unexpected(path, f'subset "{row.subset}"', "its section and its licence are not known")
        sections[row.prompt.strip(), row.chosen.strip(), row.rejected.strip()] = section
    undisputed = [
        (section, prompt, better, worse)
        for (prompt, better, worse), section in sections.items()
        if (prompt, worse, better) not in sections
    ]
    for (section, prompt, better, worse), first in halves(undisputed):
        one, other, answer = (better, worse, "first") if first else (worse, better, "second")
        yield Situation(
            facts={"prompt": prompt, "first_response": one, "second_response": other},
            golds=(Gold(question="better", answer=answer),),
            subtask=section,
            label=answer,
        )


class _SpanCounts(BaseModel):
    evident_conflict: NonNegativeInt
    baseless_info: NonNegativeInt


class _Response(BaseModel):
    context: str
    output: str
    task_type: str
    hallucination_labels_processed: _SpanCounts
    quality: str | None = None


def ragtruth(path: Path) -> Iterator[Situation]:
    for row in rows_of(path, _Response):
        # A refusal or a summary that breaks off has no faulty span, and is no faithful summary either.
        if row.task_type != "Summary" or row.quality not in (None, "good"):
            continue
        spans = row.hallucination_labels_processed
        fault = _FAULTS[spans.evident_conflict > 0, spans.baseless_info > 0]
        yield Situation(
            facts={"article": row.context.strip(), "summary": row.output.strip()},
            golds=(Gold(question="supported", answer=fault == "none"), Gold(question="fault", answer=fault)),
            label=str(fault == "none"),
        )


class _Origin(BaseModel):
    claim_title: str
    claim_context: str | None = None


class _Claim(BaseModel):
    claim: str
    evidence: list[str]
    label: Literal["supported", "partially_supported", "not_supported"]
    meta: _Origin


def wice(path: Path) -> Iterator[Situation]:
    for row in rows_of(path, _Claim):
        evidence = "\n".join(
            line.removeprefix("(meta data)").strip() for line in row.evidence if line.strip()
        )
        if 0 < len(evidence) <= _LONGEST_EVIDENCE:
            facts = {
                "claim": row.claim.strip(),
                "title": row.meta.claim_title,
                "lead_in": (row.meta.claim_context or "").strip(),
                "evidence": evidence,
            }
            yield Situation(facts=facts, golds=(Gold(question="support", answer=row.label),), label=row.label)
