"""The sentences in which a message gives each fact."""

import re
from collections.abc import Iterator
from datetime import datetime
from decimal import Decimal
from itertools import product

from jevc.ir.domains import OneOf, Range
from jevc.ir.kinds import Kind, Value, number_of, plain
from jevc.ir.nodes import NOWHERE, Element, Read, Variable
from jevc.ir.policy import Policy
from jevc.syntax.diagnostics import Diagnostic, shortened
from jevc.text.plan import tree
from jevc.text.realiser.names import Names, element_noun
from jevc.text.realiser.values import filled, inflected, split_clause

_ENDED = re.compile(r"[.!?…。！？][\"'”’)]*$")
_BETWEEN_SENTENCES = re.compile(r"(?<=[.!?…。！？])\s+")
_NUMERAL = re.compile(r"-?[0-9]+(?:(?:[-.,:]| at )[0-9]+)*")


class Teller:
    def __init__(self, policy: Policy) -> None:
        self._names = Names(policy)
        self._lists = {fact.name: fact for fact in policy.facts if fact.fields}

    def sentences(self, fact: Variable, value: Value) -> list[str]:
        """Each way to give the value. Of a list, that is its length."""
        if isinstance(value, bool):
            return [_ended(inflected(words, singular=False)) for words in self._of_bool(fact, value)]
        return [_ended(_with_value(pattern, fact, value)) for pattern in self.patterns(fact)]

    def patterns(self, fact: Variable) -> tuple[str, ...]:
        """Each has a {} for the value."""
        if fact.wording.tells:
            return fact.wording.tells
        name = self._name(fact)
        noun = self._names.noun(name)
        return (_opening(self._names.says(name) or f"{noun.text} {noun.verb} {{}}"),)

    def _of_bool(self, fact: Variable, holds: bool) -> tuple[str, ...]:
        wording, name = fact.wording, self._name(fact)
        if told := wording.tells if holds else wording.denies:
            return told
        if words := self._names.tagged(wording.says if holds else wording.negated, name):
            return (_opening(words),)
        if wording.says:
            return (f"It is not the case that {self._names.tagged(wording.says, name)}",)
        if fact.slot and not fact.slot.field:
            return (f"The {self.element(fact.slot.list)} is {plain(holds)}",)
        label = wording.noun(fact.slot.field if fact.slot else fact.name).removeprefix("the ")
        return (f"{_opening(self._names.tagged(label, name))}: {'yes' if holds else 'no'}",)

    def element(self, list_name: str) -> str:
        return element_noun(Element(self._lists[list_name], 0))

    def label(self, list_name: str, index: int) -> str:
        """It opens an element's line, and so says what each sentence there is about."""
        return f"- {_opening(self.element(list_name))} {index + 1}:"

    def _name(self, fact: Variable) -> tree.Name:
        element = Element(self._lists[fact.slot.list], fact.slot.index) if fact.slot else None
        return tree.Name(Read(NOWHERE, fact.domain.kind or Kind.SYMBOL, fact, element))


def _opening(words: str) -> str:
    return words[:1].upper() + words[1:]


def _ended(words: str) -> str:
    return words if _ENDED.search(words) else f"{words}."


def _with_value(pattern: str, fact: Variable, value: Value) -> str:
    domain = fact.domain
    if isinstance(value, int | Decimal):
        before, unit, after = split_clause(pattern, fact.wording.unit)
        digits = domain.digits if isinstance(domain, Range) else 0
        number, is_one = number_of(value), abs(value) == 1 and not digits
        figure = filled(tree.Value(Read(NOWHERE, Kind.NUMBER, fact), unit, digits), number)
        return inflected(before, singular=is_one) + figure + inflected(after, singular=is_one)
    words = plain(value).replace("T", " at ") if isinstance(value, datetime) else plain(value)
    if isinstance(domain, OneOf) and words in domain.values:  # a user's own record may have another
        words = domain.wording(words)
    return inflected(pattern, singular=False).replace("{}", _opening(words) if pattern[:2] == "{}" else words)


def ambiguities(policy: Policy) -> Iterator[Diagnostic]:
    """Sentences come in any order, so each must tell by its own words which fact and value it gives."""
    teller = Teller(policy)
    scopes: dict[str | None, list[Variable]] = {}
    for fact in (fact for fact in policy.facts if not fact.slot or fact.slot.index == 0):
        scopes.setdefault(fact.slot.list if fact.slot else None, []).append(fact)
    for facts in scopes.values():
        yield from _clashes([told for fact in facts for told in _samples(teller, fact)])


_Sample = tuple[Variable, Value, str]


def _samples(teller: Teller, fact: Variable) -> Iterator[_Sample]:
    """Every sentence of a fact with listed values. Any number will do, as a reader knows no range."""
    domain = fact.domain
    values: list[Value] = [domain.value(0)]
    if domain.kind in (Kind.BOOL, Kind.SYMBOL):
        values = [domain.value(place) for place in range(domain.size)]
    elif domain.kind is Kind.NUMBER:
        values = [2, 1]
    elif domain.kind is None:
        values = ["..."]
    return ((fact, value, sentence) for value in values for sentence in teller.sentences(fact, value))


def _clashes(samples: list[_Sample]) -> Iterator[Diagnostic]:
    def key(words: str, *, is_exact: bool) -> tuple[bool, str]:
        bare = " ".join(words.casefold().split()).rstrip(".!?…")
        return is_exact, bare if is_exact else _NUMERAL.sub("#", bare)

    owners: dict[tuple[bool, str], _Sample] = {}
    for sample in samples:
        owners.setdefault(key(sample[2], is_exact=not sample[0].domain.is_ordered), sample)
    reported = set()
    for fact, value, words in samples:
        for part, is_exact in product(
            {words: 0, **dict.fromkeys(_BETWEEN_SENTENCES.split(words))}, (True, False)
        ):
            other, theirs, _ = owners.get(key(part, is_exact=is_exact), (fact, value, words))
            is_twofold = other is not fact or (part == words and is_exact and theirs != value)
            if is_twofold and fact not in reported:
                reported.add(fact)
                names = [
                    variable.slot.field if variable.slot else variable.name for variable in (other, fact)
                ]
                whose = (
                    f"`{names[0]}` or `{names[1]}`" if other is not fact else f"two values of `{names[1]}`"
                )
                hint = "give each a `tells` in words of its own"
                yield Diagnostic(f'"{shortened(part)}" could tell {whose}', fact.span, hint)
