"""The sections of a policy: grounds that are set out topic by topic, and a scorecard."""

from collections.abc import Iterator, Sequence

from jevc.invent.domain import Topic
from jevc.invent.draft import Draft
from jevc.invent.formulas import Formula, denied, joined, written

_POINTS = (5, 10, 10, 15, 20, 20, 25, 30)
_LONGEST_SCORECARD = 14  # a longer one is split by topic


def grounds(draft: Draft, size: int, *, grave: bool) -> list[Formula]:
    """Conditions of which any one is enough. Only grave ones include the bars."""
    dice, end = draft.dice, draft.size + size
    topics = dice.shuffled(draft.domain.topics)
    found: dict[Topic, Formula] = {}
    for place, topic in enumerate(topics):
        left = end - draft.size
        share = min(left, max(-(-left // (len(topics) - place)), dice.integer(1, 4) + size // 8))
        before = draft.size
        if formula := _on_topic(draft, topic, share, grave):
            is_term = draft.size - before >= (2 if dice.chance(1, 4) else 3 if size > 4 else 4)
            found[topic] = _defined(draft, topic, formula, grave) if is_term else formula
    return [found[topic] for topic in draft.domain.topics if topic in found]


def _on_topic(draft: Draft, topic: Topic, size: int, grave: bool) -> Formula | None:
    dice, end = draft.dice, draft.size + size
    has_bar = grave and draft.has_bars and dice.chance(size, 8)
    bars = list(_concerns(draft, topic.bars, min(end, draft.size + 1 + size // 6))) if has_bar else []
    room = end - draft.size
    wanted = 0 if room < 2 else dice.choice([0, 1] if room < 4 else [0, 1, 1, 2] if room < 6 else [1, 2])
    counts = room - wanted >= 4 and dice.chance(1, 3)
    concerns = list(_concerns(draft, topic.concerns, end - min(wanted, len(topic.merits)) - counts))
    if not concerns:
        return joined("or", *bars) if bars else None
    excuses = [
        draft.merit(m) for m in dice.shuffled(topic.merits) if draft.size + counts + draft.cost(m) <= end
    ]
    parts: list[Formula] = [*concerns]
    if counts and len(parts) >= 3:
        draft.size += 1
        least, _ = draft.value(f"{topic.name}_count", [str(n) for n in range(2, min(len(parts), 4))])
        parts = [f"count({', '.join(concerns)}) >= {least}"]
    elif len(parts) >= 2 and dice.chance(1, 2):
        parts[-2:] = [joined("and", *parts[-2:])]
    if len(excuses) == 2 and len(parts) >= 2 and dice.chance(1, 2):
        parts[:2] = [joined("unless", part, excuse) for part, excuse in zip(parts, excuses, strict=False)]
    elif excuses:
        excused = dice.choice([1, len(parts)])
        excuse = joined("and" if dice.chance(1, 2) else "or", *excuses)
        parts[-excused:] = [joined("unless", joined("or", *parts[-excused:]), excuse)]
    return joined("or", *bars, *parts)


def _concerns(draft: Draft, conditions: Sequence[str], end: int) -> Iterator[str]:
    for condition in draft.dice.shuffled(conditions):
        if draft.has(condition) and draft.size + draft.cost(condition) <= end:
            yield draft.concern(condition)


def _defined(draft: Draft, topic: Topic, formula: Formula, grave: bool) -> Formula:
    subject = draft.domain.subject
    if grave:
        name = f"fails_{topic.name}"
        says, other = (f"{subject} {verb} the {topic.name} check" for verb in ("fails", "passes"))
    else:
        name = f"flagged_for_{topic.name}"
        says, other = (f"{subject} {verb} flagged for {topic.name}" for verb in ("is", "is not"))
    if as_requirement := grave and draft.states_requirements:
        name, formula, says, other = f"passes_{topic.name}", denied(formula), other, says
    name = draft.name(name)
    draft.lets.append(f'let {name} = {written(formula)}\n    says "{says}"\n    else "{other}"')
    return denied(name) if as_requirement else name


def scorecard(draft: Draft, size: int, cutoffs: int) -> list[Formula]:
    """That the risk score reaches each cutoff, from the highest down; nothing if no cutoffs suit it."""
    dice, end = draft.dice, draft.size + size - cutoffs
    topics = draft.domain.topics
    concerns = dice.shuffled([(topic, c, 1) for topic in topics for c in topic.concerns if draft.has(c)])
    merits = dice.shuffled([(topic, merit, -1) for topic in topics for merit in topic.merits])
    early = dice.integer(size // 8, size // 4)
    arms: list[tuple[Topic, int, str]] = []
    for topic, condition, sign in [*merits[:early], *concerns, *merits[early:]]:
        if draft.size + draft.cost(condition) <= end:
            points = dice.choice(_POINTS) if sign > 0 else -dice.choice(_POINTS[:4])
            arms.append((topic, points, draft.concern(condition) if sign > 0 else draft.merit(condition)))
    suitable = _cutoffs([points for _, points, _ in arms])
    if len(arms) < 3 or len(suitable) < cutoffs:
        return []
    arms.sort(key=lambda arm: (arm[1] < 0, topics.index(arm[0])))
    if len(arms) <= _LONGEST_SCORECARD:
        score = _points(draft, "risk score", arms)
    else:
        groups = {topic: [arm for arm in arms if arm[0] is topic] for topic in topics}
        parts = [
            _points(draft, f"{topic.name} risk score", group) for topic, group in groups.items() if group
        ]
        score = draft.name("total_risk_score")
        draft.lets.append(f'let {score} = {" + ".join(parts)}\n    called "the total risk score"')
    draft.size += cutoffs
    bands = (
        suitable[len(suitable) * n // cutoffs : len(suitable) * (n + 1) // cutoffs] for n in range(cutoffs)
    )
    relation = dice.choice([">=", ">=", ">"])
    limits = [[str(cutoff - 5 * (relation == ">")) for cutoff in band] for band in bands]
    return [f"{score} {relation} {draft.value('risk_cutoff', band)[0]}" for band in reversed(limits)]


def _points(draft: Draft, noun: str, arms: Sequence[tuple[Topic, int, str]]) -> str:
    name = draft.name(noun)
    lines = "".join(f"\n    {points:+} if {condition}" for _, points, condition in arms)
    draft.lets.append(f'let {name} = points{lines}\n    called "the {noun}"')
    return name


def _cutoffs(points: list[int]) -> list[int]:
    """Those that one concern alone seldom reaches, and that each arm can tip the score across."""
    most = sum(each for each in points if each > 0)
    step = 10 if most > 150 else 5
    low, high = (15, most) if len(points) < 6 else (max(30, most // 5 // step * step), most // 2 + 10)
    suitable = list(range(low, high + 1, step))
    for place, own in enumerate(points):
        sums = {0}
        for other in points[:place] + points[place + 1 :]:
            sums |= {total + other for total in sums}
        suitable = [c for c in suitable if any((total >= c) != (total + own >= c) for total in sums)]
    return suitable
