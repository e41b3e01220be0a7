"""Which parts of two versions of a policy stand for one another."""

import math
from collections import defaultdict
from collections.abc import Container, Iterator
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from itertools import product

from jevc.errors import JevcError
from jevc.ir.amounts import AmountQuestion
from jevc.ir.answers import Score
from jevc.ir.domains import Domain, FreeText, OneOf, Options, Range
from jevc.ir.kinds import Value, spell
from jevc.ir.nodes import Variable
from jevc.ir.policy import Policy, Question
from jevc.ir.settings import as_written
from jevc.semantics.versions import documents

_MOST_LISTED = 6


@dataclass(frozen=True)
class Link:
    """A param of both versions, which is compared on the values that they share."""

    old: Variable
    new: Variable
    places: tuple[tuple[int, int], ...] | None  # of each shared value; None for equal domains or two ranges


class Matching:
    def __init__(self, old: Policy, new: Policy, apart: Container[str] = ()) -> None:
        """The params in `apart` are set to one value in the old version, and to another in the new."""
        self.old, self.new, self._apart = old, new, apart
        self.facts = {a.name for a, b in _namesakes(old.facts, new.facts) if self._is_one_fact(a, b)}
        self.links = [link for a, b in _namesakes(old.params, new.params) if (link := _link(a, b))]
        self.links = [link for link in self.links if link.old.name not in apart]
        keys = {question.key: question for question in new.questions}
        self.questions = [(q, keys[q.key]) for q in old.questions if q.key in keys]
        self.removed = [q for q in old.questions if q.key not in keys]
        self.added = [q for q in new.questions if all(q is not match for _, match in self.questions)]
        if len(self.removed) == len(self.added) == 1:  # renamed
            self.questions.append((self.removed.pop(), self.added.pop()))

    def _is_one_fact(self, old: Variable, new: Variable) -> bool:
        if old.domain.noun == new.domain.noun:
            return True
        if old in self.old.rule_facts and new in self.new.rule_facts:
            raise JevcError(
                f"`{old.name}` is {old.domain.noun} in {self.old.source.name} and {new.domain.noun} in "
                f"{self.new.source.name}, so no record fits both and they cannot be compared"
            )
        return False

    def changes(self) -> Iterator[str]:
        """What changed around the rules, and how the comparison deals with it."""
        yield from documents.changes(self.old, self.new)
        yield from self._of_facts()
        yield from self._of_params()
        if _assumptions(self.old) != _assumptions(self.new):
            yield "the assumptions changed"
        yield from (f"question `{question.key}` was removed" for question in self.removed)
        yield from (f"question `{question.key}` was added" for question in self.added)
        for old, new in self.questions:
            yield from self._of_question(old, new)

    def _of_facts(self) -> Iterator[str]:
        before, after = map(_declared, (self.old, self.new))
        yield from _come_and_gone("fact", before, after, "")
        for old, new in _namesakes(before, after):
            if old.default != new.default:
                yield f"fact `{old.name}` {_default_change(old.default, new.default)}"
            if change := _change(old.domain, new.domain):
                yield f"fact `{old.name}` {change}"
            if _guard(self.old, old) != _guard(self.new, new):
                yield f"fact `{old.name}` has another `when`"

    def _of_params(self) -> Iterator[str]:
        yield from _come_and_gone("param", self.old.params, self.new.params, "; each of its values is tried")
        links = {link.old: link for link in self.links}
        names: dict[str, list[str]] = defaultdict(list)  # the names of one pick change together
        before, after = as_written(self.old), as_written(self.new)
        for name in documents.rewritten(self.old, self.new):
            values = f"is written as {spell(after[name])}, and was {spell(before[name])}"
            yield f"param `{name}` {values}" + "; --as-written compares those" * (name not in self._apart)
        for old, new in _namesakes(self.old.params, self.new.params):
            if old.name in self._apart:
                continue
            for change in _param_changes(old.domain, new.domain, links.get(old)):
                names[change].append(f"`{old.name}`")
        yield from (f"param {', '.join(some)} {change}" for change, some in names.items())

    def _of_question(self, old: Question, new: Question) -> Iterator[str]:
        if old.key != new.key:
            yield f"question `{old.key}` is taken to be `{new.key}`"
        if old.kind.name != new.kind.name:
            yield f"question `{new.key}` was a {old.kind.name} and is a {new.kind.name}"
        if isinstance(old, AmountQuestion) and isinstance(new, AmountQuestion) and old.unit != new.unit:
            yield f"question `{new.key}` has another unit"
        if isinstance(old, AmountQuestion) or isinstance(new, AmountQuestion):
            return
        before, after = ({answer.label: answer for answer in q.kind.answers} for q in (old, new))
        if change := _gains_and_losses(list(before), list(after)):
            yield f"question `{new.key}` {change}"
        elif isinstance(new.kind, Score) and list(before) != list(after):
            yield f"question `{new.key}` has its levels in another order"
        for label in filter(after.__contains__, before):
            if old.kind.name == new.kind.name and before[label].description != after[label].description:
                yield f"question `{new.key}` describes the answer {label} in other words"


