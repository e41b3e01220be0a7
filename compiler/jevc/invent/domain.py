"""A domain: the facts of one line of business, and the conditions and questions that its policies use."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from jevc.invent.snippets import names_in

_HEAD = re.compile(r"(fact|param|let)\s+([^:=(]*)")
_LABEL = re.compile(r"\b(?:person|company|code)\b")


@dataclass(frozen=True)
class Declaration:
    """A `fact`, `param`, `let` or `assume` in the .jev language, perhaps with blanks."""

    text: str

    @cached_property
    def names(self) -> list[str]:
        head = _HEAD.match(self.text)
        return names_in(head[2]) if head else []

    @cached_property
    def reads(self) -> list[str]:
        """A fact's type and fields are no names, but its guard may hold some."""
        words = names_in(self.text)
        if self.is_fact:
            return words[words.index("when") :] if "when" in words else []
        return [word for word in words if word not in self.names]

    @property
    def is_fact(self) -> bool:
        return self.text.startswith("fact")

    @property
    def is_label(self) -> bool:
        """A name or a code, which heads a record and which no rule can read."""
        return self.is_fact and bool(_LABEL.match(self.text.partition(":")[2].strip()))

    @cached_property
    def size(self) -> int:
        """Its conditions: one for each heading of a table, or each arm with an `if`."""
        rows = [line.strip() for line in self.text.splitlines() if line.strip().startswith("|")]
        if rows and not rows[0].split("|")[1].strip():
            return len(rows) - 1 + rows[0].count("|") - 2
        return len(rows) + names_in(self.text).count("if")


@dataclass(frozen=True)
class Merit:
    """It counts for a case, and may be an exception to a concern of its topic."""

    condition: str
    facts: frozenset[str]  # it excuses only the concerns that name one of these, if there are any

    def excuses(self, concern: str) -> bool:
        return not self.facts or not self.facts.isdisjoint(names_in(concern))


@dataclass(frozen=True)
class Topic:
    name: str
    bars: tuple[str, ...]  # each settles a case alone, and has no exception
    concerns: tuple[str, ...]  # each counts against a case
    minor: tuple[str, ...]  # concerns that never fail a check
    merits: tuple[Merit, ...]
    related: tuple[frozenset[str], ...]  # groups of facts whose concerns add up to one risk

    @property
    def all_concerns(self) -> tuple[str, ...]:
        return self.concerns + self.minor

    def relates(self, *concerns: str) -> bool:
        return any(all(facts.intersection(names_in(c)) for c in concerns) for facts in self.related)


@dataclass(frozen=True)
class Question:
    head: str  # its first line in a spec
    outcomes: tuple[str, ...]  # from the worst to the best
    levels: tuple[str, ...]  # a score's outcomes, in the order of its scale

    @property
    def is_amount(self) -> bool:
        return self.head.startswith(("number", "date"))

    @property
    def can_refuse(self) -> bool:
        """A bar calls for a refusal. A higher price or a later date would be no answer to it."""
        return not self.is_amount or self.outcomes[0] == "0"


@dataclass(frozen=True)
class Domain:
    name: str
    subject: str
    declarations: tuple[Declaration, ...]
    topics: tuple[Topic, ...]
    questions: tuple[Question, ...]

    @cached_property
    def declared(self) -> dict[str, Declaration]:
        return {name: declaration for declaration in self.declarations for name in declaration.names}

    def needed(self, names: Iterable[str]) -> set[Declaration]:
        """The declarations of these names, and of all that they read."""
        found: set[Declaration] = set()
        waiting = list(names)
        while waiting:
            declaration = self.declared.get(waiting.pop())
            if declaration and declaration not in found:
                found.add(declaration)
                waiting += declaration.reads
        return found
