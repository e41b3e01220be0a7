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
    noun, element = _introduced(plan.element), plan.element
    there_is = f"there is {'no' if plan.quantifier == 'no' else 'at least one'} {noun}"
    if plan.clause is True and plan.quantifier != "every":
        return Phrase(there_is)
    inner = realise(plan.clause)
    if plan.quantifier != "every" and (predicate := _predicate(inner, element)):
        return Phrase(f"{'no' if plan.quantifier == 'no' else 'at least one'} {noun} {predicate}")
    if plan.quantifier != "every" and (relative := _relative(inner, element)):
        return Phrase(there_is + relative, True)
    opening = {
        "some": f"for at least one {noun},",
        "every": f"for every {noun}{_where(plan.filter, element, realise)},",
        "no": f"{there_is} for which",
    }[plan.quantifier]
    line = f"{opening} [{inner.text}]" if inner.has_joiner else f"{opening} {inner.text}"
    return Phrase(line, True, layout=Block(f"{opening} {inner.block.text}", inner.block.lines))


def reduction(plan: tree.Reduction, names: Names, realise: Realise) -> Phrase:
    element, whole = plan.element, list_noun(plan.element.list)
    if element.others:
        whole += f" (each in turn is the {element_noun(element)}, even if it is the same one)"
    only, plain = _where(plan.filter, element, realise), f"the number of {whole}"
    is_singular = plan.filter is not True and _predicate(realise(plan.filter), element)
    if only:
        whole += f" (counting only {f'each {element_noun(element)}' if is_singular else 'those'}{only})"
    if plan.value is None:
        return Phrase(
            f"the number of {whole}", bool(only), layout=None if is_singular else Block(plain + only)
        )
    whole = f"the {whole}"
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


def each(count: tree.Reduction, realise: Realise) -> Phrase:
    """What follows "for each"."""
    only = _where(count.filter, count.element, realise)
    return Phrase(_introduced(count.element) + only, bool(only))


def _introduced(element: Element) -> str:
    noun = element_noun(replace(element, others=0))
    if not element.others:
        return noun
    return f"{noun} (call it the {element_noun(element)}, though it may be the same one)"


def _where(clause: tree.Clause, element: Element, realise: Realise) -> str:
    if clause is True:
        return ""
    inner = realise(clause)
    return _relative(inner, element) or " for which " + (
        f"[{inner.text}]" if inner.has_joiner else inner.text
    )


def _predicate(clause: Phrase, element: Element) -> str:
    """What a simple clause says of the element, if that is its subject."""
    fits = clause.subject == f"the {element_noun(element)} " and not clause.has_joiner
    return clause.text.removeprefix(clause.subject) if fits else ""


def _relative(clause: Phrase, element: Element) -> str:
    if predicate := _predicate(clause, element):
        return f" that {predicate}"
    if clause.owner != element or clause.has_joiner or element.others:
        return ""
    return " whose " + clause.text.removeprefix(f"the {element_noun(element)}'s ")


def passage(plan: tree.ListPlan, names: Names, realise: Realise) -> str:
    match plan:
        case tree.ForEach([element]):
            noun, whole = element_noun(element), list_noun(element.list)
            return f'What is said below of "the {noun}" goes for each of the {whole} separately.\n\n'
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
            fact = read.variable
            assert fact.default is not None
            key, value = fact.slot.field if fact.slot else fact.name, spell(fact.default)
            if read.element:
                noun = element_noun(replace(read.element, others=0))
                return f'For each {noun}, take "{key}" to be {value} if it is not given.\n\n'
            return f'If the record does not give "{key}", take it to be {value}.\n\n'
        case _:
            assert_never(plan)
