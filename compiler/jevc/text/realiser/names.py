"""What facts, defined terms and `one of` values are called."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from itertools import chain, count

from jevc.ir.bounds import bounds_of
from jevc.ir.kinds import Kind
from jevc.ir.nodes import Element, Place, Term, Variable, is_defined
from jevc.ir.policy import Policy
from jevc.text import nouns
from jevc.text.plan.tree import Name, NounPhrase, Symbol
from jevc.text.realiser.phrases import Phrase, analysed
from jevc.text.realiser.values import inflected

_MEASURE = re.compile(r"(.*\b(?:age|distance|duration|height|length|term|time|weight)) (\w+s|kg|km|cm)")
_NO_NOUNS = {"today": "current date", "now": "current time", "born": "date of birth"}
# A value that could be taken for a word of the sentence around it.
_SLY = re.compile(r"(.|an|true|false)$|(not|neither|none)\b", re.IGNORECASE)


class Names:
    """Without a policy it cannot know which wordings are shared, or how the state shows a value."""

    def __init__(self, policy: Policy | None) -> None:
        self._shared = _shared(policy) if policy else frozenset()
        self._places = _places(policy) if policy else {}
        self._shows_codes = policy is not None and policy.state is None and not policy.is_prose

    def noun(self, name: Name) -> Phrase:
        """Without the values that a term is called with."""
        named = name.named
        if isinstance(named, Variable) and named.fields:
            return Phrase(f"the number of {list_noun(named)}")
        if name.elements:
            return self._of_elements(name)
        if name.arguments and name.node.kind is Kind.BOOL and not named.wording.called:
            return Phrase(f'"{named.name}"')
        words = inflected(named.wording.called or _from_name(name, named.name), singular=False)
        return _noun(words + self._tag(named.wording.noun(named.name), name))

    def _of_elements(self, name: Name) -> Phrase:
        owners = [f"the {element_noun(element)}" for element in name.elements]
        if not _own_name(name):
            return Phrase(owners[0], subject=f"{owners[0]} ")
        if attribute := self.attribute(name):
            return _noun(f"the {attribute}")._replace(
                text=f"{owners[0]}'s {attribute}", subject="", owner=name.elements[0]
            )
        words = self._own_words(name)
        is_clear = speaks_of_its_element(name) and element_noun(name.elements[0]) in words
        return _noun(words if is_clear else f"{words} (for {' and '.join(owners)})")

    def _own_words(self, name: Name) -> str:
        own, named = _own_name(name), name.named
        if name.node.kind is Kind.BOOL and not named.wording.called:
            return f'the "{own}"'
        words = inflected(named.wording.called or _from_name(name, own), singular=False)
        return words + (" as defined here" * isinstance(named, Term) + f" ({own})") * (
            f"'s {_key(words)}" in self._shared
        )

    def attribute(self, name: Name) -> str | None:
        """What follows "the bag's", if its words fit there."""
        words, (first, *others) = self._own_words(name), name.elements
        fits = not others and element_noun(replace(first, others=0)) not in words
        return words.removeprefix("the ") if fits and (words.startswith("the ") or " " not in words) else None

    def place(self, place: Place) -> str:
        return self._places.get(place.order, "place")

    def says(self, subject: NounPhrase) -> str:
        if not isinstance(subject, Name) or subject.arguments or not speaks_of_its_element(subject):
            return ""
        return self.tagged(subject.named.wording.says, subject)

    def tagged(self, words: str | None, name: Name) -> str:
        return words + self._tag(words, name) if words else ""

    def _tag(self, words: str, name: Name) -> str:
        """The name in parentheses, where something else has the same words."""
        return f" ({name.named.name})" if _key(words) in self._shared else ""

    def symbol(self, symbol: Symbol) -> Phrase:
        """If one value of a `one of` needs quotes, all get them."""
        value, known = symbol
        needs_quotes = any(analysed(words).has_joiner or _SLY.match(words) for words in known.values())
        words = known.get(value, value)
        code = f' ("{value}")' if self._shows_codes and not _resembles(value, words, known) else ""
        return analysed((f'"{words}"' if needs_quotes else words) + code)


@lru_cache(1024)
def _noun(called: str) -> Phrase:
    """Its head gives its number: "the savings" is plural, and "the number of reviews" is not."""
    first, _, rest = called.partition(" (")[0].partition(" ")
    is_plural = first == "the" and nouns.is_plural(rest)
    return analysed(f"{called} is ")._replace(text=called, is_plural=is_plural)


def list_noun(length: Variable) -> str:
    """Without "the"."""
    called = (length.wording.called or "").removeprefix("the ")
    if nouns.is_plural(called):
        return called
    words = length.name.rpartition(".")[2].replace("_", " ")
    return words if nouns.singular(words) else f'entries of "{length.name}"'


def element_noun(element: Element) -> str:
    name = element.list.name
    noun = nouns.singular(name.rpartition(".")[2].replace("_", " ")) or f'"{name}" entry'
    noun = (
        " ".join([*name.split(".")[:-1], noun])
        if nouns.is_plural(name.rpartition(".")[2].replace("_", " "))
        else noun
    )
    return ("", "other ", "third ", "fourth ")[min(element.others, 3)] + noun


def speaks_of_its_element(name: Name) -> bool:
    """Whether an author's words, which say "the bag", can only mean the element that is meant here."""
    return [element.others for element in name.elements] in ([], [0])


