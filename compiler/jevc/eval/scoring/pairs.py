"""Missing-fact pairs: does a model's confidence fall when a question becomes undecidable?"""

from collections import defaultdict

from jevc.eval.scoring.metrics import auroc
from jevc.formats.items.row import Item

_METRICS = {"complete": "auroc", "control": "auroc_control"}

_Sides = tuple[list[float | None], list[float | None]]  # of decidable questions, and of their emptied twins


class Pairs:
    def __init__(self) -> None:
        # (task, variant, question key) -> stem -> top probability, or None for no answer
        self._confidence: dict[tuple[str, str, str], dict[str, float | None]] = defaultdict(dict)
        self._stems: set[str] = set()  # of the `missing` rows

    def add(self, item: Item, key: str, confidence: float | None) -> None:
        if item.variant == "missing":
            self._stems.add(item.stem)
            if item.targets.get(key):
                return
        parts = item.source.split(":")
        task = ":".join(parts[1:-1]) or parts[-1]
        self._confidence[task, str(item.variant), key][item.stem] = confidence

    def aurocs(self) -> dict[str, float]:
        return {name: auroc(*sides) for name, sides in self._sides().items()}

    def has_gaps(self) -> bool:
        """Whether a question that AUROC compares has no answer."""
        return any(None in side for sides in self._sides().values() for side in sides)

    def _sides(self) -> dict[str, _Sides]:
        sides: dict[str, _Sides] = defaultdict(lambda: ([], []))
        for (task, variant, key), twins in self._confidence.items():
            emptied = self._confidence.get((task, "missing", key))
            if emptied and variant in _METRICS:
                higher, lower = sides[f"{_METRICS[variant]}/{task}"]
                # A question that stays decidable in its twin says nothing; one with no twin may.
                higher += [p for name, p in twins.items() if name in emptied or name not in self._stems]
                lower += emptied.values()
        return {name: (higher, lower) for name, (higher, lower) in sorted(sides.items()) if higher}
