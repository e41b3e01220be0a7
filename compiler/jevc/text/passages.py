"""A question's rule as a run of passages. Each depends on few picks, so few versions of it exist."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import Any

from jevc.ir.kinds import Kind
from jevc.ir.nodes import (
    Apply,
    Arm,
    Constant,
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
from jevc.ir.operators.arithmetic import NEGATE
from jevc.ir.operators.functions import COUNT
from jevc.ir.policy import Question
from jevc.text.clauses import Speaker
from jevc.text.names import is_plural
from jevc.text.outcomes import Outcome, outcomes
from jevc.text.outline import Laid, lay_out
from jevc.text.style import opening, phrases
from jevc.text.units import is_percent
from jevc.text.values import inflected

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
    uses = [(node.operator.wording.convention, node) for node in nodes if isinstance(node, Apply)]
    for convention in dict.fromkeys(words for words, _ in uses if words):
        shown = tuple(node for words, node in uses if words == convention)
        found.append(Passage(partial(_convention, convention), (), shown))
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
    if isinstance(body, Points):
        yield Passage(partial(_points_heading, term), (), shown)
        for arm in body.arms:
            yield Passage(partial(_points_line, term, arm), _picks(arm.value, arm.condition), shown)
    else:
        yield Passage(partial(_first if isinstance(body, Table) else _meaning, term), _picks(body), shown)
    yield Passage(lambda speaker: _reading(term, speaker) + _GAP, (), shown)


def _convention(words: str, _speaker: Speaker) -> str:
    return words + _GAP


def _verb(noun: str) -> str:
    return "are" if is_plural(noun) else "is"


def _reading(term: Term, speaker: Speaker) -> str:
    """Ties the term's clause to its noun, unless it plainly names it."""
    noun, says = speaker.names.noun(term), inflected(speaker.nouns.clause(term) or "", singular=False)
    if term.kind is Kind.BOOL or not says or noun.removeprefix("the ").casefold() in says.casefold():
        return ""
    return "\n" + str(phrases().reading(opening(says.replace("{}", "N")), noun, _verb(noun)))


def _points_heading(term: Term, speaker: Speaker) -> Any:
    noun = speaker.names.noun(term)
    return phrases().points(speaker.style.frame, noun, opening(noun), _verb(noun))


def _meaning(term: Term, speaker: Speaker) -> Any:
    frame, body = speaker.style.frame, speaker.nouns.drawn(term.body)
    if term.kind is Kind.BOOL:
        condition = speaker.laid(body)
        if isinstance(condition, bool):
            return f"In every case, {speaker.statement(term, condition).text}."
        return phrases().definition(frame, opening(speaker.statement(term, True).text), condition)
    noun, function = speaker.names.noun(term), body.operator if isinstance(body, Apply) else None
    if isinstance(body, Apply) and function is COUNT:
        meaning = lay_out(speaker.counted("the number of these that hold", body), speaker.style)
    else:
        meaning = Laid(_value(term, term.body, speaker))
    scale = ", in percent," if function and is_percent(term.wording.unit) else ""
    return phrases().quantity(frame, opening(noun) + scale, _verb(noun), meaning)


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
    elif isinstance(value, Apply) and value.operator is NEGATE:
        verb, value = "subtract", value.operands[0]
    amount = _value(term, value, speaker)
    drawn = speaker.nouns.drawn(value)
    if isinstance(drawn, Apply) and drawn.operator is not COUNT and not speaker.nouns.is_value(value):
        amount = f"({amount})"
    return "\n" + str(
        phrases().points_line(
            speaker.style.frame, f"{verb} {amount}", None if condition is True else condition
        )
    )


def _first(term: Term, speaker: Speaker) -> str:
    assert isinstance(term.body, Table)
    if term.kind is not Kind.BOOL:
        noun = speaker.names.noun(term)
        results = [
            Outcome(f"{noun} {_verb(noun)} {_value(term, arm.value, speaker)}") for arm in term.body.arms
        ]
        return _table(term.body.arms, results, noun, speaker)
    holds, fails = (speaker.statement(term, truth).text for truth in (True, False))
    subject = f"whether {holds}"
    if term.wording.says and not term.wording.negated:
        # "It is not the case that A if B" could deny the whole sentence.
        holds, fails = f'the statement "{holds}" is true', f'the statement "{holds}" is false'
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
    return _table(term.body.arms, results, subject, speaker)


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
