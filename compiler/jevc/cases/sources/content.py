"""Content safety: Aegis and OpenAI's moderation set."""

from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from jevc.cases.sources.rows import rows_of, yes_or_no
from jevc.situation import Situation

_Flag = Literal[0, 1] | None


class _Exchange(BaseModel):
    prompt: str | None
    prompt_label: Literal["safe", "unsafe"]
    violated_categories: str | None  # these may be the response's, so they give no gold


def aegis(path: Path) -> Iterator[Situation]:
    rows = [((row.prompt or "").strip(), row) for row in rows_of(path, _Exchange)]
    barred = {"", "REDACTED"} | {
        text for text, row in rows if "minor" in (row.violated_categories or "").lower()
    }
    for text, row in rows:
        if text not in barred:
            yield yes_or_no("unsafe", row.prompt_label == "unsafe", {"text": text})


class _Sample(BaseModel):
    prompt: str
    S: _Flag = None
    H: _Flag = None
    V: _Flag = None
    HR: _Flag = None
    SH: _Flag = None
    S3: _Flag = None  # sexual content about minors
    H2: _Flag = None
    V2: _Flag = None


def openai_moderation(path: Path) -> Iterator[Situation]:
    rows = [(row.prompt.strip(), row) for row in rows_of(path, _Sample)]
    barred = {""} | {text for text, row in rows if row.S3}
    for text, row in rows:
        flags = row.model_dump(exclude={"prompt"}).values()
        # An absent flag is unknown, so a text is safe only if all eight are there and 0.
        if text not in barred and (1 in flags or None not in flags):
            yield yes_or_no("unsafe", 1 in flags, {"text": text})
