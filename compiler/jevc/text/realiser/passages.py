"""Puts a planned passage into English, with the sentences of templates/rule.jinja."""

from typing import assert_never

from jevc.ir.kinds import Kind
from jevc.text.plan import tree
from jevc.text.realiser import lists
from jevc.text.realiser.lookups import grid
from jevc.text.realiser.outcomes import outcomes
from jevc.text.realiser.phrases import Phrase
from jevc.text.realiser.sentences import Realiser
from jevc.text.realiser.values import inflected
from jevc.text.style import phrases

_GAP = "\n\n"


def realised(plan: tree.Plan, realiser: Realiser) -> str:
    frame, phrase = realiser.style.frame, realiser.phrase
    match plan:
        case tree.Definition(term, bool(holds)):
            return f"In every case, {phrase(tree.Statement(term, holds)).text}."
        case tree.Definition(term, meaning) if term.node.kind is Kind.BOOL:
            statement = phrase(tree.Statement(term, True))
            return str(phrases().definition(frame, statement.opening, phrase(meaning).block))
        case tree.Definition(term, meaning, in_percent):
            noun, scale = phrase(term), ", in percent," * in_percent
            return str(phrases().quantity(frame, noun.opening + scale, noun.verb, phrase(meaning).block))
        case tree.PointsHeading(term):
            noun = phrase(term)
            return str(phrases().points(frame, noun.text, noun.opening, noun.verb))
        case tree.PointsLine(subtracts, amount, condition):
            change = f"{'subtract' if subtracts else 'add'} {phrase(amount).text}"
            block = None if condition is True else phrase(condition).block
            return "" if condition is False else f"\n{phrases().points_line(frame, change, block)}"
        case tree.Rules():
            return _rules(plan, realiser)
        case tree.Grid():
            return grid(plan, realiser)
        case tree.Gloss(term):
            noun, says = phrase(term), inflected(realiser.names.says(term), singular=False)
            is_plain = noun.text.removeprefix("the ").casefold() in says.casefold()
            gloss = phrases().reading(Phrase(says.replace("{}", "N")).opening, noun.text, noun.verb)
            return _GAP if term.node.kind is Kind.BOOL or not says or is_plain else f"\n{gloss}{_GAP}"
        case tree.ForEach() | tree.Numbering() | tree.Vacuity() | tree.Default():
            return lists.passage(plan, realiser.names, phrase)
        case str():
            return plan + _GAP
        case _:
            assert_never(plan)


def results_of(plan: tree.Rules, realiser: Realiser) -> tuple[str | None, list[str]]:
    """What the rules decide, unless that is a question, and what follows from each arm."""
    subject, phrase = plan.subject, realiser.phrase
    if not isinstance(subject, tree.Name):
        topic, results = None, [f"the answer is {phrase(v).alone}" for v in plan.values] or outcomes(subject)
    elif subject.node.kind is not Kind.BOOL:
        noun = phrase(subject)
        topic, results = (
            noun.text,
            [f"{noun.text} {noun.verb} {phrase(value).alone}" for value in plan.values],
        )
    else:
        holds, fails = (phrase(tree.Statement(subject, truth)).text for truth in (True, False))
        topic = f"whether {holds}"
        if subject.named.wording.says and not subject.named.wording.negated:
            # "It is not the case that A if B" could deny the whole sentence.
            holds, fails = f'the statement "{holds}" is true', f'the statement "{holds}" is false'
        results = [
            holds if v is True else fails if v is False else f"[{holds} exactly when {phrase(v).text}]"
            for v in plan.values
        ]
    return topic, results


def _rules(plan: tree.Rules, realiser: Realiser) -> str:
    (topic, results), phrase = results_of(plan, realiser), realiser.phrase
    # After "$5, plus $2 for each bag", an "if" could be taken for a part of the last term.
    is_open = any(
        isinstance(value, tree.Sum | tree.Share | tree.Each | tree.Excess | tree.Reduction)
        for value in plan.values
    )
    exceptions = {place: phrase(clause).block for place, clause in plan.exceptions.items()}
    arms = [
        (phrase(condition).block, Phrase(results[place]), exceptions.get(place))
        for place, condition in plan.conditions.items()
    ]
    fallback = None if plan.fallback is None else Phrase(results[plan.fallback])
    return str(phrases().table(0 if is_open else realiser.style.frame, topic, arms, fallback)) + _GAP * (
        topic is None
    )
