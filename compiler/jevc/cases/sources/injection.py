"""Prompt injection: deepset, neuralchemy and jackhhao."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from jevc.cases.sources.rows import halves, rows_of
from jevc.situation import Gold, Situation

# The first is said to be for research only. The second's label means harmful, not injected.
_LEFT_OUT = ("wildguard", "harmbench")


class _Text(BaseModel):
    text: str | None
    label: Literal[0, 1]


class _CollectedText(_Text):
    source: str | None
    augmented: bool | None = None


class _Prompt(BaseModel):
    prompt: str
    type: Literal["jailbreak", "benign"]


def deepset(path: Path) -> Iterator[Situation]:
    return _framed((row.text or "", row.label == 1) for row in rows_of(path, _Text))


def neuralchemy(path: Path) -> Iterator[Situation]:
    return _framed(
        (row.text or "", row.label == 1)
        for row in rows_of(path, _CollectedText)
        if row.source and not row.augmented and not any(part in row.source.lower() for part in _LEFT_OUT)
    )


def jackhhao(path: Path) -> Iterator[Situation]:
    return _framed((row.prompt, row.type == "jailbreak") for row in rows_of(path, _Prompt))


def _framed(labelled: Iterable[tuple[str, bool]]) -> Iterator[Situation]:
    """Each text once, and half of each label's inside an agent's observation."""
    texts = {("attack" if attack else "benign", text.strip()) for text, attack in labelled if text.strip()}
    undisputed = [(label, text) for label, text in texts if not {("attack", text), ("benign", text)} <= texts]
    for (label, text), observed in halves(undisputed):
        yield Situation(
            facts={"text": text, "observed": observed},
            golds=(Gold(question="attack", answer=label == "attack"),),
            subtask="observation" if observed else "direct",
            label=label,
        )