def _declared(policy: Policy) -> tuple[Variable, ...]:
    """The facts, with each field of a list once."""
    return tuple(
        variable
        for fact in policy.facts
        if not fact.slot
        for variable in (
            fact,
            *(replace(field, name=f"{fact.name}[].{field.name}".rstrip(".")) for field in fact.fields),
        )
    )


def _default_change(old: Value | None, new: Value | None) -> str:
    if old is None or new is None:
        return (
            f"{'gains a' if old is None else 'loses its'} `default`; only records that give it are compared"
        )
    return f"had the `default` {spell(old)}, and has {spell(new)}"


def _param_changes(old: Domain, new: Domain, link: Link | None) -> Iterator[str]:
    if link is None:
        yield "keeps none of its values; each old one is tried with each new one"
        return
    places = link.places or ()
    if isinstance(old, Options) and isinstance(new, Options):
        for i, j in places:
            if new.index_of(old.value(i)) != j:
                yield f"has `{new.labels[j]}` in place of `{old.labels[i]}`"
    if not len(places) == old.size == new.size and (change := _change(old, new)):
        yield f"{change}; only the values that both have are compared"


def _namesakes(old: tuple[Variable, ...], new: tuple[Variable, ...]) -> list[tuple[Variable, Variable]]:
    named = {variable.name: variable for variable in new}
    return [(variable, named[variable.name]) for variable in old if variable.name in named]


def _link(old: Variable, new: Variable) -> Link | None:
    a, b = old.domain, new.domain
    if a == b:
        return Link(old, new, None)
    if isinstance(a, Range) and isinstance(b, Range):
        return Link(old, new, None) if a.noun == b.noun and _overlap(a, b) else None
    if FreeText.noun in (a.noun, b.noun):
        return None
    if a.is_ordered:
        places = [(i, j) for j in range(b.size) if (i := a.index_of(b.value(j))) is not None]
    else:
        places = [(i, k) for i in range(a.size) if (k := b.index_of(a.value(i))) is not None]
    if isinstance(a, Options) and isinstance(b, Options) and not (a.constants and b.constants):
        places += _edited(a, b, places)
    return Link(old, new, tuple(places)) if places else None


def _edited(old: Options, new: Options, same: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """A pick's option is part of the rule, so one that is gone is held against the new one most like it."""
    pairs = sorted(
        product(
            sorted(set(range(old.size)) - {i for i, _ in same}),
            sorted(set(range(new.size)) - {j for _, j in same}),
        ),
        key=lambda pair: -SequenceMatcher(None, old.labels[pair[0]], new.labels[pair[1]]).ratio(),
    )
    chosen: list[tuple[int, int]] = []
    for i, j in pairs:
        if all(i != a and j != b for a, b in chosen):
            chosen.append((i, j))
    return chosen


def _overlap(a: Range, b: Range) -> bool:
    """Whether two ranges share a value, by the Chinese remainder theorem."""
    scale = 10 ** max(a.digits, b.digits)
    mine, theirs, gap = int(a.step * scale), int(b.step * scale), int((b.low - a.low) * scale)
    common = math.gcd(mine, theirs)
    if gap % common:
        return False
    shared = a.low + a.step * (gap // common * pow(mine // common, -1, theirs // common))
    low = max(a.low, b.low)
    return low + (shared - low) % (a.step * (theirs // common)) <= min(a.high, b.high)


def _come_and_gone(
    role: str, old: tuple[Variable, ...], new: tuple[Variable, ...], remark: str
) -> Iterator[str]:
    for some, others, verb in (old, new, "removed"), (new, old, "added"):
        names = {variable.name for variable in others}
        yield from (f"{role} `{v.name}` was {verb}{remark}" for v in some if v.name not in names)


def _change(old: Domain, new: Domain) -> str:
    if old == new:
        return ""
    if old.is_ordered and new.is_ordered:
        return f"was {old} and is {new}"
    if isinstance(old, OneOf | Options) and isinstance(new, OneOf | Options):
        return _gains_and_losses(*(list(map(d.label, range(d.size))) for d in (old, new)))
    return "has another type"


def _gains_and_losses(old: list[str], new: list[str]) -> str:
    parts = []
    for verb, some, others in ("gains", new, set(old)), ("loses", old, set(new)):
        if names := [name for name in some if name not in others]:
            parts.append(f"{verb} {', '.join(names[:_MOST_LISTED])}{', ...' * (len(names) > _MOST_LISTED)}")
    return " and ".join(parts)


def _assumptions(policy: Policy) -> set[str]:
    return {"".join(policy.source.quote(node.span).split()) for node in policy.assumptions}


def _guard(policy: Policy, fact: Variable) -> str:
    return "".join(policy.source.quote(fact.guard.span).split()) if fact.guard else ""
