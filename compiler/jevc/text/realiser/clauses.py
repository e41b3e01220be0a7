"""Joins and denies clauses, in a plain sentence where that has one reading."""

import re
from functools import lru_cache

from jevc.text.plan.tree import Joint
from jevc.text.realiser.phrases import Block, Phrase, analysed, bulleted
from jevc.text.style import Style

DENIAL = "it is not the case that {}"
_SUBJECT = r"(?:it|the \w+(?:'s)?(?: (?!that|which|who)\w+)?)"
_DENIALS = {
    rf"({_SUBJECT} (?:is|are|was|were)) (.+)": r"\1 not \2",
    rf"({_SUBJECT}) has (an? .+)": r"\1 does not have \2",
    r"there (is|was) an? (?!lot |little |few )(.+)": r"there \1 no \2",
}
# Beside any of these, "not" may deny less than the whole, or more.
_SCOPED = re.compile(
    r"\b(no|not|never|none|nothing|some\w*|any\w*|every\w*|all|both|each|only|also|still|already|always|often"
    r"|usually|just|least|most|because|to)\b|n't"
)


def negated(words: str) -> str | None:
    """An author's clause with a "not" in it, where that surely denies it."""
    if analysed(words).has_joiner or _SCOPED.search(words):
        return None
    matches = ((re.fullmatch(pattern, words), denial) for pattern, denial in _DENIALS.items())
    return next((found.expand(denial) for found, denial in matches if found), None)


@lru_cache(1_024)  # the shapes of a passage share their inner ones
def coordinated(joint: Joint, clauses: tuple[Phrase, ...], style: Style) -> Phrase:
    """Those parts that are lists go last, so that no heading stands right under another."""
    parts = sorted(clauses, key=lambda part: bool(part.block.lines))
    if parts[0].block.lines:
        parts = [part._replace(layout=Block(part.block.run)) if part.block.run else part for part in parts]
        parts.sort(key=lambda part: bool(part.block.lines))
    kind = "any" if joint == "or" else "both" if len(parts) == 2 else "all"
    whole = bulleted(style.heading(kind), parts, f" {joint} ")
    run = f", {joint} ".join(part.text for part in parts) if all(map(_ends_plainly, parts)) else ""
    return whole._replace(layout=_sentence(joint, parts, style) or whole.block._replace(run=run))


def _sentence(joint: Joint, parts: list[Phrase], style: Style) -> Block | None:
    are_plain = not any(part.has_joiner for part in parts)
    match parts:
        case first, second if are_plain:  # "the driver is ... and has ..."
            rest = second.text.removeprefix(first.subject if first.subject == second.subject else "")
            return Block(f"{first.text} {joint} {rest}")
        case first, second, third if are_plain and style.frame == 1:
            return Block(f"{first.text}, {second.text}, {joint} {third.text}")
        case first, second if _ends_plainly(first) and _ends_plainly(second):
            return Block(f"{first.text}, {joint} {second.text}")
        case first, second if _ends_plainly(first) and second.block.is_heading:
            return Block(
                f"{first.text}{',' * first.has_joiner} {joint} {second.block.text}", second.block.lines
            )
    return None


def _ends_plainly(clause: Phrase) -> bool:
    return clause.is_closed or not clause.has_joiner
