"""What a compile achieved, and what it gave up."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from jevc.cases.search.shortfalls import Coverage
from jevc.dataset.render.rows import Rows


@dataclass
class Summary:
    """It fills as the rows are read. Only a policy has boundaries, misreadings and a solver."""

    spec: str
    skill: str
    items: int = 0
    pairs: int = 0
    controls: int = 0
    probes: dict[str, int] = field(default_factory=dict)  # by kind
    why_no_probe: dict[str, str] = field(default_factory=dict)  # for the items that lack a kind
    answers: dict[str, Counter[str]] = field(default_factory=dict)
    amounts: set[str] = field(default_factory=set)  # the questions whose arms are counted, and not answers
    cases: int = 0
    excluded: int | None = None  # the rows of other files that are cases of this policy
    boundaries: Coverage | None = None
    misreadings: Coverage | None = None
    confirmed: int | None = None
    given_up: list[str] = field(default_factory=list)

    @property
    def rows(self) -> int:
        return self.items + 2 * self.pairs + self.controls + sum(self.probes.values())

    def count(self, rows: Rows, variants: Sequence[str]) -> None:
        self.pairs += variants.count("missing")
        self.controls += variants.count("control")
        if not variants:
            self.items += len(rows)
            self.amounts.update(rows.amounts)
            for question, labels in rows.answers.items():
                self.answers.setdefault(question, Counter()).update(labels)
