"""The phrasings of templates/rule.jinja."""

from dataclasses import dataclass
from functools import cache
from typing import Any, Literal

from jevc import assets

FRAMES = 3
STYLES = 2 * FRAMES  # each frame, with either set of comparison words


@cache
def phrases() -> Any:
    return assets.template("rule.jinja").module


@dataclass(frozen=True)
class Style:
    number: int

    @property
    def frame(self) -> int:
        return self.number % FRAMES

    def comparison(self, operator: str, use: Literal["clause", "noun", "count", "date", "time"]) -> str:
        return str(phrases().comparisons[use][self.number // FRAMES][operator])

    def heading(self, kind: str) -> str:
        return str(phrases().headings[self.frame][kind])

    @property
    def exception(self) -> str:
        return str(phrases().exceptions[self.frame])
