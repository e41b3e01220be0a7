"""A question's rule as a run of passages. Each depends on few picks, so few versions of it exist."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import Any

from jevc.policy.nodes import (
    Apply,
    Arm,
    Constant,
    Kind,
    Node,
    Pick,
    Points,
    Table,
    Term,
    Variable,
    children,
    is_defined,
    walk,
)
from jevc.policy.policy import Question
from jevc.wording.clauses import Speaker
from jevc.wording.nouns import is_day_count
from jevc.wording.outcomes import Outcome, outcomes
from jevc.wording.outline import Laid, Listing, lay_out, spelled_out
from jevc.wording.style import opening, phrases
from jevc.wording.values import inflected

_GAP = "\n\n"


@dataclass(frozen=True, eq=False)
class Passage:
    write: Callable[[Speaker], str]
    picks: tuple[Variable, ...]  # all that its shape depends on
    shown_with: tuple[Node, ...]  # it is there when the draw uses any of these


def passages(question: Question) -> list[Passage]:
    """All that stands before the question's own text: the defined terms, then the table."""
    if not question.stated:
        return []
    nodes = list(walk(question.table))
    terms = {node.body: node for node in nodes if isinstance(node, Term) and is_defined(node)}
    found = [passage for term in terms.values() for passage in _definition(term)]
    table = partial(_table, question.table.arms, outcomes(question), None)
    found.append(Passage(lambda speaker: table(speaker) + _GAP, _picks(question.table), (question.table,)))
    if day_counts := tuple(filter(is_day_count, nodes)):
        found.append(Passage(lambda _: phrases().days + _GAP, (), day_counts))
    return found


def _picks(*roots: Node) -> tuple[Variable, ...]:
    found: dict[Variable, None] = {}
    seen: set[Node] = set()
    waiting = list(roots)
    while waiting:
        node = waiting.pop()
        if node not in seen and not (isinstance(node, Term) and is_defined(node)):
            seen.add(node)
            waiting += children(node)
            found |= {node.variable: None} if isinstance(node, Pick) else {}
    return tuple(found)


def _definition(term: Term) -> Iterator[Passage]:
    body, shown = term.body, (term.body,)
    noun = inflected(term.wording.noun(term.name), singular=False)
    if isinstance(body, Points):
        yield Passage(lambda speaker: phrases().points(speaker.style.frame, noun, opening(noun)), (), shown)
        for arm in body.arms:
            yield Passage(partial(_points_line, term, arm), _picks(arm.value, arm.condition), shown)
    else:
        yield Passage(
            partial(_first if isinstance(body, Table) else _meaning, term, noun), _picks(body), shown
        )
    says = inflected(term.wording.says or "", singular=False)
    # The clause must be tied to the noun, unless it plainly names it.
    is_tied = term.kind is Kind.BOOL or not says or noun.removeprefix("the ") in says
    reading = "" if is_tied else "\n" + phrases().reading(opening(says.replace("{}", "N")), noun)
    yield Passage(lambda _: reading + _GAP, (), shown)


def _meaning(term: Term, noun: str, speaker: Speaker) -> Any:
    frame, body = speaker.style.frame, speaker.nouns.drawn(term.body)
    if term.kind is Kind.BOOL:
        condition = speaker.laid(body)
        if isinstance(condition, bool):
            return f"In every case, {speaker.statement(term.name, term.wording, condition).text}."
        return phrases().definition(
            frame, opening(speaker.statement(term.name, term.wording, True).text), condition
        )
    if isinstance(body, Apply) and body.function == "count":
        parts = tuple(spelled_out(speaker.outline(part)) for part in body.operands)
        meaning = lay_out(Listing("the number of these that hold", parts), speaker.style)
    else:
        meaning = Laid(_value(term, term.body, speaker))
    return phrases().quantity(frame, opening(noun), meaning)


def _value(term: Term, value: Node, speaker: Speaker) -> str:
    drawn = speaker.nouns.drawn(value)
    if isinstance(drawn, Constant) and isinstance(drawn.value, str):
        return speaker.nouns.symbol(drawn.value, term)
    return speaker.nouns.noun(value, term.wording.unit)


def _points_line(term: Term, arm: Arm, speaker: Speaker) -> str:
    condition = speaker.laid(arm.condition)
    if condition is False:
        return ""
    verb, value = "add", speaker.nouns.drawn(arm.value)
    if isinstance(value, Constant) and isinstance(value.value, Fraction) and value.value < 0:
        verb, value = "subtract", Constant(value.span, value.kind, -value.value, value.digits)
    elif isinstance(value, Apply) and value.function == "negate":
        verb, value = "subtract", value.operands[0]
    amount = _value(term, value, speaker)
    if isinstance(speaker.nouns.drawn(value), Apply) and not speaker.nouns.is_value(value):
        amount = f"({amount})"
    return "\n" + str(
        phrases().points_line(
            speaker.style.frame, f"{verb} {amount}", None if condition is True else condition
        )
    )


def _first(term: Term, noun: str, speaker: Speaker) -> str:
    assert isinstance(term.body, Table)
    if term.kind is not Kind.BOOL:
        results = [Outcome(f"{noun} is {_value(term, arm.value, speaker)}") for arm in term.body.arms]
        return _table(term.body.arms, results, noun, speaker)
    holds, fails = (speaker.statement(term.name, term.wording, truth).text for truth in (True, False))
    results = []
    for arm in term.body.arms:
        value = speaker.outline(arm.value)
        results.append(
            Outcome(
                (holds if value else fails)
                if isinstance(value, bool)
                else f"[{holds} exactly when {speaker.line(arm.value)}]"
            )
        )
    return _table(term.body.arms, results, f"whether {holds}", speaker)


def _table(arms: Sequence[Arm], results: Sequence[Outcome], noun: str | None, speaker: Speaker) -> str:
    lines, fallback = [], None
    for arm, result in zip(arms, results, strict=True):
        condition = speaker.laid(arm.condition)
        if condition is True:
            fallback = result
            break
        if condition is not False:
            lines.append((condition, result))
    return str(
        phrases().table(speaker.style.frame, noun, lines, fallback if lines else fallback or results[-1])
    )
