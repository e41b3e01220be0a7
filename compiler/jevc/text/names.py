"""What facts, defined terms and `one of` values are called."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import lru_cache

from jevc.ir.bounds import bounds_of
from jevc.ir.kinds import Kind
from jevc.ir.nodes import Read, Term, Variable, Wording, is_defined
from jevc.ir.policy import Policy
from jevc.text.outline import is_loose
from jevc.text.values import inflected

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

    def noun(self, node: Read | Term) -> str:
        name, wording = _parts(node)
        text = inflected(wording.called or _from_name(name, node), singular=False)
        return text + self.tag(wording.noun(name), name)

    def tag(self, words: str, name: str) -> str:
        """The name in parentheses, where something else has the same words."""
        return f" ({name})" if _key(words) in self._shared else ""

    def values(self, values: Iterable[str], known: Mapping[str, str]) -> list[str]:
        """`known` words every value of the subject. If one of them needs quotes, all get them."""
        needs_quotes = any(is_loose(words) or _SLY.match(words) for words in known.values())
        found = []
        for value in values:
            words = known.get(value, value)
            code = f' ("{value}")' if self._shows_codes and not _resembles(value, words, known) else ""
            found.append((f'"{words}"' if needs_quotes else words) + code)
        return found


def is_plural(noun: str) -> bool:
    """Whether it takes "are": "the savings" does, and "the number of reviews" does not."""
    words = noun.partition(" (")[0].split()
    return words[0] == "the" and len(words) > 1 and _PLURAL.fullmatch(_head(words[1:])) is not None


def _head(words: list[str]) -> str:
    """The noun that the rest describes: "days" in "days since delivery" and in "rental days"."""
    end = next((i for i in range(1, len(words)) if _AFTER_A_NOUN.fullmatch(words[i])), len(words))
    return words[end - 1]


def _parts(node: Read | Term) -> tuple[str, Wording]:
    return (
        (node.name, node.wording) if isinstance(node, Term) else (node.variable.name, node.variable.wording)
    )


def _from_name(name: str, node: Read | Term) -> str:
    """Where the name makes no singular noun, it stands as it is."""
    words = name.replace("_", " ").split() or [name]
    text, head = " ".join(words), _head(words)
    if len(words[0].rstrip("0123456789")) < 2 and len(text) < 5:
        return f"the value of {name}" if isinstance(node, Term) else name  # a term may open a sentence
    if measure := _MEASURE.fullmatch(text):
        return f"the {measure[1]} in {measure[2]}"
    if _PLURAL.fullmatch(head):
        counts = node.kind is Kind.NUMBER and bounds_of(node).denominator == 1 and not _parts(node)[1].unit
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
