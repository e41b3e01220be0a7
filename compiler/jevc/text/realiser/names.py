"""What facts, defined terms and `one of` values are called."""

import re
from collections import Counter
from collections.abc import Mapping
from functools import lru_cache

from jevc.ir.bounds import bounds_of
from jevc.ir.kinds import Kind
from jevc.ir.nodes import Term, Variable, is_defined
from jevc.ir.policy import Policy
from jevc.text.plan.tree import Name, NounPhrase, Symbol
from jevc.text.realiser.phrases import Phrase, analysed
from jevc.text.realiser.values import inflected

_PLURAL = re.compile(r"[a-z]{2,}(?<![sui])(?<!^ga)(?<!^new)(?<!^serie)s|children|people")
_PREPOSITION = re.compile(r"after|at|before|by|for|from|in|of|on|per|since|to|until|with")
_AFTER_A_NOUN = re.compile(rf"{_PREPOSITION.pattern}|\w+ed|late|left|overdue|paid|sold|today")
_AMOUNTS = re.compile(r"assets|costs|earnings|expenses|fees|funds|liabilities|sales|savings|taxes|wages")
_MEASURE = re.compile(r"(.*\b(?:age|distance|duration|height|length|term|time|weight)) (\w+s|kg|km|cm)")
# A value that could be taken for a word of the sentence around it.
_SLY = re.compile(r"(.|an|true|false)$|(not|neither|none)\b", re.IGNORECASE)


class Names:
    """Without a policy it cannot know which wordings are shared, or how the state shows a value."""

    def __init__(self, policy: Policy | None) -> None:
        self._shared = _shared(policy) if policy else frozenset()
        self._shows_codes = policy is not None and policy.state is None

    def noun(self, name: Name) -> Phrase:
        words = inflected(name.named.wording.called or _from_name(name), singular=False)
        return _noun(words + self._tag(name.named.wording.noun(name.named.name), name))

    def says(self, subject: NounPhrase) -> str:
        return self.tagged(subject.named.wording.says, subject) if isinstance(subject, Name) else ""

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
    first, *rest = called.partition(" (")[0].split() or [""]
    is_plural = bool(first == "the" and rest and _PLURAL.fullmatch(_head(rest)))
    return analysed(f"{called} is ")._replace(text=called, is_plural=is_plural)


def _head(words: list[str]) -> str:
    """The noun that the rest describes: "days" in "days since delivery" and in "rental days"."""
    end = next((i for i in range(1, len(words)) if _AFTER_A_NOUN.fullmatch(words[i])), len(words))
    return words[end - 1]


def _from_name(plan: Name) -> str:
    """Where the name makes no singular noun, it stands as it is."""
    name, node, unit = plan.named.name, plan.node, plan.named.wording.unit
    words = name.replace("_", " ").split() or [name]
    text, head = " ".join(words), _head(words)
    if len(words[0].rstrip("0123456789")) < 2 and len(text) < 5:
        return f"the value of {name}" if isinstance(node, Term) else name  # a term may open a sentence
    if measure := _MEASURE.fullmatch(text):
        return f"the {measure[1]} in {measure[2]}"
    if _PLURAL.fullmatch(head):
        counts = node.kind is Kind.NUMBER and bounds_of(node).denominator == 1 and not unit
        return f"the number of {text}" if counts and not _AMOUNTS.fullmatch(head) else f"the value of {name}"
    if _PREPOSITION.fullmatch(words[-1]):
        return f"the value of {name}"
    return (
        f"the {text} date"
        if node.kind is Kind.DATE and re.fullmatch(r"\w+ed|due|sent|paid|bought|sold|made|start|end", text)
        else f"the {text}"
    )


def _key(words: str) -> str:
    return words.casefold().removeprefix("the ").removesuffix(" is {}")


@lru_cache(16)
def _shared(policy: Policy) -> frozenset[str]:
    named: list[Variable | Term] = [*policy.facts, *filter(is_defined, policy.lets)]
    uses = Counter(
        key
        for this in named
        for key in {
            _key(w) for w in (this.wording.says, this.wording.negated, this.wording.noun(this.name)) if w
        }
    )
    return frozenset(key for key, count in uses.items() if count > 1)


def _resembles(value: str, words: str, known: Mapping[str, str]) -> bool:
    """Whether a reader who sees the value in the state can tell that these words, and no others, mean it."""

    def likeness(text: str) -> int:
        stems = {word[:4] for word in re.findall(r"[^\W_]+", text.casefold())}
        return sum(word[:4] in stems for word in re.findall(r"[^\W_]+", value.casefold()))

    rivals = (likeness(other) for other in known.values() if other != words)
    return value.replace("_", " ").casefold() == words.casefold() or likeness(words) > max(rivals, default=0)
