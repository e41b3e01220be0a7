"""A spec in the making: it hands out a domain's conditions, fills their blanks and counts them."""

import re
from collections.abc import Sequence
from typing import Literal

from jevc.chance import Dice, digest
from jevc.invent.domain import Declaration, Domain
from jevc.invent.snippets import before_blank, blanks_in, filled, names_in

Section = Literal["checks", "warnings", "score"]

_LIMITS = {"checks": "limit", "warnings": "alert", "score": "mark"}  # how a param's name ends
_OTHER_STRICTNESS = {"<": "<=", "<=": "<", ">": ">=", ">=": ">"}


class Draft:
    """A concern may stand in several sections, each with a milder limit than the last, so all are live."""

    def __init__(self, domain: Domain, dice: Dice, *, can_refuse: bool, uses: int) -> None:
        self.domain, self.dice, self.can_refuse = domain, dice, can_refuse
        self.size = 0  # conditions so far
        self.lets: list[str] = []
        self.states_requirements = dice.chance(1, 2)  # what a case must meet, and not what fails it
        self._uses = uses  # the most sections in which one concern stands
        self._params: list[str] = []
        self._names = set(domain.declared) | {question.head.split()[1] for question in domain.questions}
        self._needed: set[Declaration] = set()
        self._bands: dict[str, list[Sequence[str]]] = {}  # the limits that a concern has left, gravest first
        self._merits: dict[str, str] = {}
        self._signs: dict[str, str] = {}
        self._tests: list[str] = []

    def cost(self, condition: str) -> int:
        """Itself, and the tables that it would bring in."""
        return 1 + sum(each.size for each in self.domain.needed(names_in(condition)) - self._needed)

    def states(self, concern: str) -> bool:
        return concern in self._bands

    def has(self, concern: str) -> bool:
        return self._bands.get(concern) != []

    def concern(self, condition: str, section: Section) -> str:
        if condition not in self._bands:
            self._bands[condition] = self._split(condition, section)
        return self._use(condition, self._bands[condition].pop(0), _LIMITS[section])

    def merit(self, condition: str) -> str:
        """It has one limit, wherever it stands."""
        if condition in self._merits:
            self.size += 1
        else:
            self._merits[condition] = self._use(condition, next(iter(blanks_in(condition)), []), "threshold")
        return self._merits[condition]

    def include(self, text: str) -> None:
        added = self.domain.needed(names_in(text)) - self._needed
        self.size += sum(each.size for each in added)
        self._needed |= added

    def name(self, wanted: str) -> str:
        name = base = re.sub(r"\W+", "_", wanted.lower())
        number = 1
        while name in self._names:
            number += 1
            name = f"{base}_{number}"
        self._names.add(name)
        return name

    def value(self, name: str, values: Sequence[str]) -> tuple[str, list[str]]:
        """A constant or a new param, and the values that it takes."""
        if len(values) < 2 or self.dice.chance(1, 4):
            value = self.dice.choice(values)
            return value, [value]
        drawn = sorted(self.dice.sample(values, min(len(values), self.dice.integer(2, 4))), key=values.index)
        name = self.name(name)
        self._params.append(f"param {name}: pick {', '.join(drawn)}")
        return name, drawn

    def logic(self) -> str:
        """A digest of the tests that it makes, with no names and in no order.

        Every test can change an answer, so policies with different tests differ in their logic.
        """
        return f"{digest(*sorted(self._tests)):016x}"[:10]

    def text(self, question: str) -> str:
        """All but the header. The record also has a label, and perhaps a distractor."""
        every = self.domain.declarations
        labels = [each for each in every if each.is_label]
        # A record with a bar that the rule overlooks would have an absurd answer.
        unfit = self._needed | self.domain.needed(
            n for t in self.domain.topics for b in t.bars for n in names_in(b)
        )
        others = [e for e in every if e.is_fact and not (e.is_label or e.reads or e in unfit)]
        kept = self._needed | {
            *self.dice.sample(labels, min(len(labels), self.dice.integer(1, 2))),
            *self.dice.sample(others, min(len(others), self.dice.integer(0, 1))),
        }
        kept |= {e for e in every if e.text.startswith("assume") and self.domain.needed(e.reads) <= kept}
        own = {
            word: [filled(e.text, self.dice.choice) for e in every if e in kept and e.text.startswith(word)]
            for word in ("param", "fact", "assume", "let")
        }
        groups = [own["param"] + self._params, own["fact"], own["assume"]]
        return "\n\n".join([*("\n".join(g) for g in groups if g), *own["let"], *self.lets, question]) + "\n"

    def _split(self, condition: str, section: Section) -> list[Sequence[str]]:
        for values in blanks_in(condition):
            rises = _relation(condition)[0].startswith(">")
            if self._uses == 1 and section == "checks":  # the mildest limits fail nobody
                mild = len(values) // 3
                return [values[mild:] if rises else values[: len(values) - mild]]
            count = min(self._uses, len(values))
            bands = [values[len(values) * n // count : len(values) * (n + 1) // count] for n in range(count)]
            return [*reversed(bands)] if rises else [*bands]
        return [[]]

    def _use(self, condition: str, limits: Sequence[str], role: str) -> str:
        self.size += 1
        self.include(condition)
        if not limits:
            self._tests.append("")
            return condition
        found = _relation(condition)
        # Among a few small counts, "at most" in place of "under" would be another policy altogether.
        swaps = not all(re.fullmatch(r"\d", value) for value in blanks_in(condition)[0]) or found[0] == ">"
        # Nobody writes "at least 0", or "less than 1 visit", which is how "at least 1" is denied.
        swaps = swaps and {"0", "1"}.isdisjoint(blanks_in(condition)[0]) and self.dice.chance(1, 2)
        sign = self._signs.setdefault(condition, _OTHER_STRICTNESS[found[0]] if swaps else found[0])
        subject = next((name for name in names_in(condition) if name in self.domain.declared), "the")
        value, drawn = self.value(f"{subject}_{role}", limits)
        # Among whole numbers, `> 2` and `>= 3` are one test, and `<= 2` is its opposite.
        cuts = (str(int(v) + (sign in (">", "<="))) if re.fullmatch(r"-?\d+", v) else v for v in drawn)
        self._tests.append(" ".join(cuts))
        return filled(condition[: found.start()] + sign + condition[found.end() :], lambda _: value)


def _relation(condition: str) -> re.Match[str]:
    """The comparison whose limit is the blank."""
    return list(re.finditer("[<>]=?", before_blank(condition)))[-1]
