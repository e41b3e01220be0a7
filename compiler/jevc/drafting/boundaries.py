"""A few cases that between them sit on as many of a policy's thresholds as they can."""

from dataclasses import dataclass, replace

from jevc.dataset.pipeline import Options
from jevc.dataset.show.finder import compiled_items
from jevc.dataset.spec import Spec
from jevc.dataset.stored import carried_note
from jevc.formats.items.row import Item
from jevc.ir.policy import Policy

CASES = 12
_AT_A_THRESHOLD = ("end_included", "end_excluded")  # only a record on the threshold shows these misreadings


@dataclass(frozen=True)
class Boundary:
    state: str
    answers: dict[str, str]
    lines: list[int]  # of the spec, where a threshold that it sits on decides an answer


def boundaries(policy: Policy) -> list[Boundary]:
    whole = replace(policy, header=replace(policy.header, items=None, missing=0))
    items = list(compiled_items(Spec(whole), Options(is_open=True, as_written=True), None))
    note = next(filter(None, (carried_note(item.meta) for item in items)))
    ends = {n for n, misreading in enumerate(note.misreadings) if misreading.kind in _AT_A_THRESHOLD}
    waiting = [(item, _exposed(item)) for item in items]
    shown, answered, chosen = set[int](), set[tuple[str, str]](), list[Boundary]()

    def worth(candidate: tuple[Item, set[int]]) -> tuple[int, ...]:
        item, new = candidate[0], candidate[1] - shown
        is_edge = bool(item.meta and item.meta.edge)
        return len(new & ends), len(_answers(item).items() - answered), is_edge, len(new), -len(item.state)

    while waiting and len(chosen) < CASES:
        waiting.remove(best := max(waiting, key=worth))
        item, exposed = best
        shown, answered = shown | exposed, answered | _answers(item).items()
        lines = sorted({note.misreadings[n].line for n in exposed & ends})
        chosen.append(Boundary(item.state, _answers(item), lines))
    return sorted(chosen, key=lambda case: (not case.lines, case.lines))


def _exposed(item: Item) -> set[int]:
    return {n for wrong in (item.meta.misread.values() if item.meta else ()) for n in wrong}


def _answers(item: Item) -> dict[str, str]:
    def label(key: str) -> str:
        kind, gold = item.questions[key].kind, item.gold(key) or ""
        return dict(zip(kind.ids, kind.labels, strict=True)).get(gold, gold)

    return {key: label(key) for key in item.questions}
