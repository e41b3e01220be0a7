"""The sections of a policy: grounds that are set out topic by topic, and a scorecard."""

from collections.abc import Sequence
from itertools import combinations
from typing import Literal

from jevc.invent.domain import Topic
from jevc.invent.draft import Draft, Section
from jevc.invent.formulas import Formula, Joined, denied, joined, written

_MAJOR, _MINOR, _MERIT = (10, 15, 20, 20, 25, 30), (5, 10), (-5, -10, -10, -15)  # points
_LONGEST_SCORECARD = 14  # a longer one is split by topic


def grounds(draft: Draft, size: int, section: Section) -> list[Formula]:
    """Conditions of which any one is enough."""
    dice, end = draft.dice, draft.size + size
    topics = dice.shuffled(draft.domain.topics)
    found: dict[Topic, Formula] = {}
    for place, topic in enumerate(topics):
        left, before = end - draft.size, draft.size
        share = min(left, max(-(-left // (len(topics) - place)), dice.integer(1, 4) + size // 8))
        if formula := _on_topic(draft, topic, share, section):
            is_long = draft.size - before >= (2 if dice.chance(1, 4) else 3 if size > 4 else 4)
            is_term = is_long and (isinstance(formula, Joined) or formula.startswith("count("))
            found[topic] = _defined(draft, topic, formula, section) if is_term else formula
    return [found[topic] for topic in draft.domain.topics if topic in found]


def _on_topic(draft: Draft, topic: Topic, size: int, section: Section) -> Formula | None:
    dice, end = draft.dice, draft.size + size
    has_bar = section == "checks" and draft.can_refuse and dice.chance(size, 7)
    bars = _taken(
        draft, topic.bars if has_bar else (), section, min(end, draft.size + 1 + size // 6)
    ).values()
    room = end - draft.size
    merits = 0 if room < 2 else dice.choice([0, 1] if room < 4 else [0, 1, 1, 2] if room < 6 else [1, 2])
    counts = room - merits >= 4 and dice.chance(1, 3)
    offered = topic.concerns if section == "checks" else topic.all_concerns
    concerns = _taken(draft, offered, section, end - min(merits, len(topic.merits)) - counts)
    parts: dict[tuple[str, ...], Formula] = {(concern,): text for concern, text in concerns.items()}
    # Under `and`, each concern excuses the other, which makes sense only if they are related.
    pairs = [pair for pair in combinations(concerns, 2) if topic.relates(*pair)]
    if counts and len(concerns) >= 3:
        draft.size += 1
        least, _ = draft.value(f"{topic.name}_count", ["2", "3"][: len(concerns) - 2])
        parts = {tuple(concerns): f"count({', '.join(concerns.values())}) >= {least}"}
    elif pairs and dice.chance(3, 4):
        first, second = dice.choice(pairs)
        parts[first, second] = joined("and", parts.pop((first,)), parts.pop((second,)))
    found = [*bars, *_with_exceptions(draft, topic, parts, end)]
    return joined("or", *found) if found else None


def _taken(draft: Draft, conditions: Sequence[str], section: Section, end: int) -> dict[str, str]:
    """As many as there is room for, each with its text."""
    return {
        condition: draft.concern(condition, section)
        for condition in draft.dice.shuffled(conditions)
        if draft.has(condition) and draft.size + draft.cost(condition) <= end
    }


def _with_exceptions(
    draft: Draft, topic: Topic, parts: dict[tuple[str, ...], Formula], end: int
) -> list[Formula]:
    """Each part is keyed by its concerns. A merit is an exception only to those that it excuses."""
    dice, plain = draft.dice, dict(parts)
    exceptions: list[tuple[list[tuple[str, ...]], Formula]] = []
    for merit in dice.shuffled(topic.merits):
        if draft.size + draft.cost(merit.condition) > end:
            continue
        excused = [key for key in parts if 2 * sum(map(merit.excuses, key)) >= len(key)]
        free = [key for key in excused if key in plain]
        if exceptions and set(exceptions[-1][0]) <= set(excused) and (not free or dice.chance(1, 2)):
            keys, earlier = exceptions.pop()
            word: Literal["and", "or"] = "and" if dice.chance(1, 5) else "or"
            exceptions.append((keys, joined(word, earlier, draft.merit(merit.condition))))
        elif free:
            keys = free[: dice.choice([1, len(free)])]
            plain = {key: part for key, part in plain.items() if key not in keys}
            exceptions.append((keys, draft.merit(merit.condition)))
    return [
        *plain.values(),
        *(joined("unless", joined("or", *map(parts.__getitem__, keys)), merit) for keys, merit in exceptions),
    ]


def _defined(draft: Draft, topic: Topic, formula: Formula, section: Section) -> Formula:
    check = f"the {topic.name} check"
    # A case that only pays more or waits longer has failed nothing.
    if can_fail := section == "checks" and draft.can_refuse:
        name = f"fails_{topic.name}"
        says, other = (f"{draft.domain.subject} {verb} {check}" for verb in ("fails", "passes"))
    else:
        flag = "red flag" if section == "checks" else "warning"
        name, says, other = f"{topic.name}_{flag}", f"{check} raises a {flag}", f"{check} raises no {flag}"
    if as_requirement := can_fail and draft.states_requirements:
        name, formula, says, other = f"passes_{topic.name}", denied(formula), other, says
    name = draft.name(name)
    draft.lets.append(f'let {name} = {written(formula)}\n    says "{says}"\n    else "{other}"')
    return denied(name) if as_requirement else name


def scorecard(draft: Draft, size: int, cutoffs: int) -> list[Formula]:
    """That the risk score reaches each cutoff, from the highest down; nothing if this draw makes no sense."""
    dice, end = draft.dice, draft.size + size - cutoffs
    topics = draft.domain.topics
    concerns = dice.shuffled(
        [(t, c, _MINOR if c in t.minor else _MAJOR) for t in topics for c in t.all_concerns if draft.has(c)]
    )
    merits = dice.shuffled([(t, merit.condition, _MERIT) for t in topics for merit in t.merits])
    early = dice.integer(size // 8, size // 4)
    arms: list[tuple[Topic, int, str]] = []
    for topic, condition, worth in [*merits[:early], *concerns, *merits[early:]]:
        if draft.size + draft.cost(condition) <= end:
            points = dice.choice(worth)
            arms.append(
                (topic, points, draft.concern(condition, "score") if points > 0 else draft.merit(condition))
            )
    suitable = _cutoffs([points for _, points, _ in arms])
    if len(arms) < 3 or len(suitable) < cutoffs:
        return []
    arms.sort(key=lambda arm: (arm[1] < 0, topics.index(arm[0])))
    if len(arms) <= _LONGEST_SCORECARD:
        score = _points(draft, "risk score", arms)
    else:
        groups = {topic: [arm for arm in arms if arm[0] is topic] for topic in topics}
        if any(group and group[0][1] < 0 for group in groups.values()):
            return []  # a topic with merits and no concern has no risk to score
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
