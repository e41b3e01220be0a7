"""Rules and definitions that people wrote: ShARC and the patent phrases."""

from collections.abc import Iterator
from pathlib import Path

from pydantic import BaseModel, Field

from jevc.cases.sources.rows import rows_of, yes_or_no
from jevc.situation import Gold, Situation

_YES, _NO = 0, 1  # 2 is "irrelevant" and 3 "clarification needed"


class _Utterance(BaseModel):
    snippet: str
    scenario: str
    question: str
    history: str
    label: int = Field(ge=0, le=3)


def sharc(path: Path) -> Iterator[Situation]:
    for row in rows_of(path, _Utterance):
        if row.label in (_YES, _NO):
            texts = {
                "rule": row.snippet,
                "scenario": row.scenario,
                "history": row.history,
                "question": row.question,
            }
            yield yes_or_no("answer", row.label == _YES, {name: text.strip() for name, text in texts.items()})


class _Pair(BaseModel):
    anchor: str
    target: str
    context: str = Field(pattern=r"^[A-H]\d\d$")  # a class of the Cooperative Patent Classification
    score: float = Field(ge=0, le=1, multiple_of=0.25)


def patent_phrases(path: Path) -> Iterator[Situation]:
    for row in rows_of(path, _Pair):
        level = round(4 * row.score)
        facts = {
            "anchor": row.anchor.strip(),
            "target": row.target.strip(),
            "cpc_class": row.context,
            "section": row.context[0],
        }
        yield Situation(facts=facts, golds=(Gold(question="similarity", answer=level),), label=str(level))
