"""Which items a run of limited length asks about."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from jevc.formats.items.meta import PolicyNote
from jevc.formats.items.row import Item


def first_of_each_skill(items: Iterable[Item], limit: int) -> list[Item]:
    """`limit` items, shared evenly between the skills. A larger limit gives the same ones and more."""
    skills: dict[str, list[Item]] = defaultdict(list)
    notes: dict[str | None, PolicyNote] = {}
    for item in items:
        if len(skills[item.skill]) < limit:
            skills[item.skill].append(item)
        if item.meta and item.meta.policy:
            notes.setdefault(item.meta.spec, item.meta.policy)
    turns = (skill for turn in range(limit) for skill in skills if turn < len(skills[skill]))
    shares = Counter(skill for _, skill in zip(range(limit), turns, strict=False))
    chosen = [item for skill, share in shares.items() for item in skills[skill][:share]]
    # Diagnosis needs the policy, which only some rows of a spec carry.
    for position, item in enumerate(chosen):
        if item.meta and item.meta.spec in notes:
            meta = item.meta.model_copy(update={"policy": notes.pop(item.meta.spec)})
            chosen[position] = item.model_copy(update={"meta": meta})
    return chosen