def _own_name(name: Name) -> str:
    named = name.named
    return named.slot.field if isinstance(named, Variable) and named.slot else named.name


@lru_cache(16)
def _places(policy: Policy) -> dict[object, str]:
    """A word for each numbering of a list, which none of its fields has."""
    words: dict[object, str] = {}
    for length in (fact for fact in policy.facts if fact.fields):
        free = chain(("place", "rank", "position"), (f"place number {n}" for n in count(2)))
        taken = {field.name for field in length.fields} | {
            n.name for n in policy.clauses if isinstance(n, Term)
        }
        orders = (
            node.order for node in policy.clauses if isinstance(node, Place) and node.element.list is length
        )
        words |= zip(dict.fromkeys(orders), (word for word in free if word not in taken), strict=False)
    return words


def _from_name(plan: Name, name: str) -> str:
    """Where the name makes no singular noun, it stands as it is."""
    node, unit = plan.node, plan.named.wording.unit
    if "." in name:
        *groups, last = name.split(".")
        owners = "".join(f"{group.replace('_', ' ')}'s " for group in groups)
        return f"the {owners}{_from_name(plan, last).removeprefix('the ')}"
    words = name.replace("_", " ").split() or [name]
    text = " ".join(words)
    if len(words[0].rstrip("0123456789")) < 2 and len(text) < 5:
        return f"the value of {name}" if isinstance(node, Term) else name  # a term may open a sentence
    if measure := _MEASURE.fullmatch(text):
        return f"the {measure[1]} in {measure[2]}"
    if nouns.is_plural(text):
        is_whole = node.kind is Kind.NUMBER and bounds_of(node).denominator == 1
        counts = nouns.head(text) in unit if unit else is_whole and not nouns.is_money(text)
        if counts:
            return f"the number of {text}"
        return f"the {text}" if nouns.is_money(text) else f"the value of {name}"
    if nouns.PREPOSITION.fullmatch(words[-1]):
        return f"the value of {name}"
    if noun := _NO_NOUNS.get(text) if node.kind in (Kind.DATE, Kind.DATETIME) else None:
        return f"the {noun}"
    suffix = {Kind.DATE: " date", Kind.TIME: " time", Kind.DATETIME: " time"}.get(node.kind, "")
    return f"the {text}" + suffix * bool(
        re.fullmatch(r"\w+ed|due|sent|paid|bought|sold|made|seen|flown|taken|given|left|start|end", text)
    )


def _key(words: str) -> str:
    return words.casefold().removeprefix("the ").removesuffix(" is {}")


@lru_cache(16)
def _shared(policy: Policy) -> frozenset[str]:
    called = {node.name: node for node in policy.clauses if isinstance(node, Term) and node.arguments}
    of_elements = [term for term in called.values() if Name(term).elements]
    named: list[Variable | Term] = [fact for fact in policy.facts if not fact.slot]
    named += [
        *filter(is_defined, policy.lets),
        *(term for term in called.values() if term not in of_elements),
    ]
    uses = Counter(
        key
        for this in named
        for key in {
            _key(w) for w in (this.wording.says, this.wording.negated, this.wording.noun(this.name)) if w
        }
    )
    for fields in (fact.fields for fact in policy.facts):
        attributes: list[Variable | Term] = [*fields, *of_elements]
        uses |= Counter(f"'s {_key(this.wording.noun(this.name))}" for this in attributes)
    return frozenset(key for key, times in uses.items() if times > 1)


def _resembles(value: str, words: str, known: Mapping[str, str]) -> bool:
    """Whether a reader who sees the value in the state can tell that these words, and no others, mean it."""

    def likeness(text: str) -> int:
        stems = {word[:4] for word in re.findall(r"[^\W_]+", text.casefold())}
        return sum(word[:4] in stems for word in re.findall(r"[^\W_]+", value.casefold()))

    rivals = (likeness(other) for other in known.values() if other != words)
    return value.replace("_", " ").casefold() == words.casefold() or likeness(words) > max(rivals, default=0)
