"""Puts what is said of a list and its elements into English."""

from collections.abc import Callable
from dataclasses import replace
from typing import assert_never

from jevc.ir.kinds import Kind, spell
from jevc.ir.nodes import Element, Variable
from jevc.text.plan import tree
from jevc.text.realiser.names import Names, element_noun, list_noun
from jevc.text.realiser.phrases import Block, Phrase, composed

Realise = Callable[[tree.Part], Phrase]

_EXTREMES = {"min": ("least", "earliest"), "max": ("greatest", "latest")}


def quantified(plan: tree.Quantified, realise: Realise) -> Phrase:
    noun = _introduced(plan.element)
    if plan.clause is True and plan.quantifier != "every":
        return Phrase(f"there is {'no' if plan.quantifier == 'no' else 'at least one'} {noun}")
    opening = {
        "some": f"for at least one {noun},",
        "every": f"for every {noun}{_where(plan.filter, realise)},",
        "no": f"there is no {noun} for which",
    }[plan.quantifier]
    inner = realise(plan.clause)
    line = f"{opening} [{inner.text}]" if inner.has_joiner else f"{opening} {inner.text}"
    return Phrase(line, True, layout=Block(f"{opening} {inner.block.text}", inner.block.lines))


def reduction(plan: tree.Reduction, names: Names, realise: Realise) -> Phrase:
    element, only = plan.element, _where(plan.filter, realise)
    whole = list_noun(element.list)
    if element.others:
        whole += f" (each in turn is the {element_noun(element)}, even if it is the same one)"
    if plan.value is None:
        return Phrase(f"the number of {whole}{only}", bool(only))
    whole = f"the {whole}" + f" (only those{only})" * bool(only)
    extreme = _EXTREMES.get(plan.function, ("", ""))[plan.kind is not Kind.NUMBER]
    value = plan.value
    if isinstance(value, tree.Name) and value.elements == [element] and not value.arguments:
        if isinstance(value.named, Variable) and not element.list.fields[0].name:
            return Phrase(f"the {extreme or 'sum'} of {whole}", bool(only))
        if attribute := names.attribute(value):
            words = (
                f"the {extreme} {attribute} among {whole}" if extreme else f"the total {attribute} of {whole}"
            )
            return Phrase(words, bool(only))
    opening = f"the {extreme} value" if extreme else "the sum"
    return composed("{}, over {}, of {}", Phrase(opening), Phrase(whole), realise(value))


def _introduced(element: Element) -> str:
    noun = element_noun(replace(element, others=0))
    if not element.others:
        return noun
    return f"{noun} (call it the {element_noun(element)}, though it may be the same one)"


def _where(clause: tree.Clause, realise: Realise) -> str:
    return "" if clause is True else f" for which [{realise(clause).text}]"


def passage(plan: tree.ListPlan, names: Names, realise: Realise) -> str:
    match plan:
        case tree.ForEach(elements):
            return f"For each {' and each '.join(map(element_noun, elements))}:\n"
        case tree.Numbering(place, by):
            noun, order = (
                element_noun(replace(place.element, others=0)),
                "in the order in which they are listed",
            )
            if by is not None:
                first = _EXTREMES["max" if place.descending else "min"][place.keys[0].kind is not Kind.NUMBER]
                words = realise(by).text + f" (each in turn being the {element_noun(place.element)})" * bool(
                    place.element.others
                )
                order = f"in order of {words}, {first} first. Those that tie stay {order}"
            numbering = f"The {list_noun(place.element.list)} are numbered 1, 2, 3 and so on, {order}."
            return f"{numbering} That number is the {noun}'s {names.place(place)}.\n\n"
        case tree.Vacuity(element):
            noun = element_noun(replace(element, others=0))
            return f"A statement about every {noun} is true if there is no such {noun}.\n\n"
        case tree.Default(read):
            fact, owner = (
                read.variable,
                f"any {element_noun(replace(read.element, others=0))}" if read.element else "the record",
            )
            assert fact.default is not None
            key = fact.slot.field if fact.slot else fact.name
            return f'If {owner} does not give "{key}", take it to be {spell(fact.default)}.\n\n'
        case _:
            assert_never(plan)
