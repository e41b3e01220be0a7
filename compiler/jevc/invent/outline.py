"""Lays out one policy: its question, its sections, and the outcome to which each leads."""

from jevc.chance import Dice
from jevc.invent.domain import Domain, Question
from jevc.invent.draft import Draft
from jevc.invent.formulas import Formula, denied, joined, written
from jevc.invent.sections import grounds, scorecard
from jevc.invent.snippets import filled

# The sections that a policy may have, from the least size at which it has them. Failing a check leads to the
# worst outcome, a warning to the next, and the score to the rest.
_LAYOUTS = {
    2: ["checks", "checks", "checks warnings"],
    4: ["checks", "checks", "checks warnings", "checks warnings", "score"],
    7: ["checks", "checks warnings", "checks warnings", "checks score", "score"],
    14: ["checks warnings", "checks score", "checks warnings score"],
    45: ["checks warnings score"],
}


def outline(domain: Domain, size: int, dice: Dice, wanted: str = "") -> tuple[Draft, str] | None:
    """A draft of about that size, with any `wanted` concern, and its question; None if the draw fails."""
    sections = dice.choice(_LAYOUTS[max(least for least in _LAYOUTS if least <= size)]).split()
    fewest = 3 if "warnings" in sections else 2
    question = dice.choice([q for q in domain.questions if len(q.outcomes) >= fewest] or domain.questions)
    has_score = "score" in sections
    most = min(len(question.outcomes), len(sections) + 1 + (has_score and size >= 6))
    count = most if most < fewest or size > 20 else dice.integer(fewest, most)
    if question.levels and count < min(3, len(question.outcomes)):
        return None  # a scale with only its two ends
    between = sorted(dice.sample(range(1, len(question.outcomes) - 1), count - 2))
    outcomes = [filled(question.outcomes[place], dice.choice) for place in (0, *between, -1)]

    concerns = sum(len(topic.all_concerns) for topic in domain.topics)
    draft = Draft(domain, dice, can_refuse=question.can_refuse, uses=1 if size <= concerns else len(sections))
    draft.include(" ".join(outcomes) if question.is_amount else "")
    draft.include(wanted)
    arms: list[list[Formula]] = [[] for _ in outcomes[:-1]]
    for place, section in enumerate(sections):
        left, after = size - draft.size, len(sections) - place - 1
        share = left if not after else max(1, left * dice.integer(85, 125) // 100 // (after + 1))
        arm = min(place, len(arms) - 1)
        if section == "score":
            share_of_arms = arms[arm:]
            if not (reached := scorecard(draft, share, len(share_of_arms))):
                return None
            for conditions, condition in zip(share_of_arms, reached, strict=True):
                conditions.append(condition)
        else:
            arms[arm] += grounds(draft, share, "checks" if section == "checks" else "warnings")
    if not all(arms) or (wanted and not draft.states(wanted)):
        return None
    return draft, _question(question, outcomes, [joined("or", *arm) for arm in arms], draft)


def _question(question: Question, outcomes: list[str], conditions: list[Formula], draft: Draft) -> str:
    levels = [level for level in question.levels if level in outcomes]
    lines = [f"levels {', '.join(levels)}"] if levels else []
    if draft.states_requirements:
        *graver, lesser, best = outcomes
        outcomes, conditions = [*graver, best, lesser], [*conditions[:-1], denied(conditions[-1])]
    lines += [f"{outcome} if {written(c)}" for outcome, c in zip(outcomes, conditions, strict=False)]
    return "\n    ".join([question.head, *lines, f"{outcomes[-1]} otherwise"])
